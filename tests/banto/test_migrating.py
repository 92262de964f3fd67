import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from banto import database
from tests.support.later_release import with_migrations
from tests.support.server import Server
from tests.support.waiting import until

RENAME = "UPDATE workspaces_user SET first_name = first_name || '{}'"


def first_name(file):
    with closing(sqlite3.connect(file)) as opened:
        return opened.execute("SELECT first_name FROM workspaces_user").fetchone()[0]


def test_sqlite_is_copied_aside_before_a_migration(server, request, tmp_path):
    installed, _ = request.getfixturevalue("_installation")
    data = Path(shutil.copytree(installed, server.env["BANTO_DATA_DIR"]))
    copies = data / "before-migration"
    assert not copies.exists()
    later = with_migrations(tmp_path, RENAME.format("a"))

    copies.touch()
    refused = server.command("token", "mei", **later)
    assert (refused.returncode, "was not migrated" in refused.stderr) == (1, True)
    assert "Traceback" not in refused.stderr
    copies.unlink()
    assert server.command("token", "mei", **later).returncode == 0
    later = with_migrations(tmp_path, RENAME.format("a"), RENAME.format("b"))
    assert server.command("migrate", **later).returncode == 0
    assert [first_name(one) for one in sorted(copies.iterdir())] == ["", "a"]
    assert first_name(data / "banto.db") == "ab"


@pytest.mark.full
@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite is copied.")
def test_the_copies_of_the_last_three_schemas_are_kept(admin, settings):
    recorder, folder = MigrationRecorder(connection), settings.DATA_DIR / "before-migration"
    call_command("migrate", verbosity=0)
    assert not folder.exists()
    start = len(recorder.applied_migrations())
    try:
        for name in "abcd":
            recorder.record_applied("later", name)
            database.copy_aside()
            database.copy_aside()
    finally:
        recorder.migration_qs.filter(app="later").delete()
    kept = sorted(folder.iterdir())
    assert [int(one.stem.split("-")[-1]) - start for one in kept] == [2, 3, 4]
    assert {one.stat().st_mode & 0o777 for one in kept} == {0o600}


def test_nodes_that_start_together_migrate_one_after_the_other(postgres, tmp_path):
    url = postgres.create()
    nodes = [Server(tmp_path / name, BANTO_DATABASE_URL=url) for name in "ab"]
    waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
    with ThreadPoolExecutor(2) as pool, psycopg.connect(url, autocommit=True) as gate:
        gate.execute("SELECT pg_advisory_lock(%s)", [database.ADVISORY_LOCK])
        started = [
            pool.submit(nodes[0].command, "migrate"),
            pool.submit(nodes[1].command, "clearsessions"),
        ]
        until(lambda: gate.execute(waiting).fetchone() == (2,))
    assert [(one.result().returncode, one.result().stderr) for one in started] == [(0, "")] * 2
