from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from workspaces import access, plugins, projects
from workspaces.views.http import Request, go_to

SETTINGS = (
    "name",
    "base_branch",
    "plan_folder",
    "model",
    "plan_instructions",
    "spending_cap",
    "tracker",
    "tracker_target",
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
        labels = [one.target_label for one in plugins.trackers.values() if one.target_label]
        context = {"project": project, "trackers": plugins.trackers, "target_labels": labels}
        return render(request, "workspaces/projects/settings.html", context)
    changes: dict[str, object] = {
        name: request.POST[name] for name in SETTINGS if name in request.POST
    }
    changes["require_resolved_threads"] = "require_resolved_threads" in request.POST
    # The field is never filled in for the person, so an empty one means "keep".
    if request.POST.get("token") or request.POST.get("forget_token"):
        changes["token"] = request.POST.get("token", "")
    projects.update_project(project, by=request.user, **changes)
    return go_to(request, project.get_absolute_url())
