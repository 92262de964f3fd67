"""The floors' server: pages from memory, with nothing to compute."""

import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from tests.benchmarks import samples
from tests.benchmarks.chromium import Visit


class StaticSite(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def add(self, html, selector, headers=None):
        path = f"/{len(self.files)}.html"
        headers = {"Content-Type": "text/html; charset=utf-8"} | (headers or {})
        self.files[path] = headers, html.encode()
        return Visit(f"http://127.0.0.1:{self.server_port}{path}", selector)

    def plain_cards(self, count, headers=None):
        style = "article { margin: 8px; padding: 10px; border: 1px solid #ccc }"
        cards = "".join(
            f"<article><small>BS-{n}</small><h3>{samples.title(n)}</h3></article>"
            for n in range(1, count + 1)
        )
        html = f"<!doctype html><title>Cards</title><style>{style}</style>{cards}"
        return self.add(html, "h3", headers)

    def copy_of(self, visit):
        """The same HTML with its styles, and without its scripts."""
        with httpx.Client(cookies=visit.cookies, timeout=60) as client:
            html = client.get(visit.url).raise_for_status().text
            html = re.sub(r"<script\b.*?</script>", "", html)
            for path in set(re.findall(r'href="(/static/[^"]+)', html)):
                found = client.get(httpx.URL(visit.url).join(path)).raise_for_status()
                self.files[path] = {"Content-Type": found.headers["Content-Type"]}, found.content
        return self.add(html, visit.selector)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        headers, body = self.server.files.get(self.path, ({}, b""))
        self.send_response(200 if body else 404)
        for name, value in headers.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
