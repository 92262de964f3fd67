"""Claude Code's own plan file, whose name is random, kept the same as the task's plan."""

from pathlib import Path

from planning import revisions
from planning.models import Plan, Revision
from planning.models.plans import TERMINAL_FOLDER, TERMINAL_PLAN
from planning.text import encoding
from workspaces import files, limits
from workspaces.models import Turn


def named(plan: Plan, path: object) -> str:
    """`path` from the worktree's top, if it is one that Claude Code would keep a plan at."""
    file, folder = Path(str(path)), plan.task.workspace.folder / TERMINAL_FOLDER
    relative = f"{TERMINAL_FOLDER}/{file.name}"
    return (
        relative
        if file.parent == folder and file.suffix == ".md" and relative != TERMINAL_PLAN
        else ""
    )


def take(plan: Plan, turn: Turn, path: str) -> None:
    """Store what the agent has written there. With the plan's file locked."""
    data = files.read(plan.task.workspace.folder, path, limit=limits.PLAN)
    text = limits.PLAN.check(encoding.decode(data or b""))
    is_news = text.strip() and not (
        plan.in_twin and path == plan.twin_path and text == plan.in_twin.content
    )
    if is_news:
        if plan.latest is None or text != plan.latest.content:
            revisions.add(plan, text, source=Revision.Source.AGENT, turn=turn)
        plan.update(twin_path=path, in_twin=plan.latest)


def give(plan: Plan) -> None:
    """Have someone else's edit reach it, unless it holds a change that is about to be taken."""
    if plan.twin_path and plan.in_twin and plan.in_twin_id != plan.latest_id:
        folder = plan.task.workspace.folder
        data = files.read(folder, plan.twin_path, limit=limits.PLAN)
        if data is None or encoding.decode(data) == plan.in_twin.content:
            files.write(folder, plan.twin_path, plan.head.content.encode())
            plan.update(in_twin=plan.latest)
    elif (
        plan.twin_path
        and plan.latest
        and not files.stamp(plan.task.workspace.folder / plan.twin_path)
    ):
        files.write(plan.task.workspace.folder, plan.twin_path, plan.head.content.encode())
