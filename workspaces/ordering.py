"""Where a card stands in its column.

A move names its new neighbours and changes only its own card, so two people's moves both survive.
"""

from django.db.models import F, Min, QuerySet

from workspaces.models import Project, Task

GAP = 2**20


def lock_board(project: Project) -> None:
    """Taken before any task's lock, since making room writes to a whole column."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)


def top(task: Task) -> int:
    return int(_column(task).aggregate(first=Min("position", default=0))["first"]) - GAP


def beside(task: Task, *, after: int | None, before: int | None) -> int:
    """Next to whichever of these cards is still in the task's column, or else at its top."""
    if after is None and before is None:
        return top(task)
    rows = list(_column(task).order_by("position", "id").values_list("pk", "position"))
    ids = [pk for pk, _ in rows]
    index = ids.index(after) + 1 if after in ids else ids.index(before) if before in ids else 0
    if index == 0:
        return top(task)
    if index == len(rows):
        return rows[-1][1] + GAP
    low, high = rows[index - 1][1], rows[index][1]
    if high - low < 2:
        Task.objects.filter(pk__in=ids[index:]).update(position=F("position") + GAP)
        high += GAP
    return (low + high) // 2


def _column(task: Task) -> QuerySet[Task]:
    return Task.objects.filter(project=task.project_id, status=task.status).exclude(pk=task.pk)
