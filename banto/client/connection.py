"""Calling a server's API."""

import re
from typing import Any
from urllib.parse import urlsplit

import httpx

from banto.client import login
from banto.client.errors import Code, Failure

Json = dict[str, Any]
CODES = {401: Code.NOT_ALLOWED, 403: Code.NOT_ALLOWED, 404: Code.NOT_FOUND, 409: Code.CONFLICT}


class Server:
    def __init__(self, url: str, token: str, *, timeout: float = 60) -> None:
        if not re.fullmatch(r"[!-~]+", token):
            raise Failure("That is not a token. Copy it again.", Code.NOT_ALLOWED)
        self.url, self.headers = url, {"Authorization": f"Bearer {token}"}
        self.is_on_this_machine = urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1")
        self.http = httpx.Client(
            base_url=f"{url}/api",
            headers=self.headers,
            timeout=httpx.Timeout(timeout, connect=5),
            trust_env=not self.is_on_this_machine,
        )

    @classmethod
    def chosen(cls, *, timeout: float = 60) -> "Server":
        return cls(*login.chosen(), timeout=timeout)

    def call(self, method: str, path: str, body: Json | None = None, **query: Any) -> Json:
        params = {name: value for name, value in query.items() if value is not None}
        try:
            response = self.http.request(method, path, json=body, params=params)
            found = dict(response.json())
        except UnicodeEncodeError:
            raise Failure("That text is not valid Unicode.", Code.USAGE) from None
        except httpx.HTTPError as error:
            raise Failure(f"{self.url} cannot be reached: {error}", Code.UNREACHABLE) from None
        except (ValueError, TypeError):
            problem = f"{self.url} answered {response.status_code}, and not as banto does."
            raise Failure(problem, Code.UNREACHABLE) from None
        if response.status_code == 401:
            problem = f"The token was refused. Run `banto login {self.url}`."
            raise Failure(problem, Code.NOT_ALLOWED)
        if not response.is_success:
            raise Failure(str(found.get("detail")), CODES.get(response.status_code, Code.FAILED))
        return found

    def get(self, path: str, **query: Any) -> Json:
        return self.call("GET", path, **query)

    def post(self, path: str, body: Json | None = None, **query: Any) -> Json:
        return self.call("POST", path, body or {}, **query)

    def maybe(self, path: str, **query: Any) -> Json | None:
        try:
            return self.get(path, **query)
        except Failure as failure:
            if failure.code != Code.NOT_FOUND:
                raise
            return None

    def every(self, path: str, **query: Any) -> list[Json]:
        items: list[Json] = []
        while page := self.get(path, limit=1000, offset=len(items), **query)["items"]:
            items += page
            if len(page) < 1000:
                break
        return items
