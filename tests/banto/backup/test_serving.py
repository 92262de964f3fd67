"""The real commands, beside real servers, on SQLite and PostgreSQL."""

import json
import shutil
import sqlite3
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path

import httpx
import psycopg
import pytest
from django.db import connection

from banto.backup import rows
from tests.support import every_model, turns
from tests.support.chat import Chat
from tests.support.later_release import with_migrations
from tests.support.server import Server
from tests.support.waiting import until
from tests.workspaces.test_worktrees import leave_work, state_of
from workspaces.models import Message, Node, Presence, Project, Task, Turn


def succeed(server, *arguments, **variables):
    done = server.command(*map(str, arguments), **variables)
    assert done.returncode == 0, done.stderr
    return done


@contextmanager
def writing(api, project):
    """Each new task adds rows to several tables, which only a snapshot keeps in step."""
    done = threading.Event()

    def write():
        for number in count():
            task = api.post("/tasks", {"projectId": project, "title": f"Meanwhile {number}"})
            api.put(f"/tasks/{task['id']}/plan", {"content": "# Meanwhile\n"})
            if done.wait(0.1):
                return

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(write)
        try:
            yield
        finally:
            done.set()
        writer.result()


@pytest.fixture
def another(tmp_path, scripted):
    def make(name, **variables):
        server = Server(tmp_path / name, **scripted.env, **variables)
        stack.callback(server.stop)
        return server

    with ExitStack() as stack:
        yield make


def test_a_busy_server_is_backed_up_and_comes_back_on_postgresql_and_from_there_again(
    server, served_api, another, backups, postgres, scripted, hold, repository, tmp_path
):
    api, first, second = served_api, tmp_path / "first.zip", tmp_path / "second.zip"
    project = api.post("/projects", {"repository": str(repository)})["id"]
    api.patch(f"/projects/{project}/commands", {"variables": {"API_KEY": "secret"}})
    planned, explored = (
        api.post("/tasks", {"projectId": project, "title": title})["id"] for title in "AB"
    )
    plan = f"/tasks/{planned}/plan"
    api.put(plan, {"content": turns.PLAN})
    api.post(f"{plan}/threads", {"startLine": 3, "endLine": 3, "body": "Why?"})
    api.post(f"{plan}/reviews", {"verdict": "approve", "revision": 1})
    api.post(f"{plan}/finalize", {"revision": 1})
    api.post(f"/tasks/{planned}/tickets/outline")
    work = leave_work(Path(until(lambda: api.get(f"/tasks/{planned}")["worktreePath"])))
    image = b"GIF89a" + bytes(range(256))
    upload = f"{server.url}/api/projects/{project}/attachments"
    assert httpx.post(upload, files={"file": image}, headers=api.headers).is_success
    scripted.add(turns.write_plan("# Findings\n"), {"text": "Half a", "hold": hold}, "Resumed.")
    chat = Chat(api, explored, workflow="explore")
    until(lambda: chat.texts("assistant"))
    paths = [f"{plan}/{name}" for name in ("revisions", "threads", "reviews")]
    paths += [f"/tasks/{planned}/tickets", f"/projects/{project}/commands"]

    def shown():
        answers = [api.get(path) for path in paths]
        return json.dumps([one.get("items", one) for one in answers]).replace(api.server.url, "")

    before = shown()

    with writing(api, project):
        succeed(server, "backup", first)
    assert chat["status"] == "running"
    assert "banto is serving" in server.command("restore", str(first)).stderr
    server.stop()
    shutil.rmtree(server.env["BANTO_DATA_DIR"])

    moved = another("moved", BANTO_DATABASE_URL=postgres.create())
    assert succeed(moved, "restore", first).stderr == ""
    with psycopg.connect(moved.env["BANTO_DATABASE_URL"]) as opened:
        assert opened.execute("SELECT status FROM workspaces_session").fetchall() == [("failed",)]
        assert opened.execute("SELECT data FROM workspaces_attachment").fetchall() == [(image,)]
    api.server = moved.start()
    assert shown() == before
    assert chat.plan_file.is_relative_to(moved.folder)
    assert chat.plan_file.read_text() == "# Findings\n"
    assert not list(chat.plan_file.parent.glob("pid"))
    chat.send("Go on.")
    until(lambda: "Resumed." in chat.texts("assistant"))
    assert api.post("/tasks", {"projectId": project, "title": "C"})["id"] > explored
    succeed(moved, "backup", second)
    moved.stop()
    assert "Traceback" not in moved.log, moved.log
    shutil.rmtree(moved.env["BANTO_DATA_DIR"])

    backups.start_afresh()
    assert backups.run("restore", second) == ""
    assert state_of(backups.settings.DATA_DIR / "worktrees/bil-1") == work
    assert Project.objects.get().variables == {"API_KEY": "secret"}
    assert Task.objects.get(pk=planned).plans.get().head.content == turns.PLAN


