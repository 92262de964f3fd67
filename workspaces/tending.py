"""Making a node's disk match the rows.

Finishing a task, finalizing a plan or asking for a push only changes rows and calls `request`.
The node that holds the worktree then calls `tend`, which works out from the rows what is due.
Tending twice is harmless, so a crash or a lost job costs nothing but time.
"""

import logging

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from workspaces import (
    access,
    activity,
    checkouts,
    events,
    nodes,
    outages,
    placement,
    plugins,
    prepared,
)
from workspaces.errors import Conflict, Refused
from workspaces.git import commits
from workspaces.models import Node, Session, Task, Turn, User, Workspace

logger = logging.getLogger(__name__)


@prepared.first
def workspace_of(task: Task) -> QuerySet[Workspace]:
    return Workspace.objects.filter(task=task).select_related("node")


def node_of(task: Task) -> Node:
    """The node that holds the task's disk or, until it has one, its repository."""
    workspace = workspace_of(task)
    return workspace.node if workspace else placement.for_reading(task.project)


def need_workspace(task: Task, *, start_branch: str | None = None) -> Workspace:
    """The task's workspace row, made if this is the first need. The worktree follows later."""
    placed = {"node": lambda: placement.for_new_work(task.project)}
    workspace, _ = Workspace.objects.get_or_create(task=task, defaults=placed)
    if workspace.state == Workspace.State.NEW and start_branch is not None:
        workspace.update(start_branch=start_branch)
    elif start_branch and start_branch != (workspace.start_branch or task.project.base_branch):
        raise Conflict(f"This task already has its branch, {workspace.branch}.")
    return workspace


def request(task: Task) -> None:
    """Have the task's node catch up with the rows, if the task has a workspace."""
    if workspace := workspace_of(task):
        Workspace.objects.filter(pk=workspace.pk).update(requested=F("requested") + 1)
        nodes.enqueue("workspaces.jobs.tend", workspace.pk, node_id=workspace.node_id)
        events.publish(task, "task.changed")


def hurry(task: Task) -> None:
    """Do quick requested work now if the disk is here, so that the caller sees its result."""
    workspace = workspace_of(task)
    if workspace and workspace.node.is_here and not workspace.push_wanted_by_id:
        tend(workspace.pk)


def retry(task: Task, *, by: User) -> None:
    """Try again what failed, and dismiss any warning."""
    access.require_developer(by, task.project)
    Workspace.objects.filter(task=task).update(warning="", push_error="")
    request(task)


@transaction.atomic
def request_push(task: Task, *, by: User) -> None:
    access.require_developer(by, task.project)
    workspace = workspace_of(task)
    if workspace is None or task.is_closed:
        raise Conflict("This task has no branch to push. Finalize a plan, or reopen the task.")
    workspace.update(push_wanted_by=by, push_error="")
    request(task)


@transaction.atomic
def clean_up(task: Task, *, by: User) -> None:
    """Have the work saved and the worktree removed. An open task gets it back at next need."""
    access.require_admin(by)
    task.lock()
    workspace = workspace_of(task)
    # After a removal that failed half-way, files are left though the worktree is not ready.
    if not (workspace and workspace.branch and (workspace.is_ready or workspace.error)):
        raise Conflict("This task has no worktree to clean up.")
    if not task.is_closed:
        if _is_in_use(task):
            raise Conflict("The agent is working on this task. Wait for it, or stop it first.")
        if workspace.clean_up_wanted:
            return  # A second request would look like a need, and bring the worktree back.
        workspace.update(clean_up_wanted=True)
        activity.record(task, by, "branch", "asked for its worktree to be cleaned up")
    request(task)


def tend(workspace_id: int) -> None:
    with nodes.lock(checkouts.lock_name(workspace_id)):
        workspace = Workspace.objects.select_related("task__project").get(pk=workspace_id)
        if not workspace.is_busy:
            return
        task, error = workspace.task, ""
        if task.is_closed and Turn.objects.filter(session__task=task, ended_at=None).exists():
            return  # Processes end first. The run asks again when it has.
        try:
            if not task.is_closed or (workspace.is_ready and workspace.folder.exists()):
                bring_up_to_date(workspace)
                _push(workspace)
            # A turn that is claimed after this look waits for the lock, then makes it again.
            if task.is_closed or (workspace.clean_up_wanted and not _is_in_use(task)):
                checkouts.put_away(workspace)
        except Refused as refused:
            error = str(refused)
            logger.warning("%s: the worktree could not be updated: %s", task.key, error)
        except Exception as failure:
            if outages.explain(failure):
                raise  # It is still due, so the sweep tries again.
            logger.exception("Could not tend workspace %s", workspace_id)
            error = "banto could not update the worktree. The server's log has the details."
        settled = {"clean_up_wanted": False} if workspace.clean_up_wanted else {}
        workspace.update(tended=workspace.requested, error=error, **settled)
    events.publish(task, "task.changed")


def bring_up_to_date(workspace: Workspace) -> None:
    """Make sure that the worktree is there and holds all that the rows say it should."""
    with nodes.lock(checkouts.lock_name(workspace.pk)):
        workspace.refresh_from_db(
            fields=[
                "state",
                "branch",
                "path",
                "start_commit",
                "saved_ref",
                "checkouts",
                "copied_files",
                "withheld_files",
            ]
        )
        checkouts.ensure(workspace)
        for step in plugins.workspace_steps:
            step(workspace)


def resend_lost_jobs() -> None:
    for workspace in Workspace.objects.filter(node=settings.NODE_ID, requested__gt=F("tended")):
        # A job that only waited for the lock would hold a thread for as long as a slow fetch.
        if nodes.is_free(checkouts.lock_name(workspace.pk)):
            nodes.enqueue("workspaces.jobs.tend", workspace.pk, node_id=workspace.node_id)


def _is_in_use(task: Task) -> bool:
    """An archived session's turn runs on for a moment, so both are asked."""
    return (
        task.sessions.filter(status__in=Session.BUSY).exists()
        or Turn.objects.filter(session__task=task, ended_at=None).exists()
    )


def _push(workspace: Workspace) -> None:
    if (by := workspace.push_wanted_by) is None:
        return
    started_at = timezone.now()
    try:
        commits.require_not_committed(
            workspace.folder, workspace.copied_files, since=workspace.start_commit
        )
        commits.push(
            workspace.folder,
            workspace.branch,
            credential=workspace.task.project.git_credential,
            hooks=by.can_run_commands,
        )
    except Refused as refused:
        workspace.update(push_wanted_by=None, push_error=str(refused))
    else:
        workspace.update(push_wanted_by=None, push_error="", pushed_at=started_at)
        activity.record(workspace.task, by, "branch", f"pushed {workspace.branch}")
