"""What a workflow is, and the registry that upper apps add theirs to."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from workspaces.errors import Refused
from workspaces.models import Session, Task, Turn, Workspace


@dataclass(frozen=True)
class ToolPolicy:
    """What the CLI is started with. `hooks` maps a hook event to a path on this server.

    With `tools`, it has those alone and loads no settings. Without, it is the person's own.
    """

    tools: Sequence[str] | None
    disallowed_tools: Sequence[str]
    hooks: Mapping[str, str]
    extra_folders: Sequence[Path] = ()
    fails_closed: bool = True
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    input: dict[str, Any]


class Workflow(ABC):
    """A prompt, a tool policy and a plan path.

    The methods that take a turn run on the task's node, with the worktree in place.
    """

    key: str
    prompt_file: Path
    # A template with more fields for the new-session form. Their values reach `begin`.
    choices_template = ""
    runs_commands = False
    is_terminal = False

    def __init__(self) -> None:
        _, front_matter, body = self.prompt_file.read_text(encoding="utf-8").split("---\n", 2)
        facts = yaml.safe_load(front_matter)
        self.name: str = facts["name"]
        self.description: str = facts["description"]
        self.expects_pr: bool = facts["expectsPR"]
        self.prompt = body.strip()

    @abstractmethod
    def page_url(self, session: Session) -> str:
        """Where people follow this session."""

    @abstractmethod
    def record_url(self, session: Session) -> str:
        """Where the guard's decisions are listed, if the workflow runs under it."""

    def briefing(self, task: Task) -> str:
        """What people have written that a session would be given. Its starter is shown it."""
        return ""

    @abstractmethod
    def begin(self, session: Session, choices: Mapping[str, str]) -> None:
        """Called in the transaction that starts the session, on any node."""

    @abstractmethod
    def prepare(self, turn: Turn, workspace: Workspace) -> ToolPolicy:
        """Called before the CLI starts."""

    @abstractmethod
    def system_prompt(self, turn: Turn, workspace: Workspace) -> str: ...

    @abstractmethod
    def notes(self, turn: Turn, *, fresh: bool) -> list[str]:
        """What to tell the agent before the people's messages. `fresh`: it remembers nothing."""

    @abstractmethod
    def after_tool(self, turn: Turn, call: ToolCall, *, failed: bool) -> str:
        """Called with each tool's result. Returns why the call was refused, if it was."""

    @abstractmethod
    def finish(self, turn: Turn) -> None:
        """Called after the CLI has ended, however it did."""


_registry: dict[str, Workflow] = {}


def register(workflow: Workflow) -> None:
    _registry[workflow.key] = workflow


def available() -> list[Workflow]:
    return list(_registry.values())


def get(key: str) -> Workflow:
    if key not in _registry:
        raise Refused(f"The workflow must be one of: {', '.join(_registry)}.")
    return _registry[key]


def describe_task(task: Task) -> str:
    return f"# The task: {task.key}\n\n{task.title}\n\n{task.description}".strip()
