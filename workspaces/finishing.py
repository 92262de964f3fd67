"""What moving a task to Done would stop and save, to be said before it happens."""

from workspaces import nodes, tending
from workspaces.agent import sessions
from workspaces.errors import Refused
from workspaces.models import Session, Task, Workspace


def consequences(task: Task) -> list[str]:
    """Empty when there is nothing to stop or to save."""
    if task.is_closed:
        return []
    said = []
    if session := sessions.open_session(task):
        said += _of_session(session)
    workspace = tending.workspace_of(task)
    if workspace and workspace.is_ready:
        said += _of_worktree(workspace)
    if left := task.children.filter(deleted_at=None).exclude(status=Task.Status.DONE).count():
        said.append(f"Its tickets are left as they are, with {left} not done.")
    return said


def _of_session(session: Session) -> list[str]:
    said = ["The session ends. Its chat and its plan are kept."]
    if session.is_busy:
        said.insert(0, "The agent is stopped in the middle of its work.")
    if session.pending:
        said.append("The agent's question stays unanswered.")
    if queued := session.undelivered.filter(turn=None).count():
        said.append(f"{_count(queued, 'queued message')} will not be sent.")
    return said


def _of_worktree(workspace: Workspace) -> list[str]:
    try:
        files, commits = nodes.ask(workspace.node, "workspaces.jobs.count_unsaved", workspace.pk)
    except Refused:
        saved = "Any uncommitted files and unpushed commits are saved"
    else:
        parts = {"uncommitted file": files, "unpushed commit": commits}
        work = " and ".join(_count(number, noun) for noun, number in parts.items() if number)
        saved = f"{work} will be saved" if work else "There is no uncommitted or unpushed work"
    if workspace.keeps_branch:
        removed = f"The worktree is removed, and the branch {workspace.branch} is kept."
    else:
        removed = f"The worktree and the local branch {workspace.branch} are removed."
    return [f"{saved}.", f"{removed} Reopening the task brings all back as it was."]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
