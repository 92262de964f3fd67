from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from planning import plans
from planning.models import GuardDecision
from workspaces import access, nodes, tending
from workspaces.errors import Refused
from workspaces.git.repositories import check_branch_name
from workspaces.views.frame import render_in_frame
from workspaces.views.http import Request


@require_GET
def plan_choices(request: Request, pk: int) -> HttpResponse:
    """The plans that a new Plan session could continue."""
    task = access.get_task(request.user, pk)
    access.require_developer(request.user, task.project)
    branch = request.GET.get("start_branch", "")
    try:
        paths = nodes.ask(
            tending.node_of(task),
            "planning.jobs.list_plan_files",
            task.pk,
            branch and check_branch_name(branch),
        )
    except Refused:
        paths = []  # Starting the session will say what is wrong with the repository.
    current = plans.current(task)
    current = current if current and current.is_for_the_repository else None
    others = [path for path in paths if current is None or path != current.path]
    return render(request, "planning/_plan_choices.html", {"current": current, "paths": others})


@require_GET
def guard_record(request: Request, pk: int) -> HttpResponse:
    session = access.get_session(request.user, pk)
    decisions = GuardDecision.objects.filter(turn__session=session).order_by("-id")
    context = {
        "session": session,
        "page": Paginator(decisions, 100).get_page(request.GET.get("page")),
    }
    return render_in_frame(request, session.task, "planning/guard.html", context, tab="guard")
