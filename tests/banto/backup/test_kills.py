"""SIGKILL, in the middle of the real commands."""

import shutil
import signal
from pathlib import Path

import pytest

from tests.banto.backup.test_serving import succeed
from tests.support import turns
from tests.support.server import Server
from tests.support.waiting import until
from tests.workspaces.test_worktrees import leave_work, state_of

pytestmark = pytest.mark.full


def killed_at(words, server, *arguments):
    """Runs the command with a git that kills it instead of doing what these words ask."""
    git = server.folder / "fatal/git"
    git.parent.mkdir(exist_ok=True)
    git.write_text(
        f'#!/bin/sh\ncase "$*" in *"{words}"*) kill -9 $PPID; exit 1; esac\n'
        f'exec {shutil.which("git")} "$@"\n'
    )
    git.chmod(0o700)
    done = server.command(*map(str, arguments), PATH=f"{git.parent}:{server.env['PATH']}")
    assert done.returncode == -signal.SIGKILL, done.stderr


def test_a_killed_backup_or_restore_loses_nothing(server, served_api, repository, tmp_path):
    api, file = served_api, tmp_path / "backup.zip"
    project = api.post("/projects", {"repository": str(repository)})["id"]
    task = f"/tasks/{api.post('/tasks', {'projectId': project, 'title': 'A'})['id']}"
    api.put(f"{task}/plan", {"content": turns.PLAN})
    api.post(f"{task}/plan/finalize", {"revision": 1})
    worktree = Path(until(lambda: api.get(task)["worktreePath"]))
    until(lambda: api.get(f"{task}/plan")["commit"])
    work = leave_work(worktree)

    killed_at("bundle create", server, "backup", file)
    assert not file.exists()
    assert state_of(worktree) == work
    succeed(server, "backup", file)
    server.stop()
    shutil.rmtree(server.env["BANTO_DATA_DIR"])

    api.server = restored = Server(tmp_path / "restored")
    killed_at("bundle unbundle", restored, "restore", file)
    # This one has stored its rows, and leaves the worktree for the server to make.
    killed_at("worktree add", restored, "restore", file)
    try:
        restored.start()
        assert state_of(Path(until(lambda: api.get(task)["worktreePath"]))) == work
        assert api.get(f"{task}/plan")["content"] == turns.PLAN
    finally:
        restored.stop()
