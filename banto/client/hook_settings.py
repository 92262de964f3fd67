"""Adding banto's hook to the person's own Claude Code settings, and taking it out."""

import json
import shlex
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from banto.client import disk, login, output
from banto.client.connection import Json
from banto.client.errors import Failure
from workspaces.agent import operator

ENDING = " -m banto hook run"
# The first shows the link, the second waits for the review, and the third passes notes on.
SECONDS = {"PreToolUse": 30, "PermissionRequest": 86_400, "PostToolUse": 30}


def install(options: Namespace) -> None:
    path = _path()
    settings = _without_ours(_read(path))
    # With no shell in between, the hook can tell when Claude Code has gone.
    command = f"exec {shlex.quote(sys.executable)} -P{ENDING}"
    for event, seconds in SECONDS.items():
        hook = {"type": "command", "command": command, "timeout": seconds}
        entry = {"matcher": "ExitPlanMode", "hooks": [hook]}
        settings.setdefault("hooks", {}).setdefault(event, []).append(entry)
    _write(path, settings)
    if notice := idle_notice():
        output.say(f"Added to {path}.")
        output.warn(notice)
    else:
        output.say(f"Added to {path}. Claude Code's next sessions send their plans for review.")


def uninstall(options: Namespace) -> None:
    path = _path()
    if _has_ours(path):
        _write(path, _without_ours(_read(path)))
        output.say(f"Removed from {path}.")
    else:
        output.say(f"{path} has no hook of banto's.")


def idle_notice() -> str:
    """What to tell a person whose hook is installed but has no token: it fails in silence."""
    try:
        login.chosen()
    except Failure as failure:
        with suppress(Failure, OSError):
            if _has_ours(_path()):
                return f"The hook in Claude Code sends no plan until you are signed in. {failure}"
    return ""


def _path() -> Path:
    return operator.folder() / "settings.json"


def _has_ours(path: Path) -> bool:
    return _without_ours(_read(path)) != _read(path)


def _read(path: Path) -> Json:
    try:
        found = json.loads(path.read_bytes().strip() or b"{}")
    except FileNotFoundError:
        return {}
    except ValueError:
        found = None
    hooks = found.get("hooks", {}) if isinstance(found, dict) else None
    if not (isinstance(hooks, dict) and all(map(_is_list_of_entries, hooks.values()))):
        raise Failure(f"{path} is not valid settings JSON. It was left as it is.")
    return dict(found)


def _is_list_of_entries(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(one, dict) and _is_list_of_entries(one.get("hooks", [])) for one in value
    )


def _is_ours(hook: Json) -> bool:
    return str(hook.get("command")).endswith(ENDING)


def _without_ours(settings: Json) -> Json:
    """Whatever becomes empty by that goes too."""
    for event, entries in list(settings.get("hooks", {}).items()):
        for entry in [one for one in entries if any(map(_is_ours, one.get("hooks", [])))]:
            entry["hooks"] = [hook for hook in entry["hooks"] if not _is_ours(hook)]
            if not entry["hooks"]:
                entries.remove(entry)
            if not entries:
                del settings["hooks"][event]
            if not settings["hooks"]:
                del settings["hooks"]
    return settings


def _write(path: Path, settings: Json) -> None:
    disk.replace(path, json.dumps(settings, indent=2, ensure_ascii=False) + "\n")
