"""How far the cards of a published plan have got."""

from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from tickets.models import Ticket
from workspaces import prepared
from workspaces.models import Task


class Progress(NamedTuple):
    done: int = 0
    total: int = 0


def of(task: Task) -> Progress:
    return of_each([task.pk]).get(task.pk, Progress())


def of_each(task_ids: list[int]) -> dict[int, Progress]:
    """For those that have cards. A ticket that was dropped from the plan and closed is no card."""
    return {parent: Progress(done, total) for parent, done, total in _counted_children(task_ids)}


@prepared.rows
def _counted_children(task_ids: list[int]) -> QuerySet[Task, tuple[int, int, int]]:
    children = Task.objects.filter(parent__in=task_ids, deleted_at=None)
    by_parent = children.exclude(ticket__outcome=Ticket.Outcome.CLOSED).order_by().values("parent")
    counted = by_parent.annotate(done=Count("pk", Q(status=Task.Status.DONE)), total=Count("pk"))
    return counted.values_list("parent", "done", "total")
