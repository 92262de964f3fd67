"""Celery's entry points into this app."""

from celery import shared_task

from planning.workflows.plan import is_plan_path
from workspaces import checkouts, files, tending
from workspaces.git import repositories
from workspaces.models import Task


@shared_task(ignore_result=False)
def list_plan_files(task_id: int, start_branch: str) -> list[str]:
    """The plans in a task's worktree, or those that it would hold if it were made now."""
    task = Task.objects.select_related("project").get(pk=task_id)
    project, workspace = task.project, tending.workspace_of(task)
    folder = project.plan_folder
    if workspace and workspace.is_ready:
        paths = [f"{folder}/{name}" for name in files.names(workspace.folder, folder)]
    else:
        start = checkouts.fresh_start(project, start_branch, timeout=10)
        paths = repositories.files_in(project.git_dir, start.commit, folder)
    usable = (path for path in paths if path.isprintable() and is_plan_path(path, project))
    return sorted(usable, reverse=True)
