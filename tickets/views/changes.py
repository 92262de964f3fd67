"""The Changes tab."""

import shlex
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from tickets.delivery import agreed, comments, following, reading, shipping
from tickets.views.diff import ShownFile
from workspaces import access, nodes, tending, updating
from workspaces.errors import Refused
from workspaces.models import Task
from workspaces.views.frame import render_in_frame
from workspaces.views.http import Request, done, go_to, number, numbers

MOST_UNFOLDED = 10


@require_GET
def page(request: Request, pk: int) -> HttpResponse:
    """`open` in the address names the folded files that someone has asked for."""
    task = access.get_task(request.user, pk)
    workspace, delivery = tending.workspace_of(task), task.deliveries.last()
    context: dict[str, Any] = {
        "task": task,
        "project": task.project,
        "workspace": workspace,
        "pull": following.current(task),
        "delivery": delivery,
        "label": shipping.label(task),
        "is_developer": access.is_developer(request.user, task.project),
        "is_trusted": access.is_trusted(request.user, task.project),
    }
    if workspace and workspace.keeps_branch:
        place = shlex.quote(str(task.project.git_dir))
        context["merge_command"] = f"git -C {place} merge {shlex.quote(workspace.branch)}"
    try:
        context |= _diff(request, task)
    except Refused as refused:
        context["problem"] = str(refused)
    if delivery and delivery.error == shipping.NO_CHANGES:
        context["is_failure_over"] = bool(context.get("files"))
    if request.htmx:
        return render(request, "tickets/changes/_tab.html", context)
    if workspace and workspace.is_ready:
        nodes.enqueue("tickets.jobs.fetch_base", workspace.pk, node_id=workspace.node_id)
    return render_in_frame(request, task, "tickets/changes/page.html", context, tab="changes")


@require_POST
def comment(request: Request, pk: int) -> HttpResponse:
    task, posted = access.get_task(request.user, pk), request.POST
    comments.add(
        task,
        by=request.user,
        path=posted.get("path", ""),
        start_line=number(posted, "start"),
        end_line=number(posted, "end"),
        is_removed=bool(posted.get("removed")),
        quote=posted.get("quote"),
        body=posted.get("body", ""),
    )
    return _done(request, task)


@require_POST
def delete_comment(request: Request, pk: int, comment_id: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    comments.delete(task, comment_id, by=request.user)
    return _done(request, task)


@require_POST
def submit(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    comments.submit(task, by=request.user)
    return _done(request, task)


@require_POST
def send(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    session = comments.send(task, by=request.user, comment_ids=numbers(request.POST, "comment"))
    return go_to(request, session.get_absolute_url())


@require_POST
def deliver(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    shipping.request(task, by=request.user)
    is_here = (
        (request.htmx.current_url or "").partition("?")[0].endswith(reverse("changes", args=[pk]))
    )
    return _done(request, task) if is_here else go_to(request, reverse("changes", args=[pk]))


@require_POST
def update_from_base(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    updating.request(task, by=request.user)
    return _done(request, task)


@require_http_methods(["GET", "POST"])
def feedback(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    access.require_trusted(request.user, task.project)
    if request.method == "POST":
        session = following.address(task, by=request.user, keys=request.POST.getlist("key"))
        return go_to(request, session.get_absolute_url())
    return render(
        request, "tickets/changes/_feedback.html", {"task": task, "pull": following.current(task)}
    )


def _diff(request: Request, task: Task) -> dict[str, Any]:
    found, said = reading.read(task), list(comments.visible_to(request.user, task))
    for path in request.GET.getlist("open")[-MOST_UNFOLDED:]:
        unfolded = {one.path: one for one in reading.read(task, only=path).files} if path else {}
        found.files = [unfolded.get(one.path, one) for one in found.files]
    paths = [one.path for one in found.files]
    return {
        "changes": found,
        "files": [ShownFile(one, [c for c in said if c.path == one.path]) for one in found.files],
        "homeless": [one for one in said if one.path not in paths],
        "added": sum(one.added or 0 for one in found.files),
        "removed": sum(one.removed or 0 for one in found.files),
        "compared": agreed.compare(task, paths),
        "pending": sum(one.is_pending for one in said),
        "unsent": [one.pk for one in said if one.sent_at is None],
    }


def _done(request: Request, task: Task) -> HttpResponse:
    return done(request, reverse("changes", args=[task.pk]))
