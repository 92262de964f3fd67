"""GitHub Issues. Over plain httpx, because GitHub's client libraries resend a failed POST."""

import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

import httpx

from tickets.trackers.base import (
    Issue,
    NewIssue,
    OutcomeUnknown,
    Rejected,
    Throttled,
    Tracker,
    TrackerError,
)

CLOCK_SKEW = timedelta(minutes=15)
MOST_REDIRECTS = 3
NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
GIVE_RIGHTS = "Give the project a token with read and write access to Issues, then publish again."


class GitHubTracker(Tracker):
    def __init__(self, api_url: str, repository: str, token: str, *, write_interval: float) -> None:
        self.repository = repository
        self.base = httpx.URL(f"{api_url}/repos/{repository}/")
        self.write_interval = write_interval
        self.next_write = 0.0
        self.milestones: dict[str, int] | None = None
        self.client = httpx.Client(
            timeout=httpx.Timeout(30, connect=10),
            headers={
                "Accept": "application/vnd.github+json",
                "Authorization": f"Bearer {token}",
                "User-Agent": "banto",
                "X-GitHub-Api-Version": "2022-11-28",
            },
        )

    def close(self) -> None:
        self.client.close()

    def create_issue(self, issue: NewIssue) -> Issue:
        fields: dict[str, Any] = {"title": issue.title, "body": issue.body}
        if issue.labels:
            fields["labels"] = list(issue.labels)
        if issue.milestone:
            fields["milestone"] = self._milestone(issue.milestone)
        response = self._write("issues", fields)
        try:
            created = response.json()
            return _issue(created, warning=_dropped(issue, created))
        except (ValueError, KeyError, TypeError) as error:
            raise OutcomeUnknown("GitHub's answer could not be read.") from error

    def find_issue(self, marker: str, *, since: datetime) -> Issue | None:
        # The list, not search, whose index lags behind.
        for found in self._list("issues", state="all", sort="created", direction="desc"):
            if "pull_request" not in found and marker in (found.get("body") or ""):
                return _issue(found)
            if datetime.fromisoformat(found["created_at"]) < since - CLOCK_SKEW:
                break
        return None

    def _milestone(self, title: str) -> int:
        """GitHub takes a milestone's number. One that does not exist yet is made."""
        if self.milestones is None:
            found = self._list("milestones", state="all")
            self.milestones = {item["title"].casefold(): item["number"] for item in found}
        if title.casefold() not in self.milestones:
            try:
                created = self._write("milestones", {"title": title}).json()
            except OutcomeUnknown as error:
                raise TrackerError(f"The milestone could not be made. {error}") from error
            except Throttled:
                raise
            except TrackerError as error:
                raise Rejected(
                    f"{self.repository} has no milestone “{title}”, and it could not be made. "
                    f"Make it on GitHub, or take it off this ticket. {error}"
                ) from error
            self.milestones[title.casefold()] = created["number"]
        return self.milestones[title.casefold()]

    def _list(self, path: str, **query: str) -> Iterator[dict[str, Any]]:
        url: httpx.URL | None = self.base.join(path).copy_merge_params({**query, "per_page": 100})
        while url:
            response = self._send("GET", url)
            try:
                items = response.json() if response.status_code == 200 else None
            except ValueError:
                items = None
            if not isinstance(items, list):
                raise self._refusal(response)
            yield from items
            following = response.links.get("next")
            url = url.join(following["url"]) if following else None

    def _write(self, path: str, fields: dict[str, Any]) -> httpx.Response:
        time.sleep(max(0, self.next_write - time.monotonic()))
        try:
            response = self._send("POST", self.base.join(path), fields)
        finally:
            self.next_write = time.monotonic() + self.write_interval
        if response.status_code == 201:
            return response
        if response.is_server_error or response.is_success:
            raise OutcomeUnknown(f"GitHub answered {response.status_code}.")
        raise self._refusal(response)

    def _send(self, method: str, url: httpx.URL, fields: object = None) -> httpx.Response:
        """Follows a renamed repository, but never takes the token to another origin."""
        for _ in range(MOST_REDIRECTS):
            if (url.scheme, url.netloc) != (self.base.scheme, self.base.netloc):
                raise TrackerError(
                    f"GitHub pointed to another host, {url.host}, where banto will not send the "
                    "token. Check BANTO_GITHUB_API_URL."
                )
            try:
                response = self.client.request(method, url, json=fields)
            except httpx.HTTPError as error:
                if method == "POST" and not isinstance(error, NEVER_SENT):
                    raise OutcomeUnknown("GitHub gave no answer.") from error
                raise TrackerError(
                    f"Could not reach {url.host} ({type(error).__name__}). Check the server's "
                    "network and BANTO_GITHUB_API_URL, then publish again."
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
            return Rejected(f"GitHub did not accept this: {said}. Edit the ticket, then try again.")
        needed = response.headers.get("x-accepted-github-permissions", "issues=write")
        messages = {
            401: f"GitHub rejected the token: it is wrong or has expired. {GIVE_RIGHTS}",
            403: f"The token lacks the right {needed} on {self.repository} ({said}). {GIVE_RIGHTS}",
            404: f"GitHub has no repository {self.repository}, or the token cannot see it. "
            f"Check its name in the project's settings. {GIVE_RIGHTS}",
            410: f"Issues are switched off in {self.repository}. Switch them on in its settings.",
        }
        return TrackerError(messages.get(status, f"GitHub answered {status}: {said}. Try again."))


def _issue(found: dict[str, Any], *, warning: str = "") -> Issue:
    url = found["html_url"] if found["html_url"].startswith(("https://", "http://")) else ""
    return Issue(number=int(found["number"]), url=url, id=str(found["id"]), warning=warning)


def _dropped(sent: NewIssue, created: dict[str, Any]) -> str:
    """Without push access, GitHub creates the issue and silently leaves these out."""
    kept = {
        (label if isinstance(label, str) else label["name"]).casefold()
        for label in created.get("labels") or ()
    }
    missing = [f"the label {label}" for label in sent.labels if label.casefold() not in kept]
    if sent.milestone and not created.get("milestone"):
        missing.append("the milestone")
    return f"GitHub left out {', '.join(missing)}: the token needs push access." if missing else ""


def _said(response: httpx.Response) -> str:
    try:
        body = response.json()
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
