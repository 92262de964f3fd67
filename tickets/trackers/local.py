"""No outside tracker: a ticket's card on the board is all there is."""

from collections.abc import Iterator
from datetime import datetime

from tickets.trackers.base import Fields, Rejected, RemoteIssue, Tracker
from workspaces.models import Project
from workspaces.models.projects import LOCAL_TRACKER

NO_ISSUES = "This project keeps its tickets on the board only."


class LocalTracker(Tracker):
    key = LOCAL_TRACKER
    name = "This board only"
    keeps_issues = False

    @classmethod
    def target_of(cls, project: Project) -> str:
        return ""

    def create(self, fields: Fields) -> RemoteIssue:
        raise Rejected(NO_ISSUES)

    def get(self, number: int) -> RemoteIssue:
        raise Rejected(NO_ISSUES)

    def update(self, number: int, fields: Fields) -> RemoteIssue:
        raise Rejected(NO_ISSUES)

    def issues(self, *, since: datetime | None) -> Iterator[RemoteIssue]:
        return iter(())

    def check(self) -> str:
        return f"{NO_ISSUES} There is nothing to connect to."
