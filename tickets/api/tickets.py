from typing import Any

from django.http import HttpResponse
from ninja import Query, Status

from planning.api.plans import Which
from planning.models import Plan
from planning.text import outline
from tickets import amendments, anchoring, bodies, editing, exports, proposals
from tickets.api import schemas
from tickets.api.schemas import PreviewOut, TicketOut
from tickets.models import Amendment, Ticket
from tickets.preview import Preview
from tickets.publishing import confirming
from workspaces import access
from workspaces.api.base import Page, Paging, new_router
from workspaces.views.http import Request

router = new_router("tickets")
TEXT = {"schema": {"type": "string"}}
EXPORTED = {"responses": {200: {"content": {"text/markdown": TEXT, "text/csv": TEXT}}}}


def show_preview(plan: Plan, paging: Paging | None = None) -> dict[str, Any]:
    preview, last, pull = Preview(plan), plan.publications.last(), plan.task.pull_requests.last()
    running = last if last and last.finished_at is None else None
    warnings = [bodies.link_warning(preview), last.warning if last else ""]
    if not plan.is_final and preview.revision != plan.head:
        warnings.append(f"Revision {plan.head.number} is not final, so no ticket follows it yet.")
    return (paging or Paging.model_construct()).of(preview.rows, schemas.show) | {
        "version": preview.version,
        "revision": preview.revision.number,
        "tracker": preview.tracker.key,
        "repository": preview.target or None,
        "parent": schemas.show(preview.parent) if preview.parent else None,
        "publishing": running is not None,
        "resume_at": running.resume_at if running and running.waiting_for else None,
        "pull_request_url": pull.url if pull else None,
        "warnings": list(filter(None, warnings)),
        "error": (last and last.error) or None,
    }


def show_ticket(ticket: Ticket) -> TicketOut:
    return schemas.show(Preview(ticket.plan).by_id[ticket.pk])


def get_ticket(request: Request, task_id: int, ticket_id: int) -> Ticket:
    task = access.get_task(request.user, task_id)
    return access.one(Ticket.objects.filter(plan__task=task), ticket_id)


@router.get("/tasks/{int:id}/tickets", response=PreviewOut)
def list_tickets(
    request: Request, id: int, which: Query[Which], paging: Query[Paging]
) -> dict[str, Any]:
    return show_preview(which.plan(request, id), paging)


@router.post("/tasks/{int:id}/tickets", response={201: TicketOut})
def add_ticket(
    request: Request, id: int, which: Query[Which], body: schemas.TicketIn
) -> Status[TicketOut]:
    return Status(
        201, show_ticket(editing.add(which.plan(request, id), by=request.user, **body.changes()))
    )


@router.get("/tasks/{int:id}/tickets/sections", response=Page[schemas.SectionOut])
def list_sections(
    request: Request, id: int, which: Query[Which], paging: Query[Paging]
) -> dict[str, Any]:
    parts = list(outline.parts(anchoring.basis(which.plan(request, id)).content).values())
    return paging.of(
        parts, lambda one: schemas.SectionOut(line=one.start, level=one.level, title=one.title)
    )


@router.post("/tasks/{int:id}/tickets/outline", response=PreviewOut)
def outline_tickets(
    request: Request,
    id: int,
    which: Query[Which],
    body: schemas.OutlineIn = schemas.OutlineIn(),  # noqa: B008
) -> dict[str, Any]:
    plan = which.plan(request, id)
    proposals.from_outline(plan, by=request.user, lines=body.lines)
    return show_preview(plan)


@router.post("/tasks/{int:id}/tickets/publish", response={202: PreviewOut})
def publish(
    request: Request,
    id: int,
    which: Query[Which],
    body: schemas.PublishIn = schemas.PublishIn(),  # noqa: B008
) -> Status[dict[str, Any]]:
    plan = which.plan(request, id)
    confirming.confirm(
        plan, by=request.user, version=body.version, only=body.ticket_ids, push=body.push
    )
    return Status(202, show_preview(plan))


@router.post("/tasks/{int:id}/tickets/stop", response={202: PreviewOut})
def stop_publishing(request: Request, id: int, which: Query[Which]) -> Status[dict[str, Any]]:
    plan = which.plan(request, id)
    confirming.stop(plan, by=request.user)
    return Status(202, show_preview(plan))


@router.get("/tasks/{int:id}/tickets/export", openapi_extra=EXPORTED)
def export_tickets(
    request: Request, id: int, which: Query[Which], format: str = "md"
) -> HttpResponse:
    return exports.download(Preview(which.plan(request, id)), format)


@router.patch("/tasks/{int:id}/tickets/{int:ticketId}", response=TicketOut)
def change_ticket(
    request: Request, id: int, ticketId: int, body: schemas.TicketChanges
) -> TicketOut:
    ticket = get_ticket(request, id, ticketId)
    editing.change(ticket, by=request.user, **body.changes())
    return show_ticket(ticket)


@router.post("/tasks/{int:id}/tickets/{int:ticketId}/merge", response=TicketOut)
def merge_tickets(request: Request, id: int, ticketId: int, body: schemas.MergeIn) -> TicketOut:
    ticket, other = get_ticket(request, id, ticketId), get_ticket(request, id, body.ticket_id)
    return show_ticket(editing.merge(ticket, other, by=request.user))


@router.post("/tasks/{int:id}/tickets/{int:ticketId}/resolve", response=TicketOut)
def resolve_conflict(
    request: Request, id: int, ticketId: int, body: schemas.ResolveIn
) -> TicketOut:
    ticket = get_ticket(request, id, ticketId)
    confirming.resolve(ticket, by=request.user, overwrite=body.overwrite)
    return show_ticket(ticket)


@router.post("/tasks/{int:id}/tickets/{int:ticketId}/close", response={202: TicketOut})
def close_ticket(request: Request, id: int, ticketId: int) -> Status[TicketOut]:
    ticket = get_ticket(request, id, ticketId)
    confirming.close(ticket, by=request.user)
    return Status(202, show_ticket(ticket))


@router.get("/tasks/{int:id}/amendments", response=Page[schemas.AmendmentOut])
def list_amendments(request: Request, id: int, paging: Query[Paging]) -> dict[str, Any]:
    def show(one: Amendment) -> schemas.AmendmentOut:
        return schemas.AmendmentOut(
            patch=one.patch or None, seen=bool(one.seen_by_id), created_at=one.created_at
        )

    return paging.of(access.get_task(request.user, id).amendments.all(), show)


@router.post("/tasks/{int:id}/amendments/seen", response={204: None})
def acknowledge_amendments(request: Request, id: int) -> Status[None]:
    amendments.acknowledge(access.get_task(request.user, id), by=request.user)
    return Status(204, None)
