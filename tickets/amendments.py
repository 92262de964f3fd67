"""Flagging a ticket whose part of the plan changed after work began, or went altogether."""

from django.db import transaction
from django.utils import timezone

from planning.models import Revision
from planning.text import diffs
from tickets import anchoring
from tickets.models import Amendment, Ticket
from tickets.text import excerpts
from workspaces import access, activity, events, inbox, limits, markdown
from workspaces.models import Task, Turn, User

LONGEST_PATCH = 60_000
NOT_STARTED = (Task.Status.BACKLOG, Task.Status.READY)


def is_started(card: Task) -> bool:
    return not card.is_closed and (card.status not in NOT_STARTED or card.sessions.exists())


def note(ticket: Ticket, old: Revision, new: Revision) -> None:
    card = ticket.card
    if card is None or old == new or card.is_closed:
        return
    before, after = _text(ticket, old), _text(ticket, new)
    if before == after or not (is_started(card) or None in (before, after)):
        return
    rows = diffs.compare(markdown.lines_of(before or ""), markdown.lines_of(after or ""))
    patch = "" if after is None else limits.clip(diffs.as_patch(rows), LONGEST_PATCH)
    is_cleared = (by := ticket.plan.finalized_by) and access.is_trusted(by, card.project)
    card.amendments.create(
        revision=new, patch=patch, cleared_at=timezone.now() if is_cleared else None
    )
    title = "Its part of the plan has changed" if patch else "It is no longer in the plan"
    url = f"{new.get_absolute_url()}?view=changes&from={old.number}"
    activity.record(card, None, "diff", title, url=url)
    people = {card.assignee, *(one.started_by for one in card.sessions.exclude(status="archived"))}
    changed = " ".join(line for line in patch.split("\n") if line[:1] in ("+", "-"))
    inbox.notify(card, people, inbox.Kind.TASK, title, excerpt=changed)
    events.publish(card, "task.changed")


@transaction.atomic
def acknowledge(card: Task, *, by: User) -> None:
    access.require_developer(by, card.project)
    card.amendments.filter(seen_by=None).update(seen_by=by)
    if by.can_run_commands:
        card.amendments.filter(cleared_at=None).update(cleared_at=timezone.now())
    events.publish(card, "task.changed")


def for_agent(turn: Turn, fresh: bool) -> list[str]:
    session, told_at = turn.session, None if fresh else turn.last_told_at
    found = session.task.amendments.all()
    if session.runs_commands:  # Its briefing has what came before it began.
        found = found.filter(
            created_at__gt=session.created_at, cleared_at__gt=told_at or session.created_at
        )
    elif told_at:
        found = found.filter(created_at__gt=told_at)
    return [_describe(amendment) for amendment in found]


def _describe(amendment: Amendment) -> str:
    if not amendment.patch:
        return "This task's part of the plan has been removed from it. Ask whether to go on."
    return f"This task's part of the plan was changed after work began.\n\n{amendment.patch}"


def _text(ticket: Ticket, revision: Revision) -> str | None:
    parts = anchoring.parts_in(revision, ticket)
    return excerpts.of(revision.content).work(parts) if parts else None
