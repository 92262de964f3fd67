"""Bringing the database up to date before a command uses it."""

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def migrate() -> None:
    # Two commands may be the first to open a fresh data folder.
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            raise ImproperlyConfigured(
                f"Cannot open the database: {error}. Check BANTO_DATABASE_URL and BANTO_DATA_DIR."
            ) from error
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)
