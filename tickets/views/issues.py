from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_POST

from tickets import importing, sync
from tickets.trackers import choice
from workspaces import access, projects
from workspaces.errors import Refused
from workspaces.views.http import Request, done, go_to, numbers


@require_http_methods(["GET", "POST"])
def import_issues(request: Request, pk: int) -> HttpResponse:
    """The page comes at once, and then fetches its list, which may take the tracker a while."""
    project, user = access.get_project(request.user, pk), request.user
    access.require_developer(user, project)
    if request.method == "POST":
        chosen = None if "all" in request.POST else numbers(request.POST, "number")
        if chosen == []:
            raise Refused("Tick the issues that should become cards.")
        importing.import_issues(project, by=user, numbers=chosen)
        return go_to(request, project.get_absolute_url())
    context = {"project": project, "target": choice.target_of(project), "issues": [], "error": ""}
    if not request.htmx:
        return render(request, "tickets/import.html", context)
    try:
        context["issues"] = importing.open_issues(project, by=user)
    except Refused as refused:
        context["error"] = str(refused)
    return render(request, "tickets/_issues.html", context)


@require_POST
def poll(request: Request, pk: int) -> HttpResponse:
    project = access.get_project(request.user, pk)
    sync.poll_now(project, by=request.user)
    return done(request, project.get_absolute_url())


@require_POST
def check(request: Request, pk: int) -> HttpResponse:
    """Tries what the settings form holds, saved or not."""
    project, posted = access.get_project(request.user, pk), request.POST
    access.require_admin(request.user)
    names = ("tracker", "tracker_target", "github_repository", "token")
    try:
        projects.try_out(project, **{name: posted[name] for name in names if posted.get(name)})
        said, tone = choice.check(project, by=request.user), "is-ok"
    except Refused as refused:
        said, tone = str(refused), "is-bad"
    return render(request, "tickets/_connection.html", {"said": said, "tone": tone})
