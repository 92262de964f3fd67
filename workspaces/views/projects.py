from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_http_methods

from workspaces import access, board, projects
from workspaces.views.http import Request, go_to

SETTINGS = (
    "name",
    "base_branch",
    "plan_folder",
    "model",
    "github_repository",
    "required_approvals",
)


@require_http_methods(["GET", "POST"])
def new(request: Request) -> HttpResponse:
    access.require_admin(request.user)
    if request.method == "GET":
        return render(request, "workspaces/projects/new.html")
    names = ("repository", "name", "github_repository", "token")
    values = {name: request.POST.get(name, "") for name in names}
    return go_to(request, projects.create_project(by=request.user, **values).get_absolute_url())


@require_http_methods(["GET", "POST"])
def settings(request: Request, pk: int) -> HttpResponse:
    project = access.get_project(request.user, pk)
    access.require_admin(request.user)
    if request.method == "GET":
        return render(request, "workspaces/projects/settings.html", {"project": project})
    changes: dict[str, object] = {
        name: request.POST[name] for name in SETTINGS if name in request.POST
    }
    changes["require_resolved_threads"] = "require_resolved_threads" in request.POST
    # The field is never filled in for the person, so an empty one means "keep".
    if request.POST.get("token") or request.POST.get("forget_token"):
        changes["token"] = request.POST.get("token", "")
    projects.update_project(project, by=request.user, **changes)
    return go_to(request, project.get_absolute_url())


@require_GET
def show_board(request: Request, pk: int) -> HttpResponse:
    project = access.get_project(request.user, pk)
    columns = board.columns(project)
    deleted = project.tasks.exclude(deleted_at=None)
    context = {
        "project": project,
        "columns": columns,
        "task_count": sum(len(column.cards) for column in columns),
        "deleted_count": deleted.count(),
        "stuck_count": deleted.filter(workspace__error__gt="").count(),
        "is_developer": access.is_developer(request.user, project),
    }
    name = "_columns.html" if request.htmx else "page.html"
    return render(request, f"workspaces/board/{name}", context)


@require_GET
def deleted_tasks(request: Request, pk: int) -> HttpResponse:
    project = access.get_project(request.user, pk)
    access.require_developer(request.user, project)
    tasks = project.tasks.exclude(deleted_at=None).select_related("workspace")
    context = {"project": project, "tasks": tasks.order_by("-deleted_at")}
    return render(request, "workspaces/board/deleted.html", context)
