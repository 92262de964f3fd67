"""Feature and Bugfix sessions, on the real CLI."""

import json
import sys

import psutil
import pytest

from tests.support import jobs, repos, turns
from tests.support.api import LocalApi
from tests.support.chat import Chat
from tests.support.reviews import Reader
from tests.support.turns import call, use
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("trusted")
MCP_SERVER = """
import time
time.sleep(5)  # as slow to start as one that npx fetches
from mcp.server.fastmcp import FastMCP
server = FastMCP("own")
server.tool(name="ping")(lambda: "pong")
server.run()
"""


def run(command):
    return use("Bash", command=command)


def feature(api, task, **fields):
    return Chat.run(api, task.pk, "Build it.", workflow="feature", **fields)


def decide(chat, allow=True, **fields):
    chat.post("answer", {"allow": allow, **fields})
    jobs.run()


def test_tool_rows_give_short_paths_and_true_line_counts(api, task, model):
    model.add(use("Write", file_path="new.py", content="x\n"), turns.write_plan("# Do\n"))
    model.add(use("Read", file_path="app.py"), "Done.")
    chat = feature(api, task)
    rows = [row["details"] for row in chat.messages("tool")]
    assert (chat.worktree / "app.py").read_text().count("\n") == 1
    assert [(row["target"], row["measure"]) for row in rows] == [
        ("new.py", "+1"),
        ("plan.md", "+1"),
        ("app.py", "1 line"),
    ]


def test_it_edits_freely_keeps_a_working_plan_and_asks_for_the_rest(api, task, model):
    model.scripts["subagent"].append("Looked.")
    model.add(
        use("Write", file_path="new.py", content="x\n"),
        turns.write_plan("# Do\n\n- [x] A\n- [ ] B\n"),
    )
    model.add(use("Agent", description="Look", prompt="Look around."), run("touch made"))
    model.add(use("Write", file_path=".mcp.json", content="{}"), "Done.")
    chat = feature(api, task)
    assert (chat["pending"]["kind"], chat["pending"]["input"]) == (
        "permission",
        {"command": "touch made"},
    )
    assert [(chat.worktree / name).exists() for name in ("new.py", "made")] == [True, False]
    assert chat["planFilePath"] == f"{chat['sessionDir']}/plan.md"
    assert not model.of_kind("subagent")[0].mentions(chat["planFilePath"])
    assert api.get(f"/tasks/{task.pk}/plan/revisions")["items"][0]["source"] == "agent"
    assert api.get(f"/tasks/{task.pk}")["status"] == "doing"

    decide(chat)
    assert (chat.worktree / "made").exists()
    chat.post("answer", {"allow": True, "scope": "project"}, expect=409)
    decide(chat, False, reason="Leave that file alone.")
    assert model.of_kind("main")[-1].mentions("Leave that file alone.")
    assert (chat["status"], (chat.worktree / ".mcp.json").exists()) == ("idle", False)
    assert chat.tool_states().count(("Bash", "done")) == 1


def test_a_rule_lasts_for_its_session_or_its_project(api, task, model):
    model.add(run("git status"), run("git status -s"), run("git log"), "Done.")
    chat = feature(api, task)
    decide(chat, scope="session")
    assert chat["pending"]["rule"] == "Bash(git log *)"
    decide(chat, scope="project")
    model.add(run("git log -1"), run("git status"))
    chat = feature(api, task)
    assert (chat.tool_states(), chat["pending"]["input"]["command"]) == (
        [("Bash", "done")],
        "git status",
    )


def test_of_several_calls_at_once_only_the_one_that_was_shown_runs(api, task, model):
    model.add({"tool_use": [call("Bash", command="touch one"), call("Bash", command="touch two")]})
    chat = feature(api, task)
    decide(chat)
    assert [(chat.worktree / name).exists() for name in ("one", "two")] == [True, False]


