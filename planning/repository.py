"""What planning asks of a task's repository. These run on the node that holds it."""

from pathlib import PurePosixPath

from planning.models import Plan
from planning.text import encoding
from workspaces import checkouts, events, files, limits, tending
from workspaces.errors import Refused
from workspaces.git import repositories
from workspaces.models import Project, Task

# These steer people and agents, so no planning session may take one over.
NOT_PLANS = {"readme.md", "claude.md", "agents.md"}
FETCH_SECONDS = 10


def is_plan_path(path: str, project: Project) -> bool:
    file = PurePosixPath(path)
    in_folder = str(file.parent) == project.plan_folder
    return in_folder and file.suffix.lower() == ".md" and file.name.lower() not in NOT_PLANS


def list_plans(task: Task, start_branch: str) -> list[str]:
    """The plans in a task's worktree, or those that it would hold if it were made now."""
    project, workspace = task.project, tending.workspace_of(task)
    folder = project.plan_folder
    if workspace and workspace.is_ready:
        paths = [f"{folder}/{name}" for name in files.names(workspace.folder, folder)]
    else:
        paths = repositories.files_in(project.git_dir, _would_hold(task, start_branch), folder)
    usable = (path for path in paths if path.isprintable() and is_plan_path(path, project))
    return sorted(usable, reverse=True)


def read(task: Task, path: str) -> str:
    project, workspace = task.project, tending.workspace_of(task)
    if workspace and workspace.is_ready:
        data, place = files.read(workspace.folder, path, limit=limits.PLAN), workspace.branch
    else:
        data = repositories.read_file(
            project.git_dir, _would_hold(task, ""), path, limit=limits.PLAN
        )
        place = workspace.branch if workspace and workspace.saved_ref else project.base_branch
    if data is None:
        raise Refused(
            f"There is no file {path} on {place}. Give its path from the repository's top."
        )
    return encoding.decode(data)


def check(plan: Plan, *, fetch: bool) -> None:
    """Store which of the plan's files do not exist, and which have changed on the base branch."""
    project, workspace = plan.task.project, tending.workspace_of(plan.task)
    named = set(plan.named_files)
    missing, changed = [], []
    if named:
        git_dir = checkouts.repository_of(project)
        base = checkouts.base_commit(project, fetch=fetch, timeout=FETCH_SECONDS)
        since = plan.base_commit or (workspace and workspace.start_commit) or base
        own = (workspace.branch if workspace.is_ready else workspace.saved_ref) if workspace else ""
        existing = _endings(
            repositories.all_files(git_dir, own or since) + repositories.all_files(git_dir, base)
        )
        moved_on = _endings(repositories.changed_files(git_dir, since, base))
        missing = sorted(named - existing)
        changed = sorted(named & moved_on)
        if since != plan.base_commit:
            plan.update(base_commit=since)
    facts = {"missing": missing, "changed": changed}
    if facts != plan.file_facts:
        plan.update(file_facts=facts)
        events.publish(plan.task, "review.changed", board=False, planId=plan.pk)


def _would_hold(task: Task, start_branch: str) -> str:
    """The commit that the worktree would be made from: its saved work, or a fresh start."""
    workspace = tending.workspace_of(task)
    if workspace and workspace.saved_ref:
        return workspace.saved_ref
    return checkouts.fresh_start(task.project, start_branch, timeout=FETCH_SECONDS).commit


def _endings(paths: list[str]) -> set[str]:
    """Plans often name a file by the end of its path, as `tasks/api.ts` for `src/tasks/api.ts`."""
    split = (path.split("/") for path in paths)
    return {"/".join(parts[start:]) for parts in split for start in range(len(parts))}
