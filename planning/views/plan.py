from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from planning import imports, plans, revisions
from planning.text.anchors import Span
from planning.views.panel import VIEW_COOKIE, context_for, context_of
from workspaces import access, drawing, markdown
from workspaces.agent import transcript
from workspaces.errors import Refused
from workspaces.views.frame import render_in_frame
from workspaces.views.http import Request, done, go_to, number

YEAR = 365 * 24 * 60 * 60
# Mermaid needs inline styles, so it gets a page of its own that can reach nothing.
DIAGRAM_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'self'; "
    "sandbox allow-scripts"
)


@require_GET
def page(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    context = context_for(request, task)
    if (session := context["session"]) and not session.runs_commands:
        context["chat"] = transcript.load(session)
    return render_in_frame(request, task, "planning/page.html", context, tab="plan")


@require_GET
def panel(request: Request, pk: int) -> HttpResponse:
    context = context_for(request, access.get_task(request.user, pk))
    with drawing.page():
        response = render(request, "planning/panel/update.html", context)
    view = request.GET.get("view", "")
    if request.GET.get("remember") and view in ("rendered", "source"):
        # A cookie, so that the next page comes with the one view that is wanted and not both.
        response.set_cookie(VIEW_COOKIE, view, max_age=YEAR, samesite="Lax")
    return response


@require_GET
def revision(request: Request, pk: int, number: int) -> HttpResponse:
    """The permanent address of one revision, which issues link to."""
    plan = plans.get_plan_by_id(request.user, pk)
    context = context_of(request, plan.task, None, plan, revisions.get(plan, number).number)
    return render_in_frame(request, plan.task, "planning/page.html", context, tab="plan")


@require_GET
def text(request: Request, pk: int, revision: int) -> HttpResponse:
    """A revision's markdown to download or copy, or with `start` and `end` some lines of it."""
    plan = plans.get_plan_by_id(request.user, pk)
    content = revisions.get(plan, revision).content
    if "start" in request.GET:
        span = Span(max(1, number(request.GET, "start")), number(request.GET, "end"))
        content = span.text(markdown.lines_of(content))
    disposition = content_disposition_header(True, plan.file_name or f"{plan.task.key}-plan.md")
    headers = {"Content-Type": "text/markdown; charset=utf-8", "Content-Disposition": disposition}
    return HttpResponse(content, headers=headers)


@require_http_methods(["GET", "POST"])
def import_plan(request: Request, pk: int) -> HttpResponse:
    task, user = access.get_task(request.user, pk), request.user
    access.require_developer(user, task.project)
    if request.method == "GET":
        context = {"current": plans.current(task)}
        return render_in_frame(request, task, "planning/import.html", context, tab="import")
    upload = request.FILES.get("file")
    path, content = request.POST.get("path", "").strip(), request.POST.get("content", "")
    if sum(map(bool, (upload, path, content.strip()))) != 1:
        raise Refused("Give the plan in one way: a file, a path in the repository, or pasted text.")
    if upload:
        plan = imports.from_upload(task, by=user, upload=upload)
    elif path:
        plan = imports.from_repository(task, by=user, path=path)
    else:
        plan = imports.from_text(task, by=user, content=content)
    return go_to(request, plan.get_absolute_url())


@require_POST
def restore(request: Request, pk: int, revision: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    base = number(request.POST, "base")
    plans.restore(plan, by=request.user, number=revision, base_revision=base)
    return go_to(
        request, plan.task.get_absolute_url() if plan.is_current else plan.get_absolute_url()
    )


@require_POST
def make_current(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    plans.choose(plan, by=request.user)
    return done(request, plan.get_absolute_url())


@require_POST
def restore_file(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    plans.restore_file(plan, by=request.user)
    return done(request, plan.get_absolute_url())


@login_not_required
@xframe_options_sameorigin
def diagram_frame(request: HttpRequest) -> HttpResponse:
    response = render(request, "planning/diagram_frame.html")
    response["Content-Security-Policy"] = DIAGRAM_POLICY
    return response
