import re
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from workspaces import access, finishing, presence, tasks, tending
from workspaces.models import Project, Task
from workspaces.views.frame import render_in_frame, tabs_of
from workspaces.views.http import Request, done, go_to, optional_number


@require_http_methods(["GET", "POST"])
def new(request: Request, pk: int) -> HttpResponse:
    project = access.get_project(request.user, pk)
    access.require_developer(request.user, project)
    if request.method == "GET":
        return render(request, "workspaces/task/new.html", _choices(project))
    task = tasks.create_task(project, by=request.user, **{"title": ""} | _typed(request.POST))
    return go_to(request, task.get_absolute_url())


@require_GET
def show(request: Request, pk: int) -> HttpResponse:
    return redirect(tabs_of(access.get_task(request.user, pk), request.user)[0].url)


@require_GET
def history(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    page = Paginator(task.activity.select_related("actor"), 100).get_page(request.GET.get("page"))
    context = {"task": task, "page": page}
    if request.htmx:
        return render(request, "workspaces/task/_activity.html", context)
    return render_in_frame(request, task, "workspaces/task/activity.html", context, tab="activity")


@require_GET
def frame(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    template = "workspaces/task/_frame.html"
    return render_in_frame(request, task, template, {}, tab=request.GET.get("tab", ""))


@require_GET
def who_is_here(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    context = {"task": task, "others_here": presence.others_on(task, request.user)}
    return render(request, "workspaces/task/_here.html", context)


@require_http_methods(["GET", "POST"])
def edit(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    access.require_developer(request.user, task.project)
    if request.method == "GET":
        return render(
            request, "workspaces/task/edit.html", {"task": task, **_choices(task.project)}
        )
    # A field that this person left alone must not undo what someone else has saved since.
    typed, loaded = _typed(request.POST), _typed(request.POST, prefix="loaded_")
    changes = {name: value for name, value in typed.items() if value != loaded.get(name)}
    now = {"title": task.title, "description": task.description}
    crossed = {
        name: now[name]
        for name in now
        if name in changes and loaded.get(name, now[name]) != now[name]
    }
    if crossed:
        context = {"task": task, "loaded": loaded | crossed, "is_crossed": True}
        return render(request, "workspaces/task/_loaded.html", context)
    tasks.update_task(task, by=request.user, **changes)
    return go_to(request, task.get_absolute_url())


@require_POST
def assign(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    tasks.update_task(task, by=request.user, assignee=request.POST.get("assignee", ""))
    return done(request, task.get_absolute_url())


@require_POST
def move(request: Request, pk: int) -> HttpResponse:
    """A move to Done that would stop or save anything is first answered with a dialog."""
    task, posted = access.get_task(request.user, pk), request.POST
    access.require_developer(request.user, task.project)
    status = posted.get("status", "")
    place: dict[str, Any] = {name: optional_number(posted, name) for name in ("after", "before")}
    if posted.get("from") == status != task.status:  # a reorder, of a card that has since left
        return done(request, task.get_absolute_url())
    is_unconfirmed = status == Task.Status.DONE and "confirmed" not in posted
    if is_unconfirmed and (said := finishing.consequences(task)):
        context = {"task": task, "consequences": said, **place}
        return render(request, "workspaces/task/_finish.html", context)
    tasks.update_task(task, by=request.user, status=status, **place)
    return done(request, task.get_absolute_url())


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    tasks.set_deleted(task, by=request.user, deleted=True)
    return go_to(request, task.project.get_absolute_url())


@require_POST
def restore(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk, with_deleted=True)
    tasks.set_deleted(task, by=request.user, deleted=False)
    return go_to(request, task.get_absolute_url())


@require_POST
def retry_worktree(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    tending.retry(task, by=request.user)
    return done(request, task.get_absolute_url())


@require_POST
def push(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    tending.request_push(task, by=request.user)
    return done(request, task.get_absolute_url())


def _choices(project: Project) -> dict[str, Any]:
    in_use = project.labels.exclude(tasks=None)
    return {"project": project, "people": access.people_in(project), "labels": in_use}


def _typed(posted: QueryDict, *, prefix: str = "") -> dict[str, Any]:
    names = ("title", "description", "assignee", "labels")
    typed: dict[str, Any] = {
        name: posted[prefix + name] for name in names if prefix + name in posted
    }
    if "description" in typed:
        typed["description"] = typed["description"].replace("\r\n", "\n")
    if "labels" in typed:
        typed["labels"] = re.split("[,、]", typed["labels"])
    return typed
