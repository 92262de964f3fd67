"""Sessions on the real CLI."""

import json
import os
import threading
from pathlib import Path

import psutil
import pytest

from planning.guard import decisions
from tests.support import jobs, repos, turns
from tests.support.api import LocalApi
from tests.support.chat import Chat
from tests.support.turns import QUESTION, ask, question, use
from tests.support.waiting import until


def cli_of(chat):
    return psutil.Process(int(Path(chat["sessionDir"], "pid").read_text())).children()[0]


def last_prompt(model):
    return json.dumps(model.of_kind("main")[-1].body["messages"], ensure_ascii=False)


def test_it_records_a_turn(api, task, model):
    model.add({"text": "Looking.", **use("Read", file_path="app.py")}, turns.write_plan(), "Done.")
    chat = Chat.run(api, task.pk)

    assert (chat["status"], chat["error"]) == ("idle", None)
    assert [(message["role"], message["author"]) for message in chat.messages()] == [
        ("user", "tomas"),
        *[(role, None) for role in ("assistant", "tool", "tool", "assistant", "receipt")],
    ]
    assert chat.texts("assistant") == ["Looking.", "Done."]
    assert chat.texts("tool") == ["Read app.py", f"Write {chat['planFilePath']}"]
    assert chat.texts("receipt") == ["Only the plan changed"]
    assert not Path(chat["sessionDir"], "pid").exists()


def test_it_adds_up_the_cost_of_turns_not_of_running_totals(api, task, model):
    chat = Chat.run(api, task.pk)
    one_turn = chat["costUsd"]
    chat.say("Again.")
    chat.say("And again.")
    assert one_turn > 0
    assert chat["costUsd"] == pytest.approx(3 * one_turn)


def test_it_streams_a_reply_before_it_is_complete(api, task, model, hold):
    model.add({"text": "Words so far", "hold": hold})
    chat = Chat(api, task.pk)
    with jobs.running():
        until(lambda: chat.texts("assistant") == ["Words so far"])
        assert chat["status"] == "running"
        hold.set()
    assert chat.texts("assistant") == ["Words so far"]


def test_it_holds_messages_until_the_turn_ends(api, task, model, reviewer, hold):
    model.add({"text": "First reply", "hold": hold}, "Second reply")
    chat = Chat(api, task.pk)
    with jobs.running():
        until(lambda: chat.texts("assistant"))
        assert chat.send("Also refunds.")["queued"]
        LocalApi(reviewer).post(f"/sessions/{chat.id}/messages", {"text": "And emails."})
        hold.set()

    first, second = model.of_kind("main")
    assert not first.mentions("Also refunds.")
    assert second.mentions("Also refunds.")
    assert second.mentions("aiko writes:\n\nAnd emails.")
    assert [m["role"] for m in chat.messages()] == [
        *("user", "assistant", "receipt"),
        *("user", "user", "assistant", "receipt"),
    ]


def test_a_question_waits_with_no_process_and_takes_any_answer(api, task, model):
    model.add(ask(question(), question("Whom do we tell?", several=True)), "Thanks.")
    chat = Chat.run(api, task.pk)

    pending = chat["pending"]
    assert chat["status"] == "waiting"
    assert [item["multiSelect"] for item in pending["questions"]] == [False, True]
    assert not [child for child in psutil.Process().children() if child.name() == "claude"]
    refused = chat.post("answer", {"answers": {QUESTION: "Pause"}}, expect=422)
    assert "Whom do we tell?" in refused["detail"]

    answers = {QUESTION: "Something of my own", "Whom do we tell?": "Support, Finance"}
    chat.post("answer", {"id": pending["id"], "answers": answers})
    chat.post("answer", {"id": pending["id"], "answers": answers}, expect=409)
    jobs.run()

    result = model.of_kind("main")[-1].tool_results[-1]
    assert "Something of my own" in result["content"]
    assert "Support, Finance" in result["content"]
    assert (chat["status"], chat["pending"]) == ("idle", None)
    assert chat.texts("assistant") == ["Thanks."]


def test_a_message_typed_at_a_question_is_its_answer(api, task, model):
    model.add(ask(), "Understood.")
    chat = Chat.run(api, task.pk)
    chat.say("Neither: downgrade them.")

    result = model.of_kind("main")[-1].tool_results[-1]
    assert "Neither: downgrade them." in result["content"]
    assert not result.get("is_error")
    assert len(model.of_kind("main")) == 2


def test_a_message_queued_before_a_question_follows_its_answer(api, task, model, hold):
    model.add({"text": "One thing.", "hold": hold, **ask()}, "Noted.", "On to refunds.")
    chat = Chat(api, task.pk)
    with jobs.running():
        until(lambda: chat.texts("assistant"))
        chat.send("Also refunds.")
        hold.set()
    assert chat["status"] == "waiting"

    chat.post("answer", {"answers": {QUESTION: "Cancel it"}})
    jobs.run()
    assert chat.texts("assistant") == ["One thing.", "Noted.", "On to refunds."]
    assert last_prompt(model).count("Also refunds.") == 1


