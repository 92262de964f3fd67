"""Comments on lines of the diff, and sending them to the agent."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from planning.text.anchors import Span
from planning.text.feedback import Point, Remark
from tickets.delivery import reading
from tickets.models import LineComment
from tickets.text import patches
from workspaces import access, activity, events, inbox, limits
from workspaces.agent import sessions
from workspaces.errors import Conflict, Forbidden, Refused
from workspaces.models import Session, Task, User

OPENING = "I've reviewed the changes and have the following feedback:"
CLOSING = "Please revise the changes based on the above feedback."


def visible_to(user: User, task: Task) -> QuerySet[LineComment]:
    return task.line_comments.filter(Q(is_pending=False) | Q(author=user)).select_related("author")


def add(
    task: Task,
    *,
    by: User,
    path: str,
    start_line: int,
    end_line: int,
    body: str,
    is_removed: bool = False,
    quote: str | None = None,
) -> LineComment:
    """`quote` is what the person saw, since the agent may have moved the lines meanwhile."""
    body, path = limits.COMMENT.check(body).strip(), limits.one_line(path, "The path", longest=4000)
    if not body:
        raise Refused("Write a comment first.")
    if not 1 <= start_line <= end_line < min(start_line + 500, 2**31):
        raise Refused("Choose up to 500 lines, with the first one first.")
    if quote is None:
        lines = [line for file in reading.read(task, only=path).files for line in file.lines]
        numbered = patches.side(lines, is_removed=is_removed)
        if not all(number in numbered for number in range(start_line, end_line + 1)):
            raise Refused(f"The diff of {path} does not have those lines.")
        quote = "\n".join(numbered[number] for number in range(start_line, end_line + 1))
    place = {"path": path, "is_removed": is_removed, "start_line": start_line, "end_line": end_line}
    return task.line_comments.create(
        author=by, body=body, quote=limits.clip(quote.replace("\r\n", "\n"), 60_000), **place
    )


def delete(task: Task, comment_id: int, *, by: User) -> None:
    comment = access.one(visible_to(by, task), comment_id)
    if comment.author != by and not access.is_developer(by, task.project):
        raise Forbidden("Only its author or a developer can remove a comment.")
    comment.delete()
    _announce(task)


@transaction.atomic
def submit(task: Task, *, by: User) -> None:
    """Show this person's pending comments to the others, without sending them to the agent."""
    pending = task.line_comments.filter(author=by, is_pending=True)
    if not (texts := list(pending.values_list("body", flat=True))):
        raise Conflict("Press a line's number and write a comment first.")
    pending.update(is_pending=False)
    url, text = reverse("changes", args=[task.pk]), "commented on the changes"
    activity.record(task, by, "comment", text, url=url)
    told = inbox.notify_mentioned(task, "\n\n".join(texts), by=by, place="a comment", url=url)
    inbox.notify(
        task,
        {task.assignee} - told,
        inbox.Kind.REVIEW,
        f"{by} {text}",
        by=by,
        excerpt=texts[0],
        url=url,
    )
    _announce(task)


@transaction.atomic
def send(task: Task, *, by: User, comment_ids: Collection[int] | None = None) -> Session:
    """These, which the person has in front of them, or else their own."""
    access.require_trusted(by, task.project)
    task.lock()
    unsent = visible_to(by, task).filter(sent_at=None)
    chosen = unsent.filter(author=by) if comment_ids is None else unsent.filter(pk__in=comment_ids)
    comments = list(chosen.order_by("path", "start_line", "id"))
    if not comments:
        raise Conflict("There is no comment to send. Press a line's number to write one.")
    with_names = {one.author for one in comments} != {by}
    blocks = [f"{_point(one, with_names=with_names)}\n\n---" for one in comments]
    task.line_comments.filter(pk__in=[one.pk for one in comments]).update(
        is_pending=False, sent_at=timezone.now()
    )
    _announce(task)
    return sessions.send_to_work(task, by=by, text="\n\n".join([OPENING, *blocks, CLOSING]))


def _point(comment: LineComment, *, with_names: bool) -> str:
    span = Span(comment.start_line, comment.end_line)
    point = Point(
        [Remark(str(comment.author), comment.body)], span, limits.clip(comment.quote, 8000)
    )
    side = ", before the change" if comment.is_removed else ""
    return f"{comment.path}{side}\n{point.text(with_names=with_names)}"


def _announce(task: Task) -> None:
    events.publish(task, "changes.changed", board=False)
