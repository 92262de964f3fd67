"""The guard's decision: a tool call and a scope go in, and a reason to refuse comes out."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from workspaces import limits
from workspaces.characters import repaired

QUESTION = "AskUserQuestion"
WRITES = ("Write", "Edit")
SEARCHES = {"Glob": "pattern", "Grep": "glob"}  # and the argument that holds a path pattern
SUBAGENTS = ("Agent", "Task")
TO_DO = ("TaskCreate", "TaskUpdate", "TaskGet", "TaskList", "TodoWrite")

HARMLESS = ("Skill", "ToolSearch", "TaskOutput", "TaskStop")
# Writing to one of these is a way to run commands.
PROTECTED = {".git", ".claude", ".mcp.json"}
WILDCARD = re.compile(r"[*?\[{]")
# Going up, or an alternative in braces that starts afresh from the root or from home.
ESCAPE = re.compile(r"(^|[/{,}\s])\.\.($|[/{,}\s])|[{,\s][/~]")
# Half of a surrogate pair is one file name to Python, and another to the CLI.
UNUSABLE = re.compile("[\0\ud800-\udfff]")
LONGEST_PATH = 4096
NOWHERE = Path("/")  # stands for a place that cannot be worked out, and is in no scope


@dataclass(frozen=True)
class Scope:
    """Its paths are absolute, with no links in them."""

    worktree: Path
    plan: Path
    own_tools: Collection[str] = ()
    attachments: Path | None = None


@dataclass(frozen=True)
class Refusal:
    """`summary` is for the chat. `reason` is for the model, and says what it may do instead."""

    summary: str
    reason: str


def decide(
    tool: str, arguments: dict[str, Any], scope: Scope, *, in_subagent: bool = False
) -> Refusal | None:
    """None if the call is allowed. Anything that is not known to be safe is refused."""
    if tool in WRITES:
        return _write(arguments, scope)
    if tool == "Read":
        return _read(arguments.get("file_path"), scope)
    if tool in SEARCHES:
        return _search(arguments.get("path") or ".", arguments.get(SEARCHES[tool]) or "", scope)
    if tool in SUBAGENTS and arguments.get("isolation"):
        return _refuse("it would make a worktree", "Start subagents without isolation.", scope)
    if tool == QUESTION and in_subagent:
        return Refusal(
            "subagents cannot ask",
            "A subagent cannot ask people. Put the question in your report to the main agent.",
        )
    if tool in (QUESTION, *SUBAGENTS, *TO_DO) or tool in scope.own_tools:
        return None
    return _refuse("planning is read-only", f"{repaired(tool[:100])} is not available.", scope)


def is_free(tool: str, arguments: dict[str, Any], scope: Scope) -> bool:
    """In a session that carries work out: whether a call needs nobody's permission."""
    if tool in HARMLESS or decide(tool, arguments, scope) is None:
        return True
    path = _absolute(arguments.get("file_path") or arguments.get("notebook_path"), scope)
    if tool not in (*WRITES, "NotebookEdit") or path is None:
        return False
    return all(
        place.is_relative_to(scope.worktree)
        and not PROTECTED & {name.casefold() for name in place.relative_to(scope.worktree).parts}
        for place in {*_places(path), Path(os.path.normpath(path))}
    )


def names_the_plan(arguments: dict[str, Any], scope: Scope) -> bool:
    path = _absolute(arguments.get("file_path"), scope)
    return path is not None and os.path.normpath(path) == str(scope.plan)


def _write(arguments: dict[str, Any], scope: Scope) -> Refusal | None:
    path = _absolute(arguments.get("file_path"), scope)
    if path is None or not names_the_plan(arguments, scope):
        return _refuse("planning is read-only", "That file is not the plan.", scope)
    if _places(path) != {scope.plan}:
        return _refuse("the path has a link in it", "The plan's path has become a link.", scope)
    text = arguments.get("content") or arguments.get("new_string") or ""
    if len(str(text).encode(errors="replace")) > limits.PLAN.size:
        return Refusal("the plan would be too large", limits.PLAN.message)
    return None


def _read(raw: Any, scope: Scope) -> Refusal | None:
    path = _absolute(raw, scope)
    if path and all(
        scope.plan == place
        or scope.attachments == place.parent
        or place.is_relative_to(scope.worktree)
        for place in _places(path)
    ):
        return None
    return _refuse("it is outside the repository", "That path is outside the repository.", scope)


def _search(folder: Any, pattern: Any, scope: Scope) -> Refusal | None:
    if refusal := _read(folder, scope):
        return refusal
    if isinstance(pattern, str) and len(pattern) > LONGEST_PATH:
        cause = f"A pattern can be at most {LONGEST_PATH} characters."
        return _refuse("the pattern is too long", cause, scope)
    if not isinstance(pattern, str) or ESCAPE.search(pattern) or pattern.startswith("~"):
        return _refuse(
            "it could leave the repository", "Write patterns without `..` or `~`.", scope
        )
    # The search follows no link that a wildcard matches, but it does start from this prefix.
    parts = Path(pattern).parts
    prefix = takewhile(lambda part: not WILDCARD.search(part), parts)
    return _read(os.path.join(folder, *prefix), scope)


def _absolute(raw: Any, scope: Scope) -> str | None:
    """None for what the CLI would read differently: it trims spaces and expands `~`."""
    if not isinstance(raw, str) or not raw or len(raw) > LONGEST_PATH:
        return None
    if raw != raw.strip() or raw.startswith(("~", "\ufeff")) or UNUSABLE.search(raw):
        return None
    return os.path.join(scope.worktree, raw)


def _places(path: str) -> set[Path]:
    """Where a path leads. `link/..` means one place to the CLI and another to the kernel."""
    return {_resolved(path), _resolved(os.path.normpath(path))}


def _resolved(path: str) -> Path:
    """Strictly first: `realpath` otherwise stops following links once a path grows too long."""
    try:
        try:
            return Path(os.path.realpath(path, strict=True))
        except (FileNotFoundError, NotADirectoryError):
            return Path(os.path.realpath(path))
    except (OSError, RecursionError):
        return NOWHERE


def _refuse(summary: str, cause: str, scope: Scope) -> Refusal:
    return Refusal(
        summary,
        f"{cause} This session is read-only. You may use Read, Glob and Grep inside "
        f"{scope.worktree}, ask questions, and use banto's tools. The only file you may write is "
        f"the plan, {scope.plan}. Describe any other change there instead of making it.",
    )
