"""Choosing the node on which a task's worktree is made."""

from collections import Counter
from typing import Any

from django.db.models import Count, QuerySet

from workspaces.models import Node, Project, Session, Workspace


def working_nodes() -> list[Node]:
    """Those that are up and run agents, the one with most room first."""
    busy = _by_node(Session.objects.filter(status__in=Session.BUSY), "task__workspace__node")
    held = _by_node(Workspace.objects.exclude(state=Workspace.State.REMOVED), "node")
    working = [node for node in Node.objects.filter(max_agents__gt=0) if node.is_reporting]
    return sorted(working, key=lambda one: (busy[one.pk] - one.max_agents, held[one.pk], one.name))


def for_new_work(project: Project) -> Node:
    """A repository on a local path is on one node alone. Any node can clone a URL."""
    return next(iter(working_nodes()), project.node) if project.is_clone else project.node


def for_reading(project: Project) -> Node:
    """A node that has the repository, or else one that can get it."""
    return project.node if project.node.is_up else for_new_work(project)


def _by_node(rows: QuerySet[Any], path: str) -> Counter[str]:
    return Counter(dict(rows.order_by().values_list(path).annotate(Count("pk"))))