def test_a_subagents_call_is_held(api, task, model):
    calls = {"tool_use": [call("Bash", command="touch one"), call("Bash", command="touch two")]}
    model.add(use("Agent", description="Do", prompt="Do it."))
    model.scripts["subagent"].append(calls)
    chat = Chat(api, task.pk, workflow="feature")
    with jobs.running():
        for _ in range(2):
            command = until(lambda: chat["pending"], timeout=30)["input"]["command"]
            chat.post("answer", {"allow": command == "touch one"})
    assert chat["status"] == "idle"
    assert [(chat.worktree / name).exists() for name in ("one", "two")] == [True, False]


@pytest.mark.full
def test_the_repositorys_settings_skills_and_servers_load(api, task, model, repository, project):
    settings = {
        "permissions": {"allow": ["Bash(touch *)"], "deny": ["Bash(touch denied)"]},
        "enableAllProjectMcpServers": True,
        "disableAllHooks": True,
    }
    servers = {"mcpServers": {"own": {"command": sys.executable, "args": ["server.py"]}}}
    skill = "---\nname: deploy\ndescription: Ships the zebra.\n---\nGo.\n"
    files = {".claude/settings.json": json.dumps(settings), ".mcp.json": json.dumps(servers)}
    files |= {
        ".claude/skills/deploy/SKILL.md": skill,
        "CLAUDE.md": "Always use tabs.",
        "server.py": MCP_SERVER,
    }
    repos.commit(repository, files)
    model.add(run("touch allowed"), run("touch denied"), use("mcp__own__ping"))
    chat = feature(api, task)
    assert [(chat.worktree / name).exists() for name in ("allowed", "denied")] == [True, False]
    assert chat["pending"]["tool"] == "mcp__own__ping"
    decide(chat)
    last = model.of_kind("main")[-1]
    assert [last.mentions(text) for text in ("Ships the zebra", "Always use tabs", "pong")] == [
        True
    ] * 3


def test_only_the_trusted_start_steer_and_allow(api, task, model, reviewer, project):
    aiko = LocalApi(reviewer)
    model.add(turns.write_plan(), run("touch made"), "Done.", turns.LIST_THREADS)
    chat = feature(api, task)
    plan = Reader(aiko, task.pk)
    plan.comment("hourly", "Unread words.")
    assert plan.submit("request_changes")["delivery"] == "held"
    reviewer.memberships.update(role="developer")
    for path, body in {"answer": {"allow": True}, "messages": {"text": "Hi"}, "retry": {}}.items():
        aiko.post(f"/sessions/{chat.id}/{path}", body, expect=403)
    aiko.post(f"/tasks/{task.pk}/sessions", {"workflow": "bugfix"}, expect=403)
    aiko.put(plan.url, {"content": "# Mine\n"}, expect=403)
    plan.post("feedback", {}, expect=403)
    decide(chat)
    chat.say("Anything open?")
    assert not model.of_kind("main")[-1].mentions("Unread words")
    Reader(api, task.pk).post("feedback", {})
    jobs.run()
    assert model.of_kind("main")[-1].mentions("Unread words")