def test_stop_twice_is_harmless(api, task, model, hold):
    model.add({"text": "Endless", "hold": hold}, "Back again.")
    chat = Chat(api, task.pk)
    with jobs.running():
        until(lambda: chat.texts("assistant"))
        cli = cli_of(chat)
        chat.post("stop")
        chat.post("stop")
    chat.post("stop")

    assert (chat["status"], chat["error"]) == ("idle", None)
    assert not cli.is_running()
    assert chat.texts("notice") == ["Stopped."]
    chat.say("Go on.")
    assert chat.texts("assistant") == ["Endless", "Back again."]
    assert last_prompt(model).count("Plan the retries.") == 1


@pytest.mark.full
def test_stop_ends_a_cli_that_no_longer_answers(api, task, model, hold):
    model.add({"text": "Endless", "hold": hold})
    chat = Chat(api, task.pk)
    with jobs.running():
        until(lambda: chat.texts("assistant"))
        cli = cli_of(chat)
        cli.suspend()
        chat.post("stop")
    assert chat["status"] == "idle"
    assert not cli.is_running()


def test_a_message_stopped_before_it_was_sent_is_kept(api, task, model):
    chat = Chat(api, task.pk)
    chat.post("stop")
    jobs.run()
    assert (chat["status"], model.requests) == ("idle", [])

    chat.post("retry")
    jobs.run()
    assert chat.texts("user") == ["Plan the retries."]
    assert model.of_kind("main")[0].mentions("Plan the retries.")


def test_it_says_so_when_the_cli_dies(api, task, model, hold, client, developer):
    model.add(use("Read", file_path="app.py"), {"text": "Half a", "hold": hold}, "Alive again.")
    chat = Chat(api, task.pk)
    with jobs.running():
        until(lambda: chat.texts("assistant"))
        cli_of(chat).kill()

    assert chat["status"] == "failed"
    assert "Claude Code ended unexpectedly" in chat["error"]
    client.force_login(developer)
    assert "Agent failed" in client.get(task.project.get_absolute_url()).text
    chat.say("Still there?")
    assert (chat["status"], chat.texts("assistant")[-1]) == ("idle", "Alive again.")
    assert model.of_kind("main")[-1].mentions("Plan the retries.")


def test_finishing_a_task_ends_its_agent_before_the_worktree_goes(api, task, model, hold):
    model.add({"text": "Endless", "hold": hold})
    chat = Chat(api, task.pk)
    with jobs.running():
        until(lambda: chat.texts("assistant"))
        cli, worktree = cli_of(chat), chat.worktree
        cli.suspend()
        api.patch(f"/tasks/{task.pk}", {"status": "done"})
        jobs.run()
        assert worktree.exists() or not cli.is_running()
    assert not cli.is_running()
    assert not worktree.exists()
    assert chat["status"] == "archived"


def forget_transcripts():
    found = list(Path(os.environ["CLAUDE_CONFIG_DIR"]).glob("projects/*/*.jsonl"))
    assert found
    for path in found:
        path.unlink()


def test_it_starts_afresh_with_the_plan_when_the_transcript_is_gone(api, task, model):
    model.add(turns.write_plan(), "Drafted.", "Carrying on.")
    chat = Chat.run(api, task.pk)
    forget_transcripts()
    chat.say("Add a phase.")

    request = model.of_kind("main")[-1]
    assert (chat["status"], request.tool_results) == ("idle", [])
    for text in (turns.PLAN, "Plan the retries.", "Add a phase."):
        assert request.mentions(text)
    assert "a fresh one started" in chat.texts("notice")[0]


def test_an_answer_survives_the_loss_of_its_transcript(api, task, model):
    model.add(ask(), "Pausing it is.")
    chat = Chat.run(api, task.pk)
    forget_transcripts()
    chat.post("answer", {"answers": {QUESTION: "Pause for a month"}})
    jobs.run()
    assert model.of_kind("main")[-1].mentions("Pause for a month")
    assert (chat["status"], chat.texts("assistant")) == ("idle", ["Pausing it is."])
    chat.say("Next.")
    assert model.of_kind("main")[-1].mentions("Next.")


def test_it_starts_afresh_with_the_plan_when_the_context_is_full(api, task, model):
    def too_long_unless_fresh(request):
        if request.mentions("no longer available"):
            return "Room again."
        return {"status": 400, "text": "prompt is too long: 250000 tokens > 200000 maximum"}

    model.add(turns.write_plan(), "Drafted.", *[too_long_unless_fresh] * 10)
    chat = Chat.run(api, task.pk)
    chat.say("Add a phase.")

    request = model.of_kind("main")[-1]
    assert (chat["status"], chat.texts("assistant")[-1]) == ("idle", "Room again.")
    assert request.mentions(turns.PLAN)
    assert last_prompt(model).count("Add a phase.") == 1


