from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from workspaces import access, tasks, tending
from workspaces.views.frame import render_in_frame, tabs_of
from workspaces.views.http import Request, done, go_to


@require_http_methods(["GET", "POST"])
def new(request: Request, pk: int) -> HttpResponse:
    project = access.get_project(request.user, pk)
    access.require_developer(request.user, project)
    if request.method == "GET":
        return render(request, "workspaces/task/new.html", {"project": project})
    task = tasks.create_task(
        project,
        by=request.user,
        title=request.POST.get("title", ""),
        description=request.POST.get("description", ""),
    )
    return go_to(request, task.get_absolute_url())


@require_GET
def show(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    if tabs := tabs_of(task):
        return redirect(tabs[0].url)
    return redirect("session-new", task.pk)


@require_GET
def frame(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    template = "workspaces/task/_frame.html"
    return render_in_frame(request, task, template, {}, tab=request.GET.get("tab", ""))


@require_http_methods(["GET", "POST"])
def edit(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    access.require_developer(request.user, task.project)
    if request.method == "GET":
        return render(request, "workspaces/task/edit.html", {"task": task, "project": task.project})
    title, description = request.POST.get("title"), request.POST.get("description")
    tasks.update_task(task, by=request.user, title=title, description=description)
    return go_to(request, task.get_absolute_url())


@require_POST
def move(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    tasks.update_task(task, by=request.user, status=request.POST.get("status", ""))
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
