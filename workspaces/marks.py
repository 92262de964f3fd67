"""What cards say about their tasks, looked up for all the cards of a page at once."""

from collections import defaultdict

from django.db.models import QuerySet

from workspaces import plugins, prepared
from workspaces.models import Question, Session, Task, Workspace
from workspaces.plugins import Mark

# What a card says about its open session. A resting one says nothing.
AGENT_STATES = {
    Session.Status.QUEUED: Mark("clock", "Agent queued", "is-active"),
    Session.Status.RUNNING: Mark("working", "Agent working", "is-active"),
    Session.Status.WAITING: Mark("question", "Needs an answer", "is-waiting"),
    Session.Status.FAILED: Mark("alert", "Agent failed", "is-bad"),
}
NEEDS_PERMISSION = Mark("key", "Needs permission", "is-waiting")
PLAN_IS_READY = Mark("plan", "Plan needs review", "is-waiting")
WORKTREE_TROUBLE = Mark("alert", "Worktree needs attention", "is-bad")
NODE_IS_DOWN = Mark("alert", "Node is down", "is-waiting")


def states_for(task_ids: list[int]) -> dict[int, Mark]:
    """The one line under a card's title."""
    states = dict.fromkeys(_troubled(task_ids), WORKTREE_TROUBLE)
    waiting = []
    for session_id, task_id, status in _active_sessions(task_ids):
        states[task_id] = AGENT_STATES[Session.Status(status)]
        if status == Session.Status.WAITING:
            waiting.append(session_id)
    for task_id, tool in _requests(waiting):
        states[task_id] = PLAN_IS_READY if tool == Question.LEAVING_PLAN_MODE else NEEDS_PERMISSION
    return states


def marks_for(tasks: list[Task]) -> defaultdict[int, list[Mark]]:
    """The small facts at a card's foot."""
    found: defaultdict[int, list[Mark]] = defaultdict(list)
    open_ids = [task.pk for task in tasks if not task.is_closed]
    for task_id in _stranded(open_ids):
        found[task_id].append(NODE_IS_DOWN)
    for marks in plugins.card_marks:
        for task_id, mark in marks(tasks):
            found[task_id].append(mark)
    keys: defaultdict[int, list[str]] = defaultdict(list)
    for task_id, project_key, number in _blockers(open_ids):
        keys[task_id].append(f"{project_key}-{number}")
    for task_id, names in keys.items():
        more = f" +{len(names) - 1}" if len(names) > 1 else ""
        found[task_id].append(Mark("blocked", f"Blocked by {names[0]}{more}", "is-bad"))
    return found


@prepared.rows
def _troubled(task_ids: list[int]) -> QuerySet[Workspace, int]:
    troubled = Workspace.objects.filter(task__in=task_ids).exclude(error="")
    return troubled.values_list("task", flat=True)


@prepared.rows
def _stranded(task_ids: list[int]) -> QuerySet[Workspace, int]:
    stranded = Workspace.objects.filter(task__in=task_ids, node__is_up=False)
    return stranded.values_list("task", flat=True)


@prepared.rows
def _active_sessions(task_ids: list[int]) -> QuerySet[Session, tuple[int, int, str]]:
    active = Session.objects.filter(task__in=task_ids, status__in=AGENT_STATES)
    return active.values_list("pk", "task", "status")


@prepared.rows
def _requests(session_ids: list[int]) -> QuerySet[Question, tuple[int, str]]:
    asking = Question.objects.filter(session__in=session_ids, answered_at=None)
    return asking.exclude(tool=Question.ASKING).values_list("session__task", "tool")


@prepared.rows
def _blockers(task_ids: list[int]) -> QuerySet[Task, tuple[int, str, int]]:
    blockers = Task.objects.filter(blocks__in=task_ids, deleted_at=None)
    return blockers.exclude(status=Task.Status.DONE).values_list("blocks", "project__key", "number")
