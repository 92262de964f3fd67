"""The words that a turn sends to the agent."""

from django.utils import timezone

from workspaces import files, limits, plugins
from workspaces.agent import permissions
from workspaces.agent.workflows import Workflow
from workspaces.errors import Refused
from workspaces.models import Message, Question, Turn, Workspace

INSTRUCTION_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")
INSTRUCTIONS = limits.Limit("An instruction file", 128 * limits.KIB)
RECAP_MESSAGES = 20


def repository_instructions(workspace: Workspace) -> str:
    """Ignoring the repository's settings also makes the CLI ignore these files."""
    sections: dict[str, str] = {}
    for name in INSTRUCTION_FILES:
        try:
            data = files.read(workspace.folder, name, limit=INSTRUCTIONS, follow_links=True)
        except Refused as refused:
            data = f"(Not included. {refused})".encode()
        if data:  # keyed by text, since one of these is often a link to another
            sections.setdefault(data.decode(errors="replace").strip(), name)
    return "\n\n".join(f"# The repository's {name}\n\n{text}" for text, name in sections.items())


def for_turn(turn: Turn, workflow: Workflow) -> list[str]:
    """The turn's prompt, in parts. Empty when the turn only carries an answer back."""
    session = turn.session
    fresh = not session.conversation_id
    if session.resumes_with_an_answer and not fresh:
        return []
    turn.update(prompted_at=timezone.now())
    notes = (_recap(turn) if fresh else []) + workflow.notes(turn, fresh=fresh)
    notes += [note for offer in plugins.turn_notes for note in offer(turn, fresh)]
    if (answered := session.undelivered_answer) and not fresh:
        opening = (
            "Your question was not refused." if answered.asked else "Your last turn was cut off."
        )
        notes.append(f"{opening}\n\n{_recap_line(answered.message)}")
    parts = [f"<banto-note>\n{note}\n</banto-note>" for note in notes]
    for message in session.undelivered.filter(turn=turn).select_related("author"):
        # A review has a fixed form, with its own names.
        named = message.author_id != session.started_by_id and "review" not in message.details
        parts.append(f"{message.author} writes:\n\n{message.text}" if named else message.text)
    return parts or ["Please continue."]


def _recap(turn: Turn) -> list[str]:
    """What a conversation that starts in the middle of a session needs to know."""
    spoken = turn.session.messages.filter(
        role__in=[Message.Role.USER, Message.Role.ASSISTANT, Message.Role.QUESTION]
    ).exclude(role=Message.Role.USER, delivered_at=None)
    first, recent = spoken.first(), spoken.order_by("-id")[:RECAP_MESSAGES]
    if first is None:
        return []
    lines = [_recap_line(message) for message in dict.fromkeys([first, *reversed(recent)])]
    opening = "The earlier conversation is no longer available. This is how it began and ended:"
    return ["\n\n".join([opening, *lines, "Carry on from there."])]


def _recap_line(message: Message) -> str:
    if message.role == Message.Role.QUESTION:
        question = Question.objects.get(message=message)
        if question.kind != "question":
            verdict = "It was allowed." if question.is_allowed else permissions.why_denied(question)
            again = (
                " It has not run: make the same call again."
                if question.answers.get("unused")
                else ""
            )
            return f"You asked for permission: {message.text}\n{verdict}{again}"
        return "\n".join(
            f"You asked: {asked}\nThe answer: {limits.clip(answer, 8000)}"
            for asked, answer in question.exchange
        )
    return f"{message.author or 'You'}: {limits.clip(message.text, 4000)}"
