"""Cleaning worktrees up, and measuring them."""

import os

import pytest

from planning import plan_files
from planning.models import Plan
from tests.support import jobs, repos, turns
from tests.support.admin import Panel, said
from tests.support.chat import Chat
from tests.support.repos import git
from tests.workspaces.test_worktrees import leave_work, state_of
from workspaces import disk, tending
from workspaces.git import worktrees
from workspaces.models import Session, Workspace


@pytest.fixture
def panel(admin):
    return Panel(admin)


@pytest.fixture
def clean_up(panel):
    def clean_up():
        panel.act("clean_up", Workspace.objects.get())
        jobs.run()
        workspace = Workspace.objects.get()
        assert (workspace.state, workspace.error) == ("removed", "")
        assert not workspace.folder.exists()

    return clean_up


def test_an_open_tasks_work_comes_back_at_next_need(panel, task, worktree, clean_up):
    before = leave_work(worktree)
    panel.act("clean_up", task)
    clean_up()
    assert "no worktree" in said(panel.act("clean_up", task), "error")
    tending.request(task)
    jobs.run()
    assert state_of(worktree) == before


def test_a_plan_is_edited_finalized_and_pushed_after_a_clean_up(
    api, task, worktree, repository, tmp_path, clean_up
):
    origin, url = repos.add_origin(repository, tmp_path / "origin.git"), f"/tasks/{task.pk}"
    api.put(f"{url}/plan", {"content": turns.PLAN})
    clean_up()
    edited = turns.PLAN.replace("seven", "ten")
    path = api.put(f"{url}/plan", {"content": edited})["planFilePath"]
    assert (Workspace.objects.get().folder / path).read_text() == edited
    clean_up()
    api.post(f"{url}/plan/finalize", {"revision": 2})
    clean_up()
    api.post(f"{url}/push")
    jobs.run()
    assert git(origin, "show", f"{api.get(url)['branch']}:{path}") == edited.strip()
    assert (Plan.objects.get().head.number, Plan.objects.get().status) == (2, "final")


def test_the_plan_does_not_look_lost_while_its_worktree_goes(
    api, task, worktree, clean_up, monkeypatch
):
    api.put(f"/tasks/{task.pk}/plan", {"content": turns.PLAN})
    remove = worktrees.remove

    def remove_while_watched(*args, **kwargs):
        remove(*args, **kwargs)
        plan_files.sweep()

    monkeypatch.setattr(worktrees, "remove", remove_while_watched)
    clean_up()
    assert Plan.objects.get().file_problem == ""
    assert api.get(f"/tasks/{task.pk}/plan")["content"] == turns.PLAN


def test_an_idle_session_goes_on_after_a_clean_up(api, task, model, clean_up):
    model.add(turns.write_plan(), "Written.", "Still here.")
    chat = Chat.run(api, task.pk)
    clean_up()
    chat.say("Go on.")
    assert (chat["status"], chat.texts("assistant")[-1]) == ("idle", "Still here.")
    assert model.of_kind("main")[-1].mentions("Written.")
    assert chat.plan_file.read_text() == turns.PLAN


def test_a_worktree_in_use_is_kept(panel, task, worktree, admin):
    panel.act("clean_up", task)
    session = Session.objects.create(task=task, workflow="plan", started_by=admin)
    assert "agent is working" in said(panel.act("clean_up", task), "error")
    session.update(status="archived")
    session.turns.create()
    jobs.run()
    assert worktree.exists()
    assert not Workspace.objects.get().clean_up_wanted


def test_a_removal_that_failed_is_retried(api, task, worktree, repository, clean_up):
    git(repository, "worktree", "lock", worktree)
    api.patch(f"/tasks/{task.pk}", {"status": "done"})
    jobs.run()
    assert "locked" in Workspace.objects.get().error
    git(repository, "worktree", "unlock", worktree)
    clean_up()
    assert Workspace.objects.get().saved_ref


def test_disk_use_is_measured_by_a_job_when_stale_or_asked_for(panel, worktree, tmp_path):
    def mebibytes():
        return Workspace.objects.get().disk_bytes // 2**20

    for path in (worktree / "one", tmp_path / "outside"):
        path.write_bytes(os.urandom(2**20))
    (worktree / "twin").hardlink_to(worktree / "one")
    (worktree / "link").symlink_to(tmp_path)
    disk.nudge()
    jobs.run()
    assert mebibytes() == 1

    (worktree / "two").write_bytes(os.urandom(2**20))
    disk.nudge()
    assert jobs.take() is None
    assert "1 to be measured" in panel.post("/admin/status/measure/", follow=True).text
    assert mebibytes() == 1
    jobs.run()
    assert mebibytes() == 2
