"""The `banto` command: Django's commands, with the database made ready first."""

import os
import sys
from importlib.metadata import version

# These manage the schema themselves or never open the database.
NEEDS_NO_MIGRATION = {
    *("check", "collectstatic", "diffsettings", "findstatic", "help", "serve"),
    *("makemigrations", "migrate", "showmigrations", "sqlmigrate", "squashmigrations"),
}


def main(default: str = "serve") -> None:
    arguments = sys.argv[1:] or [default]
    if arguments[0] in ("--version", "version"):
        print(f"banto {version('banto')}")
        return
    if arguments[0].startswith(("--host", "--port")):
        arguments.insert(0, "serve")

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "banto.settings")
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    from banto.database import migrate

    try:
        django.setup()
        if arguments[0] not in NEEDS_NO_MIGRATION and not {"-h", "--help"} & set(arguments):
            migrate()
    except ImproperlyConfigured as error:
        sys.exit(f"banto: {error}")
    execute_from_command_line(["banto", *arguments])
