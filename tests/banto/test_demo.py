"""The demo, from the checkout and from each way of installing banto."""

import subprocess
import sys
from contextlib import closing

import pytest

from tests.support import repos, sandbox
from tests.support.chat import Chat
from tests.support.demo import Demo, Visitor
from tests.support.reviews import Reader
from tests.support.sandbox import ROOT
from tests.support.tickets import Tickets
from tests.support.waiting import until

pytestmark = pytest.mark.full


@pytest.fixture
def program():
    return sys.executable, "-m", "banto"


@pytest.fixture
def visitor(tmp_path, program):
    """The person's own settings are there to be left alone."""
    own = {"ANTHROPIC_API_KEY": "their-own", "BANTO_DATABASE_URL": "postgres://127.0.0.1:9/theirs"}
    demo = Demo(tmp_path / "machine", program, **own)
    try:
        with closing((visitor := Visitor(demo.start())).http):
            yield visitor
    finally:
        demo.stop()
    assert "Traceback" not in demo.log, demo.log
    assert not (tmp_path / "machine/data").exists()


def plan_to_tickets(api):
    task = api.post("/tasks", {"projectId": 1, "title": "Gift cards"})["id"]
    chat, plan = Chat(api, task, "Sell {gift} cards."), Reader(api, task)
    chat.wait_for("waiting")
    assert ("Write", "refused") in chat.tool_states()
    chat.send("Only in Japan")
    chat.wait_for("idle")
    assert "Sell {gift} cards." in plan["content"]
    assert "Roll-out: Only in Japan\n" in plan["content"]

    plan.comment("Send one e-mail", "Make it plain text.")
    plan.comment("Use the new fields", "Why now?")
    plan.comment("Add the new fields", "", suggestion="Add a `GiftCard` class.")
    plan.comment(None, "Mention the launch.")
    plan.submit("request_changes")
    chat.wait_for("idle")
    replies = {one["comments"][0]["body"]: one["comments"][-1] for one in plan.threads}
    assert replies["Why now?"]["outcome"] == "needs_decision"
    for words in (
        "known. Make it plain text.",
        "\nAdd a `GiftCard` class.\n",
        "- Mention the launch.",
    ):
        assert words in plan["content"]
    for said in ("こんにちは", "The plan is complete."):
        chat.send(said)
        chat.wait_for("idle")
    assert "- こんにちは" in plan["content"]

    plan.finalize()
    tickets = Tickets(api, task)
    tickets.post("publish")
    until(lambda: not tickets["publishing"])
    assert tickets.each("state") == ["published"] * 3
    return tickets.each("taskId")


def test_whatever_the_visitor_does_goes_somewhere(visitor):
    assert "Retry failed card payments" in visitor.board.text
    assert "tomas asked you to review" in visitor.http.get("/").text
    for path in ("/", "/admin/", "/manual/", "/nowhere/"):
        assert "replies are scripted" in visitor.http.get(path).text, path
    assert visitor.http.get("/demo/guess").status_code == 404
    first, second, third = plan_to_tickets(visitor)

    building = Chat(visitor, first, "Build it.\n\nAll of it.", workflow="feature")
    building.wait_for("waiting")
    building.post("answer", {"allow": True})
    building.wait_for("idle")
    assert (building.worktree / "CHANGES.md").read_text().endswith("\n- Build it.\n")
    assert "[x]" in building.plan_file.read_text()

    exploring = Chat(visitor, second, "Is it an invoice?", workflow="explore")
    exploring.wait_for("idle")
    assert "src/billing.py" in exploring.texts("assistant")[-1]

    terminal, plan = Chat(visitor, third, workflow="terminal"), Reader(visitor, third)
    terminal.wait_for("waiting")
    plan.comment("Send one e-mail", "Make it short.")
    plan.submit("request_changes")
    until(lambda: "Make it short." in plan["content"] and terminal["pending"])
    plan.submit("approve")
    until(lambda: "\n- Plan the retries.\n" in (terminal.worktree / "CHANGES.md").read_text())


def test_an_ordinary_server_has_no_way_into_it(client, admin):
    assert client.get("/demo/anything").status_code == 404
    assert "scripted" not in client.get("/login/").text


class TestInstalled:
    @pytest.fixture(params=["wheel", "git"])
    def program(self, request, tmp_path):
        """In a new environment, from a copy of the files that git tracks or would."""
        source, python = tmp_path / "source", tmp_path / "venv/bin/python"
        repos.copy_files(ROOT, source)

        def run(*command):
            done = subprocess.run(
                command, env=sandbox.for_installing(), cwd=tmp_path, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stderr

        run(sys.executable, "-m", "venv", tmp_path / "venv")
        wanted = f"git+{source.as_uri()}"
        if request.param == "wheel":
            run(python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
            (wanted,) = tmp_path.glob("*.whl")
        run(
            python, "-m", "pip", "install", "--no-compile", "-c", source / "constraints.txt", wanted
        )
        source.rename(tmp_path / "gone")
        return (tmp_path / "venv/bin/banto",)

    @pytest.mark.timeout(900)
    def test_the_demo_runs_from_plan_to_tickets(self, visitor):
        assert visitor.http.get("/static/vendor/xterm.js").is_success
        assert visitor.http.get("/manual/routes/").is_success
        plan_to_tickets(visitor)
