from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST

from planning import display, plan_files, plans
from planning.models import Plan, Revision
from workspaces import access, tending
from workspaces.agent import transcript
from workspaces.errors import NotFound
from workspaces.models import Session, Task
from workspaces.views.frame import render_in_frame
from workspaces.views.http import Request, done, number, optional_number

VIEWS = {"rendered": display.rendered, "source": display.source}
VIEW_COOKIE = "banto_plan_view"
YEAR = 365 * 24 * 60 * 60


@require_GET
def page(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    session = _session(request, task)
    context = _panel(request, task, session) | {"chat": session and transcript.load(session)}
    return render_in_frame(request, task, "planning/page.html", context, tab="plan")


@require_GET
def panel(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    context = _panel(request, task, _session(request, task))
    # Most events leave the text as it is, and a long plan is worth not sending again.
    context["has_text"] = context["plan"] and request.GET.get("have") == str(context["revision"].pk)
    response = render(request, "planning/_panel.html", context)
    if request.GET.get("remember") and "view" in context:
        # A cookie, so that the next page comes with the one view that is wanted and not both.
        response.set_cookie(VIEW_COOKIE, context["view"], max_age=YEAR, samesite="Lax")
    return response


@require_GET
def revision(request: Request, pk: int, number: int) -> HttpResponse:
    """The permanent address of one revision, which issues link to."""
    plan = plans.get_plan_by_id(request.user, pk)
    found = plan.revisions.filter(number=min(number, 2**31 - 1)).first()
    if found is None:
        raise NotFound(f"This plan has no revision {number}.")
    context = {"plan": plan, **_document(request, found)}
    return render_in_frame(request, plan.task, "planning/revision.html", context, tab="plan")


@require_POST
def finalize(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    plans.finalize(plan, by=request.user, revision=number(request.POST, "revision"))
    return done(request, plan.get_absolute_url())


@require_POST
def restore_file(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    plans.restore_file(plan, by=request.user)
    return done(request, plan.get_absolute_url())


def _session(request: Request, task: Task) -> Session | None:
    if (chosen := optional_number(request.GET, "session")) is not None:
        return access.one(task.sessions.all(), chosen)
    return None if "plan" in request.GET else task.sessions.last()


def _shown_plan(request: Request, task: Task, session: Session | None) -> Plan | None:
    if (chosen := optional_number(request.GET, "plan")) is not None:
        return plans.get_plan(task, chosen)
    own = plans.plans_of(task).filter(sessions=session).first() if session else None
    if plan := own or plans.current(task):
        plan_files.catch_up(plan)
    return plan


def _panel(request: Request, task: Task, session: Session | None) -> dict[str, Any]:
    plan = _shown_plan(request, task, session)
    context = {
        "task": task,
        "session": session,
        "plan": plan,
        "query": f"session={session.pk}" if session else f"plan={plan.pk}" if plan else "",
    }
    if plan is None:
        return context
    return context | {
        **_document(request, plan.head),
        "commit": plan.commits.last() if plan.is_final else None,
        "workspace": tending.workspace_of(task),
        "is_developer": access.is_developer(request.user, task.project),
        "file_is_missing": plan.file_problem == plan_files.MISSING,
    }


def _document(request: Request, shown: Revision) -> dict[str, Any]:
    view = request.GET.get("view") or request.COOKIES.get(VIEW_COOKIE, "")
    view = view if view in VIEWS else "rendered"
    return {"revision": shown, "view": view, "views": VIEWS, "html": VIEWS[view](shown.content)}
