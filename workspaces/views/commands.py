from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_POST

from workspaces import access, commands
from workspaces.models import Project
from workspaces.views.http import Request, number, saved


@require_http_methods(["GET", "POST"])
def show(request: Request, pk: int) -> HttpResponse:
    project, posted = access.get_project(request.user, pk), request.POST
    access.require_trusted(request.user, project)
    if request.method == "GET":
        return render(request, "workspaces/projects/commands.html", _context(project))
    paths = posted.get("files_to_copy", "").splitlines()
    commands.update(
        project, by=request.user, setup_script=posted.get("setup_script"), files_to_copy=paths
    )
    return saved(request, "Saved.")


@require_POST
def set_variable(request: Request, pk: int) -> HttpResponse:
    """Without a value, it is removed."""
    project, posted = access.get_project(request.user, pk), request.POST
    commands.update(
        project, by=request.user, variables={posted.get("name", "").strip(): posted.get("value")}
    )
    return render(request, "workspaces/projects/_command_lists.html", _context(project))


@require_POST
def change_rules(request: Request, pk: int) -> HttpResponse:
    project, posted = access.get_project(request.user, pk), request.POST
    if "remove" in posted:
        commands.remove_rule(project, number(posted, "remove"), by=request.user)
    else:
        commands.add_rule(project, by=request.user, rule=posted.get("rule", ""))
    return render(request, "workspaces/projects/_command_lists.html", _context(project))


def _context(project: Project) -> dict[str, object]:
    rules = project.allow_rules.filter(session=None).select_related("created_by")
    return {"project": project, "names": commands.variable_names(project), "rules": rules}
