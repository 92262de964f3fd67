"""How much disk each worktree takes. Its own node measures it, in the background."""

import os
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from filelock import Timeout

from workspaces import access, nodes
from workspaces.models import User, Workspace

FRESH_FOR = timedelta(hours=1)
LOCK = "measuring"


def worktrees() -> QuerySet[Workspace]:
    return Workspace.objects.filter(state=Workspace.State.READY)


def request(*, by: User) -> None:
    """Have every node measure again. The old figures stand until it has."""
    access.require_admin(by)
    worktrees().update(measured_at=None)
    for node_id in worktrees().values_list("node", flat=True).distinct():
        nodes.enqueue("workspaces.jobs.measure_disk", node_id=node_id)


def nudge() -> None:
    """A walk can take minutes, so the sweep leaves it to a job of its own."""
    if _due().exists() and nodes.is_free(LOCK):
        nodes.enqueue("workspaces.jobs.measure_disk", node_id=settings.NODE_ID)


def measure_due() -> None:
    with suppress(Timeout), nodes.lock(LOCK).acquire(blocking=False):
        for workspace in _due():
            size = _size_of(workspace.folder)
            if size is None:
                return
            worktrees().filter(pk=workspace.pk).update(disk_bytes=size, measured_at=timezone.now())


def _due() -> QuerySet[Workspace]:
    is_stale = Q(measured_at=None) | Q(measured_at__lt=timezone.now() - FRESH_FOR)
    return worktrees().filter(is_stale, node=settings.NODE_ID)


def _size_of(root: Path) -> int | None:
    """As `du` counts: blocks, no link followed, a hard link once. None if the server stops."""
    total, linked = 0, set()
    for folder, subfolders, names in os.walk(root):
        if nodes.stopping.is_set():
            return None
        for name in subfolders + names:
            with suppress(OSError):  # Files come and go during the walk.
                found = os.lstat(os.path.join(folder, name))
                if found.st_ino not in linked:
                    total += found.st_blocks * 512
                if found.st_nlink > 1:
                    linked.add(found.st_ino)
    return total
