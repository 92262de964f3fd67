"""Reading a task's changes from the node that has them."""

from dataclasses import asdict, dataclass, field
from typing import Any

from tickets.text import patches
from workspaces import checkouts, limits, nodes, tending
from workspaces.errors import Conflict
from workspaces.git import changes
from workspaces.models import Task, Workspace

# Beyond these a file is folded, and fetched when someone asks for it.
FOLDED_LINES, FOLDED_SIZE, MOST_OPEN, MOST_LINES = 500, 100 * limits.KIB, 60, 4000
LONGEST_PATCH, MOST_FILES = limits.MIB, 3000


@dataclass
class File:
    path: str
    old_path: str
    status: str
    added: int | None
    removed: int | None
    patch: str | None = None
    is_too_large: bool = False

    @property
    def lines(self) -> list[patches.Line]:
        return patches.parse(self.patch or "")


@dataclass
class Changes:
    files: list[File]
    file_count: int
    behind: int
    uncommitted: int
    head: str
    conflicts: list[str] = field(default_factory=list)


def read(task: Task, *, only: str | None = None) -> Changes:
    workspace = tending.workspace_of(task)
    if workspace is None or not workspace.is_ready:
        raise Conflict("This task has no worktree at the moment, so there are no changes to show.")
    found = nodes.ask(workspace.node, "tickets.jobs.read_changes", workspace.pk, only)
    return Changes(**{**found, "files": [File(**one) for one in found["files"]]})


def read_here(workspace: Workspace, only: str | None) -> dict[str, Any]:
    """With `only`, that file alone and unfolded. With an empty one, no patch at all."""
    folder, private = workspace.folder, workspace.private_files
    base = checkouts.base_commit(workspace.task.project, fetch=False, timeout=30)
    with changes.compare(folder, base) as comparison:
        listed = [one for one in comparison.files() if not {one.path, one.old_path} & set(private)]
        shown = [one for one in listed if not only or _text(one.path) == only][:MOST_FILES]
        files, room = [], MOST_LINES
        for index, change in enumerate(shown):
            names = _text(change.path), _text(change.old_path)
            file = File(*names, change.status, change.added, change.removed)
            size = (change.added or 0) + (change.removed or 0)
            is_small = only is None and index < MOST_OPEN and size <= min(room, FOLDED_LINES)
            if change.added is not None and (only or is_small):
                patch, room = comparison.patch(change), room - size
                file.is_too_large = len(patch) > LONGEST_PATCH
                file.patch = (
                    _text(patch) if len(patch) <= (LONGEST_PATCH if only else FOLDED_SIZE) else None
                )
            files.append(file)
    uncommitted = set(changes.uncommitted(folder, but=private))
    # git lists both names of a renamed file.
    uncommitted -= {one.old_path for one in listed if one.status == "R" and one.path in uncommitted}
    found = Changes(
        files,
        file_count=len(listed),
        behind=changes.count_commits(folder, base, beyond="HEAD"),
        uncommitted=len(uncommitted),
        head=changes.head(folder),
        conflicts=list(map(_text, changes.conflicts(folder))),
    )
    return asdict(found)


def _text(raw: str) -> str:
    """git gives whatever bytes a file has, in its name or in its lines."""
    return limits.clip(raw, 2 * LONGEST_PATCH)
