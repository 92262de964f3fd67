"""What makes a command run as a later release would, with more migrations."""

from tests.support import repos

SETTINGS = """\
from banto.settings import *
MIGRATION_MODULES = {"banto": "later_migrations"}
"""
MIGRATION = """\
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [{previous!r}]
    operations = [migrations.RunSQL({sql!r})]
"""


def with_migrations(folder, *statements):
    """The variables for such a command. Each statement is one migration."""
    files = {"later_settings.py": SETTINGS, "later_migrations/__init__.py": ""}
    previous = ("workspaces", "0001_initial")
    for number, sql in enumerate(statements):
        files[f"later_migrations/m{number}.py"] = MIGRATION.format(previous=previous, sql=sql)
        previous = ("banto", f"m{number}")
    repos.write(folder, files)
    return {
        "PYTHONPATH": str(folder),
        "PYTHONDONTWRITEBYTECODE": "1",
        "DJANGO_SETTINGS_MODULE": "later_settings",
    }
