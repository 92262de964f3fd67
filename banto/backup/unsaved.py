"""Reading a project's git work into an archive, with no change to any worktree, index or ref."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings

from banto.backup.archive import Writer
from banto.backup.manifest import Repository, Worktree
from workspaces import checkouts, ignored_files, nodes
from workspaces.errors import Refused
from workspaces.git import bundles, snapshots, worktrees
from workspaces.git.wrapper import GitError, commit_of, maybe
from workspaces.models import Project, Workspace

# An agent may be deleting files or committing at that very moment.
ATTEMPTS = 3
# Only these are read, so that a backup can be taken before an upgrade has migrated.
FIELDS = ("branch", "path", "start_commit", "saved_ref", "copied_files", "withheld_files")


def save(
    project: Project, workspace_ids: list[int], writer: Writer
) -> tuple[Repository | None, list[Worktree]]:
    repository = project.git_dir
    with TemporaryDirectory(dir=writer.scratch) as folder:
        scratch = Path(folder, "scratch.git")
        if is_there := bool(maybe(repository, "rev-parse", "--git-dir")):
            bundles.borrow(repository, scratch)
        elif workspace_ids:
            writer.warnings.append(
                f"The repository of {project.key} is not at {repository}, so its commits and "
                "saved work were left out."
            )
        found = [_save_workspace(project, pk, scratch, writer) for pk in workspace_ids]
        saved = [one for one in found if one.branch]
        return _bundle(project, scratch, saved, writer) if is_there else None, saved


def _save_workspace(project: Project, pk: int, scratch: Path, writer: Writer) -> Worktree:
    """Under its lock, so that it is not half made or half put away."""
    with nodes.lock(checkouts.lock_name(pk)):
        workspace = Workspace.objects.only("state", *FIELDS).get(pk=pk)
        if workspace.is_ready:
            _save_worktree(project, workspace, scratch, writer)
        for store in ("copied", "ignored"):
            writer.add_folder(f"data/{store}/{pk}", settings.DATA_DIR / store / str(pk))
    fields = {name: getattr(workspace, name) for name in FIELDS}
    return Worktree(id=pk, project=project.uid, was_ready=workspace.is_ready, **fields)


def _save_worktree(project: Project, workspace: Workspace, scratch: Path, writer: Writer) -> None:
    folder = workspace.folder
    if not folder.exists():
        return
    try:
        workspace.saved_ref = _snapshot(project.git_dir, workspace, scratch)
        ignored = worktrees.ignored_files(folder)
    except Refused as refused:
        writer.add_folder(f"data/worktrees/{folder.name}", folder)
        writer.warnings.append(f"git could not read {folder}, so its files were copied. {refused}")
        return
    for path in workspace.copied_files:
        writer.add_file(f"data/copied/{workspace.pk}/{path}", folder / path)
    for path in ignored[: ignored_files.MOST_FILES]:
        with suppress(FileNotFoundError):
            is_small = (folder / path).lstat().st_size <= ignored_files.SMALL.size
            if is_small and path not in workspace.copied_files:
                writer.add_file(f"data/ignored/{workspace.pk}/{path}", folder / path)


def _snapshot(repository: Path, workspace: Workspace, scratch: Path) -> str:
    branch, folder = f"refs/heads/{workspace.branch}", workspace.folder
    if not (scratch.exists() and worktrees.is_sound(folder)):
        raise Refused("git has lost track of it.")
    ref, failure = snapshots.new_ref(workspace.branch), None
    for _ in range(ATTEMPTS):
        try:
            if tip := commit_of(repository, branch):
                bundles.set_refs(scratch, {branch: tip})
            snapshots.save(scratch, folder, workspace.branch, ref, but=workspace.copied_files)
        except GitError as error:
            failure = error
        else:
            if commit_of(repository, branch) == tip:
                return ref
    raise failure or Refused("Its branch kept moving.")


def _bundle(
    project: Project, scratch: Path, saved: list[Worktree], writer: Writer
) -> Repository | None:
    """All of a clone. Of a person's own repository, only what banto made there."""
    repository = project.git_dir
    own = ["refs/banto", *(f"refs/heads/{one.branch}" for one in saved)]
    refs = bundles.refs(repository, *([] if project.is_clone else own)) | bundles.refs(scratch)
    if not refs:
        return None
    entry = Repository.model_validate(
        {
            "uid": project.uid,
            "key": project.key,
            "location": project.repository,
            "is_clone": project.is_clone,
            "object_format": bundles.object_format(repository),
        }
    )
    file = scratch.with_name("bundle")
    try:
        bundles.set_refs(scratch, refs)
        bundles.write(scratch, file, published=bundles.refs(repository, "refs/remotes").values())
    except GitError as error:
        raise Refused(
            f"Could not pack the repository of {project.key}. {error} No backup was made."
        ) from error
    writer.add_file(entry.bundle_name, file, compress=False)
    writer.add_folder(
        entry.lfs_name, bundles.common_dir(repository) / "lfs/objects", compress=False
    )
    return entry
