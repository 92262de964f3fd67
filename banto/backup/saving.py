"""Making a backup, which is safe while banto serves."""

import os
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from banto import database
from banto.backup import archive, rows, schema, unsaved
from banto.backup.manifest import Manifest
from workspaces import nodes
from workspaces.errors import Refused
from workspaces.models import Project, Workspace

# Plain files. A folder that was found in a worktree's place may hold somebody's work.
FOLDERS = ("sessions/*", "attachments/*", "files", "worktrees/*.found-*")


def back_up(path: Path) -> list[str]:
    """Returns a warning for each thing that could not be saved as it should."""
    database.connect()
    # Listed before the rows are read: the folder of a later row would be taken for another's.
    folders = [folder for pattern in FOLDERS for folder in settings.DATA_DIR.glob(pattern)]
    with archive.create(path) as writer:
        with rows.snapshot():
            manifest = _describe()
            manifest.tables = rows.dump(schema.models_at(manifest.migrations), writer)
            held = _held_here()
        for project, workspace_ids in held.items():
            repository, worktrees = unsaved.save(project, workspace_ids, writer)
            manifest.repositories += [repository] if repository else []
            manifest.worktrees += worktrees
        for folder in folders:
            writer.add_folder(f"data/{folder.relative_to(settings.DATA_DIR)}", folder)
        writer.add_manifest(manifest)
    return writer.warnings


def _describe() -> Manifest:
    migrations = schema.applied()
    if not migrations:
        raise Refused(
            f"There is nothing to back up: banto has never run in {settings.DATA_DIR}. "
            "Set BANTO_DATA_DIR and BANTO_DATABASE_URL as they are for the server."
        )
    if schema.unknown(migrations):
        raise Refused("A newer banto has migrated this database. Take the backup with that one.")
    return Manifest(
        release=version("banto"),
        made_at=timezone.now(),
        node_id=settings.NODE_ID,
        node_name=settings.NODE_NAME,
        key_fingerprint=nodes.key_fingerprint(),
        secret_key="" if os.environ.get("BANTO_SECRET_KEY") else settings.SECRET_KEY,
        migrations=migrations,
        tables={},
        repositories=[],
        worktrees=[],
    )


def _held_here() -> dict[Project, list[int]]:
    """Each project that this node may have a repository of, and its workspaces here."""
    by_project = defaultdict(list)
    for project_id, pk in Workspace.objects.filter(node=settings.NODE_ID).values_list(
        "task__project", "pk"
    ):
        by_project[project_id].append(pk)
    return {
        project: by_project[project.pk]
        for project in Project.objects.only("uid", "key", "repository", "is_clone", "node")
        if project.is_clone or project.node_id == settings.NODE_ID
    }
