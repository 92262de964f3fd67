"""What people do to tasks."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from workspaces import access, activity, drawing, events, inbox, limits, ordering, prepared, tending
from workspaces.agent import sessions
from workspaces.errors import Refused
from workspaces.models import Label, Project, Session, Task, User


@transaction.atomic
def create_task(
    project: Project,
    *,
    by: User,
    title: str,
    description: str = "",
    status: str = Task.Status.BACKLOG,
    assignee: str = "",
    labels: Iterable[str] = (),
) -> Task:
    access.require_developer(by, project)
    task = add_card(
        project, by=by, title=title, description=description, status=status, labels=labels
    )
    inbox.notify_mentioned(task, task.description, by=by, place="a description")
    if assignee:
        assign(task, access.get_person(project, assignee), by=by)
    return task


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
    """Make a task whose creation has already been allowed. It follows its siblings, if any."""
    Project.objects.filter(pk=project.pk).update(last_task_number=F("last_task_number") + 1)
    project.refresh_from_db(fields=["last_task_number"])
    task = Task(
        project=project,
        number=project.last_task_number,
        title=_clean_title(title),
        description=limits.DESCRIPTION.check(description),
        status=_clean_status(status),
        parent=parent,
        created_by=by,
    )
    sibling = parent.children.values_list("pk", flat=True).last() if parent else None
    task.position = ordering.beside(task, after=sibling, before=None)
    task.save()
    set_labels(task, labels)
    activity.record(task, by, "plus", f"created it from {parent.key}" if parent else "created it")
    events.publish(task, "task.changed")
    return task


@transaction.atomic
def update_task(
    task: Task,
    *,
    by: User,
    title: str | None = None,
    description: str | None = None,
    assignee: str | None = None,
    labels: Iterable[str] | None = None,
    status: str | None = None,
    after: int | None = None,
    before: int | None = None,
) -> None:
    """An empty `assignee` is nobody. `after` and `before` are the card's new neighbours."""
    access.require_developer(by, task.project)
    ordering.lock_board(task.project)
    task.lock()
    _reword(task, by, title, description)
    if assignee is not None:
        assign(task, access.get_person(task.project, assignee) if assignee else None, by=by)
    if labels is not None:
        set_labels(task, labels)
    if status not in (None, task.status) or after or before:
        move(task, _clean_status(status or task.status), by=by, after=after, before=before)
    events.publish(task, "task.changed")


def assign(task: Task, person: User | None, *, by: User) -> None:
    if person != task.assignee:
        task.assignee = person
        task.save(update_fields=["assignee"])
        activity.record(task, by, "people", f"assigned it to {person or 'nobody'}")
        inbox.notify(task, [person], inbox.Kind.TASK, f"{by} assigned you a task", by=by)


def set_labels(task: Task, names: Iterable[str]) -> None:
    known = {label.name.casefold(): label for label in task.project.labels.all()}
    task.labels.set(
        known.get(name.casefold())
        or Label.objects.get_or_create(project=task.project, name=name)[0]
        for name in limits.labels(names)
    )


def move(
    task: Task,
    status: Task.Status,
    *,
    by: User | None,
    because: str = "",
    after: int | None = None,
    before: int | None = None,
) -> None:
    """With the task locked, and the move allowed. `because` is for one that nobody asked for."""
    was_closed, was = task.is_closed, task.status
    task.status = status
    task.position = ordering.beside(task, after=after, before=before)
    task.save(update_fields=["status", "position"])
    if status != was:
        text = f"moved it to {status.label}" if by else f"Moved to {status.label}: {because}"
        activity.record(task, by, status.value, text)
    _follow_up(task, was_closed=was_closed)


def advance(task: Task, status: Task.Status, *, only_from: Collection[str], because: str) -> None:
    """Move a locked card because its work has moved on, unless a person has put it elsewhere."""
    if task.status in only_from:
        move(task, status, by=None, because=because)


@transaction.atomic
def set_deleted(task: Task, *, by: User, deleted: bool) -> None:
    access.require_developer(by, task.project)
    task.lock()
    was_closed = task.is_closed
    if deleted != bool(task.deleted_at):
        task.deleted_at = timezone.now() if deleted else None
        task.save(update_fields=["deleted_at"])
        activity.record(
            task, by, "minus" if deleted else "retry", "deleted it" if deleted else "restored it"
        )
    _follow_up(task, was_closed=was_closed)


def _follow_up(task: Task, *, was_closed: bool) -> None:
    if task.is_closed:
        sessions.archive_open_session(task)
    if task.is_closed != was_closed:
        tending.request(task)
        _tell_relatives(task)
    events.publish(task, "task.changed")


@drawing.shared
@prepared.rows
def sessions_of(task: Task) -> QuerySet[Session]:
    """Oldest first."""
    return task.sessions.select_related("started_by")


def last_session(task: Task) -> Session | None:
    return next(reversed(sessions_of(task)), None)


def has_run_commands(task: Task) -> bool:
    return any(session.runs_commands for session in sessions_of(task))


@prepared.rows
def labels_of(task: Task) -> QuerySet[Label]:
    return task.labels.all()


@prepared.rows
def open_blockers(task: Task) -> QuerySet[Task]:
    return _still_open(task.blockers.all())


def _still_open(tasks: QuerySet[Task]) -> QuerySet[Task]:
    return tasks.filter(deleted_at=None).exclude(status=Task.Status.DONE).select_related("project")


def _tell_relatives(task: Task) -> None:
    """A card that closes may free those that it blocked, or complete its parent."""
    for waiting in _still_open(task.blocks.all()):
        events.publish(waiting, "task.changed")
        if task.is_closed and not open_blockers(waiting):
            text = f"{task.key} no longer blocks it"
            activity.record(waiting, None, "ready", text)
            inbox.notify(
                waiting,
                [waiting.assignee],
                inbox.Kind.TASK,
                f"{waiting.key} can be started",
                excerpt=text,
            )
    if parent := task.parent:
        events.publish(parent, "task.changed")
        if (
            task.is_closed
            and not parent.is_closed
            and not _still_open(parent.children.all()).exists()
        ):
            title, people = (
                f"Every ticket of {parent.key} is done",
                [parent.assignee or parent.created_by],
            )
            inbox.notify(parent, people, inbox.Kind.TASK, title, subject=f"complete:{parent.pk}")


def _reword(task: Task, by: User, title: str | None, description: str | None) -> None:
    old_title, old_description = task.title, task.description
    task.title = old_title if title is None else _clean_title(title)
    if description is not None:
        task.description = limits.DESCRIPTION.check(description)
    task.save(update_fields=["title", "description"])
    if task.title != old_title:
        activity.record(task, by, "edit", f"renamed it from “{old_title}”")
    if task.description != old_description:
        activity.record(task, by, "edit", "edited the description")
        inbox.notify_mentioned(
            task, task.description, by=by, place="a description", earlier=old_description
        )


def _clean_title(title: str) -> str:
    return limits.one_line(title, "A task's title", longest=500)


def _clean_status(status: str) -> Task.Status:
    if status not in Task.Status.values:
        raise Refused(f"The status must be one of: {', '.join(Task.Status.values)}.")
    return Task.Status(status)
