from io import StringIO

import pytest
from django.core.management import call_command

from tests.support import jobs


class Backups:
    """The two commands, in this process. Each returns its warnings."""

    def __init__(self, folder, settings):
        self.folder, self.settings, self.file = folder, settings, folder / "backup.zip"

    def make(self):
        return self.run("backup", self.file)

    def start_afresh(self, name="new-data"):
        call_command("flush", interactive=False)
        jobs.lose()
        self.use_folder(name)

    def use_folder(self, name):
        self.settings.DATA_DIR = self.folder / name
        self.settings.DATA_DIR.mkdir()

    def restore(self, *options):
        return self.run("restore", self.file, *options)

    def run(self, *arguments):
        warnings = StringIO()
        call_command(*map(str, arguments), stdout=StringIO(), stderr=warnings)
        return warnings.getvalue()


@pytest.fixture
def backups(admin, tmp_path, settings):
    return Backups(tmp_path, settings)
