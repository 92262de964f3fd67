import os
import re
import shutil
from types import SimpleNamespace

import pytest

from tests.support import jobs, repos
from tests.support.repos import git
from workspaces import projects, tasks, tending
from workspaces.models import Workspace


def make_worktree(task, **options):
    tending.need_workspace(task, **options)
    tending.request(task)
    jobs.run()
    return tending.workspace_of(task)


def move(api, task, status):
    api.patch(f"/tasks/{task.pk}", {"status": status})
    jobs.run()
    return api.get(f"/tasks/{task.pk}")


def state_of(folder):
    return (
        repos.contents(folder),
        git(folder, "status", "--porcelain", "--branch"),
        git(folder, "diff", "--cached"),
        git(folder, "rev-parse", "HEAD"),
    )


def leave_work(folder):
    repos.commit(folder, {"committed.py": "unpushed\n", "doomed.py": "soon gone\n"})
    repos.write(folder, {"staged.py": "staged\n", "app.py": "staged edit\n"})
    git(folder, "add", "--all")
    repos.write(folder, {"app.py": "later edit\n", "notes/未追跡.txt": "untracked\n"})
    (folder / "doomed.py").unlink()
    return state_of(folder)


def test_a_task_has_no_worktree_until_it_needs_one(api, task, repository):
    shown = api.get(f"/tasks/{task.pk}")
    assert (shown["branch"], shown["worktreePath"]) == (None, None)
    assert move(api, task, "done")["workspace"] is None
    assert git(repository, "branch", "--format=%(refname:short)") == "main"


def test_finishing_saves_everything_and_reopening_brings_it_back(api, task, worktree, repository):
    before = leave_work(worktree)
    done = move(api, task, "done")

    assert not worktree.exists()
    assert (done["branch"], done["worktreePath"]) == (None, None)
    assert git(repository, "branch", "--format=%(refname:short)") == "main"
    assert str(worktree) not in git(repository, "worktree", "list")
    git(repository, "gc", "--quiet", "--prune=now")
    assert (
        git(repository, "show", f"{done['workspace']['savedRef']}:notes/未追跡.txt") == "untracked"
    )

    assert move(api, task, "doing")["worktreePath"] == str(worktree)
    assert state_of(worktree) == before


def test_deleting_saves_everything_and_restoring_brings_it_back(api, task, worktree):
    before = leave_work(worktree)
    api.delete(f"/tasks/{task.pk}")
    jobs.run()
    assert not worktree.exists()
    api.get(f"/tasks/{task.pk}", expect=404)
    assert api.get("/tasks?deleted=true")["count"] == 1

    api.post(f"/tasks/{task.pk}/restore")
    jobs.run()
    assert state_of(worktree) == before


def test_it_keeps_a_detached_head_and_the_branchs_own_commits(api, task, worktree):
    tip = repos.commit(worktree, {"on-branch.py": "1\n"})
    git(worktree, "switch", "--quiet", "--detach", "HEAD~")
    before = leave_work(worktree)
    move(api, task, "done")
    branch = move(api, task, "doing")["branch"]
    assert state_of(worktree) == before
    assert git(worktree, "rev-parse", branch) == tip


def test_saved_work_is_merged_into_a_branch_that_has_moved(api, task, worktree, repository):
    branch = tending.workspace_of(task).branch
    repos.write(worktree, {"app.py": "unsaved\n"})
    move(api, task, "done")
    git(repository, "switch", "--quiet", "-c", branch)
    repos.commit(repository, {"newer.py": "1\n"})
    git(repository, "switch", "--quiet", "main")

    move(api, task, "doing")
    assert (worktree / "app.py").read_text() == "unsaved\n"
    assert (worktree / "newer.py").exists()


def test_a_locked_worktree_is_reported_and_kept(api, task, worktree, repository):
    before = leave_work(worktree)
    git(repository, "worktree", "lock", worktree)
    assert "git worktree unlock" in move(api, task, "done")["workspace"]["error"]
    assert state_of(worktree) == before

    git(repository, "worktree", "unlock", worktree)
    api.post(f"/tasks/{task.pk}/worktree/retry")
    jobs.run()
    assert not worktree.exists()
    assert api.get(f"/tasks/{task.pk}")["workspace"]["error"] is None


def test_nothing_is_removed_when_the_work_cannot_be_saved(api, task, worktree):
    repos.write(worktree / "experiment", {"idea.py": "precious\n"})
    git(worktree / "experiment", "init", "--quiet")  # git cannot add a repository with no commit
    assert "could not be saved" in move(api, task, "done")["workspace"]["error"]
    assert (worktree / "experiment/idea.py").read_text() == "precious\n"


