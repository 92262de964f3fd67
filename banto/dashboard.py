"""What is going on across a person's projects."""

from datetime import tzinfo
from urllib.parse import unquote
from zoneinfo import ZoneInfo

from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET

from banto import spend
from planning.review import overview
from tickets import progress
from workspaces import access, board
from workspaces.models import Message, Question, Session, Task, Turn
from workspaces.views.http import Request


@require_GET
def show(request: Request) -> HttpResponse:
    user = request.user
    projects = access.projects_for(user)
    if user.is_superuser and not projects and not request.htmx:
        return redirect("project-new")
    tasks, zone = access.open_tasks_for(user), _zone(request)
    needs = board.needs_of(user, tasks)
    context = {
        "projects": projects,
        "own_projects": access.developed_by(user),
        "has_tasks": access.tasks_for(user).exists(),
        "time_of_day": _time_of_day(zone),
        "needs": needs,
        "paused_for_me": sum(isinstance(need.subject, Question | Session) for need in needs),
        "agents": _agents(tasks),
        "paused": Session.objects.filter(task__in=tasks, status=Session.Status.WAITING).count(),
        "in_review": [
            (one, overview.YOUR_REVIEW if one.waits_on(user) else one.mark)
            for one in overview.in_review(tasks)
        ],
        "published": _published(tasks),
        "spend": spend.per_day(projects, zone),
    }
    return render(request, f"banto/dashboard/{'_body' if request.htmx else 'page'}.html", context)


def _agents(tasks: QuerySet[Task]) -> QuerySet[Session]:
    turn = Turn.objects.filter(session=OuterRef("pk"), ended_at=None)
    call = Message.objects.filter(turn=OuterRef("turn_id"), role=Message.Role.TOOL).order_by("-id")
    busy = Session.objects.filter(task__in=tasks, status__in=Session.BUSY)
    return (
        busy.select_related("task__project", "started_by")
        .annotate(turn_id=Subquery(turn.values("pk")[:1]))
        .annotate(doing=Subquery(turn.values("activity")[:1]))
        .annotate(last_call=Subquery(call.values("text")[:1]))
        .order_by("active_at")
    )


def _published(tasks: QuerySet[Task]) -> list[tuple[Task, progress.Progress]]:
    parents = list(tasks.filter(pk__in=Task.objects.values("parent")).order_by("-id"))
    counts = progress.of_each([task.pk for task in parents])
    return [(task, counts[task.pk]) for task in parents if task.pk in counts]


def _time_of_day(zone: tzinfo) -> str:
    hour = timezone.localtime(timezone=zone).hour
    if 4 <= hour < 12:
        return "morning"
    return "afternoon" if 12 <= hour < 18 else "evening"


def _zone(request: Request) -> tzinfo:
    """times.js keeps the browser's time zone in a cookie."""
    try:
        return ZoneInfo(unquote(request.COOKIES.get("banto_zone", "")))
    except (KeyError, ValueError, OSError):
        return timezone.get_default_timezone()
