"""What was agreed for a task, and how its changes measure up to that."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from planning import plans
from planning.text import checks
from planning.text.document import prose_lines
from tickets.models import Ticket
from tickets.preview import Preview, Row
from workspaces.models import Task

HEADINGS = {
    "work": "This task's part of the approved plan",
    "criteria": "Acceptance criteria from the rest of the plan",
    "decisions": "Decisions",
    "notes": "Notes left by those who approved the plan",
    "context": "The plan's overview",
}
ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) +(?:\[[ xX]\] +)?(.+)")


@dataclass(frozen=True)
class Comparison:
    has_plan: bool
    names_files: bool
    untouched: list[str]
    unplanned: list[str]
    criteria: list[str]


def briefing(task: Task) -> str:
    row = _row(task)
    passages = {name: row.texts[name] for name in HEADINGS} if row else {}
    # The card's description usually is the first of these.
    return "\n\n".join(
        f"# {HEADINGS[name]}\n\n{text}"
        for name, text in passages.items()
        if text and text not in task.description
    )


def compare(task: Task, changed: Collection[str]) -> Comparison:
    text = _text(task)
    named = checks.named_files(text)
    planned = [file.path for file in named if file.is_changed or file.is_new]

    def is_same(path: str, name: str) -> bool:  # Plans often give only the end of a path.
        return f"/{path}".endswith(f"/{name}")

    own_plans = set(task.plans.values_list("path", flat=True))
    unplanned = [path for path in changed if not any(is_same(path, one.path) for one in named)]
    return Comparison(
        has_plan=bool(text),
        names_files=bool(planned),
        untouched=list(
            dict.fromkeys(
                name for name in planned if not any(is_same(path, name) for path in changed)
            )
        ),
        unplanned=[path for path in unplanned if path not in own_plans] if planned else [],
        criteria=_criteria(text),
    )


def _row(task: Task) -> Row | None:
    ticket = Ticket.objects.filter(card=task).first()
    return Preview(ticket.plan).by_id[ticket.pk] if ticket else None


def _text(task: Task) -> str:
    if row := _row(task):
        return f"{row.texts['work']}\n\nAcceptance criteria\n\n{row.texts['criteria']}"
    plan = plans.current(task)
    return (plan.final or plan.head).content if plan else ""


def _criteria(text: str) -> list[str]:
    """The items of each list that follows a line such as "Acceptance criteria"."""
    found, is_inside = [], False
    for line in filter(str.strip, prose_lines(text)):
        if is_inside and (item := ITEM.fullmatch(line)):
            found.append(item[1])
        elif is_inside and found and line.startswith(" "):
            found[-1] += f" {line.strip()}"
        else:
            is_inside = len(line) < 80 and bool(checks.CRITERIA.search(line))
    return found
