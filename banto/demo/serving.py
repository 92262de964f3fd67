from pathlib import Path

from django.conf import settings
from django.urls import reverse

from banto.demo import seed, urls
from banto.management.commands import serve
from workspaces import nodes


class Command(serve.Command):
    def __init__(self, repository: Path) -> None:
        super().__init__()
        self.repository = repository

    def prepare(self) -> None:
        super().prepare()
        seed.fill(self.repository)
        (settings.DATA_DIR / "seeded").touch()

    def announce(self) -> None:
        link = nodes.public_url(reverse("demo", args=[urls.entrance()]))
        self.stdout.write(f"The demo is kept in {settings.DATA_DIR.parent}. Its agent is scripted.")
        self.stdout.write(f"banto is ready at {link}")
        self.stdout.flush()
