"""The list from which a revision is picked."""

from collections.abc import Collection
from itertools import groupby
from typing import Any

from django.db.models import QuerySet

from planning.models import Plan, Revision
from workspaces import prepared

NEARBY = 25
HAND = ("source", "author__username", "turn")


def groups(plan: Plan, *, around: Collection[int]) -> list[tuple[str, list[int]]]:
    """Revision numbers, newest first, with those of one turn or one person together."""
    rows = _all(plan) if plan.head.number <= 2 * NEARBY else _some(plan, _offered(plan, around))
    turns = {row[2] for row in rows if row[2]}
    if turns and plan.head.number > len(rows):
        turns = set(plan.revisions.exclude(turn=None).order_by().values_list("turn", flat=True))
    ordinals = {turn: number for number, turn in enumerate(sorted(turns), start=1)}
    found = []
    for (source, author, turn), group in groupby(rows, key=lambda row: row[:3]):
        label = author or Revision.Source(source).label.removeprefix("by ").capitalize()
        found.append((f"Agent, round {ordinals[turn]}" if turn else label, [r[3] for r in group]))
    return found


def before_group(revision: Revision) -> int:
    """The last revision by another hand, or else the first."""
    earlier = revision.plan.revisions.filter(number__lt=revision.number).exclude(
        source=revision.source, author=revision.author_id, turn=revision.turn_id
    )
    return earlier.values_list("number", flat=True).last() or 1


@prepared.rows
def _all(plan: Plan) -> QuerySet[Revision, Any]:
    return plan.revisions.reverse().values_list(*HAND, "number")


@prepared.rows
def _some(plan: Plan, numbers: list[int]) -> QuerySet[Revision, Any]:
    return plan.revisions.filter(number__in=numbers).reverse().values_list(*HAND, "number")


def _offered(plan: Plan, around: Collection[int]) -> list[int]:
    """Of a long history, those near the given ones, and enough others to step to any."""
    numbers = list(plan.revisions.values_list("number", flat=True))
    offered = set(numbers[:: 2 * NEARBY])
    for index, number in enumerate(numbers):
        if number in around:
            offered.update(numbers[max(0, index - NEARBY) : index + NEARBY + 1])
    return list(offered)
