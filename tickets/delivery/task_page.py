"""What delivering adds to a task's page and its card."""

from collections.abc import Iterator, Sequence

from django.db.models import QuerySet
from django.urls import reverse

from tickets.delivery import following, shipping
from tickets.models import PullRequest
from workspaces import prepared
from workspaces.agent import workflows
from workspaces.models import Task, User
from workspaces.plugins import Mark, NextStep, Tab
from workspaces.tasks import has_run_commands, last_session

TONES = {"open": "is-ok", "merged": "is-active"}
CHECKS = {
    "failing": Mark("alert", "Checks failed", "is-bad"),
    "pending": Mark("clock", "Checks running"),
    "passing": Mark("check", "Checks passed", "is-ok"),
}


def tab(task: Task, user: User) -> Tab | None:
    if has_run_commands(task):
        return Tab("changes", "Changes", "diff", reverse("changes", args=[task.pk]))
    return None


def next_step(task: Task, user: User) -> NextStep | None:
    session = last_session(task)
    if not user.can_run_commands:
        return None
    if session is None or not session.runs_commands:
        is_ticket = task.parent_id and task.status == Task.Status.READY
        url = f"{reverse('session-new', args=[task.pk])}?workflow=feature"
        return NextStep("Start", "ready", url, "start") if is_ticket else None
    pull = following.current(task)
    if not (session.is_resting and workflows.get(session.workflow).expects_pr):
        return None
    if pull and pull.is_live and pull.unaddressed:
        return NextStep(
            "Address feedback", "comment", reverse("changes", args=[task.pk]), "changes"
        )
    last = task.deliveries.last()
    if (
        last
        and not last.error
        and (last.finished_at is None or last.finished_at > session.active_at)
    ):
        return None
    return NextStep(
        shipping.label(task), "pr", reverse("deliver", args=[task.pk]), "changes", values={}
    )


def card_marks(tasks: Sequence[Task]) -> Iterator[tuple[int, Mark]]:
    for pull in _pulls([task.pk for task in tasks]):
        text = f"#{pull.number} {'plan, ' * pull.is_plan_only}{pull.state}"
        yield pull.task_id, Mark("pr", text, TONES.get(pull.state, ""), pull.url)
        if pull.is_live and pull.checks:
            yield pull.task_id, CHECKS[pull.checks]


@prepared.rows
def _pulls(task_ids: list[int]) -> QuerySet[PullRequest]:
    return PullRequest.objects.filter(task__in=task_ids).defer("answers", "feedback")