def test_a_snapshot_neither_sees_nor_holds_up_a_writer(task):
    def rename():
        Task.objects.update(title="Renamed")
        connection.close()

    with rows.snapshot(), ThreadPoolExecutor(1) as pool:
        assert Node.objects.exists()
        pool.submit(rename).result(timeout=10)
        assert Task.objects.get().title == task.title
    assert Task.objects.get().title == "Renamed"


def rows_of(file):
    with zipfile.ZipFile(file) as opened:
        names = [name for name in opened.namelist() if name.startswith("rows/")]
        return {name: [*map(json.loads, opened.read(name).splitlines())] for name in names}


def test_every_row_moves_to_postgresql_under_the_same_data_folder(
    backups, another, postgres, worktree, settings, tmp_path
):
    for number in (1, 2):
        every_model.add(number)
    Task.objects.last().blockers.add(Task.objects.first())
    Turn.objects.update(ended_at="2025-01-02T03:04:05.678901Z")
    Node.objects.update(is_up=False)
    Presence.objects.all().delete()
    if connection.vendor == "sqlite":  # It takes what PostgreSQL does not.
        Message.objects.update(text="a\0b", details={"text": ["a\0b"]})
        Turn.objects.update(activity="x" * 301)
    backups.make()
    Message.objects.update(text="a\ufffdb", details={"text": ["a\ufffdb"]})
    Turn.objects.update(activity="x" * 300)
    backups.run("backup", tmp_path / "expected.zip")
    if connection.vendor != "sqlite":
        backups.file = tmp_path / "expected.zip"
    work = leave_work(worktree)

    (settings.DATA_DIR / "node-id").write_text(settings.NODE_ID)
    (settings.DATA_DIR / "secret-key").write_text(settings.SECRET_KEY)
    url = postgres.create()
    moved = another("moved", BANTO_DATA_DIR=str(settings.DATA_DIR), BANTO_DATABASE_URL=url)
    warnings = succeed(moved, "restore", backups.file, "--only", "database").stderr
    assert warnings.count("made to fit") == (3 if connection.vendor == "sqlite" else 0)
    succeed(moved, "backup", tmp_path / "found.zip")
    found = rows_of(tmp_path / "found.zip")
    assert found == rows_of(tmp_path / "expected.zip")
    assert state_of(worktree) == work
    with psycopg.connect(url) as opened:
        filled = [one for one in every_model.models() if one.objects.exists()]
        for model in (one for one in filled if one._meta.auto_field):
            table = model._meta.db_table
            ids = f"SELECT nextval(pg_get_serial_sequence('{table}', 'id')), max(id) FROM {table}"
            following, last = opened.execute(ids).fetchone()
            assert following > last == model.objects.order_by("pk").last().pk


@pytest.mark.full
def test_a_later_release_migrates_what_it_restores(backups, another, tmp_path):
    backups.make()
    server = another("later")
    later = with_migrations(
        tmp_path,
        "ALTER TABLE workspaces_user ADD COLUMN nickname text",
        "UPDATE workspaces_user SET nickname = username || '!'",
    )
    succeed(server, "migrate", **later)  # as a first start with nobody set up leaves it
    succeed(server, "restore", backups.file, **later)
    with closing(sqlite3.connect(Path(server.env["BANTO_DATA_DIR"], "banto.db"))) as opened:
        assert opened.execute("SELECT nickname FROM workspaces_user").fetchall() == [("mei!",)]
