"""The socket in front of the repository, where the faults happen."""

import hashlib
import json
import threading
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.support.github import description
from tests.support.github.repository import Repository

TOKEN = "a-token-for-the-fake-github"
LOSE_ANSWER = "do it, and drop the connection"


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        github, url = self.server.github, urlsplit(self.path)
        length = int(self.headers["Content-Length"] or 0)
        query, fields = dict(parse_qsl(url.query)), json.loads(self.rfile.read(length) or "{}")
        github.tokens.append(self.headers["Authorization"].removeprefix("Bearer "))
        fault = github.next_fault(self.command, url.path)
        if github.tokens[-1] not in github.accepted_tokens:
            fault = (401, "Bad credentials", {})
        if isinstance(fault, tuple):
            return self.answer(fault[0], {"message": fault[1]}, fault[2])
        with github.lock:
            status, payload = github.route(self.command, url.path, query, fields)
            payload = json.loads(json.dumps(payload))
        if status < 300:
            github.accepted.append((self.command, url.path, query, fields))
        if callable(fault):
            fault = fault()
        if isinstance(fault, tuple):
            return self.answer(fault[0], {"message": fault[1]}, fault[2])
        if fault != LOSE_ANSWER:
            self.page(status, payload, url.path, query)

    do_GET = do_POST = do_PATCH = do_DELETE = serve

    def page(self, status, payload, path, query):
        if not isinstance(payload, list):
            return self.answer(status, payload)
        github, page = self.server.github, int(query.get("page", 1))
        shown = payload[(page - 1) * github.page_size : page * github.page_size]
        headers = {"ETag": f'W/"{hashlib.sha1(json.dumps(shown).encode()).hexdigest()}"'}
        if headers["ETag"] == self.headers["If-None-Match"]:
            github.not_modified += 1
            return self.answer(304, None, headers)
        if len(payload) > page * github.page_size:
            headers["Link"] = (
                f'<{github.url}{path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
            )
        self.answer(200, shown, headers)

    def answer(self, status, payload, headers=None):
        data = b"" if payload is None else json.dumps(payload).encode()
        with suppress(ConnectionError):  # The caller has been killed.
            self.send_response(status)
            for name, value in {"Content-Length": len(data), **(headers or {})}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *args):
        pass


class FakeGitHub(Repository):
    """A fault is None, LOSE_ANSWER, (status, text, headers), or a function that gives one of those
    after the request has been carried out.

    Each of `faults` meets the creation of one issue, `read_faults` one GET, and `write_faults` any
    other request.
    """

    page_size = 2

    def __init__(self):
        super().__init__()
        self.faults, self.read_faults, self.write_faults = deque(), deque(), deque()
        self.tokens, self.accepted, self.accepted_tokens = [], [], {TOKEN}
        self.not_modified = 0
        self.lock = threading.Lock()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.github = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    @property
    def writes(self):
        return [request for request in self.accepted if request[0] != "GET"]

    def next_fault(self, method, path):
        is_creation = path.endswith("/issues")
        queue = (
            self.read_faults
            if method == "GET"
            else self.faults
            if is_creation
            else self.write_faults
        )
        return queue.popleft() if queue else None

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.server.shutdown()
        self.server.server_close()
        description.check(self.accepted)
