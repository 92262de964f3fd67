"""No outside tracker: a ticket's card on the board is all there is."""

from datetime import datetime

from tickets.trackers.base import Issue, NewIssue, Tracker


class LocalTracker(Tracker):
    def create_issue(self, issue: NewIssue) -> Issue:
        return Issue()

    def find_issue(self, marker: str, *, since: datetime) -> Issue | None:
        return None
