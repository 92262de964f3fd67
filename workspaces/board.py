"""A project's cards, in their columns, in a number of queries that does not grow with them."""

from dataclasses import dataclass, field

from workspaces import plugins
from workspaces.models import Project, Session, Task, Workspace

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
WORKTREE_TROUBLE = plugins.Mark("alert", "Worktree needs attention", "is-bad")


@dataclass
class Card:
    task: Task
    state: plugins.Mark | None = None
    marks: list[plugins.Mark] = field(default_factory=list)


@dataclass
class Column:
    status: Task.Status
    cards: list[Card]

    @property
    def tone(self) -> str:
        return TONES.get(self.status, "")


def columns(project: Project) -> list[Column]:
    tasks = list(project.tasks.filter(deleted_at=None).prefetch_related("labels").order_by("id"))
    cards = cards_for(tasks)
    return [
        Column(status, [card for card in cards if card.task.status == status])
        for status in Task.Status
    ]


def cards_for(tasks: list[Task]) -> list[Card]:
    cards = {task.pk: Card(task) for task in tasks}
    troubled = Workspace.objects.filter(task__in=tasks).exclude(error="")
    for task_id in troubled.values_list("task", flat=True):
        cards[task_id].state = WORKTREE_TROUBLE
    active = Session.objects.filter(task__in=tasks, status__in=AGENT_STATES)
    for task_id, status in active.values_list("task", "status"):
        cards[task_id].state = AGENT_STATES[Session.Status(status)]
    for marks in plugins.card_marks:
        for task_id, mark in marks(tasks):
            cards[task_id].marks.append(mark)
    return list(cards.values())
