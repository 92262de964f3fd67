"""A person's own Claude Code, whose plans are reviewed in banto."""

import json
import re
from contextlib import suppress
from pathlib import Path

import pytest

from banto.client.hook_transcript import Transcript
from banto.demo.model import first_run_done
from tests.support import people, repos, sandbox, turns
from tests.support.console import Machine
from tests.support.reviews import Reader
from tests.support.turns import use
from tests.support.waiting import until
from workspaces.agent.process import cli_path
from workspaces.git import remotes

THEIRS = {
    "model": "opus",
    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "é"}]}]},
}


@pytest.fixture
def repository(repository, tmp_path):
    repos.add_origin(repository, tmp_path / "origin.git", shown_as="https://git.test/Team/billing")
    return repository


def test_installing_keeps_what_is_there_and_uninstalling_undoes_it(tmp_path):
    machine = Machine(tmp_path)
    settings, real = machine.home / ".claude/settings.json", tmp_path / "dotfiles.json"
    settings.parent.mkdir()
    settings.symlink_to(real)
    real.write_text(json.dumps(THEIRS))
    for _ in range(2):
        said = machine.run("hook", "install")
    assert "until you are signed in" in said.stderr
    assert "send their plans" not in said.stdout
    assert real.read_text().count("banto hook run") == 3
    machine.run("hook", "uninstall")
    assert (json.loads(real.read_text()), settings.is_symlink()) == (THEIRS, True)
    for broken in ("{", "[]", '{"hooks": {"Stop": 1}}'):
        real.write_text(broken)
        machine.run("hook", "install", expect=1)
        assert real.read_text() == broken


def test_signing_out_says_when_it_leaves_a_hook_idle(machine):
    url, token = machine.env.pop("BANTO_URL"), machine.env.pop("BANTO_TOKEN")

    def sign_in_and_out():
        machine.run("login", url, stdin=token)
        return machine.run("logout").stderr

    assert sign_in_and_out() == ""
    machine.run("hook", "install")
    assert "sends no plan until you are signed in" in sign_in_and_out()
    (machine.home / ".claude/settings.json").write_text("{")
    assert sign_in_and_out() == ""


@pytest.mark.parametrize(
    "url",
    [
        "git@Git.test:team/billing.git",
        "ssh://git@git.test:22/team/billing/",
        "https://u:p@git.test/team/billing.git",
    ],
)
def test_a_remote_has_one_name(url):
    assert remotes.name_of(url) == "git.test/team/billing"


def is_taken(console, key, effect):
    """A dialog ignores keys until the keyboard has rested for a moment."""
    console.type(key)
    with suppress(AssertionError):
        return until(effect, timeout=3)
    return False


def write_own_plan(request):
    path = re.search(r"/[^\s\"]+/\.claude/plans/[\w-]+\.md", json.dumps(request.body))[0]
    return use("Write", file_path=path, content=turns.PLAN)


@pytest.fixture
def claude(machine, scripted):
    """Starts the real CLI in plan mode, in a clone with this remote."""

    def start(remote="git@git.test:team/billing.git"):
        clone = repos.make(machine.folder / "clone")
        repos.git(clone, "remote", "add", "upstream", remote)
        machine.run("hook", "install")
        machine.env |= scripted.env
        Path(machine.env["CLAUDE_CONFIG_DIR"], ".claude.json").write_text(
            first_run_done(str(clone))
        )
        scripted.add(write_own_plan, use("ExitPlanMode"))
        return machine.open(str(cli_path()), "--permission-mode", "plan", "Plan it.", cwd=clone)

    return start


@pytest.mark.full
def test_the_teams_review_is_the_answer(claude, api, scripted):
    aiko, mine = Reader(people.invite(api, 1, "aiko", "developer"), 2), Reader(api, 2)
    with claude() as console:
        scripted.add(use("ExitPlanMode"), "Starting now.")
        console.wait_for(f"{api.server.url}/tasks/2/plan/")
        mine.edit("seven days", "ten days")
        aiko.api.put(aiko.url, {"content": "# Mine"}, expect=403)
        aiko.comment("hourly", "Too often.")
        aiko.submit("request_changes")
        assert mine.threads[0]["delivery"] == "held"
        mine.post("feedback", {})
        until(lambda: len(scripted.of_kind("main")) == 3)
        assert "Too often." in str(scripted.of_kind("main")[2].tool_results[-1])
        assert mine.threads[0]["delivery"] == "delivered"

        mine.submit("approve", "Go gently.")
        console.wait_for("Starting now.")
    assert scripted.of_kind("main")[3].mentions("Go gently.")
    assert "ten days" in mine["content"]
    assert api.get("/tasks")["count"] == 2


@pytest.mark.full
@pytest.mark.parametrize("why", ["another repository", "no server", "answered in the dialog"])
def test_the_ordinary_dialog_stays(claude, machine, api, scripted, why):
    if why == "no server":
        machine.env["BANTO_URL"] = sandbox.NOWHERE
    with claude(*["git@git.test:team/other.git"] * (why == "another repository")) as console:
        scripted.add("Starting now.")
        console.wait_for("Would you like to proceed")
        until(lambda: is_taken(console, "\r", lambda: len(scripted.of_kind("main")) > 2))
        console.wait_for("Starting now.")
    assert api.get("/tasks")["count"] == 1 + (why == "answered in the dialog")


def test_a_growing_transcript_is_read_once_even_when_a_line_arrives_in_halves(tmp_path):
    def line(**block):
        return json.dumps({"message": {"content": [block]}}) + "\n"

    path, answer = tmp_path / "transcript", line(tool_use_id="first")
    transcript, asked = Transcript(str(path)), line(name="ExitPlanMode", id="first")
    assert transcript.answers_so_far() == 0
    path.write_text(asked + answer[:20])
    assert (transcript.answers_so_far(), transcript.offset) == (0, len(asked))
    path.write_text(asked + answer)
    assert (transcript.answers_so_far(), transcript.offset) == (1, len(asked + answer))
    path.write_text(line(name="ExitPlanMode", id="2") + line(tool_use_id="2"))
    assert transcript.answers_so_far() == 2
