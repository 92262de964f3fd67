"""Several real nodes on PostgreSQL and Redis."""

import signal
import subprocess
import sys

import httpx

from tests.support import repos, turns
from tests.support.chat import Chat
from tests.support.github import TOKEN, FakeGitHub
from tests.support.reviews import Reader
from tests.support.sockets import listen, next_event
from tests.support.tasks import add_project, add_task
from tests.support.tickets import Tickets
from tests.support.waiting import until


def workspace(api, task):
    return api.get(f"/tasks/{task}")["workspace"]


def test_work_goes_where_there_is_room_and_a_path_stays_put(cluster, repository, scripted, hold):
    cluster.server.env["BANTO_MAX_AGENTS"] = "1"
    second = cluster.add("second", BANTO_MAX_AGENTS="2")
    api = cluster.start()
    cloned = add_project(api, repository.as_uri())
    local = add_project(api, repository)
    scripted.add(*[{"text": "Thinking", "hold": hold}] * 3)

    tasks = [add_task(api, project) for project in (cloned, local, cloned, local)]
    chats = [Chat(api, task) for task in tasks]
    assert [workspace(api, task)["node"] for task in tasks] == ["second", "first"] * 2
    until(lambda: sum(bool(chat.texts("assistant")) for chat in chats) == 3)
    assert chats[0].worktree.is_relative_to(second.folder)
    hold.set()
    for chat in chats:
        chat.wait_for("idle")

    # The first node reads the second's disk, hears its events, and has it write.
    repos.write(chats[0].worktree, {"new.py": "x\n"})
    assert "new.py" in str(api.get(f"/tasks/{tasks[0]}/changes"))
    with listen(cluster.server, tasks[0], api.headers) as events:
        chats[0].plan_file.write_text("# From an editor\n")
        next_event(events, "plan.changed")
    Reader(api, tasks[0]).edit("an editor", "the other node")
    until(lambda: "the other node" in chats[0].plan_file.read_text())

    assert len(cluster.query("SELECT 1 FROM workspaces_node WHERE hourly_at IS NOT NULL")) == 1
    stranger = cluster.add("stranger", BANTO_SECRET_KEY="another key")
    assert "same BANTO_SECRET_KEY" in stranger.command("serve", "--port", "0").stderr
    alone = cluster.add("alone", BANTO_REDIS_URL="")
    assert "same BANTO_REDIS_URL" in alone.command("serve", "--port", "0").stderr


def test_plans_and_reviews_outlast_their_node(cluster, repository, scripted, hold):
    agents = cluster.split()
    api = cluster.start()
    task = add_task(api, add_project(api, repository))
    scripted.add(turns.write_plan(), {"text": "Half a", "hold": hold}, "Revised.")
    chat, plan = Chat(api, task), Reader(api, task)
    until(lambda: chat.texts("assistant") and plan["content"] == turns.PLAN)
    assert "ANTHROPIC_API_KEY" in api.get("/credential")["name"]

    agents.stop(signal.SIGKILL)
    until(lambda: chat["status"] == "failed")
    assert workspace(api, task)["nodeIsUp"] is False
    assert "is down" in api.get(f"/tasks/{task}/changes", expect=409)["detail"]
    refused = api.post("/projects", {"repository": str(repository)}, expect=422)
    assert "No node that runs agents is up" in refused["detail"]
    plan.edit("an hourly", "a nightly")
    plan.comment("nightly", "Which hour?")
    plan.submit("request_changes")
    assert chat["status"] == "queued"

    agents.start()
    chat.wait_for("idle")
    assert chat.texts("assistant")[-1] == "Revised."
    assert str(scripted.of_kind("main")[-1].body["messages"]).count("Which hour?") == 1
    assert "a nightly job" in chat.plan_file.read_text()

    assert agents.stop() == 0
    assert workspace(api, task)["nodeIsUp"] is False
    plan.finalize()
    agents.start()
    until(lambda: "nightly" in repos.git(chat.worktree, "show", "HEAD"))


def test_a_plain_worker_takes_tracker_jobs(cluster, repository):
    with FakeGitHub() as github:
        cluster.server.env |= {"BANTO_GITHUB_API_URL": github.url, "GITHUB_TOKEN": TOKEN}
        agents = cluster.split()
        api = cluster.start()
        project = add_project(api, repository, githubRepository="octo/demo")
        tickets = Tickets(api, add_task(api, project))
        agents.stop()
        tickets.finalize(turns.PLAN).post("outline")
        tickets.post("publish")

        worker = cluster.add("worker", BANTO_URL="")
        command = [sys.executable, "-m", "celery", "-A", "banto", "worker"]
        wrong = worker.env | {"BANTO_SECRET_KEY": "another key"}
        refused = subprocess.run(command, env=wrong, capture_output=True, text=True, timeout=60)
        assert "same BANTO_SECRET_KEY" in refused.stderr
        assert github.issues == []
        with worker.log_file.open("w") as log:
            worker.process = subprocess.Popen(command, env=worker.env, stdout=log, stderr=log)
        until(lambda: not tickets["publishing"])
        assert (tickets.each("state"), len(github.issues)) == (["published"] * 2, 3)
        assert f"({cluster.server.url}/" in github.issues[1]["body"]
        assert sorted(cluster.query("SELECT name FROM workspaces_node")) == [
            ("agents",),
            ("first",),
        ]
        assert httpx.get(f"{cluster.server.url}/healthz").json()["node"] == "first"
