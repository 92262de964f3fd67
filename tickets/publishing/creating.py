"""Making a ticket's issue, exactly once."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from tickets import bodies, cards, sync
from tickets.models import Issue, Ticket
from tickets.preview import Row
from tickets.publishing.run import Run, Wait
from tickets.trackers import base

State = Ticket.State
# How long a tracker gets to show an issue whose creation was never confirmed.
SETTLING_TIME = timedelta(seconds=10)


def create(row: Row, run: Run) -> None:
    ticket = row.ticket
    if ticket.issue and _is_settled(row, ticket.issue, run):
        return
    tracker = run.tracker()
    if not tracker.keeps_issues:
        with transaction.atomic():
            cards.place(row, by=run.by)
            ticket.update(
                state=State.PUBLISHED,
                outcome=Ticket.Outcome.CREATED,
                sent=row.substance(),
                issue=None,
            )
        return
    fields = base.Fields(
        title=bodies.title_of(row),
        body=bodies.body_of(row),
        labels=ticket.labels,
        assignees=ticket.assignees,
        milestone=ticket.milestone,
    )
    issue = _about_to_send(row, fields, run)
    try:
        created = tracker.create(fields)
    except base.OutcomeUnknown as unknown:
        issue.update(sent_at=timezone.now())
        ticket.update(problem=str(unknown))
        _is_settled(row, issue, run)
    except base.TrackerError:
        with transaction.atomic():
            is_first = issue.sent_at == issue.first_sent_at
            ticket.update(state=State.PUBLISHING, issue=None if is_first else issue)
            Issue.objects.filter(pk=issue.pk, ticket=None).delete()
        raise
    else:
        _arrived(row, issue, created, run, own_texts=[[created.title, created.body]])


def dropped_fields(sent: base.Fields, kept: base.RemoteIssue) -> str:
    """Without the right to set them, GitHub takes the issue and silently leaves these out."""
    missing = []
    for noun, wanted, found in (
        ("the label", sent.get("labels", []), kept.labels),
        ("the assignee", sent.get("assignees", []), kept.assignees),
    ):
        names = {name.casefold() for name in found}
        missing += [f"{noun} {name}" for name in wanted if name.casefold() not in names]
    if sent.get("milestone") and not kept.milestone:
        missing.append("the milestone")
    remedy = "The token needs push access, and an assignee needs access to the repository."
    return f"The tracker left out {', '.join(missing)}. {remedy}" if missing else ""


@transaction.atomic
def _about_to_send(row: Row, fields: base.Fields, run: Run) -> Issue:
    if row.ticket.card:  # While `sent` still tells banto's text on it from a person's.
        cards.place(row, by=run.by)
    now = timezone.now()
    issue = row.ticket.issue or Issue(project=row.preview.project, first_sent_at=now)
    issue.tracker, issue.target, issue.sent_at = (
        run.publication.tracker,
        run.publication.target,
        now,
    )
    issue.own_texts = [*issue.own_texts, [fields["title"], fields["body"]]]
    issue.save()
    sync.watch(issue)
    row.ticket.update(state=State.UNKNOWN, issue=issue, sent=row.substance())
    return issue


def _is_settled(row: Row, issue: Issue, run: Run) -> bool:
    """Look for an issue that was sent without an answer. False means: send it again."""
    ticket, looked_at = row.ticket, timezone.now()
    ticket.update(state=State.UNKNOWN)
    try:
        found = run.tracker(issue).find(ticket.marker, since=issue.first_sent_at - sync.CLOCK_SKEW)
    except base.Rejected as error:  # This is no verdict on the ticket.
        raise base.TrackerError(str(error)) from error
    if found:
        _arrived(row, issue, found, run, own_texts=issue.own_texts)
        return True
    if (left := issue.sent_at + SETTLING_TIME - looked_at) > timedelta(0):
        raise Wait(left.total_seconds(), "Checking whether an issue was created.")
    if row.is_dropped or not ticket.included:
        ticket.update(state=State.DRAFT, problem="")
    elif ticket.problem:  # The tracker failed it in this publication, so a person decides.
        problem = f"{ticket.problem} The issue was not created. Retry looks for it again first."
        ticket.update(state=State.FAILED, problem=problem)
    else:
        return False
    return True


@transaction.atomic
def _arrived(
    row: Row, issue: Issue, found: base.RemoteIssue, run: Run, *, own_texts: list[list[str]]
) -> None:
    ticket = row.ticket
    card = cards.place(row, by=run.by)
    issue.update(
        number=found.number, tracker_id=found.id, url=found.url, card=card, own_texts=own_texts
    )
    sent = base.Fields(
        labels=ticket.sent["labels"],
        assignees=ticket.sent["assignees"],
        milestone=ticket.sent["milestone"],
    )
    ticket.update(
        state=State.PUBLISHED, outcome=Ticket.Outcome.CREATED, problem=dropped_fields(sent, found)
    )
    sync.take(issue, found)
