"""The endpoints that the CLI calls. They always answer 200: it may take an error for a yes."""

import logging
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt

from planning.guard import decisions
from workspaces import json_input, limits
from workspaces.agent import turns
from workspaces.agent.workflows import ToolCall
from workspaces.characters import repaired
from workspaces.errors import Refused
from workspaces.models import Turn

logger = logging.getLogger(__name__)


@csrf_exempt
@login_not_required
def pre_tool_use(request: HttpRequest) -> HttpResponse:
    try:
        turn, payload = turn_of(request), _payload(request)
        call_id = repaired(str(payload.get("tool_use_id", "")))
        call = ToolCall(call_id, payload["tool_name"], payload["tool_input"])
        answer = decisions.judge(turn, call, in_subagent=bool(payload.get("agent_id")))
        logger.debug("Turn %s: %s %.200s", turn.pk, answer["permissionDecision"], call.name)
    except Refused as refused:
        logger.debug("A hook call was refused: %s", refused)
        answer = _deny(str(refused))
    except Exception:
        logger.exception("The guard could not decide")
        answer = _deny("banto's guard hit an error, so the call was refused. Try it again.")
    return JsonResponse({"hookSpecificOutput": {"hookEventName": "PreToolUse", **answer}})


@csrf_exempt
@login_not_required
def user_prompt_submit(request: HttpRequest) -> HttpResponse:
    """Proof that the settings holding the guard were loaded. The run checks for it."""
    try:
        turn_of(request).update(hooks_loaded=True)
    except Refused as refused:
        return JsonResponse({"decision": "block", "reason": str(refused)})
    return JsonResponse({})


def turn_of(request: HttpRequest, *, terminal: bool = False) -> Turn:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    turn = turns.for_token(token) if scheme == "Bearer" and request.method == "POST" else None
    if turn is None or turn.session.is_terminal != terminal:
        raise Refused("A hook call must be a POST with the bearer token of a turn that is running.")
    return turn


def body_of(request: HttpRequest) -> Any:
    try:
        return json_input.read(request.body, "A hook call")
    except RequestDataTooBig:
        raise Refused(limits.REQUEST.message) from None


def _payload(request: HttpRequest) -> dict[str, Any]:
    match payload := body_of(request):
        case {"tool_name": str(), "tool_input": dict()}:
            return dict(payload)
    raise Refused("A hook call must be a JSON object with tool_name and tool_input.")


def _deny(reason: str) -> dict[str, Any]:
    return {"permissionDecision": "deny", "permissionDecisionReason": reason}
