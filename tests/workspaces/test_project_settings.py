import pytest

from tests.support import jobs, turns
from tests.support.api import LocalApi
from tests.support.chat import Chat


@pytest.fixture
def change(admin, project):
    api = LocalApi(admin)
    return lambda expect=None, **body: api.patch(f"/projects/{project.pk}", body, expect=expect)


def test_the_teams_own_rules_reach_the_next_turn(change, api, task, model):
    chat = Chat.run(api, task.pk)
    change(planInstructions="Always plan a rollback.")
    chat.say("Go on.")
    told = ["plan a rollback" in turns.system_prompt(one) for one in model.of_kind("main")]
    assert told == [False, True]


def test_the_spending_cap_holds_across_turns_until_it_is_raised(change, api, task, model):
    usage = {"usage": {"output_tokens": 4000}}
    read = turns.use("Read", file_path="app.py") | usage
    model.add(read, {"text": "One.", **usage}, *[read] * 6)
    chat = Chat.run(api, task.pk)
    each = chat["costUsd"] / 2
    change(spendingCap=each * 4.5)
    chat.say("Go on.")
    assert (chat["status"], len(model.of_kind("main"))) == ("failed", 5)
    assert "spending cap" in chat["error"]
    chat.say("And on.")
    assert (chat["status"], len(model.of_kind("main"))) == ("failed", 5)

    assert change(spendingCap=None)["spendingCap"] is None
    chat.post("retry")
    jobs.run()
    assert chat["status"] == "idle"
    assert model.of_kind("main")[5].mentions("And on.")


@pytest.mark.parametrize("cap", [0, -1, 1e9])
def test_a_cap_must_make_sense(change, cap):
    assert "spending cap" in change(spendingCap=cap, expect=422)["detail"]


def test_the_tracker_follows_the_repository_until_it_is_chosen(change):
    assert "GitHub repository" in change(tracker="github", expect=422)["detail"]
    assert "one of" in change(tracker="jira", expect=422)["detail"]
    assert change(githubRepository="kura/billing")["tracker"] == "github"
    change(tracker="local")
    assert change(githubRepository="kura/other")["tracker"] == "local"


def test_the_base_branch_must_exist(change):
    assert "nosuch" in change(baseBranch="nosuch", expect=422)["detail"]
