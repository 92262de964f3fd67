"""A project's cards, in their columns, in a number of queries that does not grow with them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from django.db.models import Count, Q, QuerySet, prefetch_related_objects

from workspaces import limits, plugins, search
from workspaces.models import Question, Session, Task, User, Workspace

PAGE = 25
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


@dataclass
class Card:
    task: Task
    state: plugins.Mark | None = None
    marks: list[plugins.Mark] = field(default_factory=list)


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
    ordered = tasks.select_related("assignee").defer("description").order_by("position", "id")
    shown = [
        task
        for status in Task.Status
        for task in ordered.filter(status=status)[: lengths.get(status, PAGE)]
    ]
    prefetch_related_objects(shown, "labels")
    cards = cards_for(shown)
    own = {need.task.pk: need.card_state for need in needs}
    for card in cards:
        card.state = own.get(card.task.pk) or card.state
    return [
        Column(status, counts.get(status, 0), [c for c in cards if c.task.status == status])
        for status in Task.Status
    ]


def cards_for(tasks: list[Task]) -> list[Card]:
    cards = {task.pk: Card(task) for task in tasks}
    troubled = Workspace.objects.filter(~Q(error="") | Q(node__is_up=False), task__in=tasks)
    for task_id, error, is_up in troubled.values_list("task", "error", "node__is_up"):
        if error:
            cards[task_id].state = WORKTREE_TROUBLE
        if not (is_up or cards[task_id].task.is_closed):
            cards[task_id].marks.append(NODE_IS_DOWN)
    active = Session.objects.filter(task__in=tasks, status__in=AGENT_STATES)
    for task_id, status in active.values_list("task", "status"):
        cards[task_id].state = AGENT_STATES[Session.Status(status)]
    asking = Question.objects.filter(session__in=active.filter(status="waiting"), answered_at=None)
    for task_id, tool in asking.exclude(tool=Question.ASKING).values_list("session__task", "tool"):
        cards[task_id].state = (
            PLAN_IS_READY if tool == Question.LEAVING_PLAN_MODE else NEEDS_PERMISSION
        )
    for marks in plugins.card_marks:
        for task_id, mark in marks(tasks):
            cards[task_id].marks.append(mark)
    waiting = [task for task in tasks if not task.is_closed]
    blockers = Task.objects.filter(blocks__in=waiting, deleted_at=None).exclude(
        status=Task.Status.DONE
    )
    keys: defaultdict[int, list[str]] = defaultdict(list)
    for task_id, project_key, number in blockers.values_list("blocks", "project__key", "number"):
        keys[task_id].append(f"{project_key}-{number}")
    for task_id, names in keys.items():
        more = f" +{len(names) - 1}" if len(names) > 1 else ""
        cards[task_id].marks.append(
            plugins.Mark("blocked", f"Blocked by {names[0]}{more}", "is-bad")
        )
    return list(cards.values())
