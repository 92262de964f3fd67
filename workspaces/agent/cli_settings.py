"""The settings that the CLI gets on its command line, so that none is written to a repository."""

import json
from typing import Any

from workspaces.agent import operator
from workspaces.agent.workflows import ToolPolicy

# Longer than the database's busy time-out, so that a slow decision is still a decision.
HOOK_SECONDS = 30
# This hook's answer is a person's review.
REVIEW_SECONDS = 86_400


def as_json(policy: ToolPolicy, server_url: str) -> str:
    """One value of the wrong type makes the CLI drop all of this silently."""

    def entry(event: str, path: str) -> dict[str, Any]:
        hook = {
            "type": "http",
            "url": server_url + path,
            "timeout": REVIEW_SECONDS if event == "PermissionRequest" else HOOK_SECONDS,
            "headers": {"Authorization": "Bearer $BANTO_HOOK_TOKEN"},
            "allowedEnvVars": ["BANTO_HOOK_TOKEN"],
        }
        return {
            "matcher": "*",
            "hooks": [hook | ({"onFailure": "block"} if policy.fails_closed else {})],
        }

    hooks = {event: [entry(event, path)] for event, path in policy.hooks.items()}
    settings = {**policy.settings, "hooks": hooks, "disableAllHooks": False}
    if isinstance(helper := operator.settings().get("apiKeyHelper"), str):
        settings["apiKeyHelper"] = helper
    return json.dumps(settings)
