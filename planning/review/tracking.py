"""Keeping threads on their lines, and proofs true, as a plan changes."""

from dataclasses import dataclass

from planning.models import Comment, Plan, Proof, Revision, Thread
from planning.text import anchors
from planning.text.anchors import Span
from planning.text.matching import Matching, match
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
    threads = list(plan.threads.all())
    if not threads:
        return
    matching = match(previous.content, latest.content)
    origins = {thread.revision_id for thread in threads if thread.is_outdated}
    restored = plan.revisions.filter(pk__in=origins, content=latest.content)
    restored_ids = set(restored.values_list("pk", flat=True))
    by_agent = latest.source == Revision.Source.AGENT
    for thread in threads:
        is_seen = thread.seen_revision_id == previous.pk
        if span := thread.span:
            is_seen = anchors.is_same(thread.seen_text, span.text(matching.old.lines))
            _move(thread, span, matching, is_restored=thread.revision_id in restored_ids)
        if is_seen and not by_agent:  # or the agent would get the credit for a person's edit
            thread.seen_revision = latest
            thread.seen_text = thread.span.text(matching.new.lines) if thread.span else ""
    fields = ["start_line", "end_line", "is_outdated", "seen_revision", "seen_text"]
    Thread.objects.bulk_update(threads, fields)

    if by_agent:  # It may well reply first and edit afterwards.
        unsettled = Proof.objects.filter(reply__thread__plan=plan, reply__turn=latest.turn)
        for proof in unsettled.select_related("reply__thread"):
            _measure(proof, latest)


def _move(thread: Thread, span: Span, matching: Matching, *, is_restored: bool) -> None:
    found = (is_restored and thread.original_span) or anchors.follow(span, matching)
    thread.start_line, thread.end_line = found.start, found.end
    thread.is_outdated = not _holds(found, thread.quote, matching.new.lines)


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
        if not proof.is_changed and proof.before != latest:
            # "Add a step here" is answered beside the lines, so show that too.
            matching = match(proof.before.content, latest.content)
            proof.new_text = anchors.with_additions(thread.span, matching).text(matching.new.lines)
    else:
        proof.is_changed = proof.before.content != latest.content
    proof.save()


def _holds(span: Span, quote: str, lines: list[str]) -> bool:
    return span.end >= span.start and anchors.is_same(quote, span.text(lines))
