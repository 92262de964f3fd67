"""Applying the policy to a turn's tool calls, and keeping the record."""

import json
from typing import Any

from django.db.models import Max

from planning import plan_files
from planning.guard import policy, working
from planning.models import GuardDecision
from planning.workflows import briefing
from workspaces import attachments, limits
from workspaces.agent import tools
from workspaces.agent.workflows import ToolCall
from workspaces.models import Turn

Outcome = GuardDecision.Outcome

LONGEST_VALUE = 500
LONGEST_INPUT = 4000
UNSEEN_EDIT = policy.Refusal(
    "someone has just edited the plan",
    "Someone has changed the plan since you last saw it. Read it again, and keep their changes.",
)


def judge(turn: Turn, call: ToolCall, *, in_subagent: bool) -> dict[str, Any]:
    """The decision, in the form that the CLI's PreToolUse hook takes."""
    scope = _scope(turn)
    refusal = policy.decide(call.name, call.input, scope, in_subagent=in_subagent)
    if refusal and turn.session.runs_commands and call.name != policy.QUESTION:
        return _judge_work(turn, call, scope, in_subagent=in_subagent)
    touches_plan = not refusal and policy.names_the_plan(call.input, scope)
    if touches_plan:
        sync_plan(turn)  # so that an edit on disk is a revision before the agent replaces it
        if call.name == "Write" and _has_missed_an_edit(turn):
            refusal = UNSEEN_EDIT
    outcome = Outcome.ALLOW
    extra: dict[str, Any] = {}
    if refusal:
        outcome, extra = Outcome.DENY, {"permissionDecisionReason": refusal.reason}
    elif call.name == policy.QUESTION:
        # Deferring ends the turn. The CLI makes the same call again when it is resumed.
        answered = turn.session.questions.filter(tool_use_id=call.id).exclude(answered_at=None)
        if question := answered.first():
            extra = {"updatedInput": {**call.input, "answers": question.answers}}
        else:
            outcome = Outcome.DEFER
    _record(
        turn,
        call,
        outcome,
        refusal,
        in_subagent=in_subagent,
        is_writing=outcome == Outcome.ALLOW and call.name in policy.WRITES,
        read_the_plan=touches_plan and call.name == "Read",
    )
    return {"permissionDecision": outcome.value, **extra}


def _judge_work(
    turn: Turn, call: ToolCall, scope: policy.Scope, *, in_subagent: bool
) -> dict[str, Any]:
    if policy.is_free(call.name, call.input, scope):
        return {"permissionDecision": "allow"}
    decision, reason = working.judge(turn, call, in_subagent=in_subagent)
    return {"permissionDecision": decision, "permissionDecisionReason": reason}


def settle(turn: Turn, call: ToolCall, *, failed: bool) -> str:
    """Close the record of a call that has its result. Returns why it was refused, if it was."""
    decision = turn.decisions.filter(tool_use_id=call.id).last()
    if decision is None and turn.session.runs_commands:
        return ""
    if decision is None:
        # The CLI turns away tools that it lacks, and inputs it finds invalid, before any hook.
        refusal = policy.decide(call.name, call.input, _scope(turn)) if failed else None
        if refusal:
            _record(turn, call, Outcome.DENY, refusal, by_cli=True)
        return refusal.summary if refusal else ""
    if decision.is_writing:
        sync_plan(turn)
        turn.decisions.filter(pk=decision.pk).update(is_writing=False)
    return decision.reason


def sync_plan(turn: Turn) -> None:
    plan_files.sync(turn.session.plans.get().pk)


def _has_missed_an_edit(turn: Turn) -> bool:
    """Whether replacing the whole file would undo a change that the agent knows nothing of."""
    session = turn.session
    reads = GuardDecision.objects.filter(turn__session=session, read_the_plan=True)
    moments = (
        reads.aggregate(last=Max("created_at"))["last"],
        session.turns.aggregate(last=Max("prompted_at"))["last"],
    )
    seen_at = max(filter(None, moments), default=None)
    return briefing.by_others_since(session.plans.get(), seen_at).exists()


def _scope(turn: Turn) -> policy.Scope:
    session = turn.session
    worktree = session.task.workspace.folder
    return policy.Scope(
        worktree,
        worktree / session.plan_file_path,
        own_tools=tools.registry,
        attachments=attachments.folder_of(session.task),
    )


def _record(
    turn: Turn, call: ToolCall, outcome: str, refusal: policy.Refusal | None, **flags: bool
) -> None:
    shown = {
        name: limits.clip(value, LONGEST_VALUE) if isinstance(value, str) else value
        for name, value in call.input.items()
    }
    turn.decisions.create(
        tool_use_id=limits.clip(call.id, 200),
        tool=limits.clip(call.name, 200),
        input=limits.clip(json.dumps(shown, ensure_ascii=False), LONGEST_INPUT),
        outcome=outcome,
        reason=refusal.summary if refusal else "",
        **flags,
    )
