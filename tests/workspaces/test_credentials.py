import json
import os
from pathlib import Path

import pytest

from tests.support.api import LocalApi
from tests.support.chat import Chat
from workspaces.agent import credentials
from workspaces.models import ModelKey

KEY = "sk-ant-entered-by-the-admin-7890"


def test_an_admins_key_is_tried_stored_and_used_at_once(
    api, admin, task, model, client, monkeypatch
):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    client.force_login(admin)
    page = client.get(f"/tasks/{task.pk}/start/").text
    assert all(words in page for words in ("no model credentials", "Test and save", "banto demo"))

    model.add({"status": 401}, {"status": 500}, kind="side")
    for said in ("rejected", "answered 500"):
        assert said in LocalApi(admin).put("/credential", {"apiKey": KEY}, expect=422)["detail"]
    assert api.get("/credential")["name"] is None
    LocalApi(admin).put("/credential", {"apiKey": f" {KEY}\n"})
    assert KEY not in ModelKey.objects.get().encrypted_key
    page = client.get(f"/tasks/{task.pk}/start/").text
    assert "ending in 7890" in page
    assert KEY not in page

    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "an-old-token")
    assert Chat.run(api, task.pk)["status"] == "idle"
    headers = model.of_kind("main")[0].headers
    assert (headers["x-api-key"], "an-old-token" in str(headers)) == (KEY, False)
    assert "ANTHROPIC_AUTH_TOKEN" in LocalApi(admin).delete("/credential")["name"]


@pytest.mark.parametrize(
    ("theirs", "name"),
    [
        ({"env": {"CLAUDE_CODE_USE_BEDROCK": "1", "ANTHROPIC_API_KEY": "k"}}, "Amazon Bedrock"),
        ({"env": {"ANTHROPIC_API_KEY": "k"}}, "ANTHROPIC_API_KEY from Claude Code’s settings"),
        ({"apiKeyHelper": "pass key"}, "the apiKeyHelper in Claude Code's settings on the server"),
        ({"env": {"CLAUDE_CODE_USE_VERTEX": "0"}}, ""),
    ],
)
def test_the_credential_in_use_is_named(db, theirs, name):
    folder = Path(os.environ["CLAUDE_CONFIG_DIR"])
    folder.mkdir()
    (folder / "settings.json").write_text(json.dumps(theirs))
    assert credentials.in_use() == name
