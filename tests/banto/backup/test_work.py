"""Worktrees, commits and saved refs, through a backup and a restore."""

import os
import shutil
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db.models import F

from tests.support import jobs, repos
from tests.support.repos import git
from tests.workspaces.test_worktrees import leave_work, make_worktree, move, state_of
from workspaces import projects, tasks, tending
from workspaces.models import Node, Project


def folder_of(task):
    return tending.workspace_of(task).folder


def test_a_clones_work_comes_back_in_another_folder_with_its_remote_gone(
    backups, admin, api, developer, repository, settings, tmp_path
):
    project = projects.create_project(by=admin, name="Ledger", repository=repository.as_uri())
    project.memberships.create(user=developer)
    busy, done = (tasks.create_task(project, by=developer, title=t) for t in ("Busy", "Done"))
    finished = leave_work(make_worktree(done).folder)
    move(api, done, "done")
    workspace = make_worktree(busy)
    old = workspace.folder
    repos.write(old, {".gitignore": "*.key\n", "signing.key": "ignored"})
    embedded = repos.make(old / "embedded")
    leave_work(old)
    repos.script(old / os.fsdecode(b"run-\xff.sh"), "true")
    (old / "link").symlink_to("app.py")
    before = [leave_work(embedded), repos.contents(old), git(old, "diff", "--cached", "--raw")]
    repos.write(old, {".env": "SECRET=1"})
    workspace.update(copied_files=[".env"])
    repos.write(settings.DATA_DIR, {"files/LED/.env": "SECRET=0", "worktrees/x.found-1/a": "lost"})
    untouched = repos.contents(old), git(project.git_dir, "for-each-ref")

    assert backups.make() == ""
    assert (repos.contents(old), git(project.git_dir, "for-each-ref")) == untouched
    assert backups.file.stat().st_mode & 0o777 == 0o600
    shutil.rmtree(settings.DATA_DIR)
    shutil.rmtree(repository)
    backups.start_afresh()
    assert backups.restore() == ""
    jobs.run()

    new = folder_of(busy)
    assert new == settings.DATA_DIR / "worktrees/led-1"
    after = [state_of(new / "embedded"), repos.contents(new), git(new, "diff", "--cached", "--raw")]
    assert after == before
    assert (new / "link").is_symlink()
    assert os.access(new / os.fsdecode(b"run-\xff.sh"), os.X_OK)
    assert git(new, "remote", "get-url", "origin") == repository.as_uri()
    assert git(new, "log", "--all", "--format=%H", "--", ".env") == ""
    files = repos.contents(settings.DATA_DIR)
    assert files[f"copied/{workspace.pk}/.env"] == b"SECRET=1"
    assert (files["files/LED/.env"], files["worktrees/x.found-1/a"]) == (b"SECRET=0", b"lost")
    move(api, done, "doing")
    assert state_of(folder_of(done)) == finished


def test_a_persons_own_repository_is_only_added_to(backups, task, worktree, repository):
    work, own = leave_work(worktree), leave_work(repository)
    index, refs = (repository / ".git/index").read_bytes(), git(repository, "for-each-ref")
    backups.make()
    assert git(repository, "for-each-ref") == refs

    backups.start_afresh("beside")
    assert f"The original in {worktree.parents[1]} still has worktrees" in backups.restore()
    assert folder_of(task) != worktree
    assert state_of(folder_of(task)) == state_of(worktree) == work

    branch = "bil-1-retry-failed-payments"
    git(repository, "worktree", "remove", "--force", folder_of(task))
    git(worktree, "reset", "--hard", "HEAD~")
    shutil.rmtree(worktree)
    backups.start_afresh("after-losing-a-commit")
    assert backups.restore() == ""
    assert state_of(folder_of(task)) == work

    git(folder_of(task), "reset", "--hard", "HEAD~")
    other = repos.commit(folder_of(task), {"other.py": "1\n"})
    git(repository, "worktree", "remove", "--force", folder_of(task))
    backups.start_afresh("after-another-commit")
    assert "was left as it is" in backups.restore()
    assert git(repository, "rev-parse", branch) == other
    assert work[3] in git(repository, "for-each-ref", "refs/banto/saved")
    assert (repository / ".git/index").read_bytes() == index
    assert state_of(repository) == own


