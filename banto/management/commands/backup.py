import os
import signal
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError
from django.utils import timezone

from banto.backup.saving import back_up
from workspaces.errors import Refused


class Command(BaseCommand):
    help = "Write the database and this node's files and unsaved work to one file, while serving."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file",
            nargs="?",
            default=Path(),
            type=Path,
            help="a new file, or a folder to make one in; default: the current folder",
        )

    def handle(self, *, file: Path, **options: Any) -> None:
        path = file.absolute()
        if os.path.isdir(path):
            path /= f"banto-{timezone.now():%Y%m%d-%H%M%S}-{settings.NODE_ID}.zip"
        # By default this signal would leave the unfinished file behind.
        usual = signal.signal(signal.SIGTERM, lambda *_: sys.exit("No backup was made."))
        try:
            warnings = back_up(path)
        except (Refused, ImproperlyConfigured) as error:
            raise CommandError(str(error)) from error
        except DatabaseError as error:
            raise CommandError(
                f"Could not read the database: {error}. No backup was made."
            ) from error
        finally:
            signal.signal(signal.SIGTERM, usual)
        for warning in warnings:
            self.stderr.write(f"Warning: {warning}")
        self.stdout.write(str(path))
