import shutil

import pytest

from planning import plan_files, revisions
from planning.models import Plan, Revision
from planning.text import document, encoding
from planning.watcher import MERGE_WITHIN, SETTLE, Pacer
from tests.support import jobs, turns
from workspaces import limits
from workspaces.git import worktrees


@pytest.fixture
def url(task):
    return f"/tasks/{task.pk}/plan"


@pytest.fixture
def file(api, url, worktree):
    return worktree / api.put(url, {"content": turns.PLAN})["planFilePath"]


def test_an_import_needs_no_worktree(api, url, task):
    plan = api.put(url, {"content": "No title here\n"})
    assert (plan["revision"], plan["title"], plan["planFilePath"]) == (1, task.title, None)
    assert api.get(f"/tasks/{task.pk}")["workspace"] is None


def test_a_persons_edit_reaches_the_file(api, url, file):
    assert api.put(url, {"content": "# New\n", "baseRevision": 1})["revision"] == 2
    assert file.read_text() == "# New\n"
    assert api.put(url, {"content": "# New\n"})["revision"] == 2


def test_an_edit_does_not_overwrite_an_unseen_change_on_disk(api, url, file):
    file.write_text("# From an editor\n")
    api.put(url, {"content": "# Mine\n", "baseRevision": 1}, expect=409)
    assert file.read_text() == "# From an editor\n"
    assert Revision.objects.last().source == "disk"


def test_when_an_edit_and_the_file_cross_both_are_kept(file, developer):
    revisions.add(Plan.objects.get(), "# Mine\n", source="person", author=developer)
    file.write_text("# Theirs\n")
    plan_files.sweep()
    _, mine, theirs = Revision.objects.all()
    assert (mine.content, theirs.content) == ("# Mine\n", "# Theirs\n")
    assert "revision 2" in theirs.note


@pytest.mark.parametrize("loss", ["deleted", "emptied"])
def test_a_lost_file_makes_no_revision_and_can_be_restored(api, url, file, loss):
    file.unlink() if loss == "deleted" else file.write_text("")
    plan = api.get(url)
    assert (plan["revision"], plan["fileProblem"]) == (1, plan_files.MISSING)
    assert api.post(f"{url}/restore-file")["fileProblem"] is None
    assert file.read_text() == turns.PLAN


@pytest.mark.parametrize(
    ("data", "said"),
    [(b"x" * (limits.PLAN.size + 1), "2 MiB"), (b"# a\n\xff", "Line 2"), (b"a\0b", "NUL")],
    ids=["huge", "not UTF-8", "binary"],
)
def test_a_file_that_is_no_plan_is_reported_and_left_alone(api, url, file, data, said):
    file.write_bytes(data)
    plan = api.get(url)
    assert said in plan["fileProblem"]
    assert said in api.post(f"{url}/finalize", {"revision": 1}, expect=409)["detail"]
    assert (plan["content"], file.read_bytes()) == (turns.PLAN, data)


def test_a_plan_that_becomes_a_link_is_neither_read_nor_written(api, url, file, tmp_path):
    (tmp_path / "secret").write_text("the vault code")
    file.unlink()
    file.symlink_to(tmp_path / "secret")
    assert api.get(url)["content"] == turns.PLAN
    assert "is a link" in api.put(url, {"content": "# New\n"})["fileProblem"]
    assert (tmp_path / "secret").read_text() == "the vault code"


def test_a_plan_outlives_its_worktree_with_its_last_change(api, url, file, task):
    file.write_text("# The last word\n")
    api.patch(f"/tasks/{task.pk}", {"status": "done"})
    jobs.run()
    assert not file.exists()
    assert api.get(url)["title"] == "The last word"


def test_it_refuses_a_plan_over_the_limit(api, url):
    refused = api.put(url, {"content": "x" * (limits.PLAN.size + 1)}, expect=413)
    assert "2 MiB" in refused["detail"]
    api.get(url, expect=404)


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them_read_as_clean_ones(saved_as):
    assert encoding.decode(turns.PLAN.replace("\n", "\r\n").encode(saved_as)) == turns.PLAN


def test_the_title_is_the_first_real_heading():
    content = "---\n# a comment\nname: x\n---\n```\n# not this\n```\n# The `real` one\n# Later\n"
    assert document.title_of(content) == "The real one"


def test_a_first_change_is_due_at_once_and_a_burst_is_merged():
    now = 100.0
    pacer = Pacer(clock=lambda: now)
    pacer.changed(1)
    now += SETTLE
    assert pacer.take_due() == [1]
    first = now
    for _ in range(4):
        now += 0.1
        pacer.changed(1)
        assert pacer.take_due() == []
    now = first + MERGE_WITHIN
    assert pacer.take_due() == [1]
    assert pacer.seconds_to_wait() is None


def test_a_worktree_made_again_does_not_roll_the_plan_back(api, url, file, task, worktree):
    api.post(f"{url}/finalize", {"revision": 1})
    api.put(url, {"content": "# Later work\n"})
    shutil.rmtree(worktree)
    api.post(f"/tasks/{task.pk}/worktree/retry")
    jobs.run()
    assert (api.get(url)["revision"], file.read_text()) == (2, "# Later work\n")


def test_putting_the_worktree_away_is_not_a_lost_file(api, url, file, task, monkeypatch):
    remove = worktrees.remove

    def remove_while_watched(*args, **kwargs):
        remove(*args, **kwargs)
        plan_files.sweep()

    monkeypatch.setattr(worktrees, "remove", remove_while_watched)
    api.patch(f"/tasks/{task.pk}", {"status": "done"})
    jobs.run()
    assert (file.exists(), api.get(url)["fileProblem"]) == (False, None)
