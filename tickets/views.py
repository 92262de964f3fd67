from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from planning import plans
from planning.models import Plan
from planning.text import document, outline
from tickets import bodies, proposals, publishing
from tickets.models import Ticket
from workspaces import access
from workspaces.errors import Refused
from workspaces.views.frame import render_in_frame
from workspaces.views.http import Request, optional_number


@require_GET
def page(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    plan = plans.get_plan(task, optional_number(request.GET, "plan"))
    if request.htmx:
        return render(request, "tickets/_preview.html", _preview(request, plan))
    return render_in_frame(
        request, task, "tickets/page.html", _preview(request, plan), tab="tickets"
    )


@require_GET
def details(request: Request, pk: int, ticket_id: int) -> HttpResponse:
    """A ticket's fields and its issue's text, fetched when its row is opened."""
    plan = plans.get_plan_by_id(request.user, pk)
    ticket = access.one(plan.tickets.all(), ticket_id)
    revision = proposals.basis(plan)
    context = {
        "plan": plan,
        "ticket": ticket,
        "can_edit": ticket.is_editable and access.is_developer(request.user, plan.task.project),
        "sections": document.sections(revision.content),
        "own_section": proposals.section_of(ticket, revision),
        "body": bodies.shown_body(ticket),
    }
    return render(request, "tickets/_details.html", context)


@require_POST
def from_outline(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    proposals.from_outline(plan, by=request.user)
    return _changed(request, plan)


@require_POST
def add(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    proposals.add(plan, proposals.Proposal(request.POST.get("title", "")), by=request.user)
    return _changed(request, plan)


@require_POST
def change(request: Request, pk: int, ticket_id: int) -> HttpResponse:
    plan, posted = plans.get_plan_by_id(request.user, pk), request.POST
    fields: dict[str, Any] = {
        name: posted[name] for name in ("title", "description", "milestone") if name in posted
    }
    if "title" in posted:
        fields["included"] = "included" in posted
    if "labels" in posted:
        fields["labels"] = posted.get("labels", "").split(",")
    if "anchor" in posted:
        fields |= _section_fields(plan, posted.get("anchor", ""))
    proposals.change(access.one(plan.tickets.all(), ticket_id), by=request.user, **fields)
    return _changed(request, plan)


@require_POST
def publish(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    publishing.confirm(plan, by=request.user, version=request.POST.get("version", ""))
    return _changed(request, plan)


def _section_fields(plan: Plan, anchor: str) -> dict[str, Any]:
    if not anchor:
        return {"section": ""}
    content = proposals.basis(plan).content
    for section in document.sections(content):
        if section.anchor == anchor:
            return {"section": section.title, "section_twin": outline.twin_of(content, section)}
    raise Refused("That section is no longer in the plan. Choose another.")


def _changed(request: Request, plan: Plan) -> HttpResponse:
    """The new preview comes with the answer, so the next request carries its version."""
    if request.htmx:
        return render(request, "tickets/_preview.html", _preview(request, plan))
    return redirect(f"{reverse('tickets', args=[plan.task_id])}?plan={plan.pk}")


def _preview(request: Request, plan: Plan) -> dict[str, Any]:
    revision, publication = proposals.basis(plan), plan.publications.last()
    tickets = list(plan.tickets.select_related("card__project"))
    batch = [
        ticket for ticket in tickets if publication and ticket.publication_id == publication.pk
    ]
    is_developer = access.is_developer(request.user, plan.task.project)
    is_publishing = publication is not None and publication.finished_at is None
    return {
        "task": plan.task,
        "project": plan.task.project,
        "plan": plan,
        "revision": revision,
        "rows": [
            (one, proposals.action_of(one, revision), outline.split_heading(one.section)[0])
            for one in tickets
        ],
        "other_plans": plans.plans_of(plan.task).exclude(pk=plan.pk).exclude(tickets=None),
        "due": len(publishing.due_tickets(plan)),
        "version": proposals.version(plan),
        "publication": publication,
        "is_publishing": is_publishing,
        "can_edit": is_developer and not is_publishing,
        "links_are_local": plan.task.project.issue_repository and not settings.PUBLIC_URL,
        "batch_size": len(batch),
        "batch_done": sum(ticket.is_published for ticket in batch),
        "batch_failed": sum(ticket.state == Ticket.State.FAILED for ticket in batch),
        "is_developer": is_developer,
    }
