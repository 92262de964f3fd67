"""Following open pull requests, and passing their feedback on."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from tickets import cards
from tickets.models import PullRequest
from tickets.trackers.base import Throttled, TrackerError
from tickets.trackers.github import pull_state, pulls
from workspaces import access, activity, events, inbox, nodes, tasks
from workspaces.agent import sessions
from workspaces.errors import Conflict, Refused
from workspaces.models import Session, Task, User

INTERVAL = timedelta(seconds=15)
AFTER_FAILURE = timedelta(minutes=2)


def current(task: Task) -> PullRequest | None:
    return task.pull_requests.filter(is_plan_only=False).defer("answers").last()


def start_due() -> None:
    """On each sweep. Putting a poll off is the claim on it."""
    live = PullRequest.objects.filter(state__in=PullRequest.LIVE, task__deleted_at=None)
    due = live.filter(due_at__lte=timezone.now())
    for pull_id in due.values_list("pk", flat=True):
        if due.filter(pk=pull_id).update(due_at=timezone.now() + AFTER_FAILURE):
            nodes.enqueue("tickets.jobs.poll_pull_request", pull_id)
    for pull in PullRequest.objects.filter(finishes_task=True):
        _finish_task(pull)


def poll(pull: PullRequest) -> None:
    before, now = (pull.state, pull.checks, pull.feedback, pull.error), timezone.now()
    try:
        with pulls.connect(pull.task.project, pull.opened_by, pull.repository) as client:
            found = pull_state.read(client, pull.number, pull.answers)
    except (TrackerError, Refused) as error:
        pause = timedelta(seconds=error.seconds) if isinstance(error, Throttled) else AFTER_FAILURE
        pull.update(error=str(error), due_at=now + pause)
    else:
        _store(pull, found)
    if before != (pull.state, pull.checks, pull.feedback, pull.error):
        events.publish(pull.task, "task.changed")


def address(task: Task, *, by: User, keys: Collection[str]) -> Session:
    """Send the agent these items, which this person has read. Anyone may have written them."""
    access.require_trusted(by, task.project)
    with transaction.atomic():
        task.lock()
        pull = current(task)
        items = [item for item in pull.unaddressed if item["key"] in keys] if pull else []
        if pull is None or not items or len(items) < len(set(keys)):
            raise Conflict("Choose some feedback. If you did, it has just changed: open it again.")
        blocks = [f"{item['title']}:\n\n{item['text']}\n\n---" for item in items]
        opening = f"Pull request #{pull.number} has this feedback:"
        closing = "Deal with each point: make the change, or say why you would not."
        pull.update(addressed=[*pull.addressed, *(item["key"] for item in items)])
        return sessions.send_to_work(task, by=by, text="\n\n".join([opening, *blocks, closing]))


@transaction.atomic
def _store(pull: PullRequest, found: pull_state.Reading) -> None:
    task = pull.task
    task.lock()
    pull.refresh_from_db(fields=["state", "feedback", "is_plan_only"])
    was_live, known = pull.is_live, {item["key"] for item in pull.feedback}
    pull.update(**vars(found), error="", due_at=timezone.now() + INTERVAL)
    if was_live and not pull.is_live:
        activity.record(
            task, None, "pr", f"Pull request #{pull.number} was {pull.state}", url=pull.url
        )
        pull.update(finishes_task=pull.state == PullRequest.State.MERGED and not pull.is_plan_only)
        _finish_task(pull)
    elif news := [
        item for item in pull.feedback if item["key"] not in known and not pull.is_plan_only
    ]:
        title, url = f"Pull request #{pull.number} has feedback", reverse("changes", args=[task.pk])
        people = [task.assignee or pull.opened_by]
        inbox.notify(
            task,
            people,
            inbox.Kind.REVIEW,
            title,
            excerpt=news[0]["title"],
            url=url,
            subject=f"pull:{pull.pk}",
        )


@transaction.atomic
def _finish_task(pull: PullRequest) -> None:
    task = pull.task
    task.lock()
    if cards.has_agent_at_work(task):
        return
    is_due = PullRequest.objects.filter(pk=pull.pk, finishes_task=True).update(finishes_task=False)
    if is_due and not task.is_closed:
        tasks.move(
            task, Task.Status.DONE, by=None, because=f"pull request #{pull.number} was merged"
        )
