"""Bringing a task's branch up to its base."""

from django.db import transaction

from workspaces import access, activity, checkouts, limits, nodes, tending
from workspaces.agent import sessions
from workspaces.errors import Conflict
from workspaces.git import changes
from workspaces.models import Session, Task, User, Workspace


def catch_up_if_untouched(workspace: Workspace, *, own_files: list[str]) -> None:
    """At a session's start. `own_files` are banto's, such as a draft plan, and are no work."""
    folder = workspace.folder
    if workspace.start_branch or changes.uncommitted(
        folder, but=[*own_files, *workspace.private_files]
    ):
        return
    with nodes.lock(checkouts.lock_name(workspace.pk)):
        start = checkouts.fresh_start(workspace.task.project, "", timeout=30)
        if not changes.count_commits(folder, "HEAD", beyond=start.commit) and changes.fast_forward(
            folder, start.commit
        ):
            workspace.update(start_commit=start.commit)


@transaction.atomic
def request(task: Task, *, by: User) -> None:
    access.require_trusted(by, task.project)
    workspace = require_resting(task)
    workspace.update(update_wanted_by=by)
    tending.request(task)


def require_resting(task: Task) -> Workspace:
    """Lock a task whose files are about to be committed or merged into."""
    task.lock()
    workspace = tending.workspace_of(task)
    if workspace is None or task.is_closed:
        raise Conflict("This task has no worktree. Start a session, or reopen the task.")
    if task.sessions.filter(status__in=[*Session.BUSY, Session.Status.WAITING]).exists():
        raise Conflict("The agent is in the middle of its work. Let it finish, or stop it first.")
    return workspace


def tend(workspace: Workspace) -> None:
    workspace.refresh_from_db(fields=["update_wanted_by"])
    if (by := workspace.update_wanted_by) is None:
        return
    task, base = workspace.task, workspace.task.project.base_branch
    workspace.update(update_wanted_by=None)
    start = checkouts.fresh_start(task.project, "")
    message = f"Merge {base} into {workspace.branch}"
    conflicts = changes.merge(
        workspace.folder, start.commit, message=message, author=by.git_identity
    )
    workspace.update(warning=start.warning)
    activity.record(task, by, "branch", f"updated the branch from {base}")
    if conflicts:
        listed = "".join(f"- {limits.clip(path, 300)}\n" for path in conflicts[:100])
        sessions.send_to_work(
            task,
            by=by,
            text=f"I merged {base} into this branch, and these files conflict:\n\n{listed}\n"
            "Resolve each so that both changes survive, check the result, and finish the merge.",
        )
