"""Claude Code's own interface, in a real terminal on a real server."""

import signal
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from websockets.exceptions import InvalidStatus

from tests.support import people, repos, turns
from tests.support.chat import Chat
from tests.support.reviews import Reader
from tests.support.terminal import Viewer, skip_onboarding
from tests.support.turns import use
from tests.support.waiting import until

pytestmark = pytest.mark.full
KEYS = "!touch typed\n\x1b[201~\r/clear @app.py"


@pytest.fixture
def api(served_api, server, repository):
    skip_onboarding(server, repository)
    served_api.post("/projects", {"repository": str(repository)})
    served_api.post("/tasks", {"projectId": 1, "title": "Retry"})
    return served_api


def names_of(processes):
    """Of those that are still alive."""
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            found += [process.name()] if process.status() != psutil.STATUS_ZOMBIE else []
    return found


def test_the_review_is_the_answer_to_leaving_plan_mode(api, scripted, repository):
    scripted.add(turns.write_native_plan(), use("ExitPlanMode"), "I will think again.")
    chat, plan = Chat(api, 1, "/Plan the retries.", workflow="terminal"), Reader(api, 1)
    aiko = people.invite(api, 1, "aiko", "developer")
    with pytest.raises(InvalidStatus, match="403"), Viewer(aiko, chat.id):
        pass
    with Viewer(api, chat.id) as viewer:
        chat.wait_for("waiting")
        assert scripted.of_kind("main")[0].mentions("/Plan the retries.")
        assert chat.plan_file == chat.worktree / ".banto/plans/plan.md"
        assert chat.plan_file.read_text() == plan["content"] == turns.PLAN
        assert repos.git(chat.worktree, "status", "--porcelain") == ""

        Reader(aiko, 1).submit("approve")
        assert chat["status"] == "waiting"
        plan.comment("hourly", "Too often.")
        plan.submit("request_changes")
        viewer.wait_for("I will think again.")
        assert "Too often." in str(scripted.of_kind("main")[2].tool_results[-1])

        chat.wait_for("idle")
        plan.edit("an hourly", "a nightly")
        scripted.add(
            use("ExitPlanMode"),
            use("Write", file_path=str(chat.worktree / "new.py"), content="x\n"),
            "Built it.",
        )
        plan.submit("request_changes", KEYS)
        chat.wait_for("waiting")
        assert scripted.of_kind("main")[3].mentions("/clear @app.py")
        assert not scripted.of_kind("main")[3].mentions("hello")
        own_file = next(
            path for path in chat.plan_file.parent.glob("*.md") if path != chat.plan_file
        )
        assert "a nightly job" in own_file.read_text()

        plan.submit("approve", "Go gently.")
        viewer.wait_for("Built it.")
    assert scripted.of_kind("main")[4].mentions("Go gently.")
    assert repos.git(chat.worktree, "status", "--porcelain") == "?? new.py"
    assert api.get("/tasks/1")["status"] == "doing"
    api.patch("/tasks/1", {"status": "done"})
    until(lambda: api.get("/tasks/1")["workspace"]["state"] == "removed")
    assert "a nightly job" in plan["content"]


