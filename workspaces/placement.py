"""Choosing the node on which a task's worktree is made."""

from django.db.models import Count, F, Q

from workspaces.models import Node, Project, Session, Workspace


def working_nodes() -> list[Node]:
    """Those that are up and run agents, the one with most room first."""
    sessions = "workspaces__task__sessions"
    at_work = Q(**{f"{sessions}__status__in": Session.BUSY})
    held = ~Q(workspaces__state=Workspace.State.REMOVED)
    ranked = (
        Node.objects.filter(is_up=True, max_agents__gt=0)
        .annotate(room=F("max_agents") - Count(sessions, filter=at_work))
        .annotate(worktrees=Count("workspaces", filter=held, distinct=True))
        .order_by("-room", "worktrees", "name")
    )
    return [node for node in ranked if node.is_reporting]


def for_new_work(project: Project) -> Node:
    """A repository on a local path is on one node alone. Any node can clone a URL."""
    return next(iter(working_nodes()), project.node) if project.is_clone else project.node


def for_reading(project: Project) -> Node:
    """A node that has the repository, or else one that can get it."""
    return project.node if project.node.is_up else for_new_work(project)
