"""Showing the preview."""

from collections import Counter
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from planning import plans
from planning.models import Plan
from planning.text import diffs, outline
from tickets import bodies, exports
from tickets.models import Amendment, Ticket
from tickets.preview import Action, Preview, Row
from tickets.text import graph
from workspaces import access, markdown
from workspaces.views.frame import render_in_frame
from workspaces.views.http import Request, optional_number

ACTIONS: dict[Action, str] = {
    "create": "create",
    "update": "update",
    "unchanged": "up to date",
    "dropped": "no longer in plan",
}


@require_GET
def page(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    plan = plans.get_plan(task, optional_number(request.GET, "plan"))
    if request.htmx:
        return fragment(request, plan)
    return render_in_frame(
        request, task, "tickets/page.html", _context(request, plan), tab="tickets"
    )


def fragment(request: Request, plan: Plan) -> HttpResponse:
    return render(request, "tickets/_preview.html", _context(request, plan))


@require_GET
def details(request: Request, pk: int, ticket_id: int) -> HttpResponse:
    """A ticket's fields and its issue's text, fetched when its row is opened."""
    plan = plans.get_plan_by_id(request.user, pk)
    preview = Preview(plan)
    row = preview.by_id.get(ticket_id)
    if row is None:  # It was open on somebody's page as it was merged away.
        return HttpResponse(status=204)
    context = {
        "plan": plan,
        "row": row,
        "ticket": row.ticket,
        "can_edit": access.is_developer(request.user, plan.task.project),
        "sections": outline.parts(preview.revision.content).values(),
        "others": [one for one in preview.rows if one is not row],
        "blockers": set(row.ticket.blockers.all()),
        "body": bodies.shown_body(row),
        "difference": _difference(row),
    }
    return render(request, "tickets/_details.html", context)


@require_GET
def pick(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    access.require_developer(request.user, plan.task.project)
    preview = Preview(plan)
    context = {
        "plan": plan,
        "revision": preview.revision,
        "sections": outline.parts(preview.revision.content).values(),
        "taken": {part for row in preview.rows for part in row.parts},
    }
    return render(request, "tickets/_pick.html", context)


@require_GET
def export(request: Request, pk: int, kind: str) -> HttpResponse:
    return exports.download(Preview(plans.get_plan_by_id(request.user, pk)), kind)


def _difference(row: Row) -> list[diffs.Row]:
    """What publishing would do to the issue as it now stands."""
    issue = row.ticket.known_issue
    if issue is None or row.action != "update":
        return []
    now, then = [issue.title, issue.body], [bodies.title_of(row), bodies.body_of(row)]
    lines = (markdown.lines_of("\n\n".join(texts).replace("\r\n", "\n")) for texts in (now, then))
    return diffs.compare(*lines)[:200]


def _context(request: Request, plan: Plan) -> dict[str, Any]:
    preview, publication = Preview(plan), plan.publications.last()
    rows, due = preview.all_rows, preview.due
    batch = [
        row.ticket
        for row in preview.rows
        if publication and row.ticket.publication_id == publication.pk
    ]
    is_developer = access.is_developer(request.user, plan.task.project)
    is_publishing = publication is not None and publication.finished_at is None
    counts = Counter(row.action for row in preview.rows if row.ticket.included or row.exists)
    on_board = {row: row.blockers for row in preview.rows if row.ticket.card and row.belongs}
    places = {(one.tracker, one.target) for row in rows if (one := row.ticket.issue)}
    return {
        "task": plan.task,
        "project": plan.task.project,
        "plan": plan,
        "preview": preview,
        "rows": [(row, bodies.warnings(row)) for row in rows],
        "summary": " · ".join(
            f"{counts[key]} {name}" for key, name in ACTIONS.items() if counts[key]
        ),
        "has_units": bool(outline.outline(preview.revision.content)),
        "amended": set(
            Amendment.objects.filter(card__parent=plan.task, seen_by=None).values_list(
                "card", flat=True
            )
        ),
        "picture": graph.draw(
            {row: [one for one in waits if one in on_board] for row, waits in on_board.items()}
        ),
        "finished": sum(
            not row.is_open or row.ticket.card.is_closed for row in on_board if row.ticket.card
        ),
        "watches": [
            one for one in plan.task.project.watches.all() if (one.tracker, one.target) in places
        ],
        "other_plans": plans.plans_of(plan.task).exclude(pk=plan.pk).exclude(tickets=None),
        "due": sum(not row.ticket.is_parent for row in due),
        "is_parent_due": preview.parent in due,
        "loopback": bodies.link_warning(preview) if due else "",
        "has_text_links": any(row.has_text_links for row in rows),
        "publication": publication,
        "is_publishing": is_publishing,
        "can_edit": is_developer and not is_publishing,
        "batch_size": len(batch),
        "batch_done": sum(ticket.state == Ticket.State.PUBLISHED for ticket in batch),
        "batch_failed": sum(ticket.state == Ticket.State.FAILED for ticket in batch),
        "is_developer": is_developer,
    }
