import json
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import Any

from django.core.management import BaseCommand

from banto.doctor import agent, services
from workspaces.errors import Refused
from workspaces.models import Project


class Command(BaseCommand):
    help = "Check the installation, and say how to mend what is wrong."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *, as_json: bool, **options: Any) -> None:
        self.as_json = as_json
        self.findings: list[dict[str, str]] = []
        self.examine("git", services.git)
        no_database = (
            "" if self.examine("Database", services.database) else "It needs the database."
        )
        self.examine("Claude Code", agent.cli, unless=no_database)
        self.examine("Model credentials", agent.model, unless=no_database)
        self.examine("Hook", agent.hook, unless=no_database)
        not_serving = "" if services.is_serving() else "banto is not running."
        self.examine("Guard", agent.guard, unless=no_database or not_serving)
        self.examine("Redis", services.queue)
        for project in () if no_database else Project.objects.all():
            self.examine(f"Tracker of {project.key}", partial(services.tracker, project))
        self.examine("Public URL", services.address)
        if as_json:
            self.stdout.write(json.dumps(self.findings, indent=2))
        if failed := [one["name"] for one in self.findings if one["state"] == "failed"]:
            sys.exit(f"To mend: {', '.join(failed)}.")

    def examine(self, name: str, check: Callable[[], str], *, unless: str = "") -> bool:
        try:
            state, text = ("skipped", unless) if unless else ("ok", check())
        except Refused as refused:
            state, text = "failed", str(refused)
        self.findings.append({"name": name, "state": state, "text": text})
        if not self.as_json:
            self.stdout.write(f"{state:<8}{name}: {text}")
            self.stdout.flush()
        return state == "ok"
