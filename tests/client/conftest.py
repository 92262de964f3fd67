import socket

import pytest

from tests.support.console import Machine


@pytest.fixture
def api(served_api, repository):
    served_api.post("/projects", {"repository": str(repository)})
    served_api.post("/tasks", {"projectId": 1, "title": "Retry"})
    return served_api


@pytest.fixture
def machine(tmp_path, api):
    token = api.headers["Authorization"].split()[1]
    url = api.server.env.get("BANTO_URL", api.server.url)
    return Machine(tmp_path / "laptop", BANTO_URL=url, BANTO_TOKEN=token)


@pytest.fixture
def far_away(server):
    """A name for the loopback address that the client does not take for its own machine."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        server.port = free.getsockname()[1]
    server.env["BANTO_URL"] = f"http://127.1:{server.port}"
