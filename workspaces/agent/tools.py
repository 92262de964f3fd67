"""banto's own tools for the agent, which sees them as `mcp__banto__<name>`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workspaces.git import history
from workspaces.models import Turn

SERVER = "banto"
PREFIX = f"mcp__{SERVER}__"


@dataclass(frozen=True)
class AgentTool:
    """`run` gets arguments that fit the schema. A `Refused` from it is shown to the model."""

    name: str
    label: str
    icon: str
    description: str
    properties: dict[str, Any]
    run: Callable[[Turn, dict[str, Any]], str]
    required: tuple[str, ...] = ()

    @property
    def schema(self) -> dict[str, Any]:
        return {
            "type": "object",
            "properties": self.properties,
            "required": list(self.required),
            "additionalProperties": False,
        }


registry: dict[str, AgentTool] = {}


def register(tool: AgentTool) -> None:
    registry[PREFIX + tool.name] = tool


def _in_worktree(read: Callable[..., str]) -> Callable[[Turn, dict[str, Any]], str]:
    def run(turn: Turn, arguments: dict[str, Any]) -> str:
        return read(turn.session.task.workspace.folder, **arguments) or "Nothing found."

    return run


PATH = {"type": "string", "description": "A file or folder, relative to the repository's root."}
REVISION = {"type": "string", "description": "A commit, tag or branch, such as HEAD~3."}
LINE = {"type": "integer", "minimum": 1}

GIT_TOOLS = [
    AgentTool(
        name="git_log",
        label="Git log",
        icon="branch",
        description="List commits, newest first: hash, date, author and subject.",
        properties={
            "revision": REVISION,
            "path": PATH,
            "search": {"type": "string", "description": "Only commits that add or remove this."},
            "limit": {"type": "integer", "minimum": 1, "maximum": 200, "default": 30},
        },
        run=_in_worktree(history.log),
    ),
    AgentTool(
        name="git_show",
        label="Git show",
        icon="branch",
        description="Show a commit's message and diff, or a file as it was at that commit.",
        properties={
            "revision": REVISION,
            "path": PATH,
            "whole_file": {"type": "boolean", "description": "Show `path` itself, not its diff."},
        },
        required=("revision",),
        run=_in_worktree(history.show),
    ),
    AgentTool(
        name="git_blame",
        label="Git blame",
        icon="branch",
        description="Show which commit last changed each line of a committed file.",
        properties={"path": PATH, "start_line": LINE, "end_line": LINE},
        required=("path",),
        run=_in_worktree(history.blame),
    ),
]
