"""Keeping threads on their lines, and proofs true, as a plan changes."""

from dataclasses import dataclass

from planning.models import Comment, Plan, Proof, Revision, Thread
from planning.text import anchors
from planning.text.anchors import Span
from planning.text.matching import match
from workspaces import markdown


@dataclass(frozen=True)
class Place:
    span: Span
    is_outdated: bool


def place_in(latest: Revision, span: Span, revision: Revision) -> Place:
    """Where lines of any revision are now, for a form that was opened before a change."""
    if revision == latest:
        return Place(span, is_outdated=False)
    matching = match(revision.content, latest.content)
    found = anchors.follow(span, matching)
    return Place(found, not _holds(found, span.text(matching.old.lines), matching.new.lines))


def follow(plan: Plan, previous: Revision, latest: Revision) -> None:
    """Called in the transaction that stores `latest`."""
    threads = list(plan.threads.exclude(start_line=None))
    if threads:
        matching = match(previous.content, latest.content)
        origins = {thread.revision_id for thread in threads if thread.is_outdated}
        restored = plan.revisions.filter(pk__in=origins, content=latest.content)
        restored_ids = set(restored.values_list("pk", flat=True))
        moved = []
        for thread in threads:
            span, original = thread.span, thread.original_span
            assert span and original
            found = (
                original if thread.revision_id in restored_ids else anchors.follow(span, matching)
            )
            is_outdated = not _holds(found, thread.quote, matching.new.lines)
            if (found, is_outdated) != (span, thread.is_outdated):
                thread.start_line, thread.end_line = found.start, found.end
                thread.is_outdated = is_outdated
                moved.append(thread)
        Thread.objects.bulk_update(moved, ["start_line", "end_line", "is_outdated"])

    # The agent may well reply first and edit afterwards.
    unsettled = Proof.objects.filter(reply__thread__plan=plan, reply__turn__isnull=False)
    for proof in unsettled.filter(reply__turn__ended_at=None).select_related("reply__thread"):
        _measure(proof, latest)


def prove(reply: Comment, latest: Revision) -> Proof:
    thread = reply.thread
    proof = Proof(reply=reply, before=thread.seen_revision, old_text=thread.seen_text)
    _measure(proof, latest)
    return proof


def text_now(thread: Thread, latest: Revision) -> str:
    return thread.span.text(markdown.lines_of(latest.content)) if thread.span else ""


def _measure(proof: Proof, latest: Revision) -> None:
    thread = proof.reply.thread
    proof.after, proof.new_text = latest, text_now(thread, latest)
    if thread.span:
        proof.is_changed = not anchors.is_same(proof.old_text, proof.new_text)
    else:
        proof.is_changed = proof.before.content != latest.content
    proof.save()


def _holds(span: Span, quote: str, lines: list[str]) -> bool:
    return span.end >= span.start and anchors.is_same(quote, span.text(lines))
