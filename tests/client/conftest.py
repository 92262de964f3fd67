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
    return Machine(tmp_path / "laptop", BANTO_URL=api.server.url, BANTO_TOKEN=token)


@pytest.fixture
def far_away(server):
    """A name for the loopback address that the client does not take for its own machine."""
    server.env["BANTO_URL"] = "http://127.1"
    return lambda machine: machine.env.update(BANTO_URL=f"http://127.1:{server.port}")
