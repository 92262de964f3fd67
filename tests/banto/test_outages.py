"""A real server, while something that it needs is taken away."""

import signal
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import httpx
import psycopg
import pytest
import redis
from celery.beat import SchedulingError
from celery.exceptions import OperationalError as BrokerError
from websockets.exceptions import ConnectionClosed

from tests.support import repos, services, turns
from tests.support.chat import Chat
from tests.support.reviews import Reader
from tests.support.server import has_ended
from tests.support.sockets import listen, next_event
from tests.support.tasks import add_project, add_task
from tests.support.terminal import Viewer, skip_onboarding
from tests.support.waiting import until
from workspaces import outages


def times_heard(scripted, text):
    return str(scripted.of_kind("main")[-1].body["messages"]).count(text)


def test_only_a_redis_that_is_out_of_reach_is_an_outage(settings):
    settings.REDIS_URL = "redis://127.0.0.1:9"
    unsent = SchedulingError()
    unsent.__context__ = BrokerError()
    away = [unsent, redis.TimeoutError(), redis.BusyLoadingError()]
    assert {outages.explain(error) for error in away} == {outages.REDIS}
    assert outages.explain(redis.ResponseError()) == outages.explain(ConnectionError()) == ""


def test_a_kill_during_a_review_loses_nothing_and_repeats_nothing(cluster, repository, scripted):
    api, server = cluster.start(), cluster.server
    scripted.add(turns.write_plan(), "Planned.", "Revised.")
    chat, plan = Chat(api, add_task(api, add_project(api, repository))), Reader(api, 1)
    chat.wait_for("idle")
    plan.comment("hourly", "Too often.")

    with psycopg.connect(cluster.database_url) as obstacle, ThreadPoolExecutor() as person:
        # The review is stored by now, and the agent's message is not.
        obstacle.execute("LOCK TABLE workspaces_message IN EXCLUSIVE MODE")
        submitting = person.submit(plan.submit, "request_changes")
        until(lambda: cluster.query("SELECT 1 FROM pg_locks WHERE NOT granted"))
        server.stop(signal.SIGKILL)
        assert isinstance(submitting.exception(), httpx.TransportError)
    server.start()
    assert (plan.items("reviews"), plan.threads[0]["pending"]) == ([], True)

    cluster.redis.stop()  # so that the kill is sure to come before the turn
    plan.submit("request_changes")
    server.stop(signal.SIGKILL)
    cluster.redis.start()
    server.start()
    until(lambda: chat.texts("assistant")[-1] == "Revised.")
    chat.wait_for("idle")
    assert (len(plan.items("reviews")), times_heard(scripted, "Too often.")) == (1, 1)


def test_sigterm_ends_agents_commands_terminals_and_git(server, served_api, repository, scripted):
    api = served_api
    skip_onboarding(server, repository)
    scripted.add(turns.use("Bash", command="setsid sleep 600 & sleep 600"))
    working = Chat(api, add_task(api, add_project(api, repository)), workflow="feature")
    working.wait_for("waiting")
    working.post("answer", {"allow": True})
    until(lambda: [one.name() for one in server.descendants()].count("sleep") == 2)
    terminal = Chat(api, add_task(api, add_project(api, repository)), workflow="terminal")
    until(lambda: len(scripted.of_kind("main")) == 2)

    with socket.create_server(("127.0.0.1", 0)) as silent:
        fetching = add_task(api, add_project(api, repository))
        remote = f"https://127.0.0.1:{silent.getsockname()[1]}/billing.git"
        repos.git(repository, "remote", "add", "origin", remote)
        waiting = Chat(api, fetching)
        with silent.accept()[0]:
            started = server.descendants()
            server.process.terminate()
            assert server.process.wait(10) == 0
            until(lambda: all(map(has_ended, started)), timeout=10)
    assert "did not end in time" in server.log
    with closing(sqlite3.connect(Path(server.env["BANTO_DATA_DIR"], "banto.db"))) as database:
        assert database.execute("SELECT is_up FROM workspaces_node").fetchall() == [(0,)]

    repos.git(repository, "remote", "remove", "origin")
    server.start()
    assert [chat["status"] for chat in (working, terminal)] == ["failed", "idle"]
    waiting.wait_for("idle")