def test_a_removal_that_fails_half_way_loses_nothing(api, task, worktree, monkeypatch):
    def fail(folder):
        (folder / "staged.py").unlink()
        raise PermissionError(13, "Permission denied", str(folder / "app.py"))

    before = leave_work(worktree)
    with monkeypatch.context() as patch:
        patch.setattr("workspaces.git.worktrees.shutil", SimpleNamespace(rmtree=fail))
        assert "Permission denied" in move(api, task, "done")["workspace"]["error"]
    api.post(f"/tasks/{task.pk}/worktree/retry")
    jobs.run()
    assert list(worktree.parent.iterdir()) == []
    move(api, task, "doing")
    assert state_of(worktree) == before


def test_a_deleted_folder_is_made_again_from_its_branch(task, worktree):
    tip = repos.commit(worktree, {"kept.py": "1\n"})
    shutil.rmtree(worktree)
    assert "had been deleted" in make_worktree(task).warning
    assert git(worktree, "rev-parse", "HEAD") == tip


def test_finishing_a_task_whose_folder_is_gone_keeps_its_commits(api, task, worktree):
    tip = repos.commit(worktree, {"kept.py": "1\n"})
    shutil.rmtree(worktree)
    assert move(api, task, "done")["workspace"]["error"] is None
    move(api, task, "doing")
    assert git(worktree, "rev-parse", "HEAD") == tip


@pytest.mark.parametrize("loss", ["git's record", "the .git file"])
def test_a_folder_that_git_forgot_is_adopted_with_its_files(task, worktree, repository, loss):
    repos.write(worktree, {"app.py": "edited\n", "new.py": "untracked\n"})
    if loss == "git's record":
        shutil.rmtree(repository / ".git/worktrees")
    else:
        (worktree / ".git").unlink()
    assert "files were kept" in make_worktree(task).warning
    assert git(worktree, "status", "--porcelain") == " M app.py\n?? new.py"


def test_a_folder_in_the_way_is_set_aside(task, settings):
    repos.write(settings.DATA_DIR / "worktrees/bil-1", {"left.txt": "over"})
    aside = re.search(r"now in (.+)\.", make_worktree(task).warning)[1]
    assert repos.contents(aside) == {"left.txt": b"over"}


@pytest.fixture
def trunk(tmp_path, admin):
    """A clone on a feature branch, whose remote's default branch is trunk and has moved on."""
    upstream = repos.make(tmp_path / "upstream", branch="trunk")
    git(tmp_path, "clone", "--quiet", upstream, "mine")
    git(tmp_path / "mine", "switch", "--quiet", "-c", "feature")
    project = projects.create_project(by=admin, repository=str(tmp_path / "mine"))
    repos.commit(upstream, {"newer.py": "1\n"})
    return upstream, tasks.create_task(project, by=admin, title="Anything")


def test_it_starts_from_the_freshly_fetched_base(trunk):
    upstream, task = trunk
    workspace = make_worktree(task)
    assert git(workspace.folder, "rev-parse", "HEAD") == git(upstream, "rev-parse", "trunk")
    assert workspace.warning == ""


def test_it_warns_when_the_remote_is_down(trunk):
    upstream, task = trunk
    shutil.rmtree(upstream)
    workspace = make_worktree(task)
    assert workspace.is_ready
    assert "last known trunk" in workspace.warning


@pytest.mark.parametrize("branch", ["feature", "only-on-the-remote"])
def test_it_starts_from_a_picked_branch(trunk, branch):
    upstream, task = trunk
    where = task.project.git_dir if branch == "feature" else upstream
    git(where, "switch", "--quiet", "-C", branch)
    tip = repos.commit(where, {"picked.py": "1\n"})
    assert git(make_worktree(task, start_branch=branch).folder, "rev-parse", "HEAD") == tip


def test_it_explains_a_missing_branch_and_a_missing_repository(task, repository):
    assert "has no branch nowhere" in make_worktree(task, start_branch="nowhere").error
    git(repository, "update-ref", "-d", "refs/heads/main")
    assert "no commit yet" in make_worktree(task, start_branch="").error
    shutil.rmtree(repository)
    assert "no longer at" in make_worktree(task).error


