"""Celery's entry points into this app."""

from typing import Any

from celery import shared_task

from workspaces import checkouts, disk, mail, periodic, projects, removals, tending
from workspaces.errors import Refused
from workspaces.git import repositories, worktrees
from workspaces.models import Project, Workspace


@shared_task
def run_session(session_id: int) -> None:
    # The SDK takes a second and tens of megabytes to import, which an idle server is spared.
    from workspaces.agent.run import run

    run(session_id)


@shared_task
def tend(workspace_id: int) -> None:
    tending.tend(workspace_id)


@shared_task(ignore_result=False, throws=(Refused,))
def inspect_repository(uid: str, repository: str, encrypted_token: str) -> dict[str, Any]:
    return projects.inspect(uid, repository, encrypted_token)


@shared_task(ignore_result=False, throws=(Refused,))
def list_branches(project_id: int) -> list[str]:
    return repositories.branches(checkouts.repository_of(Project.objects.get(pk=project_id)))


@shared_task(ignore_result=False, throws=(Refused,))
def count_unsaved(workspace_id: int) -> tuple[int, int]:
    workspace = Workspace.objects.get(pk=workspace_id)
    base = f"refs/heads/{workspace.task.project.base_branch}"
    return worktrees.count_unsaved(workspace.folder, safe=[workspace.start_commit, base])


@shared_task
def measure_disk() -> None:
    disk.measure_due()


@shared_task
def remove_clone(project_uid: str) -> None:
    removals.remove_clone(project_uid)


@shared_task(ignore_result=False, throws=(Refused,))
def list_committed_files(workspace_id: int) -> list[str]:
    """What the task's branch changes, against the base."""
    workspace = Workspace.objects.get(pk=workspace_id)
    project = workspace.task.project
    base = checkouts.base_commit(project, fetch=False, timeout=30)
    return list(filter(None, repositories.changed_files(project.git_dir, base, workspace.branch)))


@shared_task(ignore_result=False, throws=(Refused,))
def require_branch(project_id: int, name: str) -> None:
    checkouts.fresh_start(Project.objects.get(pk=project_id), name, timeout=10)


@shared_task
def send_mail() -> None:
    mail.send_due()


@shared_task
def sweep() -> None:
    """Every few seconds on each node: catch up with whatever a lost job or event left behind."""
    periodic.sweep()


@shared_task
def hourly() -> None:
    periodic.hourly()
