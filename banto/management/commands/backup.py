import os
import signal
import sys
from argparse import ArgumentParser
from contextlib import suppress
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
            default=".",
            help="a new .zip file, or a folder to make one in; default: the current folder",
        )

    def handle(self, *, file: str, **options: Any) -> None:
        path = Path(file).absolute()
        # Taken for a file, a folder that is not there yet would get one night's backup and no more.
        if os.path.isdir(path) or file.endswith("/") or not path.suffix:
            with suppress(OSError):  # Writing the file says what is wrong.
                path.mkdir(mode=0o700, exist_ok=True)
            path /= f"banto-{timezone.now():%Y%m%d-%H%M%S}-{settings.NODE_ID}.zip"
        elif path.suffix.lower() != ".zip":
            raise CommandError(
                f"A backup is a zip file. End {path.name} with .zip, or with / to make a folder."
            )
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
