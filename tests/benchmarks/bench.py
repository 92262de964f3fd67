"""What the rows share: a browser, a server for floors, and installations of banto."""

import shutil
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import count
from statistics import median

from playwright.sync_api import sync_playwright

from tests.benchmarks import chromium
from tests.benchmarks.installation import Installation
from tests.benchmarks.static_site import StaticSite


class Bench(ExitStack):
    def __init__(self, folder, *, samples):
        super().__init__()
        self.folder, self.samples, self._numbers = folder, samples, count()

    @cached_property
    def browser(self):
        return chromium.launch(self.enter_context(sync_playwright()))

    @cached_property
    def static(self):
        return self.enter_context(StaticSite())

    @cached_property
    def _migrated(self):
        first = Installation(self.folder / "migrated")
        assert first.command("migrate").returncode == 0
        return first.env["BANTO_DATA_DIR"]

    @contextmanager
    def banto(self, **variables):
        """A new installation, serving."""
        banto = Installation(self.folder / f"banto-{next(self._numbers)}", **variables)
        shutil.copytree(self._migrated, banto.env["BANTO_DATA_DIR"])
        try:
            yield banto.open()
        finally:
            banto.stop()

    def medians(self, *visits):
        """Milliseconds for each visit. They take turns, so that noise falls on all alike."""
        rounds = [
            [chromium.time_to_visible(self.browser, visit) for visit in visits]
            for _ in range(1 + self.samples)
        ]
        return [median(times) for times in zip(*rounds[1:], strict=True)]
