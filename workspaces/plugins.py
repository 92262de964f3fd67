"""Where the apps above this one plug in. They add to these lists in `AppConfig.ready`.

Workflows and agent tools have registries of their own, in workspaces/agent/.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol

from django.db.models import QuerySet

from workspaces.models import Task, Turn, User, Workspace


@dataclass(frozen=True)
class Tab:
    key: str
    label: str
    icon: str
    url: str
    count: int | str = 0
    has_news: bool = False
    # Whether a page that is watching a session goes there when this first appears.
    opens_itself: bool = False


@dataclass(frozen=True)
class NextStep:
    """The button in a task's header: a link to a `tab`, or a POST when it has `values`."""

    label: str
    icon: str
    url: str
    tab: str = ""
    values: dict[str, object] | None = None

    @property
    def values_as_json(self) -> str:
        return json.dumps(self.values)


@dataclass(frozen=True)
class Mark:
    """A small fact at the foot of a card."""

    icon: str
    text: str
    tone: str = ""
    url: str = ""


@dataclass(frozen=True)
class Need:
    """Something that waits on one person. `template` acts on `subject` in the dashboard."""

    task: Task
    kind: str
    label: str
    icon: str
    title: str
    detail: str
    url: str
    since: datetime
    template: str
    subject: Any
    # What the card says to this person, if not what it says to everyone.
    card_state: Mark | None = None


class TrackerChoice(Protocol):
    name: str
    target_label: str


# What a project can publish tickets to, by key.
trackers: dict[str, TrackerChoice] = {}
task_tabs: list[Callable[[Task, User], Tab | None]] = []
# Sections of the info panel, as a template and what it needs.
task_panels: list[Callable[[Task, User], tuple[str, dict[str, Any]] | None]] = []
# The first that offers a step wins.
next_steps: list[Callable[[Task, User], NextStep | None]] = []
# Offered beside the new-session form.
other_starts: list[Callable[[Task], NextStep]] = []
# Given all the cards of a page at once, so that queries do not grow with the board.
card_marks: list[Callable[[Sequence[Task]], Iterable[tuple[int, Mark]]]] = []

# Given a person and the open tasks to look in.
needs: list[Callable[[User, QuerySet[Task]], Iterable[Need]]] = []
# What a session that runs commands is given about its task, besides the description.
briefings: list[Callable[[Task], str]] = []
# What to tell the agent before a turn's messages. The flag says that it remembers nothing.
turn_notes: list[Callable[[Turn, bool], list[str]]] = []
# Run on the task's node, under its lock, with the worktree in place: whenever rows have asked
# for it, before each turn, and before the worktree is put away.
workspace_steps: list[Callable[[Workspace], None]] = []

on_start: list[Callable[[], None]] = []
on_sweep: list[Callable[[], None]] = []
# On one node only.
hourly: list[Callable[[], None]] = []
on_stop: list[Callable[[], None]] = []
