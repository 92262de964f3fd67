"""What holds whichever tracker a project uses."""

import re
from types import SimpleNamespace

import pytest

from tests.support import jobs
from tests.support.api import LocalApi
from tests.support.sandbox import ROOT
from tests.support.tickets import Tickets, let_time_pass
from tickets.trackers import choice
from workspaces import plugins

TITLES = ["Record every attempt", "Schedule retries"]
NEW_PHASE = "## Phase 3: Tell support\n\nWrite a help page.\n\n## Risks"


@pytest.fixture(params=["github", "local", "folder"], autouse=True)
def tracker(request, admin, project, api, tmp_path, monkeypatch):
    """`finish` closes a ticket in the place where this tracker's people would."""
    if request.param == "local":
        return SimpleNamespace(
            finish=lambda one: api.patch(f"/tasks/{one['taskId']}", {"status": "done"})
        )
    if request.param == "github":
        github = request.getfixturevalue("github")
        return SimpleNamespace(finish=lambda one: github.edit(one["number"], state="closed"))
    example = {}
    exec(re.search(r"```python(.*?)```", (ROOT / "docs/trackers.md").read_text(), re.S)[1], example)
    monkeypatch.setattr(choice, "_by_key", dict(choice._by_key))
    monkeypatch.setattr(plugins, "trackers", dict(plugins.trackers))
    choice.discover()
    LocalApi(admin).patch(
        f"/projects/{project.pk}", {"tracker": "folder", "trackerTarget": str(tmp_path)}
    )
    folder = example["FolderTracker"](project, str(tmp_path))
    return SimpleNamespace(finish=lambda one: folder.update(one["number"], {"is_open": False}))


def test_tickets_become_cards_once_with_their_blockers_and_no_worktree(
    tickets, api, task, admin, project
):
    assert LocalApi(admin).post(f"/projects/{project.pk}/tracker/check")["detail"]
    tickets.change(0, labels=["db"], assignees=["tomas"])
    assert tickets.publish() == tickets.publish() == ["published"] * 2
    assert tickets.each("action") == ["unchanged"] * 2
    assert [
        (
            card["title"],
            card["parentId"],
            card["labels"],
            card["assignee"],
            card["blockedBy"],
            card["workspace"],
        )
        for card in api.get("/tasks?status=ready")["items"][:-1]
    ] == [
        (TITLES[0], task.pk, ["db"], "tomas", [], None),
        (TITLES[1], task.pk, [], None, [tickets[0]["taskId"]], None),
    ]


def test_finishing_one_unblocks_the_next_and_both_stay_done_when_a_third_is_added(
    tickets, tracker, api
):
    tickets.change(1, assignees=["tomas"])
    tickets.publish()
    tracker.finish(tickets[0])
    let_time_pass()
    assert (tickets.cards("status"), tickets.cards("blockedBy")) == (["done", "ready"], [[], []])
    assert api.get("/inbox")["items"][0]["title"] == "BIL-3 can be started"
    tracker.finish(tickets[1])
    let_time_pass()
    assert api.get("/inbox")["items"][0]["title"] == "Every ticket of BIL-1 is done"

    tickets.amend("## Risks", NEW_PHASE)
    assert tickets.each("action") == ["unchanged", "unchanged", "create"]
    tickets.publish()
    let_time_pass()
    assert tickets.cards("status") == ["done", "done", "ready"]


def test_an_amended_plan_updates_in_place_and_a_dropped_ticket_waits_for_a_person(tickets):
    tickets.publish()
    numbers, content = tickets.each("number"), tickets.content
    tickets.finalize(
        content[: content.index("## Phase 1")]
        + content[content.index("## Phase 2") :]
        .replace("2: Schedule retries", "1: Try again later")
        .replace("an hourly", "a nightly")
        .replace("**Depends on:** Phase 1", "")
    )
    assert tickets.each("action") == ["update", "dropped"]
    tickets.publish()
    assert (tickets.each("number"), tickets.each("closed")) == (numbers[::-1], [False, False])
    assert tickets.cards("title") == ["Try again later", TITLES[0]]
    assert "a nightly job" in tickets.cards("description")[0]
    assert tickets.cards("blockedBy") == [[], []]

    tickets.post(f"{tickets[0]['id']}/close", expect=409)
    tickets.post(f"{tickets[1]['id']}/close")
    jobs.run()
    assert (tickets.each("closed"), tickets.cards("status")) == ([False, True], ["ready", "done"])
    assert TITLES[0] not in tickets.content


def test_a_copy_of_a_published_plan_gets_tickets_of_its_own(tickets, api, project):
    tickets.publish()
    other = Tickets(api, api.post("/tasks", {"projectId": project.pk, "title": "Copy"})["id"])
    other.finalize(tickets.content).post("outline")
    assert other.each("action") == ["create"] * 2
    other.publish()
    assert not set(other.each("url")) & set(tickets.each("url"))
