"""Requests about one repository. Plain httpx, since GitHub's libraries resend a failed POST."""

from __future__ import annotations

import ssl
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from types import UnionType
from typing import TYPE_CHECKING, Any

from django.conf import settings

from tickets.trackers.base import Deleted, OutcomeUnknown, Rejected, Throttled, TrackerError
from workspaces import json_input

# Each user imports it, so that a server with no project on GitHub is spared its megabytes.
if TYPE_CHECKING:
    import httpx

MOST_REDIRECTS = 3
LONGEST_ETAG = 300
GIVE_RIGHTS = "Give the project a token with read and write access to {}, then try again."
JSON = dict[str, Any]


class Missing(TrackerError):
    """404 or 410, which mean different things on different routes."""


class Client:
    def __init__(self, repository: str, token: str, *, rights: str = "Issues") -> None:
        import httpx

        self.repository, self.give_rights = repository, GIVE_RIGHTS.format(rights)
        self.base = httpx.URL(f"{settings.GITHUB_API_URL}/repos/{repository}")
        self.next_write = 0.0
        self.http = httpx.Client(
            timeout=httpx.Timeout(30, connect=10),
            verify=_certificates(),
            headers={
                "Accept": "application/vnd.github+json",
                "Authorization": f"Bearer {token}",
                "User-Agent": "banto",
                "X-GitHub-Api-Version": "2022-11-28",
            },
        )

    def close(self) -> None:
        self.http.close()

    def get(self, path: str) -> JSON:
        found: JSON = self._read(self._send("GET", self._url(path)), dict)
        return found

    def get_if_changed(self, path: str, etag: str) -> tuple[Any, str] | None:
        """An object or the first page of a list, with its tag. None if it still has `etag`."""
        response = self._send(
            "GET", self._url(path), headers={"If-None-Match": etag} if etag else None
        )
        if etag and response.status_code == 304:
            return None
        return self._read(response, dict | list), _etag(response)

    def pages(self, path: str, *, etag: str = "", **query: str) -> Iterator[tuple[list[JSON], str]]:
        """Each page with its tag. There is none when the first still has `etag`."""
        url = self._url(path).copy_merge_params({**query, "per_page": 100})
        while True:
            response = self._send("GET", url, headers={"If-None-Match": etag} if etag else None)
            if etag and response.status_code == 304:
                return
            yield self._read(response, list), _etag(response)
            if "next" not in response.links:
                return
            url, etag = url.join(response.links["next"]["url"]), ""

    def each(self, path: str, **query: str) -> Iterator[JSON]:
        return (item for page, _ in self.pages(path, **query) for item in page)

    def write(self, method: str, path: str, fields: JSON | None = None) -> JSON:
        time.sleep(max(0, self.next_write - time.monotonic()))
        try:
            response = self._send(method, self._url(path), fields)
        finally:
            self.next_write = time.monotonic() + settings.GITHUB_WRITE_INTERVAL
        if not (response.is_server_error or response.is_success):
            raise self._refusal(response)
        with suppress(ValueError):
            if response.is_success and isinstance(answer := _json(response), dict):
                return answer
        raise OutcomeUnknown(f"GitHub answered {response.status_code}.")

    def _url(self, path: str) -> httpx.URL:
        import httpx

        return httpx.URL(f"{self.base}/{path}".rstrip("/"))

    def _read(self, response: httpx.Response, shape: type | UnionType) -> Any:
        if response.status_code != 200:
            raise self._refusal(response)
        with suppress(ValueError):
            if isinstance(answer := _json(response), shape):
                return answer
        raise TrackerError("GitHub's answer could not be read. Check BANTO_GITHUB_API_URL.")

    def _send(
        self,
        method: str,
        url: httpx.URL,
        fields: object = None,
        headers: dict[str, str] | None = None,
    ) -> httpx.Response:
        """Follows a renamed repository, but never takes the token to another origin."""
        import httpx

        never_sent = httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError
        for _ in range(MOST_REDIRECTS):
            if (url.scheme, url.netloc) != (self.base.scheme, self.base.netloc):
                raise TrackerError(
                    f"GitHub pointed to another host, {url.host}, where banto will not send the "
                    "token. Check BANTO_GITHUB_API_URL."
                )
            try:
                response = self.http.request(method, url, json=fields, headers=headers)
            except httpx.HTTPError as error:
                if method != "GET" and not isinstance(error, never_sent):
                    raise OutcomeUnknown("GitHub gave no answer.") from error
                raise TrackerError(
                    f"Could not reach {url.host} ({type(error).__name__}). Check the server's "
                    "network and BANTO_GITHUB_API_URL, then try again."
                ) from error
            if not response.has_redirect_location:
                break
            url = url.join(response.headers["location"])
        return response

    def _refusal(self, response: httpx.Response) -> TrackerError:
        status, said = response.status_code, _said(response)
        if (seconds := _throttled_for(response, said)) is not None:
            return Throttled(seconds)
        if status == 422:
            return Rejected(f"GitHub did not accept this: {said}.")
        needed = response.headers.get("x-accepted-github-permissions", "that is needed")
        messages = {
            401: f"GitHub rejected the token: it is wrong or has expired. {self.give_rights}",
            403: f"The token lacks the right {needed} on {self.repository} ({said}). "
            f"{self.give_rights}",
            404: f"GitHub has no repository {self.repository}, or the token cannot see it. "
            f"Check its name in the project's settings. {self.give_rights}",
            410: f"Issues are switched off in {self.repository}. Switch them on in its settings.",
        }
        message = messages.get(status, f"GitHub answered {status}: {said}. Try again.")
        if status == 410 and "deleted" in said:
            return Deleted("The issue has been deleted on GitHub.")
        return Missing(message) if status in (404, 410) else TrackerError(message)


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them takes longer than a poll does."""
    import httpx

    return httpx.create_ssl_context()


def _json(response: httpx.Response) -> Any:
    try:
        return json_input.made_storable(response.json())
    except RecursionError as error:
        raise ValueError from error


def _etag(response: httpx.Response) -> str:
    """One that is too long to keep only costs a full answer next time."""
    tag: str = response.headers.get("etag", "")
    return tag if len(tag) <= LONGEST_ETAG else ""


def _said(response: httpx.Response) -> str:
    try:
        body = _json(response)
        details = [
            item
            if isinstance(item, str)
            else item.get("message") or f"{item['field']} {item['code']}"
            for item in body.get("errors") or ()
        ]
        return "; ".join([body["message"], *details])[:500].rstrip(".")
    except (ValueError, KeyError, TypeError, AttributeError):
        return response.reason_phrase


def _throttled_for(response: httpx.Response, said: str) -> float | None:
    if response.status_code not in (403, 429):
        return None
    headers = response.headers
    if headers.get("retry-after", "").isdecimal():
        return float(headers["retry-after"])
    if (
        headers.get("x-ratelimit-remaining") == "0"
        and headers.get("x-ratelimit-reset", "").isdecimal()
    ):
        return max(1, int(headers["x-ratelimit-reset"]) - time.time())
    return 60 if response.status_code == 429 or "rate limit" in said.lower() else None
