"""Every warning on a plan: from its text, from the repository, and from other plans."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from planning.models import Plan
from planning.text import checks
from planning.text.checks import Finding
from workspaces import nodes, prepared, tending
from workspaces.models import Task

MOST_WARNINGS = 200
FETCH_EVERY = timedelta(minutes=5)


def warnings(plan: Plan) -> list[Finding]:
    """What is known now. If that is old, the repository is asked again in the background."""
    if plan.fetched_at is None or timezone.now() - plan.fetched_at > FETCH_EVERY:
        request_check(plan, fetch=True)
    found = [*checks.findings(plan.head.content), *_about_files(plan)]
    return sorted(found)[:MOST_WARNINGS]


def request_check(plan: Plan, *, fetch: bool = False) -> None:
    if plan.named_files and not plan.task.is_closed:
        if fetch:
            plan.update(fetched_at=timezone.now())
        node = tending.node_of(plan.task)
        nodes.enqueue("planning.jobs.check_files", plan.pk, fetch, node_id=node.pk)


def _about_files(plan: Plan) -> Iterator[Finding]:
    # One warning a file, on the line that lists it as changed if there is one.
    named = sorted(checks.named_files(plan.head.content), key=lambda file: not file.is_changed)
    lines = {file.path: file.line for file in reversed(named)}
    if not lines:
        return
    base = plan.task.project.base_branch
    expected = {one.path for one in named if one.is_changed}
    expected -= {one.path for one in named if one.is_new}
    for path in expected.intersection(plan.file_facts.get("missing", [])):
        text = f"{path} does not exist. Correct the path, or mark it as new."
        yield Finding(lines[path], "missing-file", text)
    for path in lines.keys() & plan.file_facts.get("changed", []):
        text = f"{path} has changed on {base} since this plan began."
        yield Finding(lines[path], "changed-file", text)

    rivals: dict[str, list[str]] = {}
    task = plan.task
    for number, paths in _open_elsewhere(task.project_id, task.pk, task.parent_id or 0):
        for path in lines.keys() & paths:
            rivals.setdefault(path, []).append(f"{plan.task.project.key}-{number}")
    for path, keys in rivals.items():
        yield Finding(
            lines[path], "overlap", f"{path} is also in the plan of {', '.join(keys[:5])}."
        )


@prepared.rows
def _open_elsewhere(
    project_id: int, task_id: int, parent_id: int
) -> QuerySet[Plan, tuple[int, Any]]:
    """The keys and files of the plans of open tasks, outside this one's family."""
    others = Plan.objects.filter(task__project=project_id, is_current=True, task__deleted_at=None)
    others = others.exclude(task__status=Task.Status.DONE).exclude(task__in=[task_id, parent_id])
    return others.exclude(task__parent=task_id).values_list("task__number", "named_files")
