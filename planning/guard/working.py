"""Deciding the calls of a session that carries work out: those that are not free go to a person."""

import json
from contextlib import suppress
from typing import Any

from django.utils import timezone

from workspaces import files, limits
from workspaces.agent import operator, permissions, rules
from workspaces.agent.workflows import ToolCall
from workspaces.errors import Refused
from workspaces.models import Turn

SETTINGS = limits.Limit("A settings file", limits.MIB)
ALREADY_RUN = "This call was cut off once allowed, so it may have run. Check before repeating it."


def judge(turn: Turn, call: ToolCall, *, in_subagent: bool) -> tuple[str, str]:
    """A decision and its reason."""
    session = turn.session
    answered = session.questions.filter(tool_use_id=call.id, answered_at__isnull=False)
    if call.id and (question := answered.first()):
        is_first = answered.filter(delivered_at=None).update(delivered_at=timezone.now())
        if not question.is_allowed:
            return "deny", permissions.why_denied(question)
        return ("allow", "") if is_first else ("deny", ALREADY_RUN)
    if permissions.is_allowed(session, call.name, call.input):
        return "allow", ""
    # A bare "Edit" there must not open .git, so those rules count only for other tools.
    is_about_files = call.input.keys() & set(rules.PATHS)
    if not is_about_files and any(
        rules.allows(rule, call.name, call.input) for rule in _claude_codes_rules(turn)
    ):
        return "allow", ""
    return "ask" if in_subagent else "defer", ""


def _claude_codes_rules(turn: Turn) -> list[str]:
    """What the person's and the repository's settings allow. The CLI applies their denials."""
    found: list[Any] = [operator.settings()]
    for name in ("settings.json", "settings.local.json"):
        with suppress(Refused, ValueError, RecursionError):
            folder = turn.session.task.workspace.folder
            found.append(json.loads(files.read(folder, f".claude/{name}", limit=SETTINGS) or "{}"))
    allowed = []
    for one in found:
        match one:
            case {"permissions": {"allow": list(listed)}}:
                allowed += [rule for rule in listed if isinstance(rule, str)]
    return allowed