def test_the_worktree_is_set_up_once_and_a_failure_shows(
    api, task, model, project, repository, monkeypatch
):
    (repository / ".env").write_text("SECRET=1\n")
    monkeypatch.setenv("GITHUB_TOKEN", "the-servers-own")
    url = f"/projects/{project.pk}/commands"
    settings = {"filesToCopy": [".env", "absent"], "variables": {"COLOUR": "indigo"}}
    assert api.patch(url, settings | {"setupScript": "echo $COLOUR\nexit 3"})["variableNames"] == [
        "COLOUR"
    ]
    model.add(
        run("env; git add -A; git status -s"), "Done.", use("Grep", pattern="SECRET", glob=".env")
    )
    chat = feature(api, task)
    shown = chat.messages("setup")[0]["details"]
    assert ("exit code 3" in chat["error"], shown["state"], model.of_kind("main")) == (
        True,
        "failed",
        [],
    )
    assert [text in shown["output"] for text in ("Copied .env", "absent was not", "indigo")] == [
        True
    ] * 3

    api.patch(url, {"setupScript": "echo ran >> ../runs"})
    chat.post("retry")
    jobs.run()
    decide(chat)
    output = str(model.of_kind("main")[1].tool_results[0]["content"])
    assert [
        text in output for text in ("COLOUR=indigo", "the-servers-own", "BANTO_DATA", "A  .env")
    ] == [True, False, False, False]
    assert (chat.worktree.parent / "runs").read_text() == "ran\n"
    assert api.get(f"/tasks/{task.pk}/changes")["items"] == []

    Chat.run(api, task.pk, workflow="explore")
    assert not (chat.worktree / ".env").exists()
    assert (feature(api, task).worktree / ".env").read_text() == "SECRET=1\n"
    api.patch(f"/tasks/{task.pk}", {"status": "done"})
    jobs.run()
    saved = api.get(f"/tasks/{task.pk}")["workspace"]["savedRef"]
    assert ".env" not in repos.git(repository, "ls-tree", "-r", "--name-only", saved)


def test_nothing_that_a_command_starts_outlives_the_turn(api, task, model):
    model.add(run("setsid env -i sleep 600 >/dev/null 2>&1 & echo $! > pid"), "Started.")
    chat = feature(api, task)
    decide(chat)
    pid = int((chat.worktree / "pid").read_text())
    until(lambda: not psutil.pid_exists(pid), timeout=10)


@pytest.mark.parametrize("commit_plan", [True, False])
def test_approve_and_start_continues_the_conversation(api, task, model, commit_plan):
    model.add(
        turns.write_plan(),
        "A zebra of a plan.",
        use("Write", file_path="app.py", content="x"),
        "Built.",
    )
    planning = Chat.run(api, task.pk)
    plan = Reader(api, task.pk)
    started = plan.post(
        "start", {"revision": 2, "note": "Keep it small.", "commitPlan": commit_plan}
    )
    jobs.run()
    first = model.of_kind("main")[2]
    assert (first.mentions("A zebra of a plan."), first.mentions("Keep it small.")) == (True, True)
    assert (started["workflow"], planning["status"], plan["status"]) == (
        "feature",
        "archived",
        "final",
    )
    changed = [file["path"] for file in api.get(f"/tasks/{task.pk}/changes")["items"]]
    assert (plan["planFilePath"] in changed, bool(plan["commit"])) == (commit_plan, commit_plan)
    assert api.get("/tasks")["count"] == 1


@pytest.mark.full
def test_a_branch_follows_its_base_until_it_has_work_and_then_conflicts_go_to_the_agent(
    api, task, model, repository
):
    chat = Chat.run(api, task.pk)
    repos.commit(repository, {"later.py": "1\n"})
    model.add(use("Write", file_path="mine.py", content="mine\n"), "Done.")
    feature(api, task)
    assert (chat.worktree / "later.py").exists()

    repos.git(chat.worktree, "add", "mine.py")
    repos.git(chat.worktree, "commit", "-m", "Mine")
    repos.commit(repository, {"mine.py": "theirs\n"})
    feature(api, task)
    assert api.get(f"/tasks/{task.pk}/changes")["behind"] == 1
    api.post(f"/tasks/{task.pk}/update-from-base")
    jobs.run()
    assert model.of_kind("main")[-1].mentions("these files conflict:\n\n- mine.py")
    api.post(f"/tasks/{task.pk}/pull-request")
    jobs.run()
    assert "conflict markers" in api.get(f"/tasks/{task.pk}/pull-request")["error"]

    (chat.worktree / "mine.py").write_text("both\n")
    api.post(f"/tasks/{task.pk}/pull-request")
    jobs.run()
    assert api.get(f"/tasks/{task.pk}/changes")["behind"] == 0
