"""What the buttons and fields of the Tickets tab do."""

import re
from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from planning import plans
from planning.models import Plan
from tickets import amendments, anchoring, editing, proposals
from tickets.models import Ticket
from tickets.publishing import confirming
from tickets.views import tab
from workspaces import access
from workspaces.errors import Conflict
from workspaces.views.http import Request, done, number, numbers, optional_number


@require_POST
def from_outline(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    lines = _lines(plan, request.POST) if "revision" in request.POST else None
    proposals.from_outline(plan, by=request.user, lines=lines)
    return _changed(request, plan)


@require_POST
def add(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    editing.add(plan, by=request.user, title=request.POST.get("title", ""))
    return _changed(request, plan)


@require_POST
def change(request: Request, pk: int, ticket_id: int) -> HttpResponse:
    ticket, posted = _ticket(request, pk, ticket_id), request.POST
    fields: dict[str, Any] = {
        name: posted[name] for name in ("title", "description", "milestone") if name in posted
    }
    fields |= {
        name: re.split("[,、]", posted.get(name, ""))
        for name in ("labels", "assignees")
        if name in posted
    }
    # An empty set of boxes sends nothing, so each form says which sets it has.
    if "included" in posted.getlist("has"):
        fields["included"] = "included" in posted
    if "blockers" in posted.getlist("has"):
        fields["blocked_by"] = numbers(posted, "blocker")
    if "lines" in posted.getlist("has"):
        fields["lines"] = _lines(ticket.plan, posted)
    if "position" in posted:
        fields["position"] = number(posted, "position")
    editing.change(ticket, by=request.user, **fields)
    return _changed(request, ticket.plan)


@require_POST
def merge(request: Request, pk: int, ticket_id: int) -> HttpResponse:
    ticket = _ticket(request, pk, ticket_id)
    editing.merge(ticket, _ticket(request, pk, number(request.POST, "other")), by=request.user)
    return _changed(request, ticket.plan)


@require_POST
def resolve(request: Request, pk: int, ticket_id: int) -> HttpResponse:
    ticket = _ticket(request, pk, ticket_id)
    confirming.resolve(ticket, by=request.user, overwrite="overwrite" in request.POST)
    return _changed(request, ticket.plan)


@require_POST
def close(request: Request, pk: int, ticket_id: int) -> HttpResponse:
    ticket = _ticket(request, pk, ticket_id)
    confirming.close(ticket, by=request.user)
    return _changed(request, ticket.plan)


@require_POST
def publish(request: Request, pk: int) -> HttpResponse:
    plan, posted = plans.get_plan_by_id(request.user, pk), request.POST
    only = [ticket_id] if (ticket_id := optional_number(posted, "only")) else None
    confirming.confirm(
        plan, by=request.user, version=posted.get("version", ""), only=only, push="push" in posted
    )
    return _changed(request, plan)


@require_POST
def stop(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    confirming.stop(plan, by=request.user)
    return _changed(request, plan)


@require_POST
def acknowledge(request: Request, pk: int) -> HttpResponse:
    card = access.get_task(request.user, pk)
    amendments.acknowledge(card, by=request.user)
    return done(request, card.get_absolute_url())


def _ticket(request: Request, plan_id: int, ticket_id: int) -> Ticket:
    return access.one(plans.get_plan_by_id(request.user, plan_id).tickets.all(), ticket_id)


def _lines(plan: Plan, posted: QueryDict) -> list[int]:
    if number(posted, "revision") != anchoring.basis(plan).number:
        raise Conflict("The plan has just changed. Choose the sections again.")
    return numbers(posted, "line")


def _changed(request: Request, plan: Plan) -> HttpResponse:
    """The new preview comes with the answer, so the next request carries its version."""
    if request.htmx:
        return tab.fragment(request, plan)
    return redirect(f"{reverse('tickets', args=[plan.task_id])}?plan={plan.pk}")
