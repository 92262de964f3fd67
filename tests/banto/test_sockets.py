"""Every socket, against the least role that may listen."""

import json
import re
import secrets

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.support import people, repos
from tests.support.terminal import skip_onboarding
from workspaces import routing

ROLES = ["anonymous", "outsider", "reviewer", "developer", "admin"]
TABLE = {
    "/ws/me/": "outsider",
    "/ws/projects/1/": "reviewer",
    "/ws/tasks/1/": "reviewer",
    "/ws/sessions/1/terminal/": "admin",
}


@pytest.fixture
def cast(served_api, repository, tmp_path):
    api = served_api
    for folder in (repository, repos.make(tmp_path / "other")):
        api.post("/projects", {"repository": str(folder)})
    api.post("/tasks", {"projectId": 1, "title": "Retry"})
    return {
        "outsider": people.invite(api, 2, "ravi", "developer"),
        "reviewer": people.invite(api, 1, "aiko", "reviewer"),
        "developer": people.invite(api, 1, "tomas", "developer"),
        "admin": api,
    }


def listen(server, path, api=None):
    headers = api.headers if api else {}
    return connect(f"ws://127.0.0.1:{server.port}{path}", additional_headers=headers, proxy=None)


def wait_for(socket, kind):
    """The events before one of this kind."""
    events = []
    while (event := json.loads(socket.recv(30)))["type"] != kind:
        events.append(event)
    return [*events, event]


def test_the_table_has_every_socket():
    *routes, _the_rest = routing.routes
    assert all(any(route.pattern.match(path[1:]) for path in TABLE) for route in routes)


def test_each_role_hears_what_it_may_and_no_more(server, cast, repository):
    skip_onboarding(server, repository)
    cast["admin"].post("/tasks/1/sessions", {"workflow": "terminal"})
    for path, needed in TABLE.items():
        for role in ROLES:
            if ROLES.index(role) >= ROLES.index(needed):
                with listen(server, path, cast[role]) as socket:
                    assert socket.response.status_code == 101
            else:
                status = {"anonymous": "401", "outsider": "404"}.get(role, "403")
                with (
                    pytest.raises(InvalidStatus, match=status),
                    listen(server, path, cast.get(role)),
                ):
                    pass


def test_an_open_socket_follows_its_persons_access(server, cast):
    admin, aiko, tomas = cast["admin"], cast["reviewer"], cast["developer"]
    with (
        listen(server, "/ws/tasks/1/", aiko) as task,
        listen(server, "/ws/projects/1/", aiko) as board,
        listen(server, "/ws/me/", aiko) as own,
        listen(server, "/ws/tasks/1/", tomas) as other,
    ):
        admin.delete(f"/projects/1/members/{aiko.get('/me')['id']}")
        for socket in (task, board):
            with pytest.raises(ConnectionClosed, match="4404"):
                wait_for(socket, "nothing")
        wait_for(own, "role.changed")
        admin.post("/projects/2/members", {"username": "aiko", "role": "reviewer"})
        wait_for(own, "role.changed")

        admin.patch("/tasks/1", {"title": "Secret"})
        new = admin.post("/tasks", {"projectId": 2, "title": "Hers"})
        assert wait_for(own, "task.changed") == [{"type": "task.changed", "taskId": new["id"]}]

        wait_for(other, "task.changed")
        tomas.delete(f"/me/tokens/{tomas.get('/me/tokens')['items'][0]['id']}")
        with pytest.raises(ConnectionClosed, match="4401"):
            wait_for(other, "nothing")


def test_a_page_is_told_what_it_missed_before_its_socket_opened(server, cast):
    admin = cast["admin"]
    with server.signed_in() as browser:
        path = re.search(r'data-socket="([^"]+)"', browser.get("/tasks/1/activity/").text)[1]

    def heard(path):
        with listen(server, path, admin) as socket:
            admin.put("/tasks/1/plan", {"content": f"# {secrets.token_hex()}\n"})
            return [event["type"] for event in wait_for(socket, "plan.changed")]

    admin.post("/tasks", {"projectId": 1, "title": "Another task"})
    assert not {"task.changed", "anything.changed"} & {*heard(path)}

    for title in ("Renamed", "Renamed again"):
        admin.patch("/tasks/1", {"title": title})
    with listen(server, path, admin) as socket:
        assert wait_for(socket, "task.changed")[-1]["taskId"] == 1

    for unknown in ("another-process.1", "", f"{path.partition('=')[2]}999", "%00.x"):
        assert heard(f"/ws/tasks/1/?since={unknown}")[0] == "anything.changed"