def test_any_title_gives_distinct_valid_names(api, project, repository):
    git(repository, "branch", "bil-3-help")
    titles = ["請求書の再送", "🚀🚀", "--help", "x" * 300, "Café ../a.lock", "Café ../a.lock"]
    made = [api.post("/tasks", {"projectId": project.pk, "title": title}) for title in titles]
    for task in made:
        api.put(f"/tasks/{task['id']}/plan", {"content": "# A plan\n"})
        plan = api.post(f"/tasks/{task['id']}/plan/finalize", {"revision": 1})
        task |= api.get(f"/tasks/{task['id']}")
        assert re.fullmatch(rf"planning/[\d-]{{15}}-{task['branch']}\.md", plan["planFilePath"])
        assert os.path.isfile(f"{task['worktreePath']}/{plan['planFilePath']}")

    assert [task["title"] for task in made] == titles
    assert [task["branch"] for task in made] == [
        *("bil-1", "bil-2", "bil-3-help-2", "bil-4-" + "x" * 40),
        *("bil-5-cafe-a-lock", "bil-6-cafe-a-lock"),
    ]


@pytest.fixture
def with_submodule(repository, tmp_path):
    inner = repos.make(tmp_path / "inner", {"deep.py": "1\n"})
    library = repos.make(tmp_path / "library")
    git(library, "submodule", "add", "--quiet", inner, "inner")
    repos.commit(library, {})
    git(repository, "submodule", "add", "--quiet", library, "vendor/library")
    repos.commit(repository, {})


def test_work_inside_submodules_is_saved_too(api, with_submodule, task, worktree, repository):
    library = worktree / "vendor/library"
    assert (library / "inner/deep.py").exists()
    git(library, "switch", "--quiet", "-c", "my-fix")
    repos.write(library, {"inner/deep.py": "edited\n"})
    embedded = repos.make(worktree / "scratch")
    before = [leave_work(library), leave_work(embedded), state_of(worktree)]

    assert move(api, task, "done")["workspace"]["error"] is None
    assert not worktree.exists()
    git(repository, "gc", "--quiet", "--prune=now")
    assert move(api, task, "doing")["workspace"]["error"] is None
    assert [state_of(library), state_of(embedded), state_of(worktree)] == before


def test_a_repository_from_the_network_cannot_pull_in_a_local_one(
    with_submodule, task, repository, tmp_path
):
    repos.add_origin(repository, tmp_path / "origin.git", shown_as="https://git.invalid/a/b.git")
    workspace = make_worktree(task)
    assert "submodules are missing" in workspace.warning
    assert list((workspace.folder / "vendor/library").iterdir()) == []


@pytest.mark.full
def test_lfs_files_are_real_and_their_edits_are_saved(api, task, repository):
    assert shutil.which("git-lfs"), "Install git-lfs: apt install git-lfs, or brew install git-lfs"
    git(repository, "lfs", "install", "--local")
    git(repository, "lfs", "track", "*.bin")
    repos.commit(repository, {"model.bin": "weights"})
    assert git(repository, "show", "HEAD:model.bin").startswith("version https://git-lfs")

    folder = make_worktree(task).folder
    assert (folder / "model.bin").read_text() == "weights"
    repos.write(folder, {"model.bin": "better weights"})
    move(api, task, "done")
    move(api, task, "doing")
    assert (folder / "model.bin").read_text() == "better weights"


def test_the_persons_own_checkout_is_never_touched(api, task, repository, tmp_path):
    repos.add_origin(repository, tmp_path / "origin.git")
    before = leave_work(repository)
    index = (repository / ".git/index").read_bytes()

    api.put(f"/tasks/{task.pk}/plan", {"content": "# A plan\n"})
    api.post(f"/tasks/{task.pk}/plan/finalize", {"revision": 1})
    api.post(f"/tasks/{task.pk}/push")
    jobs.run()
    assert "without your unpushed local commits" in Workspace.objects.get().warning
    leave_work(Workspace.objects.get().folder)
    for status in ("done", "doing", "done"):
        assert move(api, task, status)["workspace"]["error"] is None

    assert (repository / ".git/index").read_bytes() == index
    assert state_of(repository) == before
    assert git(repository, "stash", "list") == ""


def test_the_sweep_sends_a_lost_job_again(api, task, worktree):
    api.patch(f"/tasks/{task.pk}", {"status": "done"})
    jobs.lose()
    tending.resend_lost_jobs()
    jobs.run()
    assert not worktree.exists()


def test_small_ignored_files_come_back_but_stay_off_the_saved_ref(api, task, worktree, repository):
    repos.commit(worktree, {".gitignore": ".env\nbuild/\n"})
    repos.write(worktree, {".env": "KEY=1\n", "build/out.js": "built"})
    (worktree / ".env").chmod(0o600)
    saved = move(api, task, "done")["workspace"]["savedRef"]
    assert ".env" not in git(repository, "ls-tree", "--name-only", saved).splitlines()
    move(api, task, "doing")
    assert (worktree / ".env").read_text() == "KEY=1\n"
    assert (worktree / ".env").stat().st_mode & 0o777 == 0o600
    assert not (worktree / "build").exists()
