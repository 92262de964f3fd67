"""The agent's side of a review: it lists open threads and replies. It can resolve nothing."""

from typing import Any

from django.db import transaction

from planning import plan_files
from planning.models import Comment, Plan, Thread
from planning.review import feedback, news, signoff, tracking
from planning.text.feedback import Remark
from workspaces import limits
from workspaces.agent.tools import AgentTool
from workspaces.errors import Refused
from workspaces.models import Turn

PAGE = 30_000  # characters, to stay under the size of one tool result


def open_threads(plan: Plan, *, delivered_only: bool = False) -> dict[Thread, list[Comment]]:
    """Open threads as the agent may see them: nothing pending, and nothing that is being held."""
    comments = Comment.objects.filter(thread__plan=plan, thread__is_pending=False)
    comments = comments.filter(thread__resolved_by=None).exclude(
        review__is_held=True, feedback=None
    )
    if feedback.is_guarded(plan):
        comments = comments.exclude(author__isnull=False, feedback=None)
    if delivered_only:
        comments = comments.exclude(feedback__isnull=False, feedback__message__delivered_at=None)
    found: dict[Thread, list[Comment]] = {}
    related = comments.select_related("author", "thread__revision")
    for comment in related.defer("thread__revision__content").order_by("thread", "id"):
        found.setdefault(comment.thread, []).append(comment)
    return found


def describe(threads: dict[Thread, list[Comment]]) -> str:
    parts: list[str] = []
    size = 0
    for thread, comments in threads.items():
        if size > PAGE:
            parts.append(f"There are more. List them with from_id={thread.pk}.")
            break
        remarks = [
            Remark(str(one.author or f"You ({one.outcome})"), one.body, one.suggestion)
            for one in comments
        ]
        need = "needs your reply" if comments[-1].author_id else "you have replied"
        text = feedback.point_of(thread, remarks).text(with_names=True)
        parts.append(f"## Thread {thread.pk} ({need})\n\n{limits.clip(text, 9000)}")
        size += len(parts[-1])
    return "\n\n".join(parts)


def _plan(turn: Turn) -> Plan:
    plan = turn.session.plans.get()
    plan_files.catch_up(plan)
    return plan


def _list(turn: Turn, arguments: dict[str, Any]) -> str:
    first = arguments.get("from_id", 0)
    threads = {one: said for one, said in open_threads(_plan(turn)).items() if one.pk >= first}
    return describe(threads) or "There are no open threads."


def _reply(turn: Turn, arguments: dict[str, Any]) -> str:
    plan, outcome = _plan(turn), arguments["outcome"]
    body = limits.COMMENT.check(arguments["text"]).strip()
    if not body:
        raise Refused("Say what you changed, why you declined, or what must be decided.")
    with transaction.atomic():
        plan.lock()
        thread = next((one for one in open_threads(plan) if one.pk == arguments["thread_id"]), None)
        if thread is None:
            raise Refused("That is not an open thread of this plan. List them to get their ids.")
        reply = thread.comments.create(body=body, outcome=outcome, turn=turn)
        proof = tracking.prove(reply, plan.head)
        news.replied(reply)
        signoff.review_changed(plan)
    if outcome == Comment.Outcome.CHANGED and not proof.is_changed:
        return (
            "Replied. But those lines are the same as before, and reviewers will be shown that "
            "unless you change them in this turn."
        )
    return "Replied."


TOOLS = [
    AgentTool(
        name="list_threads",
        label="List open threads",
        icon="comment",
        description="List the plan's open review threads, with their ids, lines and comments.",
        properties={"from_id": {"type": "integer", "description": "To go on with a long list."}},
        run=_list,
    ),
    AgentTool(
        name="reply_to_thread",
        label="Reply",
        icon="comment",
        description=(
            "Answer one review thread. Reviewers see your reply beside the change that banto "
            "itself finds in the thread's lines. If your change is elsewhere, say where."
        ),
        properties={
            "thread_id": {"type": "integer"},
            "outcome": {"type": "string", "enum": Comment.Outcome.values},
            "text": {
                "type": "string",
                "description": "A sentence or two: what changed, why not, or what to decide.",
            },
        },
        required=("thread_id", "outcome", "text"),
        run=_reply,
    ),
]
