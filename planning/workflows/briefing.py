"""What the agent is told about its plan, beyond the file itself."""

from datetime import datetime

from django.db.models import QuerySet

from planning import plans
from planning.models import Plan, Revision
from planning.review import agent_tools, signoff
from planning.text import diffs
from workspaces import limits, markdown
from workspaces.models import Task, Turn

LONGEST_QUOTE = 60_000


def for_fresh_conversation(plan: Plan) -> list[str]:
    notes = []
    if not plan.is_blank:
        text = limits.clip(plan.head.content, LONGEST_QUOTE)
        notes.append(f"The plan file already holds this. Build on it.\n\n{text}")
    if threads := agent_tools.open_threads(plan, delivered_only=True):
        notes.append(f"These review threads are open.\n\n{agent_tools.describe(threads)}")
    return notes


def changes_by_others(plan: Plan, turn: Turn) -> list[str]:
    """What others did to the plan since the last prompt that reached the agent."""
    first = by_others_since(plan, turn.last_told_at).first()
    if first is None:
        return []
    before = plan.revisions.get(number=first.number - 1)
    rows = diffs.compare(markdown.lines_of(before.content), markdown.lines_of(plan.head.content))
    text = limits.clip(diffs.as_patch(rows), LONGEST_QUOTE)
    return [f"Someone else has changed the plan. Keep their changes.\n\n{text}"] if rows else []


def by_others_since(plan: Plan, moment: datetime | None) -> QuerySet[Revision]:
    changes = plan.revisions.filter(number__gt=1).exclude(source=Revision.Source.AGENT)
    return changes.filter(created_at__gt=moment) if moment else changes


def approval_notes(task: Task, *, with_parent: bool = True) -> str:
    """For the task's own plan, and for the plan that the task is a ticket of."""
    approved = filter(
        None, (plans.current(one) for one in (task.parent if with_parent else None, task) if one)
    )
    notes = [
        f"{one.author}:\n{one.text}" for plan in approved for one in signoff.approval_notes(plan)
    ]
    text = limits.clip("\n\n".join(notes), LONGEST_QUOTE)
    return f"# Notes left by those who approved the plan\n\n{text}" if notes else ""
