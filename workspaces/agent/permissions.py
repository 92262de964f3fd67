"""Tool calls that a person allows or denies.

Most end their turn while they wait, like a question. One that the CLI cannot put off is held: its
process waits. If that process dies, the request stays, and its answer goes to the agent as a note.
"""

from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from workspaces import access, limits
from workspaces.agent import questions, rules, sessions
from workspaces.errors import Conflict, Refused
from workspaces.models import AllowRule, Question, Session, Turn, User

SCOPES = ("once", "session", "project")


@transaction.atomic
def decide(
    session: Session,
    *,
    by: User,
    allow: bool,
    scope: str = "once",
    reason: str = "",
    question_id: int | None = None,
) -> None:
    access.require_trusted(by, session.task.project)
    question = sessions.lock_pending(session, question_id)
    if question.kind == "question":
        raise Refused("The agent has asked a question. Send its answers.")
    if scope not in SCOPES:
        raise Refused(f"The scope must be one of: {', '.join(SCOPES)}.")
    if allow and scope != "once":
        if not question.rule or question.kind == "plan":
            raise Conflict("This call can only be allowed once.")
        own = session if scope == "session" else None
        session.task.project.allow_rules.create(session=own, rule=question.rule, created_by=by)
    answers = {"allow": allow, "scope": scope, "reason": limits.PROMPT.check(reason).strip()}
    sessions.take_up(question, by=by, answers=answers)


def is_allowed(session: Session, tool: str, arguments: dict[str, Any]) -> bool:
    """By a rule, or once, by an answer that came after its process had gone."""
    known = AllowRule.objects.filter(
        Q(session=None) | Q(session=session), project=session.task.project_id
    )
    if any(rules.allows(rule, tool, arguments) for rule in known.values_list("rule", flat=True)):
        return True
    unused = session.questions.filter(tool=tool, answers__allow=True, answers__unused=True)
    for question in unused:
        if _essence(question.input) == _essence(arguments):
            return bool(
                unused.filter(pk=question.pk).update(answers=question.answers | {"unused": False})
            )
    return False


@transaction.atomic
def hold(turn: Turn, tool: str, arguments: dict[str, Any]) -> Question | None:
    """None if it has been allowed since the hook saw it."""
    session = turn.session
    sessions.lock(session)
    if tool != Question.LEAVING_PLAN_MODE and is_allowed(session, tool, arguments):
        return None
    question = questions.ask(turn, tool, arguments, is_held=True)
    if not session.is_archived:
        sessions.set_status(session, Session.Status.WAITING)
        questions.announce(question)
    return question


def take_answer(question: Question) -> bool:
    question.refresh_from_db(fields=["answers", "answered_by", "answered_at"])
    if question.answered_at:
        Question.objects.filter(pk=question.pk).update(delivered_at=timezone.now())
    return question.answered_at is not None


def why_denied(question: Question) -> str:
    reason = question.answers.get("reason")
    refusal = f"{question.answered_by or 'banto'} did not allow this."
    return f"{refusal} They said: {reason}" if reason else refusal


def _essence(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name != "description"}
