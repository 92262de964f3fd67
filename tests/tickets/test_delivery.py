import re
from pathlib import Path

import pytest
from django.urls import reverse

from tests.support import jobs, repos, turns
from tests.support.api import LocalApi
from tests.support.chat import Chat
from tests.support.github import LOSE_ANSWER
from tests.support.tickets import Tickets, let_time_pass

pytestmark = pytest.mark.usefixtures("trusted")
FILES = "**Files affected**\n\n- `app.py`: store it\n- `billing/attempts.py` (new)\n\n```python"


class Work:
    def __init__(self, api, task_id):
        self.api, self.url = api, f"/tasks/{task_id}"
        self.chat = Chat.run(api, task_id, "", workflow="feature")
        self.folder = self.chat.worktree

    def __getitem__(self, key):
        return self.api.get(f"{self.url}/pull-request")[key]

    def write(self, name, text="changed\n"):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return self

    def deliver(self):
        self.api.post(f"{self.url}/pull-request")
        jobs.run()


@pytest.fixture
def work(api, task, model):
    return Work(api, task.pk)


def test_the_diff_has_everything_and_folds_what_is_large_or_binary(work, api):
    repos.git(work.folder, "mv", "README.md", "請求書.md")
    repos.git(work.folder, "commit", "-m", "Rename")
    work.write("app.py").write("-new\tfile.py", "x\n").write("a.png", b"\0\1").write(
        "big.txt", "line\n" * 600
    )
    before = repos.git(work.folder, "status", "--porcelain")
    files = api.get(f"{work.url}/changes")["items"]
    assert [(one["path"], one["status"], one["added"], bool(one["patch"])) for one in files] == [
        ("-new\tfile.py", "A", 1, True),
        ("a.png", "A", None, False),
        ("app.py", "M", 1, True),
        ("big.txt", "A", 600, False),
        ("請求書.md", "R", 0, True),
    ]
    assert api.get(f"{work.url}/changes?path=big.txt")["items"][0]["patch"].count("+line") == 600
    assert repos.git(work.folder, "status", "--porcelain") == before


def test_a_renamed_file_is_one_change_and_says_that_its_lines_are_the_same(work, api, task, client):
    (work.folder / "README.md").rename(work.folder / "NOTES.md")
    assert api.get(f"{work.url}/changes")["uncommitted"] == 1
    client.force_login(task.created_by)
    assert "Renamed, with the same lines." in client.get(reverse("changes", args=[task.pk])).text


def test_line_comments_are_private_until_submitted_and_reach_the_agent_from_the_trusted(
    work, api, reviewer, model
):
    work.write("new.py", "one\ntwo\n")
    aiko, url = LocalApi(reviewer), f"{work.url}/changes/comments"
    comment = {"path": "new.py", "startLine": 1, "endLine": 2, "body": "Name these."}
    aiko.post(url, comment | {"endLine": 9}, expect=422)
    made = aiko.post(url, comment)
    assert api.get(url)["count"] == 0
    aiko.post(f"{url}/submit")
    aiko.post(f"{url}/send", {}, expect=403)
    api.post(f"{url}/send", {"commentIds": [made["id"]]})
    api.post(f"{url}/send", {"commentIds": [made["id"]]}, expect=409)
    jobs.run()
    assert model.of_kind("main")[-1].mentions(
        "new.py\nLines 1-2:\n> one\n> two\n\naiko: Name these."
    )


def test_with_no_remote_it_commits_and_keeps_the_branch(work, api, repository, client, trusted):
    work.deliver()
    assert "Nothing differs" in work["error"]
    hook = repos.script(repository / ".git/hooks/pre-commit", r"printf '\033[31mtoo long'; exit 1")
    client.force_login(trusted)
    work.write("app.py")
    assert "Nothing differs" not in client.get(f"{work.url}/changes/").text
    work.deliver()
    assert work["output"].strip() == "too long"
    hook.unlink()
    work.deliver()
    branch = api.get(work.url)["branch"]
    assert f"merge {branch}" in client.get(f"{work.url}/changes/").text
    assert "1 unpushed commit" in str(api.get(f"{work.url}/finish-preview"))
    repos.git(repository, "merge", branch)
    said = str(api.get(f"{work.url}/finish-preview"))
    assert "no uncommitted or unpushed work" in said
    assert f"{branch} is kept" in said
    work.write("more.py")
    assert f"merge {branch}" not in client.get(f"{work.url}/changes/").text
    api.patch(work.url, {"status": "done"})
    jobs.run()
    assert (
        repos.git(repository, "log", "-1", "--format=%an %s", branch)
        == "tomas Retry failed payments"
    )


class TestOnGitHub:
    @pytest.fixture
    def repository(self, repository, tmp_path):
        repos.add_origin(repository, tmp_path / "origin.git")
        return repository

    @pytest.fixture
    def tickets(self, api, task, github):
        tickets = Tickets(api, task.pk).finalize(turns.PLAN.replace("```python", FILES))
        tickets.post("outline")
        tickets.without_parent().publish()
        return tickets

    def test_from_a_ticket_to_its_merge(self, tickets, api, github, model, tmp_path):
        work = Work(api, tickets[0]["taskId"])
        told = turns.system_prompt(model.of_kind("main")[0])
        assert [text in told for text in ("Store each try", "never charge twice", "hourly")] == [
            True,
            True,
            False,
        ]
        assert (
            Path(re.search(r"before you start: (.+)", told)[1]).read_text().count("## Phase") == 2
        )
        assert "BIL-2" in Chat(api, tickets[1]["taskId"], workflow="feature")["warning"]

        github.accepted_tokens.add("toms-own")
        api.patch("/me", {"githubToken": "toms-own"})
        github.tokens.clear()
        work.write("app.py").write("extra.py").deliver()
        (pull,) = github.pulls
        assert set(github.tokens) == {"toms-own"}
        for text in (
            "Closes #1\n",
            "touched**\n\n- `billing/attempts.py`",
            "planned**\n\n- `extra.py`",
            "- [ ] Each attempt",
        ):
            assert text in pull["body"]

        github.check_runs.append(
            {"id": 1, "name": "lint", "conclusion": "failure", "output": {"title": "E501"}}
        )
        github.said["comments"].append(
            {"id": 2, "path": "app.py", "line": 1, "body": "Why?", "user": {"login": "octo"}}
        )
        pull["body"] = f"My own words.\n\n{pull['body']}"
        let_time_pass()
        assert work["checks"] == "failing"
        api.post(
            f"{work.url}/pull-request/address", {"keys": [one["key"] for one in work["feedback"]]}
        )
        jobs.run()
        assert model.of_kind("main")[-1].mentions("E501\n\n---\n\nocto on app.py, line 1:\n\nWhy?")
        (work.folder / "extra.py").unlink()
        work.deliver()
        assert (len(github.pulls), work["feedback"]) == (1, [])
        assert (pull["body"].startswith("My own words."), "extra.py" in pull["body"]) == (
            True,
            False,
        )
        assert (
            repos.git(tmp_path / "origin.git", "diff", "--name-only", "main", pull["head"]["ref"])
            == "app.py"
        )

        pull |= {"state": "closed", "merged": True}
        let_time_pass()
        assert (tickets.cards("status")[0], tickets.cards("blockedBy")[1]) == ("done", [])

    def test_a_lost_answer_makes_one_pull_request(self, github, work):
        github.write_faults.append(LOSE_ANSWER)
        work.write("app.py").deliver()
        assert (work["error"], work["number"], len(github.pulls)) == (None, 1, 1)
