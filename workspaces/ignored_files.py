"""Keeping small ignored files, such as `.env`, while their worktree is put away.

They may hold secrets, so they wait in the data folder and never go on a ref. Folders that are
ignored as a whole hold build output, which is left to be built again.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from workspaces import files, limits
from workspaces.errors import Refused
from workspaces.git import worktrees
from workspaces.models import Workspace

SMALL = limits.Limit("An ignored file", limits.MIB)
MOST_FILES = 500


def keep(workspace: Workspace) -> None:
    store = _store(workspace)
    store.mkdir(mode=0o700, parents=True, exist_ok=True)
    _copy(worktrees.ignored_files(workspace.folder)[:MOST_FILES], workspace.folder, store)


def bring_back(workspace: Workspace) -> None:
    store = _store(workspace)
    missing = [path for path in files.survey(store) if not files.stamp(workspace.folder / path)]
    _copy(missing, store, workspace.folder)
    shutil.rmtree(store, ignore_errors=True)


def _copy(paths: list[str], source: Path, target: Path) -> None:
    for path in paths:
        with suppress(Refused):  # a link, or too large
            if (data := files.read(source, path, limit=SMALL)) is not None:
                files.write(target, path, data)
                shutil.copymode(source / path, target / path)


def _store(workspace: Workspace) -> Path:
    return Path(settings.DATA_DIR, "ignored", str(workspace.pk))
