from datetime import datetime

from pydantic import Field

from tickets import bodies
from tickets.models import Ticket
from tickets.preview import Action, Row
from tickets.publishing.updating import CONFLICT
from workspaces.api.base import Page, RowId, Schema


class TicketChanges(Schema):
    title: str | None = None
    section: str | None = None
    lines: list[int] | None = None
    description: str | None = None
    labels: list[str] | None = None
    assignees: list[str] | None = None
    milestone: str | None = None
    blocked_by: list[RowId] | None = None
    included: bool | None = None
    position: int | None = Field(None, ge=0, le=10_000)


class TicketIn(TicketChanges):
    title: str


class OutlineIn(Schema):
    lines: list[int] | None = None


class PublishIn(Schema):
    version: str | None = None
    ticket_ids: list[RowId] | None = None
    push: bool = False


class MergeIn(Schema):
    ticket_id: RowId


class ResolveIn(Schema):
    overwrite: bool


class SectionOut(Schema):
    line: int
    level: int
    title: str


class AmendmentOut(Schema):
    patch: str | None
    seen: bool
    created_at: datetime


class TicketOut(Schema):
    id: int
    title: str
    action: Action
    state: Ticket.State
    number: int | None
    url: str | None
    section: str | None
    lines: list[int]
    description: str
    labels: list[str]
    assignees: list[str]
    milestone: str | None
    blocked_by: list[int]
    included: bool
    body: str
    changed: list[str]
    conflict: bool
    closed: bool
    text_links: bool
    warnings: list[str]
    error: str | None
    task_id: int | None


class PreviewOut(Page[TicketOut]):
    version: str
    revision: int
    tracker: str
    repository: str | None
    parent: TicketOut | None
    publishing: bool
    resume_at: datetime | None
    pull_request_url: str | None
    warnings: list[str]
    error: str | None


def show(row: Row) -> TicketOut:
    ticket = row.ticket
    issue, publication = ticket.known_issue, ticket.publication
    is_held_up = publication and ticket.state in (Ticket.State.FAILED, Ticket.State.UNKNOWN)
    shared_error = publication.error if publication and is_held_up else ""
    return TicketOut(
        id=ticket.pk,
        title=ticket.title,
        action=row.action,
        state=Ticket.State(ticket.state),
        number=issue.number if issue else ticket.card.number if ticket.card else None,
        url=ticket.url or None,
        section=row.parts[0].title if row.parts else None,
        lines=[part.start for part in row.parts],
        description=ticket.description,
        labels=ticket.labels,
        assignees=ticket.assignees,
        milestone=ticket.milestone or None,
        blocked_by=[one.ticket.pk for one in row.blockers],
        included=ticket.included,
        body=bodies.shown_body(row),
        changed=row.changed if row.action == "update" else [],
        conflict=row.has_conflict,
        closed=ticket.is_published and not row.is_open,
        text_links=row.has_text_links,
        warnings=bodies.warnings(row),
        error=CONFLICT if row.has_conflict else ticket.problem or shared_error or None,
        task_id=ticket.card_id,
    )
