"""A project's cards, in their columns, in a number of queries that does not grow with them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet

from workspaces import limits, marks, plugins, prepared, search
from workspaces.models import Label, Project, Task, User

PAGE = 15
TONES = {
    Task.Status.PLANNING: "is-active",
    Task.Status.REVIEW: "is-active",
    Task.Status.DOING: "is-active",
    Task.Status.DONE: "is-ok",
}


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
    project: Project,
    tasks: QuerySet[Task],
    *,
    lengths: Mapping[str, int],
    needs: Iterable[plugins.Need],
) -> list[Column]:
    """Each column's first cards: a page of them, or as many as `lengths` asks for."""
    ids: defaultdict[str, list[int]] = defaultdict(list)
    for status, pk in tasks.order_by("position", "id").values_list("status", "pk"):
        ids[status].append(pk)
    shown = [pk for status, column in ids.items() for pk in column[: lengths.get(status, PAGE)]]
    cards = _cards(_in_order(project, shown), own={need.task.pk: need.card_state for need in needs})
    return [
        Column(status, len(ids[status]), [card for card in cards if card.status == status])
        for status in Task.Status
    ]


def _cards(tasks: list[Task], *, own: Mapping[int, plugins.Mark | None]) -> list[Card]:
    ids = [task.pk for task in tasks]
    states, shown_marks = marks.states_for(ids), marks.marks_for(tasks)
    assignees = _people(list({task.assignee_id for task in tasks if task.assignee_id}))
    people = {row[0]: Person(*row) for row in assignees}
    labels: defaultdict[int, list[str]] = defaultdict(list)
    for task_id, name in _labels(ids):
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
            marks=tuple(shown_marks[task.pk]),
        )
        for task in tasks
    ]


@prepared.rows
def _in_order(project: Project, ids: list[int]) -> QuerySet[Task]:
    shown = project.tasks.filter(pk__in=ids).order_by("position", "id")
    return shown.only("project", "number", "title", "status", "assignee", "deleted_at")


@prepared.rows
def _people(ids: list[int]) -> QuerySet[User, tuple[int, str]]:
    return User.objects.filter(pk__in=ids).values_list("pk", "username")


@prepared.rows
def _labels(task_ids: list[int]) -> QuerySet[Label, tuple[int, str]]:
    return Label.objects.filter(tasks__in=task_ids).values_list("tasks", "name")
