import pytest

from tests.support import jobs, repos, turns
from tests.support.api import LocalApi
from tests.support.chat import Chat
from tests.support.repos import git


@pytest.fixture
def url(api, task):
    api.put(f"/tasks/{task.pk}/plan", {"content": turns.PLAN})
    return f"/tasks/{task.pk}/plan"


def test_it_commits_the_plan_alone_in_the_persons_name(api, url, worktree, task):
    repos.write(worktree, {"staged.py": "1\n", "app.py": "edited\n"})
    git(worktree, "add", "staged.py")
    plan = api.post(f"{url}/finalize", {"revision": 1})

    assert (plan["status"], plan["commit"]) == ("final", git(worktree, "rev-parse", "HEAD"))
    assert git(worktree, "show", "--name-only", "--format=%an <%ae>: %s").splitlines() == [
        "tomas <tomas@example.com>: Plan: Card payment retries",
        "",
        plan["planFilePath"],
    ]
    assert git(worktree, "status", "--porcelain") == " M app.py\nA  staged.py"
    assert api.get(f"/tasks/{task.pk}")["status"] == "ready"
    assert api.post(f"{url}/finalize", {"revision": 1})["commit"] == plan["commit"]


def test_hooks_filters_and_ignores_cannot_change_the_approved_bytes(api, url, repository, tmp_path):
    repos.commit(
        repository, {".gitattributes": "planning/* filter=shout\n", ".gitignore": "planning"}
    )
    git(repository, "config", "filter.shout.clean", "tr a-z A-Z")
    for hook in ("pre-commit", "commit-msg", "post-checkout", "reference-transaction"):
        repos.script(repository / ".git/hooks" / hook, f"touch {tmp_path}/ran; exit 1")
    plan = api.post(f"{url}/finalize", {"revision": 1})
    committed = git(repository, "show", f"{plan['commit']}:{plan['planFilePath']}")
    assert committed + "\n" == turns.PLAN
    assert not (tmp_path / "ran").exists()


def test_it_refuses_a_stale_revision(api, url, worktree):
    (worktree / api.get(url)["planFilePath"]).write_text("# Changed on disk\n")
    assert "revision 2" in api.post(f"{url}/finalize", {"revision": 1}, expect=409)["detail"]


def test_it_refuses_during_a_turn(api, url, task):
    Chat(api, task.pk)
    assert "agent" in api.post(f"{url}/finalize", {"revision": 1}, expect=409)["detail"]


def test_a_change_makes_a_final_plan_a_draft(api, url):
    api.post(f"{url}/finalize", {"revision": 1})
    assert api.put(url, {"content": "# Second thoughts\n"})["status"] == "draft"


def test_a_commit_that_cannot_be_made_is_shown_and_made_later(api, url, worktree, task):
    git(worktree, "switch", "--quiet", "--detach")
    assert api.post(f"{url}/finalize", {"revision": 1})["commit"] is None
    assert "git switch" in api.get(url)["commitError"]
    for status in ("done", "ready"):
        api.patch(f"/tasks/{task.pk}", {"status": status})
        jobs.run()
        assert worktree.exists() == (status == "ready")
    git(worktree, "switch", "--quiet", "bil-1-retry-failed-payments")
    api.post(f"/tasks/{task.pk}/worktree/retry")
    jobs.run()
    assert api.get(url)["commit"] == git(worktree, "rev-parse", "HEAD")


def push(api, task):
    api.post(f"/tasks/{task.pk}/push", expect=202)
    jobs.run()
    return api.get(f"/tasks/{task.pk}")


def test_push_runs_hooks_only_for_someone_who_may_run_commands(
    api, final_plan, task, admin, repository, tmp_path
):
    assert "no remote" in push(api, task)["workspace"]["pushError"]
    origin = repos.add_origin(repository, tmp_path / "origin.git")
    repos.script(repository / ".git/hooks/pre-push", "echo The hook says no >&2; exit 1")
    assert "The hook says no" in push(LocalApi(admin), task)["workspace"]["pushError"]

    pushed = push(api, task)
    assert pushed["workspace"]["pushError"] is None
    assert git(origin, "rev-parse", pushed["branch"]) == final_plan["commit"]
