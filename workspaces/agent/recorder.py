"""Turning what the CLI says during a turn into rows."""

import time
from datetime import datetime
from pathlib import Path
from typing import Any

import claude_agent_sdk as sdk
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from workspaces import events, limits, nodes, outages, prepared
from workspaces.agent import failures, questions, spending, tool_rows
from workspaces.agent.workflows import ToolCall, Workflow
from workspaces.models import Message, Session, Turn

LONGEST_REPLY = 512 * limits.KIB
LOOK_FOR_A_STOP = 0.5  # seconds between queries


class Recorder:
    """Used from one thread. `failure` is set as soon as the turn is known to be lost."""

    def __init__(self, turn: Turn, workflow: Workflow, worktree: Path) -> None:
        self.turn, self.session, self.workflow = turn, turn.session, workflow
        self.worktree = worktree
        self.failure = ""
        self.context_is_full = False
        self.was_stopped = False  # by a person
        self.was_cut_short = False  # by the server shutting down, or being taken for dead
        self._is_over = False
        self._next_look = 0.0
        self._has_credentials = True
        self._model_error = ""
        self._conversation_id = ""
        self._cost_before = self.session.conversation_cost
        self._calls: dict[str, tuple[ToolCall, Message]] = {}
        self._reply: Message | None = None
        answer = self.session.undelivered_answer
        if answer and answer.tool_use_id and answer.is_allowed:
            self._open_row(ToolCall(answer.tool_use_id, answer.tool, answer.input))

    def take(self, message: sdk.Message) -> None:
        outages.wait_for_database(unless=nodes.stopping)
        match message:
            case sdk.SystemMessage(subtype="init"):
                self._started(message.data)
            case sdk.SystemMessage(subtype="api_retry"):
                self._retrying(message.data)
            case sdk.SystemMessage(subtype="status", data={"status": "compacting"}):
                self._set_activity("Summarizing the conversation to make room")
            case sdk.AssistantMessage(error=str(kind)):
                if message.parent_tool_use_id is None:
                    self._model_error = kind
            case sdk.AssistantMessage():
                self._assistant(message)
            case sdk.UserMessage():
                self._user(message)
            case sdk.ResultMessage():
                self._result(message)
            case _:
                return
        self._announce()

    def stream(self, text: str) -> None:
        """Add to the reply that is being written."""
        outages.wait_for_database(unless=nodes.stopping)
        if self._reply is None:
            self._reply = self._add(Message.Role.ASSISTANT)
        self._set_reply(self._reply, self._reply.text + text)
        self._announce()

    @property
    def may_have_to_stop(self) -> bool:
        """Needs no query, so any thread may ask."""
        is_due = time.monotonic() >= self._next_look or nodes.stopping.is_set()
        return is_due or self.was_stopped or self.was_cut_short or bool(self.failure)

    def should_stop(self) -> bool:
        if self.may_have_to_stop and not self._is_over:
            self._next_look = time.monotonic() + LOOK_FOR_A_STOP
            # While this waits for the database, so does all else that the CLI says.
            [row] = outages.outlast(lambda: _stop_and_end(self.turn.pk), unless=nodes.stopping)
            self.was_stopped, ended_at = row
            self.was_cut_short = nodes.stopping.is_set() or ended_at is not None
        return self.was_stopped or self.was_cut_short or bool(self.failure)

    def close(self) -> None:
        for _, row in self._calls.values():
            self._finish_row(row, state="stopped")
        self._calls.clear()

    def _started(self, facts: dict[str, Any]) -> None:
        self._conversation_id = facts["session_id"]
        self._has_credentials = facts.get("apiKeySource") != "none"
        # The CLI's running total survives only a clean exit, which writes it back.
        self.session.update(conversation_cost=0)
        self._set_activity("Working")
        self._check_guard()

    def _check_guard(self) -> None:
        if not Turn.objects.filter(pk=self.turn.pk, hooks_loaded=True).exists():
            self.failure = self.failure or failures.NO_GUARD

    def _retrying(self, facts: dict[str, Any]) -> None:
        kind, attempt = str(facts.get("error")), facts.get("attempt", 1)
        if failures.is_worth_retrying(kind, attempt=attempt, delay_ms=facts["retry_delay_ms"]):
            problem = facts.get("error_status") or "no connection"
            self._set_activity(f"The model did not answer ({problem}). Trying again, try {attempt}")
        else:
            self.failure = failures.from_model_error(kind, "", has_credentials=True)

    def _assistant(self, message: sdk.AssistantMessage) -> None:
        in_subagent = message.parent_tool_use_id is not None
        self._set_activity("Working")
        for block in message.content:
            if isinstance(block, sdk.TextBlock) and not in_subagent:
                self._set_reply(self._reply or self._add(Message.Role.ASSISTANT), block.text)
                self._reply = None
            elif isinstance(block, sdk.ToolUseBlock) and block.name != "AskUserQuestion":
                self._open_row(ToolCall(block.id, block.name, block.input), in_subagent=in_subagent)

    def _user(self, message: sdk.UserMessage) -> None:
        blocks = message.content if isinstance(message.content, list) else []
        results = [block for block in blocks if isinstance(block, sdk.ToolResultBlock)]
        if not results and message.parent_tool_use_id is None:
            self._prompt_arrived()
        for result in results:
            if result.tool_use_id not in self._calls:
                asked = self.session.questions.filter(
                    tool_use_id=result.tool_use_id, delivered_at=None
                )
                if result.is_error:  # a stop overtook the answer, which must now go as text
                    asked.update(tool_use_id="")
                else:
                    asked.update(delivered_at=timezone.now())
                continue
            call, row = self._calls.pop(result.tool_use_id)
            if self.session.runs_commands:  # An allowed call that a stop overtook must go as text.
                self.session.questions.filter(tool_use_id=call.id, delivered_at=None).update(
                    tool_use_id=""
                )
            refusal = self.workflow.after_tool(self.turn, call, failed=bool(result.is_error))
            self._finish_row(
                row,
                state="refused" if refusal else "failed" if result.is_error else "done",
                refusal=refusal,
                measure=tool_rows.measure(message.tool_use_result),
                output=tool_rows.text_of(result.content),
            )

    @transaction.atomic
    def _prompt_arrived(self) -> None:
        """The CLI echoes a prompt once it is part of the conversation."""
        if self._conversation_id and self.failure != failures.NO_GUARD:
            now = timezone.now()
            self.session.update(conversation_id=self._conversation_id)
            self.session.undelivered.filter(turn=self.turn).update(delivered_at=now)
            self.session.questions.filter(delivered_at=None, is_held=False).update(delivered_at=now)

    @transaction.atomic
    def _result(self, result: sdk.ResultMessage) -> None:
        total = result.total_cost_usd or 0
        cost = total - self._cost_before if total >= self._cost_before else total
        Session.objects.filter(pk=self.session.pk).update(
            cost=F("cost") + cost, conversation_cost=total
        )
        self.turn.update(cost=self.turn.cost + cost)
        self.context_is_full = result.terminal_reason == "prompt_too_long"
        self._is_over = True
        # A stop may cross a question, which the CLI will then expect an answer to.
        if (self.was_stopped or self.was_cut_short) and not result.deferred_tool_use:
            return
        self._check_guard()
        if result.subtype == "error_max_budget_usd":
            self.failure = self.failure or spending.reached(self.session)
        elif result.is_error:
            said = result.result or " ".join(result.errors or [result.subtype])
            self.failure = self.failure or failures.from_model_error(
                self._model_error, said, has_credentials=self._has_credentials
            )
        elif deferred := result.deferred_tool_use:
            if deferred.id in self._calls:  # Its card stands for it until it is made again.
                self._calls.pop(deferred.id)[1].delete()
            questions.ask(self.turn, deferred.name, deferred.input, tool_use_id=deferred.id)

    def _open_row(self, call: ToolCall, *, in_subagent: bool = False) -> None:
        details = tool_rows.describe(
            call, worktree=self.worktree, session_folder=self.session.folder
        )
        text = f"{details['label']} {details['target']}".strip()
        row = self._add(Message.Role.TOOL, text, {**details, "subagent": in_subagent})
        self._calls[call.id] = call, row

    def _add(self, role: str, text: str = "", details: dict[str, Any] | None = None) -> Message:
        return self.session.messages.create(
            turn=self.turn, role=role, text=text, details=details or {}
        )

    def _set_reply(self, reply: Message, text: str) -> None:
        reply.text = limits.clip(text, LONGEST_REPLY)
        reply.save(update_fields=["text"])

    def _finish_row(self, row: Message, **details: str) -> None:
        row.details |= details
        row.save(update_fields=["details"])

    def _set_activity(self, activity: str) -> None:
        if self.turn.activity != activity:
            self.turn.update(activity=activity)

    def _announce(self) -> None:
        events.publish(self.session.task, "chat.changed", board=False, sessionId=self.session.pk)


@prepared.rows
def _stop_and_end(turn_id: int) -> QuerySet[Turn, tuple[bool, datetime | None]]:
    return Turn.objects.filter(pk=turn_id).values_list("stop_requested", "ended_at")
