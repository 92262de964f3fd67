import json
import os
import resource
import zipfile
from contextlib import contextmanager

import pytest
from django.core.management import CommandError
from filelock import FileLock

from tests.support import repos
from workspaces.models import User

MANIFEST = "banto-backup.json"


def refused(action, *arguments):
    with pytest.raises(CommandError) as caught:
        action(*arguments)
    return str(caught.value)


@contextmanager
def little_room():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture
def large_file(settings):
    path = settings.DATA_DIR / "sessions/1/large"
    path.parent.mkdir(parents=True)
    path.write_bytes(os.urandom(2**21))


def test_a_backup_is_written_whole_or_not_at_all(backups, large_file, tmp_path):
    folder = tmp_path / "backups"
    assert "No such file or directory" in refused(backups.run, "backup", folder / "one.zip")
    folder.mkdir()
    with little_room():
        assert "No backup was made" in refused(backups.run, "backup", folder)
    assert list(folder.iterdir()) == []

    backups.run("backup", folder)
    (made,) = folder.iterdir()
    before = made.read_bytes()
    assert "replaces nothing" in refused(backups.run, "backup", made)
    assert made.read_bytes() == before


def test_a_restore_replaces_nothing(backups, large_file, settings, monkeypatch):
    backups.make()
    assert "The database holds data" in refused(backups.restore)
    backups.start_afresh()
    with FileLock(settings.DATA_DIR / "serve.lock"):
        assert "banto is serving" in refused(backups.restore)
    assert "does not know node" in refused(backups.restore, "--only", "disk")
    assert "BIL=/srv" in refused(backups.restore, "--repository", "BIL")
    settings.NODE_ID, settings.SECRET_KEY = "fresh", "another key"
    assert "was not made in" in refused(backups.restore, "--only", "database")
    with little_room():
        assert "Nothing was restored" in refused(backups.restore)
    repos.write(settings.DATA_DIR, {"worktrees/a/file": "mine"})
    assert f"{settings.DATA_DIR} holds data" in refused(backups.restore)
    (settings.DATA_DIR / "worktrees/a/file").unlink()
    (settings.DATA_DIR / "worktrees/a").rmdir()

    monkeypatch.setenv("BANTO_SECRET_KEY", settings.SECRET_KEY)
    warnings = backups.restore()
    assert "Unset BANTO_SECRET_KEY" in warnings
    assert User.objects.get().username == "mei"
    # No session has that folder, and the next one must not find it.
    assert "knows nothing of" in warnings
    (large,) = settings.DATA_DIR.glob("sessions/1.found-*/large")
    assert large.stat().st_size == 2**21


def test_a_damaged_foreign_or_newer_file_changes_nothing(backups, task, settings, tmp_path):
    repos.write(settings.DATA_DIR, {"sessions/1/plan.md": "# A plan\n"})
    backups.make()
    backups.start_afresh()
    sound = backups.file.read_bytes()
    with zipfile.ZipFile(backups.file) as file:
        entries = {name: file.read(name) for name in file.namelist()}
        middle = file.getinfo("rows/workspaces_user.jsonl").header_offset + 100
    manifest = json.loads(entries[MANIFEST])

    def with_bytes(content):
        backups.file.write_bytes(content)
        return refused(backups.restore)

    def with_entries(changes):
        with zipfile.ZipFile(backups.file, "w") as file:
            for name, content in (entries | changes).items():
                if content is not None:
                    file.writestr(name, content)
        return refused(backups.restore)

    def with_manifest(**changes):
        return with_entries({MANIFEST: json.dumps(manifest | changes)})

    assert "Could not read" in refused(backups.run, "restore", tmp_path / "missing.zip")
    assert "not a file that `banto backup` made" in with_bytes(b"")
    assert "not a file that `banto backup` made" in with_entries({MANIFEST: None})
    assert "cut short" in with_bytes(sound[:-100])
    assert "damaged" in with_bytes(sound[:middle] + b"flipped" + sound[middle + 7 :])
    assert "damaged" in with_manifest(tables="none")
    assert "outside the data folder" in with_entries({"data/sessions/../../../outside": "text"})
    assert "it lacks" in with_entries({"rows/workspaces_task.jsonl": None})
    assert "should have 2 rows" in with_entries({"rows/workspaces_user.jsonl": ""})
    assert "cannot be read" in with_entries({"rows/workspaces_user.jsonl": "[1]"})
    assert "newer banto (9.0)" in with_manifest(format=2, release="9.0", tables="reshaped")
    later = [*manifest["migrations"], ["planning", "9999_later"]]
    assert "newer banto" in with_manifest(migrations=later)
    assert "not those of any release" in with_manifest(tables={})
    no_users = manifest["tables"] | {
        "workspaces_user": manifest["tables"]["workspaces_user"] | {"rows": 0}
    }
    changes = {MANIFEST: json.dumps(manifest | {"tables": no_users})}
    assert "refused the backup" in with_entries(changes | {"rows/workspaces_user.jsonl": ""})

    assert not User.objects.exists()
    assert {path.suffix for path in settings.DATA_DIR.iterdir()} <= {".lock"}


def test_a_name_with_no_ending_is_a_folder_though_it_is_not_there_yet(backups, tmp_path):
    backups.run("backup", tmp_path / "nightly")
    assert [file.suffix for file in (tmp_path / "nightly").iterdir()] == [".zip"]


def test_the_ending_of_another_format_is_refused(backups, tmp_path):
    assert "is a zip file" in refused(backups.run, "backup", tmp_path / "nightly.tar.gz")
    assert not list(tmp_path.glob("nightly*"))
