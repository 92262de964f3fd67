"""One way to call the API, in process or on a real server."""

import json

import httpx
from django.test import Client

from workspaces.models import ApiToken


class Api:
    """Each method returns the JSON, and fails unless the status is `expect` or a success."""

    def call(self, method, path, body, expect):
        status, content = self.send(method, f"/api{path}", body)
        assert status == expect if expect else status < 300, (status, content[:2000])
        return json.loads(content) if content else None

    def get(self, path, *, expect=None):
        return self.call("GET", path, None, expect)

    def post(self, path, body=None, *, expect=None):
        return self.call("POST", path, body, expect)

    def put(self, path, body, *, expect=None):
        return self.call("PUT", path, body, expect)

    def patch(self, path, body, *, expect=None):
        return self.call("PATCH", path, body, expect)

    def delete(self, path, *, expect=None):
        return self.call("DELETE", path, None, expect)


class LocalApi(Api):
    def __init__(self, user):
        token = ApiToken.issue(user, name="test")
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})

    def send(self, method, path, body):
        data = "" if body is None else json.dumps(body)
        response = self.client.generic(method, path, data, "application/json")
        return response.status_code, response.content


class RemoteApi(Api):
    def __init__(self, server, token):
        self.server, self.headers = server, {"Authorization": f"Bearer {token}"}

    def send(self, method, path, body):
        options = {"json": body, "headers": self.headers, "timeout": 60, "verify": False}
        response = httpx.request(method, self.server.url + path, **options)
        return response.status_code, response.content
