"""A GitHub on loopback that fails on request. Its issue ids differ from its numbers."""

import json
import threading
from collections import deque
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "a-token-for-the-fake-github"
PAGE_SIZE = 2


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        github, url = self.server.github, urlsplit(self.path)
        if self.refuse(github.read_faults):
            return
        items = github.milestones if url.path.endswith("/milestones") else github.issues[::-1]
        page = int(parse_qs(url.query).get("page", ["1"])[0])
        more = {"Link": f'<{github.url}{url.path}?page={page + 1}>; rel="next"'}
        shown = items[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        self.answer(200, shown, more if len(items) > page * PAGE_SIZE else {})

    def do_POST(self):
        github = self.server.github
        fields = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("/milestones"):
            github.milestones.append({"number": len(github.milestones) + 7, **fields})
            return self.answer(201, github.milestones[-1])
        loses_answer = github.faults and github.faults[0] == "lose the answer"
        if loses_answer:
            github.faults.popleft()
        elif self.refuse(github.faults):
            return None
        issue = github.add_issue(**fields)
        return None if loses_answer else self.answer(201, issue)

    def refuse(self, faults):
        self.server.github.tokens.append(self.headers["Authorization"].removeprefix("Bearer "))
        fault = faults.popleft() if faults else None
        if self.server.github.tokens[-1] not in self.server.github.accepted_tokens:
            fault = (401, "Bad credentials", {})
        if fault:
            status, message, headers = fault
            self.answer(status, {"message": message}, headers)
        return bool(fault)

    def answer(self, status, payload, headers=None):
        data = json.dumps(payload).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass


class FakeGitHub:
    """Each of `faults` meets one creation: None, "lose the answer" or (status, text, headers)."""

    def __init__(self):
        self.issues, self.milestones, self.tokens = [], [], []
        self.faults, self.read_faults = deque(), deque()
        self.accepted_tokens = {TOKEN}
        self.has_push_access = True
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.github = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    @property
    def titles(self):
        return [issue["title"] for issue in self.issues]

    def add_issue(self, title, body="", labels=(), milestone=None, **extra):
        number = len(self.issues) + 1
        kept = self.has_push_access
        issue = {
            "id": 9000 + number,
            "number": number,
            "html_url": f"{self.url}/octo/demo/issues/{number}",
            "title": title,
            "body": body,
            "labels": [{"name": name} for name in labels if kept],
            "milestone": {"number": milestone} if milestone and kept else None,
            "created_at": datetime.now(UTC).isoformat(),
        }
        self.issues.append(issue | extra)
        return self.issues[-1]

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.server.shutdown()
        self.server.server_close()
