from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from workspaces.models import ApiToken, User


class Command(BaseCommand):
    help = "Print a new API token for a person."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        user = User.objects.filter(username=username, is_active=True).first()
        if user is None:
            raise CommandError(
                f"There is no active account named {username!r}. `banto createsuperuser` makes one."
            )
        self.stdout.write(ApiToken.issue(user, name="Command line"))
