from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property

from tickets.trackers.base import (
    Fields,
    Link,
    OutcomeUnknown,
    Rejected,
    RemoteIssue,
    RemoteRef,
    Throttled,
    Tracker,
    TrackerError,
)
from tickets.trackers.github import tokens
from tickets.trackers.github.client import JSON, Client, Missing
from workspaces import limits
from workspaces.models import Project
from workspaces.models.projects import GITHUB_TRACKER


class GitHubTracker(Tracker):
    key = GITHUB_TRACKER
    name = "GitHub Issues"

    def __init__(self, project: Project, target: str) -> None:
        super().__init__(project, target)
        self.client = Client(target, tokens.token_of(project))
        self.lacks: set[Link] = set()

    def __exit__(self, *exception: object) -> None:
        self.client.close()

    @classmethod
    def target_of(cls, project: Project) -> str:
        return project.github_repository

    def create(self, fields: Fields) -> RemoteIssue:
        request = {name: value for name, value in self._request(fields).items() if value}
        return _written(self.client.write("POST", "issues", request))

    def get(self, number: int) -> RemoteIssue:
        try:
            found = self.client.get(f"issues/{number}")
        except Missing as error:
            raise Rejected(
                f"Issue #{number} is no longer in {self.target}, or the token cannot see it."
            ) from error
        return _read(found)

    def update(self, number: int, fields: Fields) -> RemoteIssue:
        return _written(self.client.write("PATCH", f"issues/{number}", self._request(fields)))

    def issues(self, *, since: datetime | None) -> Iterator[RemoteIssue]:
        # The list and not search, whose index lags. In order of creation, which no edit upsets.
        query = {"state": "all", "since": _moment(since)} if since else {"state": "open"}
        found = self.client.each("issues", sort="created", direction="desc", **query)
        return (_read(item) for item in found if "pull_request" not in item)

    def changes(self, *, since: datetime, etag: str) -> tuple[list[RemoteIssue], str]:
        # The last to change comes first, so any change gives the first page a new tag.
        query = {"state": "all", "since": _moment(since), "sort": "updated", "direction": "desc"}
        pages = list(self.client.pages("issues", etag=etag, **query))
        found = [_read(item) for page, _ in pages for item in page if "pull_request" not in item]
        return found, pages[0][1] if pages else etag

    def link(self, kind: Link, issue: RemoteRef, other: RemoteRef) -> bool:
        # The route has one issue's number in its path, and the other's id in its body.
        if kind == "parent":
            holder, name, linked, route = other, "sub_issue_id", issue, "sub_issues"
        else:
            holder, name, linked, route = issue, "issue_id", other, "dependencies/blocked_by"
        if kind in self.lacks or holder.target != self.target:
            return False
        path = f"issues/{holder.number}/{route}"
        try:
            self.client.write("POST", path, {name: int(linked.id)})
        except Missing:
            self.lacks.add(kind)
            return False
        except Rejected:  # It is there already, or the issue has as many as GitHub takes.
            return any(str(item["id"]) == linked.id for item in self.client.each(path))
        return True

    def unblock(self, issue: RemoteRef, blocker: RemoteRef) -> None:
        with suppress(Missing):
            self.client.write(
                "DELETE", f"issues/{issue.number}/dependencies/blocked_by/{blocker.id}"
            )

    def check(self) -> str:
        found = self.client.get("")
        if found.get("has_issues") is False:
            raise TrackerError(f"Issues are switched off in {self.target}. Switch them on.")
        said = super().check()
        if found.get("permissions", {}).get("push") is False:
            dropped = "labels, assignees and milestones"
            return f"{said} The token has no push access, so GitHub will drop {dropped}."
        return f"{said} Whether the token may write shows only when you publish."

    def _request(self, fields: Fields) -> JSON:
        request: JSON = dict(fields)
        if "milestone" in request:
            request["milestone"] = (
                self._milestone(fields["milestone"]) if fields["milestone"] else None
            )
        if "is_open" in request:
            request["state"] = "open" if request.pop("is_open") else "closed"
            request["state_reason"] = "reopened" if fields["is_open"] else "not_planned"
        return request

    @cached_property
    def _milestones(self) -> dict[str, int]:
        found = self.client.each("milestones", state="all")
        return {item["title"].casefold(): item["number"] for item in found}

    def _milestone(self, title: str) -> int:
        """GitHub takes a milestone's number. One that does not exist yet is made."""
        if title.casefold() not in self._milestones:
            try:
                created = self.client.write("POST", "milestones", {"title": title})
            except OutcomeUnknown as error:
                raise TrackerError(f"The milestone could not be made. {error}") from error
            except Throttled:
                raise
            except TrackerError as error:
                raise Rejected(
                    f"{self.target} has no milestone “{title}”, and it could not be made. "
                    f"Make it on GitHub, or take it off this ticket. {error}"
                ) from error
            self._milestones[title.casefold()] = created["number"]
        return self._milestones[title.casefold()]


def _moment(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _written(found: JSON) -> RemoteIssue:
    try:
        return _read(found)
    except TrackerError as error:
        raise OutcomeUnknown(str(error)) from error


def _read(found: JSON) -> RemoteIssue:
    try:
        labels = found.get("labels") or ()
        if not all(0 < int(found[name]) < 2**63 for name in ("number", "id")):
            raise ValueError
        url = found["html_url"]
        return RemoteIssue(
            number=int(found["number"]),
            id=str(int(found["id"])),
            url=url if url.startswith(("https://", "http://")) and len(url) <= 2000 else "",
            updated_at=datetime.fromisoformat(found.get("updated_at") or found["created_at"]),
            title=limits.clip(found["title"], 1000),
            body=limits.clip(found.get("body") or "", limits.MIB),
            labels=[label if isinstance(label, str) else label["name"] for label in labels],
            assignees=[person["login"] for person in found.get("assignees") or ()],
            milestone=(found.get("milestone") or {}).get("title", ""),
            is_open=found.get("state") != "closed",
        )
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise TrackerError("GitHub's answer could not be read.") from error
