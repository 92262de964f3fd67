from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError

from banto.backup.restoring import restore
from workspaces.errors import Refused
from workspaces.models import Node


class Command(BaseCommand):
    help = "Bring a backup back, into a data folder and a database that hold no data."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="what `banto backup` wrote")
        parser.add_argument(
            "--only",
            choices=["database", "disk"],
            help="database: keep this data folder, as when moving to PostgreSQL; "
            "disk: keep the database, as for each further node",
        )
        parser.add_argument(
            "--repository",
            action="append",
            default=[],
            metavar="KEY=PATH",
            help="where a project's repository is now, if it was added by its path",
        )

    def handle(
        self, *, file: Path, only: str | None, repository: list[str], **options: Any
    ) -> None:
        moved = {key.upper(): path for key, _, path in (one.partition("=") for one in repository)}
        if not all(moved.values()):
            raise CommandError(
                "--repository takes a project's key and a path, as in BIL=/srv/billing."
            )
        if moved and only == "database":
            raise CommandError("--repository cannot go with --only database, which moves no files.")
        try:
            manifest, warnings = restore(
                file, with_database=only != "disk", with_disk=only != "database", moved=moved
            )
        except (Refused, ImproperlyConfigured) as error:
            raise CommandError(str(error)) from error
        for warning in warnings:
            self.stderr.write(f"Warning: {warning}")
        made = f"{manifest.made_at:%Y-%m-%d %H:%M} UTC"
        self.stdout.write(
            f"Restored node {manifest.node_name} as of {made}, in {settings.DATA_DIR}"
        )
        others = Node.objects.exclude(id=manifest.node_id).filter(workspaces__isnull=False)
        for node in () if only else others.distinct():
            self.stdout.write(f"Node {node.name} has worktrees too, which are in its own backup.")
