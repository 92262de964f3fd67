"""The interface that publishing talks to."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class NewIssue:
    """`marker` is a line of the body that no other issue has."""

    title: str
    body: str
    marker: str
    labels: tuple[str, ...] = ()
    milestone: str = ""


@dataclass(frozen=True)
class Issue:
    """A tracker that keeps nothing of its own gives no number or URL: the card is the issue."""

    number: int | None = None
    url: str = ""
    id: str = ""
    warning: str = ""


class TrackerError(Exception):
    """Nothing was created. The message names the cause and the remedy."""


class Rejected(TrackerError):
    """This one issue was refused. Others may still go through."""


class Throttled(TrackerError):
    def __init__(self, seconds: float) -> None:
        super().__init__("The tracker's rate limit has been reached.")
        self.seconds = seconds


class OutcomeUnknown(Exception):
    """The issue was sent and no answer came, so it may exist. Look before sending again."""


class Tracker(ABC):
    @abstractmethod
    def create_issue(self, issue: NewIssue) -> Issue: ...

    @abstractmethod
    def find_issue(self, marker: str, *, since: datetime) -> Issue | None:
        """The issue with this marker, if one was created after `since`. Raises if unsure."""

    def close(self) -> None:  # noqa: B027  (only some trackers hold connections)
        pass
