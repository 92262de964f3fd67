"""A tool call as the one line that the chat shows for it."""

from pathlib import Path
from typing import Any

from workspaces.agent import tools
from workspaces.agent.workflows import ToolCall
from workspaces.limits import clip

LONGEST_OUTPUT = 4000
LABELS = {
    "Read": ("Read", "eye"),
    "Glob": ("Find", "search"),
    "Grep": ("Search", "search"),
    "Write": ("Write", "edit"),
    "Edit": ("Edit", "edit"),
    "Agent": ("Subagent", "noren"),
    "Task": ("Subagent", "noren"),
    "TaskCreate": ("To do", "check"),
    "TaskUpdate": ("Update to-do", "check"),
    "Bash": ("Run", "terminal"),
    "WebFetch": ("Fetch", "search"),
    "WebSearch": ("Search the web", "search"),
}
TARGETS = (
    *("file_path", "notebook_path", "pattern", "command", "subject", "description"),
    *("path", "revision", "url", "outcome", "query", "skill"),
)


def describe(call: ToolCall, *, worktree: Path, session_folder: Path) -> dict[str, Any]:
    if own := tools.registry.get(call.name):
        label, icon = own.label, own.icon
    else:
        label, icon = LABELS.get(call.name, (call.name, "sliders"))
    target = next((call.input[key] for key in TARGETS if isinstance(call.input.get(key), str)), "")
    return {
        "tool": clip(call.name, 100),
        "label": clip(label, 100),
        "icon": icon,
        "target": clip(target.removeprefix(f"{worktree}/").removeprefix(f"{session_folder}/"), 200),
        "state": "running",
    }


def text_of(content: str | list[dict[str, Any]] | None) -> str:
    if not isinstance(content, str):
        content = "\n".join(
            str(part.get("text", f"({part.get('type')})")) for part in content or ()
        )
    content = content.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
    return clip(content, LONGEST_OUTPUT)


def measure(result: object) -> str:
    """The size of what a call found or changed, from the CLI's structured result."""
    match result:
        case {"file": {"numLines": int(lines), "content": str(content)}}:
            # The CLI counts what follows the last line end as a line.
            return _count(lines - content.endswith("\n"), "line")
        case {"type": "create", "content": str(content)}:
            return f"+{len(content.splitlines())}"
        case {"structuredPatch": list(hunks)}:
            signs = [line[:1] for hunk in hunks for line in hunk["lines"]]
            return f"+{signs.count('+')} −{signs.count('-')}"
        case {"mode": "content", "numLines": int(lines)}:
            return _count(lines, "line")
        case {"numFiles": int(files)}:
            return _count(files, "file")
    return ""


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
