"""Changing a ticket's issue without undoing what people have done to it."""

from django.db import transaction

from tickets import bodies, cards, sync
from tickets.models import Issue, Ticket
from tickets.preview import Row
from tickets.publishing.creating import dropped_fields
from tickets.publishing.run import Run
from tickets.text import issue_text
from tickets.text.substance import WRITTEN, Substance, differences
from tickets.trackers.base import Deleted, Fields, Rejected, RemoteIssue

State = Ticket.State
CONFLICT = "The issue was edited in the tracker, so it was not overwritten."


def update(row: Row, run: Run) -> None:
    ticket, substance, problem = row.ticket, row.substance(), ""
    if substance != ticket.sent and (issue := ticket.known_issue):
        try:
            problem = _write(row, issue, substance, run)
        except Deleted as deleted:
            _forget(row, issue)
            raise Rejected(f"{deleted} Retry makes a new one.") from deleted
    with transaction.atomic():
        cards.place(row, by=run.by)
        outcome = ticket.outcome or Ticket.Outcome.UPDATED
        ticket.update(
            state=State.PUBLISHED,
            sent=substance,
            outcome=outcome,
            problem=problem or ticket.problem,
        )


def close(row: Row, run: Run) -> None:
    ticket = row.ticket
    if issue := ticket.known_issue:
        sync.take(issue, run.tracker(issue).update(issue.ref.number, Fields(is_open=False)))
    elif ticket.card:
        cards.close(ticket.card, by=run.by)
    ticket.update(state=State.PUBLISHED, outcome=Ticket.Outcome.CLOSED, wants_closing=False)


@transaction.atomic
def _forget(row: Row, issue: Issue) -> None:
    row.ticket.update(issue=None, links={})
    issue.delete()
    for other in row.preview.rows:
        links = other.ticket.links
        other.ticket.update(
            links={k: made for k, made in links.items() if not k.endswith(f":{row.ticket.pk}")}
        )


def _write(row: Row, issue: Issue, substance: Substance, run: Run) -> str:
    tracker, sent = run.tracker(issue), row.ticket.sent
    now = tracker.get(issue.ref.number)
    sync.take(issue, now, is_fresh=True)
    changed = set(differences(sent, substance))
    fields = Fields()
    if changed & WRITTEN:
        if issue.is_edited:
            raise Rejected(CONFLICT)
        fields["title"] = bodies.title_of(row)
        fields["body"] = issue_text.with_ticks_of(now.body, bodies.body_of(row))
        # Should the answer be lost, this text must not pass for somebody's edit.
        issue.update(own_texts=[[now.title, now.body], [fields["title"], fields["body"]]])
    if "labels" in changed:
        fields["labels"] = _merged(now.labels, sent["labels"], substance["labels"])
    if "assignees" in changed:
        fields["assignees"] = _merged(now.assignees, sent["assignees"], substance["assignees"])
    if "milestone" in changed:
        fields["milestone"] = substance["milestone"]
    written = tracker.update(issue.ref.number, fields)
    _remember(issue, written, is_own="body" in fields)
    return dropped_fields(fields, written)


@transaction.atomic
def _remember(issue: Issue, written: RemoteIssue, *, is_own: bool) -> None:
    sync.take(issue, written, is_fresh=True)
    if is_own:
        issue.update(own_texts=[[written.title, written.body]])


def _merged(present: list[str], was: list[str], wanted: list[str]) -> list[str]:
    """banto's own additions and removals, on top of whatever people have put there."""
    removed = {name.casefold() for name in was} - {name.casefold() for name in wanted}
    kept = {name.casefold(): name for name in present if name.casefold() not in removed}
    return list(({name.casefold(): name for name in wanted if name not in was} | kept).values())
