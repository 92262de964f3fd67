"""Finding a task's plans, and what people do to them."""

from django.db import transaction
from django.db.models import QuerySet

from planning import document, plan_files, revisions
from planning.models import Plan, Revision
from workspaces import access, limits, tasks, tending
from workspaces.errors import Conflict, NotFound, Refused
from workspaces.models import Session, Task, User

BEFORE_READY = (Task.Status.BACKLOG, Task.Status.PLANNING, Task.Status.REVIEW)


def plans_of(task: Task) -> QuerySet[Plan]:
    return task.plans.exclude(latest=None)


def current(task: Task) -> Plan | None:
    return plans_of(task).filter(is_current=True).first()


def get_plan(task: Task, plan_id: int | None = None) -> Plan:
    """The chosen plan or the current one, caught up with its file."""
    plan = current(task) if plan_id is None else access.one(plans_of(task), plan_id)
    if plan is None:
        raise NotFound("This task has no plan yet. Start a Plan session to write one.")
    plan_files.catch_up(plan)
    return plan


def get_plan_by_id(user: User, plan_id: int) -> Plan:
    visible = Plan.objects.filter(task__in=access.tasks_for(user)).exclude(latest=None)
    plan = access.one(visible.select_related("task__project"), plan_id)
    access.require_not_deleted(plan.task)
    return plan


@transaction.atomic
def make_current(plan: Plan) -> None:
    plan.lock()
    if not plan.is_current:
        plan.task.plans.update(is_current=False)
        plan.update(is_current=True)
        revisions.announce(plan)


def edit(
    task: Task,
    *,
    by: User,
    content: str,
    base_revision: int | None = None,
    plan_id: int | None = None,
) -> Plan:
    """A person's new text for a plan, or an import when the task has none."""
    access.require_developer(by, task.project)
    content = limits.PLAN.check(document.normalize(content))
    if not content.strip():
        raise Refused("The plan is empty. Write something in it first.")
    plan = get_plan(task, plan_id) if plan_id is not None or current(task) else None
    with transaction.atomic():
        task.lock()
        plan = plan or current(task) or Plan.objects.create(task=task, owner=by)
        plan.lock()
        if plan.latest and base_revision is not None:
            require_latest(plan, base_revision)
        if plan.latest is None or content != plan.latest.content:
            revisions.add(plan, content, source=Revision.Source.PERSON, author=by)
            tending.request(task)
    tending.hurry(task)
    plan.refresh_from_db()
    return plan


def finalize(plan: Plan, *, by: User, revision: int) -> None:
    """Mark a revision final, and have that file alone committed on the task's branch."""
    task = plan.task
    access.require_developer(by, task.project)
    plan_files.catch_up(plan)
    with transaction.atomic():
        plan.lock()
        require_latest(plan, revision)
        if task.sessions.filter(status__in=Session.BUSY).exists():
            raise Conflict("The agent may still change the plan. Wait for its turn, or stop it.")
        if task.is_closed:
            raise Conflict("This task is done. Reopen it to finalize its plan.")
        if not plan.is_final:
            plan.update(status=Plan.Status.FINAL, final=plan.latest)
            if plan.in_worktree:
                tending.need_workspace(task)
            commit_latest(plan, by=by, subject="Plan")
            tasks.advance(task, Task.Status.READY, only_from=BEFORE_READY)
            revisions.announce(plan)
    tending.hurry(task)
    plan.refresh_from_db()


def commit_latest(plan: Plan, *, by: User, subject: str) -> None:
    if plan.in_worktree:
        message = f"{subject}: {plan.title}\n\nRevision {plan.head.number} of {plan.task.key}.\n"
        plan.commits.create(revision=plan.head, author=by, message=message)
    tending.request(plan.task)


def restore_file(plan: Plan, *, by: User) -> None:
    access.require_developer(by, plan.task.project)
    with transaction.atomic():
        plan.update(on_disk=None)
        tending.request(plan.task)
    tending.hurry(plan.task)


def require_latest(plan: Plan, revision: int) -> None:
    if revision != plan.head.number:
        raise Conflict(
            f"The plan is at revision {plan.head.number}, not {revision}. "
            "Read what changed, then try again."
        )
