"""What this app adds to a task's page and its card."""

from collections.abc import Iterator, Sequence

from django.db.models import Count, Q
from django.urls import reverse

from planning import plans
from tickets.models import Ticket
from workspaces.models import Task, User
from workspaces.plugins import Mark, NextStep, Tab


def tab(task: Task) -> Tab | None:
    if plan := plans.current(task):
        url = reverse("tickets", args=[task.pk])
        return Tab("tickets", "Tickets", "ticket", url, count=plan.tickets.count())
    return None


def next_step(task: Task, user: User) -> NextStep | None:
    plan = plans.current(task)
    if plan is None or not plan.is_final:
        return None
    if not plan.tickets.filter(state=Ticket.State.PUBLISHED).exists():
        return NextStep("Create tickets", "ticket", reverse("tickets", args=[task.pk]), "tickets")
    commit = plan.commits.last()
    if commit and commit.can_be_pushed:
        return NextStep("Push branch", "branch", reverse("task-push", args=[task.pk]), values={})
    return None


def card_marks(tasks: Sequence[Task]) -> Iterator[tuple[int, Mark]]:
    issues = Ticket.objects.filter(card__in=tasks).exclude(repository="")
    for task_id, number, url in issues.values_list("card", "number", "url"):
        yield task_id, Mark("issue", f"#{number}", url=url)
    children = Task.objects.filter(parent__in=tasks, deleted_at=None).order_by().values("parent")
    done = Count("pk", filter=Q(status=Task.Status.DONE))
    for row in children.annotate(total=Count("pk"), done=done):
        yield row["parent"], Mark("ticket", f"{row['done']} of {row['total']} done")
