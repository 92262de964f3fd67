import json

import pytest

from banto.doctor import agent
from tests.support import sandbox
from workspaces.agent import cli_settings
from workspaces.errors import Refused
from workspaces.models import Node

pytestmark = pytest.mark.full


def examine(server, **variables):
    done = server.command("doctor", "--json", **variables)
    found = {one["name"]: one for one in json.loads(done.stdout)}
    failed = [name for name, one in found.items() if one["state"] == "failed"]
    assert done.returncode == bool(failed), done.stderr
    return found, failed


def test_it_passes_a_sound_installation_and_finds_each_fault(
    server, served_api, repository, scripted
):
    served_api.post("/projects", {"repository": str(repository)})
    found, _ = examine(server, BANTO_URL=server.url)
    assert {one["state"] for one in found.values()} == {"ok"}, found
    assert len(found) == 9
    assert "ANTHROPIC_API_KEY" in found["Model credentials"]["text"]

    served_api.patch("/projects/1", {"githubRepository": "octo/demo", "token": "any"})
    scripted.add({"status": 401}, kind="side")
    broken = {
        "BANTO_URL": sandbox.NOWHERE,
        "BANTO_REDIS_URL": "redis://127.0.0.1:9",
        "PATH": "/nowhere",
    }
    assert examine(server, **broken)[1] == [
        "git",
        "Model credentials",
        "Redis",
        "Tracker of BIL",
        "Public URL",
    ]
    found, failed = examine(server, BANTO_DATABASE_URL="postgres://127.0.0.1:9/banto")
    assert (failed, found["Hook"]["state"]) == (["Database"], "skipped")


def test_it_notices_when_claude_code_does_not_call_its_hook(db, monkeypatch):
    """As under a managed policy that switches hooks off."""
    usual = cli_settings.as_json

    def without_hooks(*arguments):
        return json.dumps(json.loads(usual(*arguments)) | {"disableAllHooks": True})

    monkeypatch.setattr(cli_settings, "as_json", without_hooks)
    with pytest.raises(Refused, match="did not call its hook"):
        agent.hook()


def test_it_takes_no_error_page_for_the_guard(admin, live_server):
    Node.objects.update(hook_url=f"{live_server.url}/another-program")
    with pytest.raises(Refused, match="Something other than banto"):
        agent.guard()
