"""A plan's history."""

from datetime import timedelta

from django.db import transaction

from planning import plan_checks
from planning.models import Plan, Revision
from planning.review import tracking
from planning.text import checks, document
from workspaces import activity, events
from workspaces.errors import NotFound
from workspaces.models import Turn, User

ONE_SITTING = timedelta(minutes=10)


def get(plan: Plan, number: int) -> Revision:
    if not 1 <= number <= plan.head.number:
        raise NotFound(f"This plan has no revision {number}.")
    found = (
        plan.head if number == plan.head.number else plan.revisions.filter(number=number).first()
    )
    if found is None:
        raise NotFound(
            f"Revision {number} was a step in the middle of an agent's turn, and has expired. "
            "The plan as that turn left it is kept."
        )
    return found


@transaction.atomic
def add(
    plan: Plan,
    content: str,
    *,
    source: Revision.Source,
    author: User | None = None,
    turn: Turn | None = None,
    note: str = "",
    keep_status: bool = False,
) -> Revision:
    """Store new content. Without `keep_status`, approvals go stale and it is a draft again."""
    plan.lock()
    previous = plan.latest
    revision = plan.revisions.create(
        number=previous.number + 1 if previous else 1,
        content=content,
        source=source,
        author=author,
        turn=turn,
        note=note,
    )
    named_before = plan.named_files
    plan.update(
        latest=revision,
        title=document.title_of(content)[:600] or plan.task.title,
        named_files=sorted({file.path for file in checks.named_files(content)}),
        is_current=plan.is_current or not plan.task.plans.filter(is_current=True).exists(),
        status=plan.status if keep_status else Plan.Status.DRAFT,
        content_number=plan.content_number if keep_status else revision.number,
    )
    if previous:
        tracking.follow(plan, previous, revision)
    _record(revision, previous)
    if plan.named_files != named_before:
        plan_checks.request_check(plan, fetch=plan.fetched_at is None)
    announce(plan)
    return revision


def announce(plan: Plan) -> None:
    if plan.latest:
        events.publish(
            plan.task,
            "plan.changed",
            planId=plan.pk,
            revision=plan.latest.number,
            updatedAt=plan.latest.created_at.isoformat(),
        )


def _record(revision: Revision, previous: Revision | None) -> None:
    """One line of history for a run of revisions by the same hand."""
    hands = {(one.source, one.author_id, one.turn_id) for one in (revision, previous) if one}
    texts = {
        Revision.Source.AGENT: "The agent changed the plan",
        Revision.Source.DISK: "The plan was edited on disk",
        Revision.Source.PERSON: "edited the plan" if previous else "imported a plan",
    }
    text = texts.get(Revision.Source(revision.source))
    is_later = previous and revision.created_at - previous.created_at > ONE_SITTING
    if text and (previous is None or previous.number == 1 or len(hands) > 1 or is_later):
        url = f"{revision.get_absolute_url()}{'?view=changes' if previous else ''}"
        activity.record(revision.plan.task, revision.author, "plan", text, url=url)
