"""Adding to a plan's history."""

from django.db import transaction

from planning import document
from planning.models import Plan, Revision
from workspaces import events
from workspaces.models import Turn, User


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
    """Store new content, which makes the plan a draft again unless `keep_status` is set."""
    plan.lock()
    revision = plan.revisions.create(
        number=plan.latest.number + 1 if plan.latest else 1,
        content=content,
        source=source,
        author=author,
        turn=turn,
        note=note,
    )
    plan.update(
        latest=revision,
        title=document.title_of(content)[:600] or plan.task.title,
        status=plan.status if keep_status else Plan.Status.DRAFT,
        is_current=plan.is_current or not plan.task.plans.filter(is_current=True).exists(),
    )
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
