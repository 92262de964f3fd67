import os
import subprocess
import sys

import pytest

from banto.client import editor
from banto.client.connection import Server
from banto.client.errors import Failure
from banto.client.plan_file import Copy
from tests.support import repos, sandbox, turns
from tests.support.console import Machine
from tests.support.reviews import Reader
from workspaces.models import ApiToken


def test_from_signing_in_to_published_tickets(machine, api):
    url, token = machine.env.pop("BANTO_URL"), machine.env.pop("BANTO_TOKEN")
    assert "banto login" in machine.run("task", "list", expect=3).stderr
    machine.run("login", url, stdin="wrong\n", expect=3)
    machine.run("login", "localhost", expect=2)
    machine.run("login", sandbox.NOWHERE, stdin=token, expect=6)
    machine.run("login", url, stdin=f"{token}\n")
    (kept,) = machine.home.rglob("login.json")
    assert kept.stat().st_mode & 0o777 == 0o600

    assert machine.json("task", "new", "Second")["key"] == "BIL-2"
    assert machine.run("task", "list").stdout.split()[:3] == ["BIL-1", "backlog", "Retry"]
    assert "BIL-1 has no plan yet" in machine.run("plan", "show", "BIL-1", expect=4).stderr
    machine.run("plan", "show", "BIL-9", expect=4)
    assert "last argument" in machine.run("plan", "push", "BIL-1", expect=1).stderr
    (machine.folder / "plan.md").write_text(turns.PLAN, encoding="utf-16", newline="\r\n")
    assert machine.json("plan", "push", "plan.md")["taskId"] == 3
    assert machine.run("plan", "show", "3").stdout == turns.PLAN
    machine.run("plan", "push", "3", "-", "--base", "7", stdin="# Other", expect=5)

    assert machine.json("tickets", "preview", "3")["count"] == 2
    machine.run("tickets", "publish", "3", expect=5)
    Reader(api, 3).finalize()
    done = machine.run("tickets", "publish", "3")
    assert done.stdout.count("created    published") == 2
    assert "2/2" in done.stderr
    assert "on GitHub" in machine.run("tickets", "publish", "3", "--push", expect=5).stderr
    assert machine.json("task", "list", "--status", "ready")["count"] == 3

    assert "replaced revision" in machine.run("plan", "push", "3", "-", stdin="# Other").stderr
    assert "is not final" in machine.run("tickets", "preview", "3").stdout
    assert "Finalize" in machine.run("tickets", "publish", "3", expect=5).stderr

    machine.env["BANTO_URL"] = sandbox.NOWHERE  # The kept token is not for this one.
    machine.run("task", "list", expect=3)

    assert "No token is kept" in machine.run("logout", expect=3).stderr
    del machine.env["BANTO_URL"]
    assert url in machine.run("logout").stdout
    assert token not in kept.read_text()
    assert f"banto login {url}" in machine.run("task", "list", expect=3).stderr


def test_the_client_loads_no_server_and_help_starts_with_bantos_own(tmp_path):
    machine = Machine(tmp_path)
    command = [sys.executable, "-X", "importtime", "-m", "banto", "plan", "show", "1"]
    loaded = subprocess.run(command, env=machine.env, capture_output=True, text=True).stderr
    assert "httpx" in loaded
    assert "django" not in loaded
    said = machine.run("--help").stdout
    assert said.index("chat TASK") < said.index("createsuperuser")
    assert machine.run("--version").stdout.startswith("banto 0.")
    assert "Did you mean `banto task`?" in machine.run("tasks", expect=2).stderr
    assert not (tmp_path / "data/banto.db").exists()


def test_which_editor_is_chosen(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.fspath(tmp_path))
    with pytest.raises(Failure, match="Set VISUAL"):
        editor.chosen()
    repos.script(tmp_path / "vi", "")
    assert editor.chosen().command == ["vi"]
    repos.script(tmp_path / "code", "")
    assert editor.chosen().has_a_window
    monkeypatch.setenv("EDITOR", "vi -u 'my rc'")
    assert editor.chosen().command == ["vi", "-u", "my rc"]
    monkeypatch.setenv("VISUAL", "'/my apps/subl' -w")
    assert (editor.chosen().command, editor.chosen().waits) == (["/my apps/subl", "-w"], True)
    with pytest.raises(Failure, match="could not be started"):
        editor.chosen().start(tmp_path)
    monkeypatch.delenv("VISUAL")
    monkeypatch.delenv("EDITOR")
    repos.script(tmp_path / "notepad", "")
    monkeypatch.setattr(editor, "sys", type("Windows", (), {"platform": "win32"}))
    assert editor.chosen().command == ["notepad"]


def test_an_open_editor_fetches_the_text_only_when_it_has_changed(
    live_server, task, developer, tmp_path
):
    server = Server(live_server.url, ApiToken.issue(developer, name="test"), timeout=30)
    url, asked = f"/tasks/{task.pk}/plan", []
    with server.http:
        plan = server.call("PUT", url, {"content": "# One\n"})
        server.http.event_hooks["request"].append(lambda sent: asked.append(sent.url.path))
        copy = Copy(server, task.pk, plan, tmp_path / "copy/plan.md")
        for _ in range(3):
            copy.sync()
        assert f"/api{url}" not in asked
        server.call("PUT", url, {"content": "# Two\n"})
        copy.sync()
    assert copy.path.read_text() == "# Two\n"
