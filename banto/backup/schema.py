"""The database as its migrations describe it, which may be older than the code's models."""

from collections.abc import Iterable

from django.apps.registry import Apps
from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Migrations = list[tuple[str, str]]

# Django makes these again from the code, and banto's rights do not come from them.
DERIVED = ("auth.Permission", "contenttypes.ContentType")


def applied() -> Migrations:
    return sorted(MigrationRecorder(connection).applied_migrations())


def unknown(migrations: Migrations) -> Migrations:
    return sorted(set(migrations) - set(MigrationLoader(None).disk_migrations))


def models_at(migrations: Migrations) -> Apps:
    return MigrationLoader(None).project_state(migrations).apps


def tables(apps: Apps) -> list[type[models.Model]]:
    """Those whose rows belong in a backup."""
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if not _is_derived([model, *(field.related_model for field in model._meta.fields)])
    ]


def rebuild(migrations: Migrations) -> None:
    """Give an empty database exactly these migrations. Later ones may have no way back."""
    if not set(present := applied()) <= set(migrations):
        with connection.schema_editor() as editor:
            for model in models_at(present).get_models():
                editor.delete_model(model)
            MigrationRecorder(connection).flush()
    executor = MigrationExecutor(connection)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in whole if (step[0].app_label, step[0].name) in migrations]
    executor.migrate(migrations, plan=plan)


def _is_derived(involved: Iterable[object]) -> bool:
    return any(
        isinstance(one, type) and issubclass(one, models.Model) and one._meta.label in DERIVED
        for one in involved
    )
