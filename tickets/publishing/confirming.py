"""What people ask of publishing. Each is a row, which the job then acts on."""

from collections.abc import Collection

from django.db import transaction

from planning.models import Plan
from tickets import cards, editing
from tickets.models import Publication, Ticket
from tickets.preview import Preview, Row
from tickets.text.substance import WRITTEN
from workspaces import access, nodes
from workspaces.errors import Conflict
from workspaces.models import User

State = Ticket.State


@transaction.atomic
def confirm(
    plan: Plan,
    *,
    by: User,
    version: str | None = None,
    only: Collection[int] | None = None,
    push: bool = False,
) -> None:
    """Publish what is due. Doing so twice, or with nothing left, is harmless."""
    access.require_developer(by, plan.task.project)
    plan.lock()
    if not plan.is_final:
        raise Conflict("Finalize the plan before publishing its tickets.")
    if plan.task.is_closed:
        raise Conflict("This task is done. Reopen it to publish its tickets.")
    preview = Preview(plan)
    if version is not None and version != preview.version:
        raise Conflict("The tickets have changed since you saw them. Check them, then publish.")
    if not any(row.ticket.included or row.ticket.issue for row in preview.rows):
        raise Conflict("There are no tickets to publish. Outline them from the plan first.")
    if push and not (preview.project.code_repository and preview.commit):
        raise Conflict("A pull request needs a committed plan, in a repository that is on GitHub.")
    due = [
        row
        for row in preview.due
        if only is None or row.ticket.pk in only or row.lacks_only_numbers
    ]
    if (due or push) and not plan.publications.filter(finished_at=None).exists():
        _start(preview, due, by=by, push=Publication.Push.WANTED if push else "")


@transaction.atomic
def stop(plan: Plan, *, by: User) -> None:
    """After the request that is under way. Harmless when nothing is being published."""
    access.require_developer(by, plan.task.project)
    for publication in plan.publications.filter(finished_at=None):
        publication.update(stop_requested=True, resume_at=None, waiting_for="")
        nodes.enqueue("tickets.jobs.publish", publication.pk)
        editing.announce(plan)


def close(ticket: Ticket, *, by: User) -> None:
    """Close the issue and the card of a ticket that has left the plan."""
    with editing.changing(ticket.plan, by=by):
        row = Preview(ticket.plan).by_id[ticket.pk]
        if not (row.is_dropped and row.is_open):
            raise Conflict("Only an open ticket that is no longer in the plan is closed from here.")
        row.ticket.update(wants_closing=True)
        _start(row.preview, [row], by=by)


def resolve(ticket: Ticket, *, by: User, overwrite: bool) -> None:
    """Settle a conflict: let the next publishing overwrite the edit, or keep the edited text."""
    with editing.changing(ticket.plan, by=by):
        row = Preview(ticket.plan).by_id[ticket.pk]
        issue = row.ticket.known_issue
        if issue is None or not row.has_conflict:
            raise Conflict("This ticket is no longer in conflict.")
        if overwrite:
            issue.update(own_texts=[[issue.title, issue.body]])
        else:
            cards.place(row, by=by)
            texts = {key: value for key, value in row.wanted.items() if key in WRITTEN}
            row.ticket.update(sent=row.ticket.sent | texts)
        row.ticket.update(state=State.PUBLISHED, problem="", outcome="")


def _start(preview: Preview, rows: list[Row], *, by: User, push: str = "") -> None:
    publication = preview.plan.publications.create(
        revision=preview.revision,
        tracker=preview.tracker.key,
        target=preview.target,
        push=push,
        confirmed_by=by,
    )
    for row in rows:
        state = State.UNKNOWN if row.is_unsettled else State.PUBLISHING
        row.ticket.update(state=state, publication=publication, problem="", outcome="")
    nodes.enqueue("tickets.jobs.publish", publication.pk)
    editing.announce(preview.plan)
