"""The hook through which a terminal's Claude Code reports, and has its plan reviewed."""

import logging
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from planning import plan_files, plans, twins
from planning.guard.hooks import body_of, turn_of
from planning.models import Plan
from planning.review import feedback
from planning.review.verdicts import BEFORE_READY
from planning.workflows import briefing
from workspaces import limits, nodes, plugins, tasks
from workspaces.agent import permissions
from workspaces.characters import repaired
from workspaces.errors import Refused
from workspaces.models import Message, Question, Session, Task, Turn
from workspaces.terminal import state

logger = logging.getLogger(__name__)
Status = Session.Status
Payload = dict[str, Any]
MODES = ("plan", "default", "acceptEdits", "auto", "dontAsk")
POLL_SECONDS = 0.2


@csrf_exempt
@login_not_required
def hook(request: HttpRequest) -> HttpResponse:
    """With no opinion, Claude Code does what it would without banto."""
    try:
        turn, payload = turn_of(request, terminal=True), body_of(request)
        event = payload["hook_event_name"]
        if "agent_id" not in payload and payload.get("permission_mode") in MODES:
            turn.session.update(permission_mode=payload["permission_mode"])
        if answer := HANDLERS[event](turn, payload):
            return JsonResponse({"hookSpecificOutput": {"hookEventName": event, **answer}})
    except (Refused, ValueError, KeyError, TypeError, AttributeError) as error:
        logger.warning("A terminal's hook call was passed over: %s", error)
    return JsonResponse({})


def _prompted(turn: Turn, payload: Payload) -> Payload:
    session, plan = turn.session, _plan(turn)
    is_fresh = not session.conversation_id
    session.update(conversation_id=repaired(str(payload["session_id"])[:64]))
    state.set_status(turn, Status.RUNNING)
    notes = briefing.for_fresh_conversation(plan) if is_fresh and plan.latest else []
    with transaction.atomic():
        notes += [note for offer in plugins.turn_notes for note in offer(turn, is_fresh)]
        feedback.hand_to(turn, plan)
        notes.append(state.take_messages(turn, list(session.undelivered.select_related("author"))))
        turn.update(prompted_at=timezone.now(), resting_since=None)
    text = "\n\n".join(filter(None, notes))
    return {"additionalContext": text} if text else {}


def _before_tool(turn: Turn, payload: Payload) -> Payload:
    if "agent_id" not in payload:
        state.set_status(turn, Status.RUNNING)
    return {}


def _after_tool(turn: Turn, payload: Payload) -> Payload:
    if "agent_id" in payload:
        return {}
    state.set_status(turn, Status.RUNNING)
    if payload["tool_name"] in ("Write", "Edit"):
        _take(turn, payload["tool_input"].get("file_path"))
    if payload["tool_name"] != Question.LEAVING_PLAN_MODE:
        return {}
    with transaction.atomic():
        task = turn.session.task
        task.lock()
        tasks.advance(task, Task.Status.DOING, only_from=BEFORE_READY, because="work started")
    notes = feedback.approval_text(_plan(turn))
    return {"additionalContext": notes} if notes else {}


def _stopped(turn: Turn, payload: Payload) -> Payload:
    state.came_to_rest(turn, limits.clip(str(payload.get("last_assistant_message") or ""), 2000))
    return {}


def _asked(turn: Turn, payload: Payload) -> Payload:
    arguments = payload["tool_input"]
    if payload["tool_name"] == Question.LEAVING_PLAN_MODE:
        _take(turn, arguments.get("planFilePath"))
    if payload["tool_name"] != Question.LEAVING_PLAN_MODE or _plan(turn).latest is None:
        state.asks_in_the_terminal(turn, limits.clip(str(payload["tool_name"]), 200))
        return {}
    told = turn.session.messages.filter(role=Message.Role.USER).last()
    if told and told.turn == turn and told.approves == _plan(turn).content_number:
        told.update(details={})  # One approval lets it leave plan mode once.
        return _go_ahead(turn, arguments)
    question = permissions.hold(turn, Question.LEAVING_PLAN_MODE, {})
    while question and not nodes.stopping.wait(POLL_SECONDS):
        if permissions.take_answer(question):
            return _verdict(turn, question, arguments) if question.answered_by else {}
        if turn.session.undelivered.exists() and (text := _feedback(turn, question)):
            return {"decision": {"behavior": "deny", "message": text}}
    return {}


@transaction.atomic
def _feedback(turn: Turn, question: Question) -> str:
    feedback.hand_to(turn, _plan(turn))
    turn.session.task.lock()
    messages = list(turn.session.undelivered.select_related("author"))
    if (
        not messages
        or turn.session.questions.filter(pk=question.pk, answered_at__isnull=False).exists()
    ):
        return ""
    state.set_status(turn, Status.RUNNING)
    return state.take_messages(turn, messages)


def _verdict(turn: Turn, question: Question, arguments: Payload) -> Payload:
    if not question.is_allowed:
        return {"decision": {"behavior": "deny", "message": permissions.why_denied(question)}}
    return _go_ahead(turn, arguments)


def _go_ahead(turn: Turn, arguments: Payload) -> Payload:
    plan_files.sync(_plan(turn).pk)
    # Without the input, the CLI ignores an allow.
    decision = {
        "behavior": "allow",
        "updatedInput": {**arguments, "plan": _plan(turn).head.content},
        "updatedPermissions": [
            {"type": "setMode", "mode": "acceptEdits", "destination": "session"}
        ],
    }
    return {"decision": decision}


def _plan(turn: Turn) -> Plan:
    return turn.session.plans.get()


def _take(turn: Turn, path: object) -> None:
    plan = _plan(turn)
    if twin := twins.named(plan, path):
        with nodes.lock(f"plan-{plan.pk}"):
            twins.take(_plan(turn), turn, twin)
            plan_files.sync(plan.pk)
        plan = _plan(turn)
        # A plan whose tickets are on the board stays the current one.
        if plan.latest and not turn.session.task.children.exists():
            plans.make_current(plan)


HANDLERS = {
    "UserPromptSubmit": _prompted,
    "PreToolUse": _before_tool,
    "PermissionRequest": _asked,
    "PostToolUse": _after_tool,
    "Stop": _stopped,
}
