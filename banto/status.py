"""The admin's status page. It reads rows alone, so it is quick while a node is down."""

from django.contrib import admin, messages
from django.db.models import Count, F, Q, QuerySet, Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tickets.models import Publication
from workspaces import disk
from workspaces.models import Node, Session, Turn, Workspace
from workspaces.views.http import Request

LONGEST_LIST = 50
LARGEST = 10


def page(request: Request) -> HttpResponse:
    running = Turn.objects.filter(ended_at=None)
    queued = Session.objects.filter(status=Session.Status.QUEUED).order_by("active_at")
    untended = Workspace.objects.filter(requested__gt=F("tended")).order_by("pk")
    publishing = Publication.objects.filter(finished_at=None)
    largest = disk.worktrees().select_related("task__project", "node").order_by("-disk_bytes", "pk")
    context = {
        **admin.site.each_context(request),
        "title": "Status",
        "nodes": _nodes(running),
        "running": running.select_related(
            "session__task__project", "session__task__workspace__node"
        ),
        "queued": queued.select_related("task__project", "task__workspace__node")[:LONGEST_LIST],
        "untended": untended.select_related("task__project", "node")[:LONGEST_LIST],
        "publishing": publishing.select_related("plan__task__project")[:LONGEST_LIST],
        "waiting": queued.count() + untended.count() + publishing.count(),
        "longest_list": LONGEST_LIST,
        "largest": largest[:LARGEST],
    }
    return render(request, "admin/status.html", context)


@require_POST
def measure(request: Request) -> HttpResponse:
    disk.request(by=request.user)
    messages.success(request, "Each node is measuring its worktrees. Reload to see the figures.")
    return redirect("admin:status")


def _nodes(running: QuerySet[Turn]) -> list[tuple[Node, int]]:
    """Each with the number of agents that it runs."""
    by_node = running.order_by().values_list("session__task__workspace__node")
    agents = dict(by_node.annotate(Count("pk")))
    in_place = Q(workspaces__state=Workspace.State.READY)
    nodes = Node.objects.order_by("name").annotate(
        worktrees=Count("workspaces", filter=in_place),
        unmeasured=Count("workspaces", filter=in_place & Q(workspaces__measured_at=None)),
        disk_bytes=Sum("workspaces__disk_bytes", filter=in_place, default=0),
    )
    return [(node, agents.get(node.pk, 0)) for node in nodes]