def test_a_terminal_that_asks_in_its_own_interface_is_shown_as_waiting(server, api, scripted):
    def needs(api):
        return [need["kind"] for need in api.get("/needs")["items"]]

    aiko, banner = people.invite(api, 1, "aiko", "developer"), "The agent is waiting for an answer"
    scripted.add(turns.write_native_plan(), use("ExitPlanMode"))
    scripted.add(use("Bash", command="git tag shipped"), "Tagged.")
    chat = Chat(api, 1, workflow="terminal")
    with Viewer(api, chat.id) as viewer, server.signed_in() as browser:
        chat.wait_for("waiting")
        assert needs(api) == ["plan"]
        assert banner not in browser.get("/tasks/1/plan/").text
        Reader(api, 1).submit("approve")
        until(lambda: needs(api) == ["terminal"])
        assert needs(aiko) == []
        assert api.get("/tasks?view=needs-me")["count"] == 1
        assert f"/sessions/{chat.id}/" in browser.get("/").text.partition("need-terminal")[2][:500]
        assert banner in browser.get("/tasks/1/plan/").text
        viewer.wait_for("Do you want to proceed")
        viewer.type("\x1b")
        until(lambda: needs(api) == [])


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_it_leaves_no_process_and_resumes_after_a_restart(server, api, scripted, how):
    scripted.add("A zebra.", "Still here.")
    chat = Chat(api, 1, workflow="terminal")
    with Viewer(api, chat.id) as viewer:
        viewer.wait_for("A zebra.")
        chat.wait_for("idle")
        viewer.type("!")
        viewer.type("setsid sleep 600 & sleep 600")
        viewer.wait_for("& sleep 600")
        viewer.type("\r")
        family = psutil.Process(server.process.pid)
        until(lambda: names_of(family.children(recursive=True)).count("sleep") == 2)
    children = family.children(recursive=True)
    server.stop(how)
    until(lambda: not names_of(children), timeout=10)

    server.start()
    assert (chat["status"], chat["error"]) == ("idle", None)
    chat.send("Are you there?")
    with Viewer(api, chat.id) as viewer:
        viewer.wait_for("Still here.")
    assert scripted.of_kind("main")[1].mentions("A zebra.")
    children = psutil.Process(server.process.pid).children(recursive=True)
    chat.post("archive")
    until(lambda: not any(child.is_running() for child in children), timeout=10)
    with Viewer(api, chat.id) as viewer:
        viewer.wait_for("Still here.")


def test_a_review_can_be_finished_after_a_restart(server, api, scripted):
    scripted.add(turns.write_native_plan(), use("ExitPlanMode"))
    chat = Chat(api, 1, workflow="terminal")
    chat.wait_for("waiting")
    Reader(api, 1).comment("hourly", "Too often.")
    server.stop(signal.SIGTERM)
    assert server.process.returncode == 0

    server.start()
    assert (chat["status"], chat["pending"]) == ("idle", None)
    assert api.get("/tasks/1/plan/threads")["count"] == 1
    write = use("Write", file_path=str(chat.worktree / "new.py"), content="x\n")
    scripted.add(use("ExitPlanMode"), write, "Built it.")
    Reader(api, 1).submit("approve")
    until((chat.worktree / "new.py").exists)


def test_feedback_can_be_sent_after_the_dialog_was_dismissed(api, scripted):
    scripted.add(turns.write_native_plan(), use("ExitPlanMode"), "I will think again.")
    chat = Chat(api, 1, workflow="terminal")
    with Viewer(api, chat.id) as viewer:
        viewer.wait_for("Would you like to proceed")
        chat.wait_for("waiting")
        viewer.type("\x1b")
        chat.wait_for("idle")
        Reader(api, 1).submit("request_changes", "Too often.")
        chat.post("retry")
        viewer.wait_for("I will think again.")
    assert scripted.of_kind("main")[-1].mentions("Too often.")


def test_ten_megabytes_arrive_whole_beside_a_viewer_that_has_stalled(api, scripted):
    """The output is written straight to the terminal, by a process beside the CLI."""
    scripted.add("Ready.")
    chat = Chat(api, 1, workflow="terminal")
    with Viewer(api, chat.id, acknowledges=False) as stalled, Viewer(api, chat.id) as viewer:
        viewer.wait_for("Ready.")
        chat.wait_for("idle")
        (cli,) = psutil.Process(int(Path(chat["sessionDir"], "pid").read_text())).children()
        cli.suspend()
        data = b"".join(b"%09d," % number for number in range(1_000_000))
        with open(cli.terminal(), "wb") as terminal:
            terminal.write(data)
        until(lambda: viewer.output.endswith(data[-20:]))
        assert data in viewer.output
        assert len(stalled.output) < 1_000_000
    with Viewer(api, chat.id) as late:
        until(lambda: late.output.endswith(data[-20:]))


def test_a_permission_request_survives_a_restart(server, api, scripted):
    """Both kinds: one that ended its turn, and a subagent's, whose process was waiting."""
    touch = use("Bash", command="touch second")
    scripted.add(use("Bash", command="touch first"), use("Agent", description="Do", prompt="Do."))
    scripted.scripts["subagent"].append(touch)
    chat = Chat(api, 1, workflow="feature")
    for name in ("first", "second"):
        until(lambda name=name: name in str(chat["pending"]))
        server.stop(signal.SIGKILL)
        server.start()
        assert not (chat.worktree / name).exists()
        scripted.add(*[touch] * (name == "second"))
        chat.post("answer", {"allow": True})
        until((chat.worktree / name).exists)