@pytest.mark.parametrize(
    ("reply", "cause", "remedy"),
    [
        (None, "no model credentials", "Set ANTHROPIC_API_KEY"),
        ({"status": 401}, "rejected banto's API key", "Correct ANTHROPIC_API_KEY"),
        ({"status": 429}, "usage limit", "Wait until it resets"),
        ({"status": 400, "text": "Your credit balance is too low"}, "no credit", "Add some"),
    ],
)
def test_it_names_each_credential_problem_and_retries_with_nothing_retyped(
    api, task, model, monkeypatch, reply, cause, remedy
):
    with monkeypatch.context() as patch:
        if reply is None:
            patch.delenv("ANTHROPIC_API_KEY")
        model.add(*[reply] * 20)
        chat = Chat.run(api, task.pk)
    assert chat["status"] == "failed"
    assert cause in chat["error"]
    assert remedy in chat["error"]
    assert len(model.of_kind("main")) <= 4  # the CLI alone would try eleven times

    model.scripts["main"].clear()
    model.add("Working now.")
    chat.post("retry")
    jobs.run()
    assert (chat["status"], chat.texts("assistant")) == ("idle", ["Working now."])
    assert last_prompt(model).count("Plan the retries.") == 1


def test_it_rides_out_a_passing_overload(api, task, model):
    model.add({"status": 529}, "Here I am.")
    chat = Chat.run(api, task.pk)
    assert (chat["status"], chat.texts("assistant")) == ("idle", ["Here I am."])


@pytest.mark.parametrize("kind", ["env", "apiKeyHelper"])
def test_it_takes_credentials_from_the_operators_own_settings(api, task, model, monkeypatch, kind):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    own = {"env": {"ANTHROPIC_API_KEY": "dummy-own-key"}, "apiKeyHelper": "echo dummy-own-key"}
    repos.write(os.environ["CLAUDE_CONFIG_DIR"], {"settings.json": json.dumps({kind: own[kind]})})
    assert Chat.run(api, task.pk)["status"] == "idle"
    assert model.of_kind("main")[0].headers["x-api-key"] == "dummy-own-key"


@pytest.mark.parametrize(
    "prompt",
    ["---\ntitle: x\n---\nPlan it", "/clear", "--help", "a long line, é\n" * 20_000],
    ids=["dashes", "slash", "flag", "300 kB"],
)
def test_a_prompt_arrives_whole(api, task, model, prompt):
    model.add("Got it.")
    chat = Chat.run(api, task.pk, prompt)
    assert model.of_kind("main")[0].mentions(prompt.strip())
    assert (chat["status"], chat.texts("user")) == ("idle", [prompt])


def test_a_file_named_in_a_prompt_is_not_read(api, task, model, tmp_path):
    (tmp_path / "secret.txt").write_text("the vault code")
    Chat.run(api, task.pk, f"See @{tmp_path}/secret.txt")
    assert not model.of_kind("main")[0].mentions("the vault code")


def test_huge_tool_results_finish_the_turn_and_are_capped(api, task, model, repository):
    repos.commit(repository, {"big.txt": ("needle " * 70 + "\n") * 11_000})
    (repository / "scan.pdf").write_bytes(b"%PDF-1.4\n" + b"0" * 2_500_000)
    repos.commit(repository, {})
    model.add(
        use("Grep", pattern="needle", output_mode="content", head_limit=0),
        use("mcp__banto__git_show", revision="HEAD", path="big.txt", whole_file=True),
        use("Read", file_path="scan.pdf"),
        "Read it all.",
    )
    chat = Chat.run(api, task.pk)

    assert (chat["status"], chat.texts("assistant")) == ("idle", ["Read it all."])
    assert [state for _, state in chat.tool_states()] == ["done"] * 3
    assert all(len(row["details"]["output"]) < 4100 for row in chat.messages("tool"))


def test_the_cli_holds_none_of_the_servers_secrets(api, task, model, monkeypatch, hold):
    for name in ("BANTO_SECRET_KEY", "GITHUB_TOKEN", "BANTO_DATABASE_URL", "ANY_OTHER"):
        monkeypatch.setenv(name, "server-secret")
    monkeypatch.setenv("CLAUDE_CODE_SIMPLE", "1")
    model.add({"text": "Thinking", "hold": hold})
    chat = Chat(api, task.pk)
    with jobs.running():
        until(lambda: chat.texts("assistant"))
        cli = cli_of(chat)
        environment, command = cli.environ(), " ".join(cli.cmdline())
        hold.set()
    assert "server-secret" not in environment.values()
    assert "CLAUDE_CODE_SIMPLE" not in environment
    assert environment["BANTO_HOOK_TOKEN"] not in command


def test_an_answer_that_a_stop_overtakes_is_sent_again_as_text(api, task, model, monkeypatch, hold):
    model.add(ask(), "Pausing it is.")
    chat = Chat.run(api, task.pk)
    judge, asked = decisions.judge, threading.Event()

    def slow_judge(*args, **kwargs):
        asked.set()
        hold.wait(60)
        return judge(*args, **kwargs)

    with monkeypatch.context() as patch:
        patch.setattr(decisions, "judge", slow_judge)
        chat.post("answer", {"answers": {QUESTION: "Pause for a month"}})
        with jobs.running():
            assert asked.wait(60)
            chat.post("stop")
        hold.set()
    chat.say("Go on.")
    assert chat["status"] == "idle"
    assert last_prompt(model).count("Pause for a month") == 1
    assert last_prompt(model).count("Go on.") == 1
