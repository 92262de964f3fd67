"""Writing, answering and resolving comments."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from planning import plans, revisions
from planning.models import Comment, Draft, Plan, Revision, Thread
from planning.review import feedback, news, signoff, tracking
from planning.text.anchors import Span
from workspaces import access, limits, markdown
from workspaces.errors import Conflict, Forbidden, Refused
from workspaces.models import User


def visible_to(user: User, plan: Plan) -> QuerySet[Thread]:
    """Pending threads reach nobody but their author, not even an admin."""
    return plan.threads.filter(Q(is_pending=False) | Q(author=user))


def get_thread(user: User, plan: Plan, pk: int) -> Thread:
    return access.one(visible_to(user, plan), pk)


def get_comment(user: User, plan: Plan, pk: int) -> Comment:
    comment = access.one(Comment.objects.filter(thread__in=visible_to(user, plan)), pk)
    comment.thread.plan = plan
    return comment


@transaction.atomic
def start(
    plan: Plan,
    *,
    by: User,
    span: Span | None,
    body: str,
    suggestion: str | None = None,
    revision: int | None = None,
) -> Thread:
    """A pending thread on lines of `revision` (by default the latest), or on the whole plan."""
    plan.lock()
    written_on = plan.head if revision is None else revisions.get(plan, revision)
    quote = _quote(written_on, span)
    body, suggestion = _clean(body, suggestion, span)
    thread = Thread(plan=plan, author=by, revision=written_on, quote=quote)
    thread.seen_revision, thread.seen_text = written_on, quote
    if span:
        place = tracking.place_in(plan.head, span, written_on)
        thread.first_line, thread.last_line = span.start, span.end
        thread.start_line, thread.end_line = place.span.start, place.span.end
        thread.is_outdated = place.is_outdated
    thread.save()
    thread.comments.create(author=by, body=body, suggestion=suggestion)
    return thread


@transaction.atomic
def reply(thread: Thread, *, by: User, body: str) -> Comment:
    """A reply is seen at once. It reaches the agent with its author's next request for changes."""
    plan = thread.plan
    plan.lock()
    thread.refresh_from_db(fields=["start_line", "end_line", "is_pending"])
    comment = thread.comments.create(author=by, body=_clean(body, None, None)[0])
    if thread.comments.filter(author=None).exists():
        thread.update(seen_revision=plan.head, seen_text=tracking.text_now(thread, plan.head))
    if not thread.is_pending:
        news.replied(comment)
    _announce(thread)
    return comment


@transaction.atomic
def edit(comment: Comment, *, by: User, body: str, suggestion: str | None) -> None:
    _require_own(comment, by)
    thread = comment.thread
    if comment.applied_in_id or comment != thread.comments.first():
        suggestion = comment.suggestion
    body, suggestion = _clean(body, suggestion, thread.span)
    earlier = comment.body
    comment.update(body=body, suggestion=suggestion, edited_at=timezone.now())
    if not thread.is_pending:
        news.mentioned_in(comment, earlier=earlier)
        feedback.recall(comment, by=by)
    _announce(thread)


@transaction.atomic
def delete(comment: Comment, *, by: User) -> None:
    _require_own(comment, by)
    thread = comment.thread
    thread.plan.lock()
    if comment != thread.comments.first():
        comment.delete()
    elif thread.comments.exclude(author=by).exists():
        raise Conflict("Others have replied to this comment. Resolve the thread instead.")
    else:
        thread.delete()
    _announce(thread)


@transaction.atomic
def set_resolved(thread: Thread, *, by: User, resolved: bool) -> None:
    if thread.is_pending:
        raise Conflict("This comment is still pending. Submit it or delete it.")
    thread.plan.lock()
    thread.update(resolved_by=by if resolved else None)
    _announce(thread)


def apply_suggestion(comment: Comment, *, by: User) -> None:
    """Make the suggested text a revision of this person's, and resolve its thread."""
    thread, plan = comment.thread, comment.thread.plan
    with plans.editing(plan, by=by):
        thread.refresh_from_db(fields=["start_line", "end_line", "is_outdated"])
        comment.refresh_from_db(fields=["suggestion", "applied_in"])
        if comment.suggestion is None or thread.span is None or comment.applied_in_id:
            raise Conflict("This comment has no suggestion left to apply.")
        if thread.is_outdated:
            raise Conflict("These lines have changed since the suggestion was made.")
        lines = plan.head.content.split("\n")
        replacement = comment.suggestion.split("\n") if comment.suggestion else []
        lines[thread.span.start - 1 : thread.span.end] = replacement
        note = "" if comment.author == by else f"Suggested by {comment.author}."
        plans.store_edit(plan, "\n".join(lines), by=by, note=note)
        comment.update(applied_in=plan.head)
        if thread.is_pending:
            news.mentioned_in(comment)
        thread.update(is_pending=False, resolved_by=by)
        _announce(thread)


def save_draft(
    plan: Plan,
    *,
    by: User,
    key: str,
    revision: int,
    span: Span | None,
    body: str,
    suggestion: str | None,
) -> None:
    written_on = revisions.get(plan, revision)
    _quote(written_on, span)
    fields = {
        "revision": written_on,
        "first_line": span and span.start,
        "last_line": span and span.end,
        "body": limits.COMMENT.check(body),
        "suggestion": suggestion and limits.COMMENT.check(suggestion),
    }
    Draft.objects.update_or_create(plan=plan, author=by, key=key, defaults=fields)


def _quote(revision: Revision, span: Span | None) -> str:
    if span is None:
        return ""
    lines = markdown.lines_of(revision.content)
    if not 1 <= span.start <= span.end <= len(lines):
        raise Refused(f"Choose lines from 1 to {len(lines)}, with the first one first.")
    return span.text(lines)


def _clean(body: str, suggestion: str | None, span: Span | None) -> tuple[str, str | None]:
    if suggestion is not None and span is None:
        raise Refused("A suggestion replaces lines. Choose some first.")
    if suggestion is None and not body.strip():
        raise Refused("Write a comment first.")
    body = limits.COMMENT.check(body).strip("\n").rstrip()
    return body, suggestion and limits.COMMENT.check(suggestion).removesuffix("\n")


def _require_own(comment: Comment, user: User) -> None:
    if comment.author_id != user.pk:
        raise Forbidden("Only its author can change a comment.")


def _announce(thread: Thread) -> None:
    if not thread.is_pending:
        feedback.revise_waiting(thread.plan)
        signoff.review_changed(thread.plan)
