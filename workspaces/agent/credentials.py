"""Which credential the agent uses, and the API key that an admin can enter."""

import json
import os
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from workspaces import access, crypto, limits
from workspaces.agent import operator
from workspaces.errors import Refused
from workspaces.models import ModelKey, Node, User

CLOUDS = {
    "CLAUDE_CODE_USE_BEDROCK": "Amazon Bedrock",
    "CLAUDE_CODE_USE_VERTEX": "Google Vertex AI",
    "CLAUDE_CODE_USE_FOUNDRY": "Microsoft Foundry",
}
# In the order in which Claude Code prefers them.
VARIABLES = ("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN")
TRIAL = {
    "model": "claude-haiku-4-5",
    "max_tokens": 1,
    "messages": [{"role": "user", "content": "."}],
}


def in_use() -> str:
    """Its name, for people. Empty when there is none."""
    if cloud := _cloud():
        return cloud
    if stored := ModelKey.objects.first():
        return f"the API key ending in {stored.ending}, entered in banto"
    names = [name for name in VARIABLES if _variable(name)]
    if operator.settings().get("apiKeyHelper") and names in ([], ["CLAUDE_CODE_OAUTH_TOKEN"]):
        return "the apiKeyHelper in Claude Code's settings on the server"
    if names:
        is_set_there = names[0] in operator.variables()
        return f"{names[0]} from {'Claude Code’s settings' if is_set_there else 'the environment'}"
    return "Claude Code's own sign-in on the server" if _is_signed_in() else ""


def for_new_sessions() -> str:
    """A node that serves pages only speaks for those that run agents."""
    if settings.MAX_AGENTS:
        return in_use()
    working = Node.objects.filter(max_agents__gt=0).exclude(credential="")
    return working.values_list("credential", flat=True).first() or in_use()


def report() -> None:
    name = in_use()
    if (stale := Node.objects.filter(pk=settings.NODE_ID).exclude(credential=name)).exists():
        stale.update(credential=name)


def variables() -> dict[str, str]:
    """A stored key goes before any other, so that a wrong one can be mended with no restart."""
    stored = ModelKey.objects.first()
    if stored is None or _cloud():
        return {}
    return {"ANTHROPIC_AUTH_TOKEN": "", "ANTHROPIC_API_KEY": crypto.decrypt(stored.encrypted_key)}


def store(key: str, *, by: User) -> None:
    access.require_admin(by)
    key, encrypted = key.strip(), crypto.encrypt_token(key)
    if len(key) < 12:
        raise Refused("That is too short for an API key. Copy the whole of it.")
    if cloud := _cloud():
        raise Refused(f"This server is set to use {cloud}, which takes no such key.")
    try_key(key)
    fields = {"encrypted_key": encrypted, "ending": key[-4:], "set_by": by}
    ModelKey.objects.update_or_create(pk=1, defaults=fields)


def forget(*, by: User) -> None:
    access.require_admin(by)
    ModelKey.objects.all().delete()


def key_in_use() -> str:
    """Empty when the credential is of a kind that only Claude Code can try."""
    if stored := variables():
        return stored["ANTHROPIC_API_KEY"]
    return "" if _cloud() or _variable("ANTHROPIC_AUTH_TOKEN") else _variable("ANTHROPIC_API_KEY")


def try_key(key: str) -> None:
    """Ask for one token."""
    import httpx  # An idle server is spared its megabytes.

    address = (_variable("ANTHROPIC_BASE_URL") or "https://api.anthropic.com").rstrip("/")
    headers = {"x-api-key": key, "anthropic-version": "2023-06-01"}
    try:
        response = httpx.post(f"{address}/v1/messages", json=TRIAL, headers=headers, timeout=20)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise Refused(
            f"The key could not be tried: the model provider did not answer "
            f"({type(error).__name__}). Check the network, any proxy and ANTHROPIC_BASE_URL."
        ) from None
    if response.status_code in (401, 403):
        raise Refused("The model provider rejected the key. Copy it again from its console.")
    # A limit or an unknown model is found only after the key has been accepted.
    if response.is_success or response.status_code == 429 or "model: " in response.text:
        return
    said = limits.clip(response.text.replace(key, "…"), 300)
    raise Refused(f"The model provider answered {response.status_code}: {said}")


def _variable(name: str) -> str:
    return operator.variables().get(name, os.environ.get(name, ""))


def _cloud() -> str:
    chosen = (name for flag, name in CLOUDS.items() if _variable(flag) not in ("", "0", "false"))
    return next(chosen, "")


def _is_signed_in() -> bool:
    """On macOS the sign-in is in the keychain, and only the account is noted in a file."""
    with suppress(OSError, ValueError, TypeError):
        folder = os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()
        noted = json.loads(Path(folder, ".claude.json").read_bytes())
        if "oauthAccount" in noted or "primaryApiKey" in noted:
            return True
    return (operator.folder() / ".credentials.json").exists()
