"""The real command, as a real process."""

import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support import turns
from tests.support.chat import Chat
from tests.support.server import has_ended
from tests.support.sockets import listen, next_event
from tests.support.waiting import until


@pytest.fixture
def api(served_api):
    return served_api


@pytest.fixture
def project(api, repository):
    return api.post("/projects", {"name": "Billing", "repository": str(repository)})["id"]


@pytest.fixture
def task(api, project):
    return api.post("/tasks", {"projectId": project, "title": "Retries"})["id"]


def test_it_starts_from_nothing_and_refuses_what_it_cannot_do(server):
    server.start()
    assert f"Create the first admin: {server.url}/setup/" in server.log
    assert httpx.get(f"{server.url}/healthz").json()["status"] == "ok"
    assert "/api/tasks/{id}/plan" in httpx.get(f"{server.url}/api/openapi.json").json()["paths"]
    assert "BANTO_URL" in httpx.get(server.url, headers={"Host": "elsewhere.test"}).text

    huge = httpx.post(f"{server.url}/api/tasks", content=iter([b"x" * 2**20] * 11))
    assert (huge.status_code, "10 MiB" in huge.json()["detail"]) == (413, True)

    assert "Another banto is serving" in server.command("serve", "--port", "0").stderr
    other_folder = str(server.folder / "other")
    taken = server.command("serve", "--port", str(server.port), BANTO_DATA_DIR=other_folder)
    assert (taken.returncode, "--port" in taken.stderr) == (1, True)
    assert "BANTO_MAX_AGENTS" in server.command("serve", BANTO_MAX_AGENTS="many").stderr
    assert "no active account" in server.command("token", "nobody").stderr

    with socket.create_connection(("127.0.0.1", server.port)) as idle:
        idle.sendall(b"GET /healthz HTTP/1.1\r\n")  # a request with no application yet
        assert server.stop(signal.SIGINT) == 0


def test_a_change_on_disk_is_pushed_to_every_socket(server, api, task):
    chat = Chat(api, task)
    chat.wait_for("idle")
    file = chat.plan_file
    with listen(server, task, api.headers) as one, listen(server, task, api.headers) as other:
        file.write_text("# Edited in an editor\n")
        events = [next_event(one, "plan.changed"), next_event(other, "plan.changed")]
    plan = api.get(f"/tasks/{task}/plan")
    assert events[0] == events[1]
    assert events[0].pop("updatedAt")[:19] == plan["updatedAt"][:19]
    assert events[0] == {
        "type": "plan.changed",
        "taskId": task,
        "planId": plan["id"],
        "revision": 2,
    }


def test_sockets_admit_only_members_from_this_origin(server, api, task):
    server.command("shell", "-c", "User.objects.create_user('ravi')")
    with server.signed_in() as browser:
        cookie = {"Cookie": f"banto_session={browser.cookies['banto_session']}"}

        refusals = [
            ({}, 401),
            (cookie | {"Origin": "http://elsewhere.test"}, 403),
            ({"Authorization": f"Bearer {server.token_for('ravi')}"}, 404),
        ]
        for headers, status in refusals:
            with pytest.raises(InvalidStatus, match=str(status)), listen(server, task, headers):
                pass

        with listen(server, task, cookie | {"Origin": server.url}) as events:
            api.patch(f"/tasks/{task}", {"title": "Renamed"})
            assert next_event(events, "task.changed")["taskId"] == task
            browser.post("/logout/", data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
            with pytest.raises(ConnectionClosed, match="4401"):
                next_event(events, "nothing")


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_session_resumes_after_a_restart(server, api, task, scripted, hold, how):
    scripted.add(turns.ask(), turns.write_plan(), {"text": "Half a", "hold": hold}, "Resumed.")
    chat = Chat(api, task)
    chat.wait_for("waiting")
    server.stop(how)
    server.start()

    chat.post("answer", {"answers": {turns.QUESTION: "Pause it"}})
    until(lambda: chat.texts("assistant"))
    chat.send("Queued before the restart.")
    children = server.descendants()
    assert children
    server.stop(how)
    until(lambda: all(map(has_ended, children)))
    server.start()

    until(lambda: chat.texts("assistant")[-1] == "Resumed.")
    chat.wait_for("idle")
    conversation = str(scripted.of_kind("main")[-1].body["messages"])
    for text in ("Plan the retries.", "Pause it", "Queued before the restart."):
        assert conversation.count(text) == 1
    assert api.get(f"/tasks/{task}/plan")["content"] == turns.PLAN


def test_five_agents_stream_while_three_people_write(server, api, project, scripted, hold):
    scripted.add(*[{"text": "word " * 400, "delay": 0.005, "hold": hold}] * 5)
    made = [api.post("/tasks", {"projectId": project, "title": f"Task {n}"}) for n in range(5)]
    chats = [Chat(api, task["id"]) for task in made]
    until(lambda: all(chat.texts("assistant") for chat in chats))

    def write(task):
        for number in range(20):
            api.put(f"/tasks/{task['id']}/plan", {"content": f"# Edit {number}\n"})
            api.patch(f"/tasks/{task['id']}", {"description": f"Thought {number}"})
        return api.get(f"/tasks/{task['id']}/plan")["revision"]

    with ThreadPoolExecutor(3) as people:
        assert list(people.map(write, made[:3])) == [21] * 3
    for chat in chats:
        assert chat.post("stop")["status"] == "running"
        chat.wait_for("idle")
    assert "locked" not in server.log
