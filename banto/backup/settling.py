"""Making restored rows true of the disk that they now stand on."""

from collections.abc import Mapping
from pathlib import Path, PurePath

from django.apps.registry import Apps
from django.conf import settings
from django.db.models import F, QuerySet

from banto.backup.manifest import Manifest
from workspaces import checkouts, nodes
from workspaces.agent import turns
from workspaces.errors import Refused
from workspaces.git import worktrees
from workspaces.models import Node, Presence, Session, Task, Turn, Workspace

CUT_SHORT = "This turn was running when the backup was made, so it has no receipt."


def move_in(apps: Apps, manifest: Manifest, local: Mapping[str, Path]) -> None:
    """`apps` has the models of the database as it is, which may be the backup's older ones."""
    node, workspaces = manifest.node_id, apps.get_model("workspaces.Workspace").objects
    for worktree in manifest.worktrees:
        # Put away, so that the work comes back as it does for a task that is reopened.
        workspaces.filter(pk=worktree.id, node=node).update(
            state="removed",
            measured_at=None,
            **worktree.model_dump(exclude={"id", "project", "was_ready"}),
        )
    for label, to_node, field, depth in (
        ("workspaces.Workspace", "node", "path", 2),
        ("workspaces.Session", "task__workspace__node", "directory", 2),
        ("workspaces.Session", "task__workspace__node", "plan_file_path", 3),
        ("planning.Plan", "task__workspace__node", "path", 3),
    ):
        rows = apps.get_model(label).objects
        absolute = rows.filter(**{to_node: node, f"{field}__startswith": "/"})
        for pk, path in list(absolute.values_list("pk", field)):
            moved = Path(settings.DATA_DIR, *PurePath(path).parts[-depth:])
            rows.filter(pk=pk).update(**{field: str(moved)})
    projects = apps.get_model("workspaces.Project").objects.filter(node=node, is_clone=False)
    for key, repository in local.items():
        if not projects.filter(key=key).update(repository=str(repository)):
            raise Refused(f"This node has no project {key} that was added by its path.")


def set_strays_aside() -> list[str]:
    """Folders are named by ids, and the restored database would give these ones out again."""
    warnings = []
    owners = {"sessions": Session, "attachments": Task, "copied": Workspace, "ignored": Workspace}
    for name, model in owners.items():
        known = set(map(str, model._meta.base_manager.values_list("pk", flat=True)))
        for folder in list(settings.DATA_DIR.glob(f"{name}/*")):
            if folder.name.isdecimal() and folder.name not in known:
                aside = worktrees.set_aside(folder)
                warnings.append(f"The database knows nothing of {folder}, now {aside.name}.")
    return warnings


def end_what_ran(stopped: QuerySet[Node]) -> None:
    for turn in Turn.objects.filter(ended_at=None, session__task__workspace__node__in=stopped):
        turns.release(turn, error=turns.INTERRUPTED, note=CUT_SHORT)
    Presence.objects.filter(node__in=stopped).delete()
    stopped.update(is_up=False)


def check_out(manifest: Manifest) -> list[str]:
    """Make the worktrees that were there. Returns what went wrong with any."""
    wanted = Workspace.objects.filter(
        pk__in=[one.id for one in manifest.worktrees if one.was_ready]
    )
    # The server then writes their plans, and tries again whatever fails here.
    wanted.update(requested=F("requested") + 1)
    warnings = []
    for workspace in wanted.select_related("task__project"):
        if workspace.task.is_closed:
            continue
        try:
            with nodes.lock(checkouts.lock_name(workspace.pk)):
                checkouts.ensure(workspace)
            said = workspace.warning
        except Refused as refused:
            said = str(refused)
        warnings += [f"{workspace.task.key}: {said}"] if said else []
    return warnings
