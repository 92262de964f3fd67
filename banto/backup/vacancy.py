"""Refusing a restore that would replace anything."""

from django.conf import settings
from django.db import connection

from banto.backup import schema
from banto.backup.manifest import Manifest
from workspaces.errors import Refused
from workspaces.models import Node

FOLDERS = ("repositories", "worktrees", "sessions", "attachments", "files", "copied", "ignored")
# What a server leaves behind that nobody has set up.
INCIDENTAL = ("workspaces.Node", "sessions.", "axes.")


def require_empty_database() -> None:
    applied = schema.applied()
    if schema.unknown(applied):
        raise Refused("The database is another program's, or a newer banto's. Use an empty one.")
    tables = schema.tables(schema.models_at(applied)) if applied else []
    if any(
        model._base_manager.exists()
        for model in tables
        if not model._meta.label.startswith(INCIDENTAL)
    ):
        raise Refused(
            "The database holds data, and a restore replaces nothing. Set BANTO_DATA_DIR to a new "
            "folder, and BANTO_DATABASE_URL, if you use it, to an empty database. "
            "`--only disk` brings back one more node of this installation."
        )


def require_empty_folder() -> None:
    sqlite = settings.DATA_DIR / "banto.db"
    is_other_database = sqlite.exists() and str(connection.settings_dict["NAME"]) != str(sqlite)
    if is_other_database or any(any(settings.DATA_DIR.glob(f"{name}/*")) for name in FOLDERS):
        raise Refused(
            f"{settings.DATA_DIR} holds data, and a restore replaces nothing. Set BANTO_DATA_DIR "
            "to a new folder. `--only database` keeps this one, and fills an empty database."
        )


def require_own_folder(manifest: Manifest) -> None:
    if manifest.node_id != settings.NODE_ID:
        raise Refused(
            f"The backup was not made in {settings.DATA_DIR}, which would lack its worktrees. "
            "Leave `--only database` out, or set BANTO_DATA_DIR to the folder that it was made in."
        )


def require_stopped_node(manifest: Manifest) -> None:
    node = Node.objects.filter(id=manifest.node_id).first()
    if node is None:
        raise Refused(
            f"The database does not know node {manifest.node_name}. Check BANTO_DATABASE_URL, or "
            "leave `--only disk` out to restore the database too."
        )
    if node.is_reporting:
        raise Refused(
            f"Node {node.name} is running, or was a moment ago. Stop it, and wait a minute."
        )
    here = Node.objects.filter(id=settings.NODE_ID).exclude(id=node.id).first()
    if here and (here.projects.exists() or here.workspaces.exists()):
        raise Refused(
            f"{settings.DATA_DIR} is node {here.name}. Set BANTO_DATA_DIR to a new folder."
        )
