"""A real `banto demo`, and a visitor who follows its link."""

import re
import sys

import httpx

from tests.support.api import Api
from tests.support.server import Server


class Demo(Server):
    def __init__(self, folder, program=(sys.executable, "-m", "banto"), **variables):
        super().__init__(folder, **variables)
        self.serving = [*program, "demo"]

    @property
    def link(self):
        return re.search(r"ready at (\S+)", self.log)[1]


class Visitor(Api):
    def __init__(self, demo):
        self.server, self.http = demo, httpx.Client(base_url=demo.url, timeout=60)
        self.board = self.http.get(demo.link, follow_redirects=True)

    def send(self, method, path, body):
        headers = {"X-CSRFToken": self.http.cookies["csrftoken"], "Connection": "close"}
        response = self.http.request(method, path, json=body, headers=headers)
        return response.status_code, response.content
