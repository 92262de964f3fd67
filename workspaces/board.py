"""A project's cards, in their columns, in a number of queries that does not grow with them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, QuerySet

from workspaces import limits, plugins, search
from workspaces.models import Label, Question, Session, Task, User, Workspace

PAGE = 15
# What a card says about its open session. A resting one says nothing.
AGENT_STATES = {
    Session.Status.QUEUED: plugins.Mark("clock", "Agent queued", "is-active"),
    Session.Status.RUNNING: plugins.Mark("working", "Agent working", "is-active"),
    Session.Status.WAITING: plugins.Mark("question", "Needs an answer", "is-waiting"),
    Session.Status.FAILED: plugins.Mark("alert", "Agent failed", "is-bad"),
}
TONES = {
    Task.Status.PLANNING: "is-active",
    Task.Status.REVIEW: "is-active",
    Task.Status.DOING: "is-active",
    Task.Status.DONE: "is-ok",
}
NEEDS_PERMISSION = plugins.Mark("key", "Needs permission", "is-waiting")
PLAN_IS_READY = plugins.Mark("plan", "Plan needs review", "is-waiting")
WORKTREE_TROUBLE = plugins.Mark("alert", "Worktree needs attention", "is-bad")
NODE_IS_DOWN = plugins.Mark("alert", "Node is down", "is-waiting")


class Person(NamedTuple):
    pk: int
    username: str


class Card(NamedTuple):
    """Plain values and no rows, so that equal cards look alike."""

    id: int
    key: str
    title: str
    status: str
    assignee: Person | None
    labels: tuple[str, ...]
    state: plugins.Mark | None
    marks: tuple[plugins.Mark, ...]


@dataclass
class Column:
    status: Task.Status
    count: int
    cards: list[Card]

    @property
    def tone(self) -> str:
        return TONES.get(self.status, "")

    @property
    def has_more(self) -> bool:
        return len(self.cards) < self.count


@dataclass(frozen=True)
class Filter:
    """`view` is "mine" or "needs-me". An `assignee` of "-" is nobody."""

    q: str = ""
    view: str = ""
    assignee: str = ""
    label: str = ""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def apply(self, tasks: QuerySet[Task], user: User) -> QuerySet[Task]:
        for value in vars(self).values():
            limits.one_line(value, "A filter", longest=200, required=False)
        if self.view == "mine":
            tasks = tasks.filter(assignee=user)
        elif self.view == "needs-me":
            tasks = tasks.filter(pk__in=[need.task.pk for need in needs_of(user, tasks)])
        if self.assignee:
            name = None if self.assignee == "-" else self.assignee
            tasks = tasks.filter(assignee__username=name)
        if self.label:
            tasks = tasks.filter(labels__name=self.label)
        return search.tasks_with(search.terms_of(self.q), tasks)


def needs_of(user: User, tasks: QuerySet[Task]) -> list[plugins.Need]:
    """What waits on this person among these tasks, longest first."""
    still_open = tasks.filter(deleted_at=None).exclude(status=Task.Status.DONE)
    found = [need for offer in plugins.needs for need in offer(user, still_open)]
    return sorted(found, key=lambda need: need.since)


def columns(
    tasks: QuerySet[Task], *, lengths: Mapping[str, int], needs: Iterable[plugins.Need]
) -> list[Column]:
    """Each column's first cards: a page of them, or as many as `lengths` asks for."""
    counts = dict(tasks.order_by().values_list("status").annotate(Count("pk")))
    ordered = tasks.defer("description").order_by("position", "id")
    shown = [
        task
        for status in counts
        for task in ordered.filter(status=status)[: lengths.get(status, PAGE)]
    ]
    cards = _cards(shown, own={need.task.pk: need.card_state for need in needs})
    return [
        Column(status, counts.get(status, 0), [card for card in cards if card.status == status])
        for status in Task.Status
    ]


def marks_for(tasks: list[Task]) -> defaultdict[int, list[plugins.Mark]]:
    found: defaultdict[int, list[plugins.Mark]] = defaultdict(list)
    waiting = [task.pk for task in tasks if not task.is_closed]
    stranded = Workspace.objects.filter(task__in=waiting, node__is_up=False)
    for task_id in stranded.values_list("task", flat=True):
        found[task_id].append(NODE_IS_DOWN)
    for marks in plugins.card_marks:
        for task_id, mark in marks(tasks):
            found[task_id].append(mark)
    blockers = Task.objects.filter(blocks__in=waiting, deleted_at=None).exclude(
        status=Task.Status.DONE
    )
    keys: defaultdict[int, list[str]] = defaultdict(list)
    for task_id, project_key, number in blockers.values_list("blocks", "project__key", "number"):
        keys[task_id].append(f"{project_key}-{number}")
    for task_id, names in keys.items():
        more = f" +{len(names) - 1}" if len(names) > 1 else ""
        found[task_id].append(plugins.Mark("blocked", f"Blocked by {names[0]}{more}", "is-bad"))
    return found


def _cards(tasks: list[Task], *, own: Mapping[int, plugins.Mark | None]) -> list[Card]:
    ids = [task.pk for task in tasks]
    states, marks = _states(ids), marks_for(tasks)
    assignees = User.objects.filter(pk__in={task.assignee_id for task in tasks})
    people = {row[0]: Person(*row) for row in assignees.values_list("pk", "username")}
    labels: defaultdict[int, list[str]] = defaultdict(list)
    for task_id, name in Label.objects.filter(tasks__in=ids).values_list("tasks", "name"):
        labels[task_id].append(name)
    return [
        Card(
            id=task.pk,
            key=task.key,
            title=task.title,
            status=task.status,
            assignee=people.get(task.assignee_id or 0),
            labels=tuple(labels[task.pk]),
            state=own.get(task.pk) or states.get(task.pk),
            marks=tuple(marks[task.pk]),
        )
        for task in tasks
    ]


def _states(ids: list[int]) -> dict[int, plugins.Mark]:
    troubled = Workspace.objects.filter(task__in=ids).exclude(error="")
    states = dict.fromkeys(troubled.values_list("task", flat=True), WORKTREE_TROUBLE)
    waiting = []
    active = Session.objects.filter(task__in=ids, status__in=AGENT_STATES)
    for session_id, task_id, status in active.values_list("pk", "task", "status"):
        states[task_id] = AGENT_STATES[Session.Status(status)]
        if status == Session.Status.WAITING:
            waiting.append(session_id)
    asking = Question.objects.filter(session__in=waiting, answered_at=None)
    for task_id, tool in asking.exclude(tool=Question.ASKING).values_list("session__task", "tool"):
        states[task_id] = PLAN_IS_READY if tool == Question.LEAVING_PLAN_MODE else NEEDS_PERMISSION
    return states
