from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_POST

from workspaces import access, links, members
from workspaces.models import Project, Role, User
from workspaces.views.http import Request


@require_http_methods(["GET", "POST"])
def show(request: Request, pk: int) -> HttpResponse:
    project, posted = access.get_project(request.user, pk), request.POST
    access.require_admin(request.user)
    if request.method == "POST":
        username, role = posted.get("username", ""), posted.get("role", "")
        members.set_role(project, by=request.user, username=username, role=role)
    return _render(request, project)


@require_POST
def remove(request: Request, pk: int, user_id: int) -> HttpResponse:
    project = access.get_project(request.user, pk)
    members.remove(project, user_id, by=request.user)
    return _render(request, project)


@require_POST
def reset_password(request: Request, pk: int, user_id: int) -> HttpResponse:
    project = access.get_project(request.user, pk)
    link, url = links.reset(access.one(access.people_in(project), user_id), by=request.user)
    return _render(request, project, link=link, secret=url)


@require_POST
def invite(request: Request, pk: int) -> HttpResponse:
    project, posted = access.get_project(request.user, pk), request.POST
    role, note = posted.get("role", ""), posted.get("note", "")
    link, url = links.invite(project, by=request.user, role=role, note=note)
    return _render(request, project, link=link, secret=url)


@require_POST
def revoke(request: Request, pk: int, link_id: int) -> HttpResponse:
    project = access.get_project(request.user, pk)
    links.revoke(project, link_id, by=request.user)
    return _render(request, project)


def _render(request: Request, project: Project, **extra: object) -> HttpResponse:
    accounts = User.objects.filter(is_active=True).exclude(memberships__project=project)
    context = {
        "project": project,
        "memberships": project.memberships.select_related("user").order_by("user__username"),
        "admins": accounts.filter(is_superuser=True).order_by("username"),
        "others": accounts.filter(is_superuser=False).order_by("username"),
        "invitations": links.open_invitations(project),
        "roles": Role.choices,
    }
    name = "_members.html" if request.htmx else "members.html"
    return render(request, f"workspaces/projects/{name}", context | extra)
