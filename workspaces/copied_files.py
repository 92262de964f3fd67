"""Files such as `.env`, which a project has copied into the worktrees where commands run.

They may hold secrets. So they wait in the data folder while a read-only session runs, and while
the worktree is put away.
"""

import shutil
from pathlib import Path

from django.conf import settings

from workspaces import files, limits
from workspaces.errors import Refused
from workspaces.git import changes
from workspaces.models import Workspace

LIMIT = limits.Limit("A file to copy", 10 * limits.MIB)


def put_in(workspace: Workspace) -> str:
    """Returns a line about each file that was copied for the first time, or could not be."""
    project, folder, store, said = workspace.task.project, workspace.folder, _store(workspace), []
    for path in workspace.copied_files:
        if not files.stamp(folder / path):
            _copy(store, folder, path)
    shutil.rmtree(store, ignore_errors=True)
    for path in [one for one in project.files_to_copy if one not in workspace.copied_files]:
        if changes.is_tracked(folder, path):
            said.append(f"{path} is in the repository already, and was left as it is.\n")
            continue
        # Listed first, so that not even a crash leaves it there as an ordinary file.
        workspace.update(copied_files=[*workspace.copied_files, path])
        try:
            if not (
                files.stamp(folder / path) or _copy(project.copy_source.resolve(), folder, path)
            ):
                raise Refused(f"There is no such file in {project.copy_source}.")
        except Refused as refused:
            workspace.update(copied_files=workspace.copied_files[:-1])
            said.append(f"{path} was not copied. {refused}\n")
        else:
            said.append(f"Copied {path}.\n")
    return "".join(said)


def take_out(workspace: Workspace) -> None:
    store = _store(workspace)
    for path in workspace.copied_files:
        store.mkdir(mode=0o700, parents=True, exist_ok=True)
        if _copy(workspace.folder, store, path):
            changes.unstage(workspace.folder, path)
            (workspace.folder / path).unlink()


def _copy(source: Path, target: Path, path: str) -> bool:
    data = files.read(source, path, limit=LIMIT)
    if data is not None:
        files.write(target, path, data)
        shutil.copymode(source / path, target / path)
    return data is not None


def _store(workspace: Workspace) -> Path:
    return Path(settings.DATA_DIR, "copied", str(workspace.pk))
