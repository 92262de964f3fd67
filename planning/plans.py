"""Finding a task's plans, and a person's own changes to them."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from planning import plan_files, revisions
from planning.models import Plan, Reading, Revision
from planning.text import document, encoding
from workspaces import access, drawing, limits, prepared, tasks, tending
from workspaces.errors import Conflict, NotFound, Refused
from workspaces.models import Session, Task, User

EDITOR_LEASE = timedelta(seconds=30)


class Stale(Conflict):
    """The person acted on a revision that has been replaced."""

    def __init__(self, plan: Plan, seen: int) -> None:
        super().__init__(
            f"The plan is at revision {plan.head.number}, not {seen}. Read what changed, then try "
            "again. Your comments are kept."
        )
        self.seen = seen


def plans_of(task: Task) -> QuerySet[Plan]:
    return task.plans.exclude(latest=None)


@drawing.shared
@prepared.first
def current(task: Task) -> QuerySet[Plan]:
    return plans_of(task).filter(is_current=True).select_related("latest")


@prepared.first
def of_session(task: Task, session: Session) -> QuerySet[Plan]:
    return plans_of(task).filter(sessions=session).select_related("latest")


@drawing.shared
def in_view(task: Task) -> Plan | None:
    """The last session's own plan, or else the current one."""
    session = tasks.last_session(task)
    own = of_session(task, session) if session else None
    return own or current(task)


@prepared.exists
def has_read(plan: Plan, user: User, number: int) -> QuerySet[Reading]:
    return plan.readings.filter(user=user, number__gte=number)


def get_plan(task: Task, plan_id: int | None = None) -> Plan:
    """The chosen plan or the current one, caught up with its file."""
    plan = current(task) if plan_id is None else access.one(plans_of(task), plan_id)
    if plan is None:
        raise NotFound("This task has no plan yet. Start a Plan session, or import one.")
    plan_files.catch_up(plan)
    return plan


def get_plan_by_id(user: User, plan_id: int) -> Plan:
    visible = Plan.objects.filter(task__in=access.tasks_for(user)).exclude(latest=None)
    plan = access.one(visible.select_related("task__project"), plan_id)
    access.require_not_deleted(plan.task)
    return plan


def choose(plan: Plan, *, by: User) -> None:
    access.require_developer(by, plan.task.project)
    make_current(plan)


@transaction.atomic
def make_current(plan: Plan) -> None:
    plan.lock()
    if not plan.is_current:
        plan.task.plans.update(is_current=False)
        plan.update(is_current=True)
        revisions.announce(plan)


@contextmanager
def editing(plan: Plan, *, by: User) -> Iterator[None]:
    """A transaction in which `plan` is as new as its file, which is then brought up to date."""
    _require_may_edit(by, plan)
    # Disk locks are never taken inside a transaction, which their holder may be waiting for.
    if not connection.in_atomic_block:
        plan_files.catch_up(plan)
    with transaction.atomic():
        plan.lock()
        yield
        transaction.on_commit(lambda: tending.hurry(plan.task))
    plan.refresh_from_db()


def _require_may_edit(user: User, plan: Plan) -> None:
    """An edit reaches the agent. Unlike in `feedback.is_heard`, ended sessions do not count."""
    access.require_developer(user, plan.task.project)
    for session in plan.sessions.exclude(status=Session.Status.ARCHIVED):
        access.require_may_steer(user, session)
    if plan.is_from_elsewhere and user.pk != plan.owner_id:
        access.require_trusted(user, plan.task.project)


def edit(plan: Plan, *, by: User, content: str, base_revision: int | None = None) -> None:
    content = clean(content)
    with editing(plan, by=by):
        if base_revision is not None:
            require_latest(plan, base_revision)
        store_edit(plan, content, by=by)


def open_in_editor(plan: Plan, *, by: User) -> str:
    """For a short while, count changes to the file as this person's. Returns its path, if any."""
    with editing(plan, by=by):
        plan.update(editor=by, editor_until=timezone.now() + EDITOR_LEASE)
    workspace = tending.workspace_of(plan.task)
    is_there = plan.path and workspace and workspace.is_ready and workspace.node.is_here
    return str(plan_files.full_path(plan)) if is_there and not plan.file_problem else ""


def restore(plan: Plan, *, by: User, number: int, base_revision: int | None = None) -> None:
    """Bring an earlier revision's text back, as a new revision."""
    with editing(plan, by=by):
        if base_revision is not None:
            require_latest(plan, base_revision)
        content = revisions.get(plan, number).content
        store_edit(plan, content, by=by, note=f"Restored revision {number}.")


def store_edit(plan: Plan, content: str, *, by: User, note: str = "") -> None:
    if plan.latest is None or content != plan.latest.content:
        revisions.add(plan, clean(content), source=Revision.Source.PERSON, author=by, note=note)
        tending.request(plan.task)


def clean(content: str) -> str:
    content = limits.PLAN.check(encoding.normalize(content))
    if not content.strip():
        raise Refused("The plan would be empty. It needs some text.")
    document.sections(content)  # Parsed now and remembered, so that no transaction waits for it.
    return content


def commit_latest(plan: Plan, *, by: User, subject: str) -> None:
    if plan.is_for_the_repository and plan.path not in _withheld(plan):
        message = f"{subject}: {plan.title}\n\nRevision {plan.head.number} of {plan.task.key}.\n"
        plan.commits.create(revision=plan.head, author=by, message=message)
    tending.request(plan.task)


def _withheld(plan: Plan) -> list[str]:
    workspace = tending.workspace_of(plan.task)
    return workspace.withheld_files if workspace else []


def restore_file(plan: Plan, *, by: User) -> None:
    with editing(plan, by=by):
        plan.update(on_disk=None)
        tending.request(plan.task)


def require_latest(plan: Plan, revision: int) -> None:
    if revision != plan.head.number:
        raise Stale(plan, revision)
