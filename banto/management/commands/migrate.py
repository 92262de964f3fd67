from typing import Any

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db.models.signals import pre_migrate

from banto import database


class Command(migrate.Command):
    help = "Update the database's schema. SQLite is copied aside first."

    def execute(self, *args: Any, **options: Any) -> Any:
        # The signal is sent for each app that has models, and once is enough.
        pre_migrate.connect(_copy_aside, sender=apps.get_app_config("workspaces"))
        try:
            with database.schema_lock():
                return super().execute(*args, **options)
        except ImproperlyConfigured as error:
            raise CommandError(str(error)) from error


def _copy_aside(*, plan: list[object], **signal_arguments: Any) -> None:
    if plan:
        database.copy_aside()