def test_redis_is_restarted(cluster, repository, scripted):
    agents = cluster.split()
    skip_onboarding(agents, repository)
    api = cluster.start()
    scripted.add(turns.write_plan(), "Planned.", "In the terminal.")
    chat = Chat(api, add_task(api, add_project(api, repository)))
    chat.wait_for("idle")
    terminal = Chat(api, add_task(api, add_project(api, repository)), workflow="terminal")
    with Viewer(api, terminal.id) as viewer, listen(cluster.server, 1, api.headers) as events:
        viewer.wait_for("In the terminal.")
        cluster.redis.stop()
        chat.send("Sent without Redis.")
        assert "does not answer" in api.get("/tasks/1/changes", expect=409)["detail"]
        with pytest.raises(ConnectionClosed, match="4000"):
            next_event(events, "nothing")
    assert chat["status"] == "queued"

    scripted.add("Heard.", "Still here.")
    cluster.redis.start()
    chat.wait_for("idle")
    assert times_heard(scripted, "Sent without Redis.") == 1

    def hears_events():  # A socket may be told once more to come back.
        with suppress(ConnectionClosed), listen(cluster.server, 1, api.headers) as events:
            with chat.plan_file.open("a") as file:
                file.write("More.\n")
            return next_event(events, "plan.changed")

    until(hears_events)
    terminal.send("Are you there?")
    until(lambda: len(scripted.of_kind("main")) == 5)
    assert cluster.query("SELECT count(*) FROM workspaces_turn WHERE session_id = 2") == [(1,)]
    assert outages.REDIS in cluster.server.log


def test_the_database_is_briefly_away(cluster, postgres, repository, scripted, hold):
    api = cluster.start()
    scripted.add({"text": "Begun", "hold": hold, **turns.use("Read", file_path="app.py")}, "Done.")
    chat = Chat(api, add_task(api, add_project(api, repository)))
    until(lambda: chat.texts("assistant"))
    postgres.stop()
    try:
        assert api.get("/tasks/1", expect=503) == {"detail": outages.DATABASE}
        assert httpx.get(f"{cluster.server.url}/healthz").status_code == 503
        chat.post("messages", {"text": "Never acknowledged."}, expect=503)
    finally:
        postgres.start()
    hold.set()
    chat.wait_for("idle")
    assert (chat.texts("assistant"), chat.texts("user")) == (
        ["Begun", "Done."],
        ["Plan the retries."],
    )
    assert outages.DATABASE in cluster.server.log

    # More people at once than PostgreSQL takes connections, behind one slow transaction.
    with ThreadPoolExecutor(120) as people, httpx.Client(limits=httpx.Limits(), timeout=60) as web:
        with psycopg.connect(cluster.database_url) as obstacle:
            obstacle.execute("LOCK TABLE workspaces_apitoken")
            url = f"{cluster.server.url}/api/tasks/1"
            answers = [people.submit(web.get, url, headers=api.headers) for _ in range(120)]
            until(lambda: len(cluster.server.connections()) >= 120)
        assert {answer.result().status_code for answer in answers} == {200}


def test_a_turn_outlasts_a_connection_that_was_cut_just_before_a_write(
    cluster, repository, scripted, hold
):
    api = cluster.start()
    scripted.add({"text": "Begun", "hold": hold})
    chat = Chat(api, add_task(api, add_project(api, repository)))
    until(lambda: chat.texts("assistant"))
    with psycopg.connect(cluster.database_url) as database:
        database.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    hold.set()
    chat.wait_for("idle")
    assert chat.texts("assistant") == ["Begun"]


@pytest.fixture
def small_disk(server, _installation):
    """Puts the data folder on a file system of 32 MB, which only the server can see."""
    data, unshare = (
        Path(server.env["BANTO_DATA_DIR"]),
        services.program("unshare", package="util-linux"),
    )
    script = 'mount -t tmpfs -o size=32m none "$0" && cp -R "$1/." "$0" && shift && exec "$@"'
    mounting = [unshare, "--map-root-user", "--mount", "sh", "-c", script, data, _installation[0]]
    server.serving = [*mounting, *server.serving]
    return lambda: Path(f"/proc/{server.process.pid}/root{data}")


def test_the_disk_fills_up(small_disk, server, served_api, repository, scripted, hold):
    api = served_api
    scripted.add(turns.write_plan(), {"text": "Begun", "hold": hold})
    chat, plan = Chat(api, add_task(api, add_project(api, repository))), Reader(api, 1)
    until(lambda: chat.texts("assistant"))
    with suppress(OSError), (small_disk() / "filler").open("wb", buffering=0) as filler:
        while filler.write(b"x" * 4096):
            pass

    acknowledged, status = [], 200
    while status < 300:  # The database has some room left inside its files.
        body = f"{len(acknowledged)} {'word ' * 10_000}".strip()
        status, answer = api.send("POST", "/api/tasks/1/plan/threads", {"body": body})
        acknowledged += [body] * (status < 300)
    assert (status, outages.DISK in answer.decode()) == (503, True)
    assert plan["content"] == turns.PLAN
    agent = server.descendants()
    hold.set()
    until(lambda: all(map(has_ended, agent)))

    (small_disk() / "filler").unlink()
    until(lambda: chat["status"] in ("idle", "failed"))
    assert [thread["comments"][0]["body"] for thread in plan.threads] == acknowledged
    scripted.add("There is room again.")
    chat.send("Go on.")
    until(lambda: chat.texts("assistant")[-1] == "There is room again.")
    assert plan["content"] == turns.PLAN
    assert outages.DISK in server.log
