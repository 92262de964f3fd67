from typing import Any

from ninja import Query, Status

from planning.api.plans import Which
from planning.models import Plan
from tickets import bodies, proposals, publishing
from tickets.models import Ticket
from workspaces import access
from workspaces.api.base import Page, Paging, Schema, new_router
from workspaces.views.http import Request

router = new_router("tickets")


class TicketIn(Schema):
    title: str
    section: str = ""
    description: str = ""
    labels: list[str] = []
    milestone: str = ""


class TicketChanges(Schema):
    title: str | None = None
    section: str | None = None
    description: str | None = None
    labels: list[str] | None = None
    milestone: str | None = None
    included: bool | None = None


class PublishIn(Schema):
    version: str | None = None


class TicketOut(Schema):
    id: int
    title: str
    action: proposals.Action
    state: Ticket.State
    number: int | None
    url: str | None
    section: str | None
    description: str
    labels: list[str]
    milestone: str | None
    included: bool
    body: str
    error: str | None
    task_id: int | None


class Preview(Page[TicketOut]):
    version: str
    repository: str | None
    publishing: bool
    error: str | None


def show(ticket: Ticket) -> TicketOut:
    revision, publication = proposals.basis(ticket.plan), ticket.publication
    shared_error = publication.error if publication and not ticket.is_published else ""
    return TicketOut(
        id=ticket.pk,
        title=ticket.title,
        action=proposals.action_of(ticket, revision),
        state=Ticket.State(ticket.state),
        number=ticket.number,
        url=ticket.url or None,
        section=ticket.section or None,
        description=ticket.description,
        labels=ticket.labels,
        milestone=ticket.milestone or None,
        included=ticket.included,
        body=bodies.shown_body(ticket),
        error=ticket.problem or shared_error or None,
        task_id=ticket.card_id,
    )


def preview(plan: Plan, paging: Paging | None = None) -> dict[str, Any]:
    last = plan.publications.last()
    return (paging or Paging.model_construct()).of(plan.tickets.all(), show) | {
        "version": proposals.version(plan),
        "repository": plan.task.project.issue_repository or None,
        "publishing": last is not None and last.finished_at is None,
        "error": (last and last.error) or None,
    }


@router.get("/tasks/{int:id}/tickets", response=Preview)
def list_tickets(
    request: Request, id: int, which: Query[Which], paging: Query[Paging]
) -> dict[str, Any]:
    return preview(which.plan(request, id), paging)


@router.post("/tasks/{int:id}/tickets", response={201: TicketOut})
def add_ticket(request: Request, id: int, which: Query[Which], body: TicketIn) -> Status[TicketOut]:
    proposal = proposals.Proposal(**body.model_dump())
    return Status(201, show(proposals.add(which.plan(request, id), proposal, by=request.user)))


@router.post("/tasks/{int:id}/tickets/outline", response=Preview)
def outline(request: Request, id: int, which: Query[Which]) -> dict[str, Any]:
    plan = which.plan(request, id)
    proposals.from_outline(plan, by=request.user)
    return preview(plan)


@router.post("/tasks/{int:id}/tickets/publish", response={202: Preview})
def publish(
    request: Request,
    id: int,
    which: Query[Which],
    body: PublishIn = PublishIn(),  # noqa: B008
) -> Status[dict[str, Any]]:
    plan = which.plan(request, id)
    publishing.confirm(plan, by=request.user, version=body.version)
    return Status(202, preview(plan))


@router.patch("/tasks/{int:id}/tickets/{int:ticketId}", response=TicketOut)
def change_ticket(request: Request, id: int, ticketId: int, body: TicketChanges) -> TicketOut:
    task = access.get_task(request.user, id)
    ticket = access.one(Ticket.objects.filter(plan__task=task), ticketId)
    proposals.change(ticket, by=request.user, **body.model_dump(exclude_none=True))
    return show(ticket)
