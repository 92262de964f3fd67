"""The interface that publishing, syncing and importing talk to."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, Literal, Self, TypedDict

from workspaces.models import Project

Link = Literal["parent", "blocker"]


class Fields(TypedDict, total=False):
    title: str
    body: str
    labels: list[str]
    assignees: list[str]
    milestone: str
    is_open: bool


@dataclass(frozen=True)
class RemoteIssue:
    number: int
    id: str
    url: str
    updated_at: datetime
    title: str
    body: str
    labels: list[str]
    assignees: list[str]
    milestone: str
    is_open: bool


@dataclass(frozen=True)
class RemoteRef:
    target: str
    number: int
    id: str


class TrackerError(Exception):
    """Nothing was changed. The message names the cause and the remedy."""


class Rejected(TrackerError):
    """This one request was refused. Others may still go through."""


class Deleted(Rejected):
    """The tracker says that the issue is gone for good."""


class Throttled(TrackerError):
    def __init__(self, seconds: float) -> None:
        super().__init__("The tracker's rate limit has been reached.")
        self.seconds = seconds


class OutcomeUnknown(Exception):
    """A change was sent and no answer came, so it may have been made."""


class Tracker(ABC):
    key: ClassVar[str]
    name: ClassVar[str]
    # What the project's settings call `tracker_target`, if this tracker uses it.
    target_label: ClassVar[str] = ""
    # Without this, a ticket's card is all there is, and no method about issues is called.
    keeps_issues: ClassVar[bool] = True
    longest_body: ClassVar[int] = 65_536
    do_not_call_in_templates = True

    def __init__(self, project: Project, target: str) -> None:
        self.project, self.target = project, target

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:  # noqa: B027  (only some hold connections)
        pass

    @classmethod
    def target_of(cls, project: Project) -> str:
        return project.tracker_target

    @abstractmethod
    def create(self, fields: Fields) -> RemoteIssue:
        """Never sends twice. Raises `OutcomeUnknown` if the issue may exist."""

    @abstractmethod
    def get(self, number: int) -> RemoteIssue: ...

    @abstractmethod
    def update(self, number: int, fields: Fields) -> RemoteIssue: ...

    @abstractmethod
    def issues(self, *, since: datetime | None) -> Iterator[RemoteIssue]:
        """Every issue that has changed since then or, with None, every open one."""

    def find(self, marker: str, *, since: datetime) -> RemoteIssue | None:
        """The issue whose body has this marker. It must raise rather than miss one."""
        return next((issue for issue in self.issues(since=since) if marker in issue.body), None)

    def changes(self, *, since: datetime, etag: str) -> tuple[list[RemoteIssue], str]:
        """As `issues`, for polling. A tracker with cheap conditional requests uses the tag."""
        return list(self.issues(since=since)), ""

    def link(self, kind: Link, issue: RemoteRef, other: RemoteRef) -> bool:
        """Make `other` the parent or a blocker of `issue`, if it is not. False: no such links."""
        return False

    def unblock(self, issue: RemoteRef, blocker: RemoteRef) -> None:  # noqa: B027
        """Take away a link that `link` made, if it is there."""

    def check(self) -> str:
        """Tries the connection, and says what it found."""
        next(self.issues(since=None), None)
        return f"{self.name} answers, and {self.target} can be read."
