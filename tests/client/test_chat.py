"""`banto chat` in a real terminal, against a real server and the real CLI."""

from pathlib import Path

import pytest

from banto.client.chat.transcript import settled_length
from tests.support import turns
from tests.support.chat import Chat
from tests.support.console import BANTO
from tests.support.reviews import Reader
from tests.support.turns import use
from tests.support.waiting import until

CTRL_C, CTRL_D, CTRL_Y = "\x03", "\x04", "\x19"


@pytest.mark.parametrize(
    ("settled", "rest"),
    [("", "One\n\n"), ("One\n\n", "Tw"), ("A\n\n", "```\nx\n\ny"), ("", "- a\n\n  more")],
)
def test_only_whole_blocks_are_printed(settled, rest):
    assert settled_length(settled + rest) == len(settled)


@pytest.mark.full
def test_a_conversation_with_a_question_a_stop_and_a_terminal_editor(machine, api, scripted, hold):
    machine.install_editor("vim")
    scripted.add(
        turns.ask(), turns.write_plan(), {"text": "**First** part.\n\nSo \x1b[2Jfar", "hold": hold}
    )
    with machine.open(*BANTO, "chat", "bil-1") as console:
        console.wait_for("ctrl+y plan")
        console.type(CTRL_Y)
        console.wait_for("No plan.md found yet.")
        console.type("Plan the retries.\r")
        console.wait_for("2. Cancel it")
        console.type("3\r")
        console.wait_for("Choose from 1 to 2")
        console.type("2\r")
        console.wait_for("First part.")
        console.wait_for("So \ufffd[2Jfar")
        assert "Cancel it" in str(scripted.of_kind("main")[1].tool_results)
        console.type(CTRL_C)
        console.wait_for("idle")

        console.type(CTRL_Y)
        console.wait_for("Replace what?")
        console.type("an hourly>a nightly\r")
        console.wait_for("The plan is now at revision 3")
        own = Path(api.get("/tasks/1")["worktreePath"], api.get("/sessions/1")["planFilePath"])
        assert machine.editor_saw()["arguments"] == ["--title", "a plan", str(own)]
        assert Reader(api, 1).get("revisions/3")["author"] == "mei"
        scripted.add("Seen.")
        console.type("I edited it.\r")
        console.wait_for("Seen.")
        assert scripted.of_kind("main")[-1].mentions("a nightly job")
        console.type(CTRL_D)
        assert console.process.wait(30) == 0


@pytest.mark.full
def test_a_windowed_editor_far_from_the_server(far_away, machine, api, scripted):
    machine.install_editor("code")
    scripted.add(turns.write_plan("# Do\n\n- [ ] One\n"), use("Bash", command="touch made"))
    chat, plan = Chat(api, 1, workflow="feature"), Reader(api, 1)
    with machine.open(*BANTO, "chat", "1") as console:
        console.wait_for("command: touch made")
        console.type(CTRL_Y)
        seen = machine.editor_saw()
        copy = Path(seen["arguments"][-1])
        assert machine.home in copy.parents
        assert not seen["has_terminal"]

        scripted.add("Made it.")
        console.type("y\r")
        console.wait_for("Made it.")
        assert (chat.worktree / "made").exists()
        copy.write_text("# Do\n\n- [ ] Mine\n")
        until(lambda: "Mine" in chat.plan_file.read_text())
        plan.edit("Mine", "Theirs")
        until(lambda: "Theirs" in copy.read_text())

        api.server.stop()
        console.wait_for("offline")
        api.server.start()
        scripted.add("Back again.")
        chat.send("Hello from the browser.")
        console.wait_for("Back again.")


@pytest.mark.full
@pytest.mark.parametrize("theirs", ["hourly", "Card payment"])
def test_an_edit_that_crosses_another_loses_neither(far_away, machine, api, theirs):
    machine.install_editor("vim")
    api.put("/tasks/1/plan", {"content": turns.PLAN})
    plan = Reader(api, 1)
    with machine.open(*BANTO, "plan", "edit", "BIL-1") as console:
        console.wait_for("Replace what?")
        plan.edit(theirs, "THEIRS")
        console.type("hourly>MINE\r")
        code = console.process.wait(30)
    kept = [path.read_text() for path in machine.home.rglob("*.mine-1.md")]
    assert "THEIRS" in plan["content"]
    if theirs == "hourly":
        assert (code, kept) == (5, [turns.PLAN.replace("hourly", "MINE")])
    else:
        assert (code, kept, "MINE" in plan["content"]) == (0, [], True)
