"""A workspace's worktree on this node: made, repaired, put away and brought back."""

from pathlib import Path

from django.conf import settings
from filelock import BaseFileLock

from workspaces import copied_files, events, ignored_files, nodes
from workspaces.errors import Refused
from workspaces.git import repositories, snapshots, worktrees
from workspaces.models import Project, Workspace


def lock_name(workspace_id: int) -> str:
    """Of the lock under which a worktree is made, written to, saved or removed."""
    return f"workspace-{workspace_id}"


def repository_of(project: Project) -> Path:
    """The project's repository on this node, cloned here if it is the first need."""
    if not project.git_dir.is_dir():
        if not project.is_clone:
            raise Refused(
                f"The repository is no longer at {project.repository}. Put it back there."
            )
        with _repository_lock(project):
            if not project.git_dir.is_dir():
                repositories.clone(
                    project.repository, project.git_dir, credential=project.git_credential
                )
    return project.git_dir


def fresh_start(project: Project, branch: str, *, timeout: float = 120) -> repositories.Start:
    with _repository_lock(project):
        return repositories.fresh_start(
            repository_of(project),
            branch or project.base_branch,
            credential=project.git_credential,
            timeout=timeout,
        )


def base_commit(project: Project, *, fetch: bool, timeout: float) -> str:
    known = None if fetch else repositories.last_known(repository_of(project), project.base_branch)
    return known or fresh_start(project, "", timeout=timeout).commit


def ensure(workspace: Workspace) -> None:
    """Have the worktree in place. One that is there is left exactly as it is."""
    project = workspace.task.project
    if workspace.is_ready and worktrees.is_sound(workspace.folder):
        if workspace.saved_ref:  # from a removal that failed; the files are newer
            workspace.update(saved_ref="")
        return
    repository = repository_of(project)
    if workspace.is_ready and workspace.folder.exists():
        worktrees.adopt(
            repository, workspace.folder, workspace.branch, start=workspace.start_commit
        )
        warnings = ["git had lost track of the worktree. It was repaired, and its files were kept."]
    else:
        warnings = _check_out(workspace, repository)
    workspace.update(
        state=Workspace.State.READY,
        saved_ref="",
        warning=" ".join(filter(None, warnings)),
        error="",
    )
    events.publish(workspace.task, "task.changed")


def put_away(workspace: Workspace) -> None:
    """Save all the work on a ref, and only then remove the worktree and its branch."""
    if not workspace.branch:
        return
    project, folder = workspace.task.project, workspace.folder
    repository = repository_of(project)
    if workspace.is_ready and (folder.exists() or not workspace.saved_ref):
        if folder.exists():
            worktrees.require_unlocked(folder)
            copied_files.take_out(workspace)
            ignored_files.keep(workspace)
        ref = snapshots.new_ref(workspace.branch)
        try:
            snapshots.save(repository, folder, workspace.branch, ref)
        except Refused as error:
            raise Refused(
                f"The worktree was kept, as its work could not be saved. {error}"
            ) from error
        workspace.update(saved_ref=ref)
    elif folder.exists():
        worktrees.set_aside(folder)
    try:
        with _repository_lock(project):
            tip = _last_tip(workspace, repository)
            worktrees.remove(
                repository,
                folder,
                workspace.branch,
                saved_tip="" if workspace.keeps_branch else tip,
            )
    finally:
        if workspace.is_ready and not folder.exists():
            workspace.update(
                state=Workspace.State.REMOVED, warning="", disk_bytes=0, measured_at=None
            )


def _check_out(workspace: Workspace, repository: Path) -> list[str]:
    task, warnings = workspace.task, []
    credential = task.project.git_credential
    if workspace.state == Workspace.State.NEW:
        start = fresh_start(task.project, workspace.start_branch)
        warnings.append(start.warning)
        branch = repositories.new_branch_name(repository, task.key, task.title)
        folder = Path(settings.DATA_DIR, "worktrees", task.key.lower())
        workspace.update(start_commit=start.commit, branch=branch, path=str(folder))
    elif workspace.is_ready and not workspace.saved_ref:
        warnings.append(
            "The worktree's folder had been deleted. It was made again from its branch."
        )
    if workspace.is_ready:
        workspace.update(state=Workspace.State.REMOVED)  # nothing may read it while it is half made
    if workspace.folder.exists():
        aside = worktrees.set_aside(workspace.folder)
        warnings.append(f"A folder was in the worktree's place. Its files are now in {aside}.")

    tip = _last_tip(workspace, repository)
    with _repository_lock(task.project):
        worktrees.add(
            repository, workspace.folder, workspace.branch, start=tip, credential=credential
        )
        warnings.append(worktrees.add_submodules(workspace.folder, credential=credential))
    if workspace.saved_ref:
        warnings.append(snapshots.restore(repository, workspace.folder, workspace.saved_ref))
    ignored_files.bring_back(workspace)
    workspace.update(checkouts=workspace.checkouts + 1)
    return warnings


def _last_tip(workspace: Workspace, repository: Path) -> str:
    saved = workspace.saved_ref and snapshots.branch_tip(repository, workspace.saved_ref)
    return saved or workspace.start_commit


def _repository_lock(project: Project) -> BaseFileLock:
    """git fails, rather than waits, when two commands want the same ref or the config file."""
    return nodes.lock(f"repository-{project.uid}")
