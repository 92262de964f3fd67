"""Bringing the database up to date: one process at a time, and with a way back on SQLite."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from filelock import FileLock

COPIES_KEPT = 3
ADVISORY_LOCK = int.from_bytes(b"banto")


def migrate() -> None:
    with schema_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)


def connect() -> None:
    try:
        connection.introspection.table_names()
    except DatabaseError as error:
        raise ImproperlyConfigured(
            f"Cannot open the database: {error}. "
            "Check BANTO_DATABASE_URL and BANTO_DATA_DIR, or restore a backup."
        ) from error


@contextmanager
def schema_lock() -> Iterator[None]:
    """Keeps out this node's other commands, and other nodes. Its holder can take it again."""
    with FileLock(settings.DATA_DIR / "migrate.lock", is_singleton=True):
        connect()
        _advise("pg_advisory_lock")
        try:
            yield
        finally:
            with suppress(DatabaseError):  # A lost connection has let go already.
                _advise("pg_advisory_unlock")


def copy_aside() -> None:
    """Keep SQLite as it is before a migration, unless it is new."""
    applied = len(MigrationRecorder(connection).applied_migrations())
    if connection.vendor != "sqlite" or not applied:
        return
    folder = Path(settings.DATA_DIR, "before-migration")
    draft, copy = folder / "draft", folder / f"{timezone.now():%Y%m%d-%H%M%S-%f}-at-{applied}.db"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with closing(sqlite3.connect(draft)) as target:
            connection.connection.backup(target)
        draft.rename(copy)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            draft.unlink()
        raise ImproperlyConfigured(
            f"The database was not migrated, because it could not be copied to {folder} first "
            f"({error}). Make room there, and try again."
        ) from error
    # One for each schema, or a migration that fails at every start would push the others out.
    for earlier in set(folder.glob(f"*-at-{applied}.db")) - {copy}:
        earlier.unlink()
    for oldest in sorted(set(folder.glob("*-at-*.db")) - {copy}, reverse=True)[COPIES_KEPT - 1 :]:
        oldest.unlink()


def _advise(function: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s)", [ADVISORY_LOCK])
