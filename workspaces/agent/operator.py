"""The Claude Code settings of the user that this process runs as."""

import json
import os
from pathlib import Path
from typing import Any

from workspaces.agent import launcher


def folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def settings() -> dict[str, Any]:
    try:
        found = json.loads((folder() / "settings.json").read_bytes())
    except (OSError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}


def variables() -> dict[str, str]:
    """Those of their `env` that an agent may be given."""
    own = settings().get("env")
    items = own.items() if isinstance(own, dict) else ()
    return {name: str(value) for name, value in items if launcher.is_allowed(name)}
