"""What people do to tasks."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from workspaces import access, events, limits, tending
from workspaces.agent import sessions
from workspaces.errors import Refused
from workspaces.models import Label, Project, Task, User


def create_task(project: Project, *, by: User, title: str, description: str = "") -> Task:
    access.require_developer(by, project)
    return add_card(project, by=by, title=title, description=description)


@transaction.atomic
def add_card(
    project: Project,
    *,
    by: User,
    title: str,
    description: str = "",
    status: str = Task.Status.BACKLOG,
    parent: Task | None = None,
    labels: Iterable[str] = (),
) -> Task:
    """Make a task whose creation has already been allowed."""
    Project.objects.filter(pk=project.pk).update(last_task_number=F("last_task_number") + 1)
    project.refresh_from_db(fields=["last_task_number"])
    task = Task.objects.create(
        project=project,
        number=project.last_task_number,
        title=_clean_title(title),
        description=limits.DESCRIPTION.check(description),
        status=_clean_status(status),
        parent=parent,
        created_by=by,
    )
    task.labels.set(Label.objects.get_or_create(project=project, name=name)[0] for name in labels)
    events.publish(task, "task.changed")
    return task


@transaction.atomic
def update_task(
    task: Task,
    *,
    by: User,
    title: str | None = None,
    description: str | None = None,
    status: str | None = None,
) -> None:
    access.require_developer(by, task.project)
    task.lock()
    was_closed = task.is_closed
    if title is not None:
        task.title = _clean_title(title)
    if description is not None:
        task.description = limits.DESCRIPTION.check(description)
    if status is not None:
        task.status = _clean_status(status)
    _save(task, was_closed=was_closed)


@transaction.atomic
def set_deleted(task: Task, *, by: User, deleted: bool) -> None:
    access.require_developer(by, task.project)
    task.lock()
    was_closed = task.is_closed
    task.deleted_at = timezone.now() if deleted else None
    _save(task, was_closed=was_closed)


def advance(task: Task, status: Task.Status, *, only_from: Iterable[Task.Status]) -> None:
    """Move a card because its work has moved on, unless a person has put it elsewhere."""
    if Task.objects.filter(pk=task.pk, status__in=only_from).update(status=status):
        task.status = status
        events.publish(task, "task.changed")


def _save(task: Task, *, was_closed: bool) -> None:
    task.save()
    if task.is_closed:
        sessions.archive_open_session(task)
    if task.is_closed != was_closed:
        tending.request(task)
    events.publish(task, "task.changed")


def _clean_title(title: str) -> str:
    return limits.one_line(title, "A task's title", longest=500)


def _clean_status(status: str) -> str:
    if status not in Task.Status.values:
        raise Refused(f"The status must be one of: {', '.join(Task.Status.values)}.")
    return status
