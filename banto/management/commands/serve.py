import shutil
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError
from filelock import Timeout

from banto.database import migrate
from banto.server import memory
from workspaces import accounts, nodes
from workspaces.models import Node


class Command(BaseCommand):
    help = "Migrate, then run the web server, the worker and the plan watcher."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
        parser.add_argument("--port", default=8000, type=int, help="default: 8000; 0 picks one")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        if not shutil.which("git"):
            raise CommandError("banto needs git. Install it and start again.")
        if not 0 <= port <= 65535:
            raise CommandError("--port must be between 0 and 65535.")
        try:
            address = host if ":" in host else socket.gethostbyname(host)
        except OSError as error:
            raise CommandError(f"--host {host} is not an address of this machine.") from error

        memory.leave_out_extras()
        # Importing Daphne installs Twisted's reactor, which other commands must not pay for.
        from banto.server.process import serve

        try:
            with nodes.serving_lock():
                self.prepare()
                serve(address, port, announce=self.announce)
        except Timeout as error:
            raise CommandError(
                f"Another banto is serving {settings.DATA_DIR}. Stop it, or set BANTO_DATA_DIR."
            ) from error
        except ImproperlyConfigured as error:
            raise CommandError(str(error)) from error

    def prepare(self) -> None:
        migrate()
        nodes.require_same_key()
        others = (one for one in Node.objects.exclude(pk=settings.NODE_ID) if one.is_reporting)
        if not settings.REDIS_URL and (other := next(others, None)):
            raise CommandError(
                f"Node {other} is serving this database. Give every node the same BANTO_REDIS_URL."
            )

    def announce(self) -> None:
        self.stdout.write(f"Data is kept in {settings.DATA_DIR}")
        if path := accounts.setup_path():
            self.stdout.write(f"Create the first admin: {nodes.public_url(path)}")
        self.stdout.write(f"banto is ready at {nodes.public_url('/')}")
        self.stdout.flush()
