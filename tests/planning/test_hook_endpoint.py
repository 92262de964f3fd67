import json

import pytest
from django.test import Client

from planning.models import GuardDecision
from tests.support.chat import Chat
from workspaces.agent import turns
from workspaces.models import ApiToken

READ = {"tool_name": "Read", "tool_input": {"file_path": "app.py"}, "tool_use_id": "toolu_1"}


@pytest.fixture
def turn(api, task, worktree):
    turn = turns.claim(Chat(api, task.pk, planFile="planning/plan.md").id)
    turn.token = turns.mint_token(turn)
    return turn


def ask_guard(token, body):
    response = Client(enforce_csrf_checks=True).post(
        "/hooks/pre-tool-use",
        body if isinstance(body, bytes) else json.dumps(body),
        "application/json",
        headers={"Authorization": f"Bearer {token}"},
    )
    assert response.status_code == 200
    answer = response.json()["hookSpecificOutput"]
    assert answer["hookEventName"] == "PreToolUse"
    return answer["permissionDecision"], answer.get("permissionDecisionReason")


def test_the_token_dies_with_its_turn(turn):
    assert ask_guard(turn.token, READ) == ("allow", None)
    turns.release(turn)
    assert ask_guard(turn.token, READ)[0] == "deny"


def test_hook_tokens_and_api_tokens_open_only_their_own_door(turn, admin, client):
    for token in (ApiToken.issue(admin, name="test"), "", "guess"):
        assert ask_guard(token, READ)[0] == "deny"
    listed = client.get("/api/projects", headers={"Authorization": f"Bearer {turn.token}"})
    assert listed.status_code == 401
    assert client.post("/hooks/user-prompt-submit").json()["decision"] == "block"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        *((body, "not valid JSON") for body in (b"", b"{", b"\xff")),
        (b"[" * 100_000, "nested at most 50 deep"),
        *(
            (body, "tool_name and tool_input")
            for body in ([], {}, {"tool_name": 7, "tool_input": {}}, READ | {"tool_input": None})
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_call_is_denied_with_the_cause(turn, body, cause):
    decision, reason = ask_guard(turn.token, body)
    assert decision == "deny"
    assert cause in reason


def test_its_own_error_is_a_denial(turn, monkeypatch):
    monkeypatch.setattr("planning.guard.policy.decide", lambda *args, **kwargs: 1 / 0)
    assert ask_guard(turn.token, READ)[0] == "deny"


def test_it_judges_by_the_stored_worktree_not_the_callers_folder(turn, tmp_path):
    call = READ | {"cwd": str(tmp_path), "tool_input": {"file_path": str(tmp_path / "a")}}
    assert ask_guard(turn.token, call)[0] == "deny"


def test_the_record_cuts_long_inputs(turn):
    arguments = {"file_path": "app.py", "content": "\0" + "x" * 100_000}
    ask_guard(turn.token, {"tool_name": "Write", "tool_input": arguments})
    decision = GuardDecision.objects.get()
    assert (decision.outcome, decision.reason) == ("deny", "planning is read-only")
    assert json.loads(decision.input)["file_path"] == "app.py"
    assert len(decision.input) < 1000