@pytest.mark.full
def test_a_lost_repository_is_asked_for_and_gets_its_lfs_files(
    backups, task, repository, tmp_path, settings
):
    git(repository, "lfs", "install", "--skip-repo")
    git(repository, "lfs", "track", "*.bin")
    repos.commit(repository, {"model.bin": "weights"})
    folder = make_worktree(task).folder
    repos.write(folder, {"model.bin": "better weights"})
    work = leave_work(folder)
    backups.make()
    shutil.rmtree(repository)
    backups.start_afresh()

    with pytest.raises(CommandError, match="--repository BIL=PATH"):
        backups.restore()
    git(tmp_path, "init", "--quiet", "moved")
    options = ("--repository", f"BIL={tmp_path}/moved")
    with pytest.raises(CommandError, match="no project XYZ"):
        backups.restore(*options, "--repository", f"XYZ={tmp_path}/moved")
    assert not Project.objects.exists()
    assert backups.restore(*options) == ""
    assert state_of(folder_of(task)) == work
    assert Project.objects.get().repository == f"{tmp_path}/moved"


@pytest.mark.parametrize("partly", ["--depth=1", "--filter=blob:none"])
def test_a_repository_need_not_have_all_its_history(backups, admin, repository, tmp_path, partly):
    repos.commit(repository, {"app.py": "second\n"})
    git(repository, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--quiet", partly, repository.as_uri(), "part")
    project = projects.create_project(by=admin, repository=str(tmp_path / "part"))
    task = tasks.create_task(project, by=admin, title="Retry")
    folder = make_worktree(task).folder
    work = leave_work(folder)
    assert backups.make() == ""
    shutil.rmtree(folder)
    shutil.rmtree(tmp_path / "part")
    git(tmp_path, "clone", "--quiet", repository.as_uri(), "part")
    backups.start_afresh()
    assert backups.restore() == ""
    assert state_of(folder_of(task)) == work


def test_files_that_git_cannot_save_are_copied(backups, task, worktree, settings):
    repos.write(worktree, {"notes.txt": "keep me"})
    git(worktree, "init", "--quiet", "no-commit-yet")
    assert "its files were copied" in backups.make()
    backups.start_afresh()
    assert "Its files are now in" in backups.restore()
    (kept,) = settings.DATA_DIR.glob("worktrees/*.found-*/notes.txt")
    assert kept.read_text() == "keep me"


def test_one_nodes_disk_comes_back_under_a_database_that_went_on(
    backups, api, task, final_plan, settings
):
    leave_work(folder_of(task))
    elsewhere = tasks.create_task(task.project, by=task.created_by, title="Elsewhere")
    node = Node.objects.create(id="other", name="other")
    tending.need_workspace(elsewhere).update(node=node, state="ready", path="/other/worktrees/x")
    backups.make()
    api.put(f"/tasks/{task.pk}/plan", {"content": "# Newer than the backup\n"})
    shutil.rmtree(settings.DATA_DIR)
    backups.use_folder("new-disk")

    with pytest.raises(CommandError, match="is running"):
        backups.restore("--only", "disk")
    Node.objects.update(seen_at=F("seen_at") - timedelta(minutes=2))
    backups.restore("--only", "disk")
    tending.resend_lost_jobs()
    jobs.run()
    plan = api.get(f"/tasks/{task.pk}/plan")
    assert (plan["revision"], plan["content"]) == (2, "# Newer than the backup\n")
    assert (folder_of(task) / plan["planFilePath"]).read_text() == plan["content"]
    assert (folder_of(task) / "app.py").read_text() == "later edit\n"
    assert tending.workspace_of(elsewhere).path == "/other/worktrees/x"
