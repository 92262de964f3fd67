"""The `banto` command: the client, the demo, and Django's commands on a database made ready."""

import os
import sys

from banto.client import commands
from banto.client.errors import Code

# These manage the schema themselves or never open the database.
NEEDS_NO_MIGRATION = {
    *("check", "collectstatic", "diffsettings", "doctor", "findstatic", "help", "serve"),
    *("makemigrations", "migrate", "showmigrations", "sqlmigrate", "squashmigrations"),
    *("backup", "restore"),
}
HELP = """\
usage: banto COMMAND

On the server:
  serve                     Start everything. This is the default.
  demo                      Try banto with no key and no network.
  doctor                    Check the installation.
  backup [FILE]             Write all data and unsaved work to one file.
  restore FILE              Bring that back, or move it to PostgreSQL.
  token USERNAME            Print a new API token.

From anywhere:
  login URL                 Keep a token for a server.
  logout [URL]              Forget it.
  chat TASK                 Join or start a session.
  task list|new             List tasks, or add one.
  plan show|edit|push       Print a plan, open it in your editor, or send a file.
  tickets preview|publish   Turn a final plan into issues.
  hook install|uninstall    Have your own Claude Code's plans reviewed in banto.

`banto COMMAND --help` says more, and `banto --version` gives the version.
Django's commands, such as createsuperuser, changepassword and shell, work too:
`banto help --commands` lists them."""


def main(default: str = "serve") -> None:
    arguments = sys.argv[1:] or [default]
    if arguments[0] == "help" and arguments[1:2] and arguments[1] in (*commands.NAMES, "demo"):
        arguments = [*arguments[1:], "--help"]
    if arguments[0] in ("--version", "version"):
        from importlib.metadata import version

        print(f"banto {version('banto')}")
    elif arguments[0] in ("-h", "--help") or arguments == ["help"]:
        print(HELP)
    elif arguments[0] in commands.NAMES:
        sys.exit(commands.main(arguments))
    elif arguments[0] == "demo":
        from banto.demo.command import main as demo

        demo(arguments[1:])
    else:
        _django(
            ["serve", *arguments] if arguments[0].startswith(("--host", "--port")) else arguments
        )


def _django(arguments: list[str]) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "banto.settings")
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import CommandError, execute_from_command_line, get_commands

    from banto.database import migrate

    try:
        django.setup()
        _require_known(arguments[0], [*get_commands(), "help"])
        if arguments[0] not in NEEDS_NO_MIGRATION and not {"-h", "--help"} & set(arguments):
            migrate()
    except (ImproperlyConfigured, CommandError) as error:
        sys.exit(f"banto: {error}")
    execute_from_command_line(["banto", *arguments])


def _require_known(name: str, of_django: list[str]) -> None:
    """Before migrating, so that a slip makes no database."""
    from difflib import get_close_matches

    if name not in of_django:
        close = get_close_matches(name, [*commands.NAMES, "demo", *of_django], n=1)
        hint = f"Did you mean `banto {close[0]}`?" if close else "`banto --help` lists them."
        print(f"banto: there is no command “{name}”. {hint}", file=sys.stderr)
        sys.exit(Code.USAGE)
