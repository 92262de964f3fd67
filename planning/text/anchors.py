"""Following a range of lines from one revision to the next."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from planning.text.matching import Matching

MOST_CANDIDATES = 400
LEAST_LIKENESS = 50


@dataclass(frozen=True)
class Span:
    """Lines from 1, `end` included. Where lines were deleted, `end` is `start - 1`."""

    start: int
    end: int

    def text(self, lines: Sequence[str]) -> str:
        return "\n".join(lines[self.start - 1 : self.end])

    def __str__(self) -> str:
        return f"Line {self.start}" if self.start == self.end else f"Lines {self.start}-{self.end}"


def follow(span: Span, matching: Matching) -> Span:
    """Where the lines are now. If they have changed, this is what stands in their place."""
    old = matching.old.lines
    whole = range(span.start - 1, span.end)
    written = [at for at in whole if old[at].strip()]
    core = range(written[0], written[-1] + 1) if written else whole
    offsets = {matching.lines[at] - at for at in written or whole if at in matching.lines}
    if len(offsets) == 1:
        (offset,) = offsets
        for lines in (whole, core):
            start, stop = lines.start + offset, lines.stop + offset
            if start >= 0 and matching.new.lines[start:stop] == old[lines.start : lines.stop]:
                return Span(start + 1, stop)
    found = _replacement(core, matching)
    return Span(found.start + 1, max(found.start, found.stop))


def with_additions(span: Span, matching: Matching) -> Span:
    """Unchanged lines of the new text, with any that were inserted just below them."""
    came_from = {to: at for at, to in matching.landmarks.items()}
    last = came_from.get(span.end - 1)
    stop = _end_of_change(span.end, matching, at_headings=False)
    if last is None:
        return span
    following = bisect_right(matching.old_landmarks, last)
    old_stop = [*matching.old_landmarks, len(matching.old.lines)][following]
    if any(map(str.strip, matching.old.lines[last + 1 : old_stop])):
        return span  # what follows was rewritten, which is another matter
    written = [at for at in range(span.end, stop) if matching.new.lines[at].strip()]
    return Span(span.start, written[-1] + 1) if written else span


def is_same(quote: str, text: str) -> bool:
    return quote.strip("\n") == text.strip("\n")


def _replacement(lines: range, matching: Matching) -> range:
    old, new, known = matching.old, matching.new, matching.old_landmarks
    first, after = bisect_left(known, lines.start), bisect_left(known, lines.stop)
    above = known[first - 1]
    below = known[after] if after < len(known) else len(old.lines)
    kept = [matching.landmarks[at] for at in known[first:after]]
    if kept != sorted(kept) or (kept and kept[-1] - kept[0] > 3 * len(lines) + 50):
        kept = kept[:1]  # the lines have been scattered

    start = matching.landmarks[above] + 1
    if not lines or old.heading_over(lines.start - 1) > above:
        return range(start, start)  # their section is gone, and its neighbour is not it
    if kept:
        is_first_kept = known[first] == lines.start
        start = kept[0] if is_first_kept else _landmark_before(kept[0], matching) + 1
    has_heading = any(at in old.headings for at in lines)
    is_last_kept = kept and known[after - 1] == lines.stop - 1
    stop = kept[-1] + 1 if kept else start
    if not is_last_kept:
        stop = _end_of_change(stop, matching, at_headings=not has_heading)

    neighbours = old.lines[above + 1 : lines.start] + old.lines[lines.stop : below]
    if not kept and any(map(str.strip, neighbours)):
        return _most_alike(old.lines[lines.start : lines.stop], new.lines, range(start, stop))
    written = [at for at in range(start, stop) if new.lines[at].strip()]
    return range(written[0], written[-1] + 1) if written else range(start, start)


def _landmark_before(line: int, matching: Matching) -> int:
    return matching.new_landmarks[bisect_left(matching.new_landmarks, line) - 1]


def _end_of_change(line: int, matching: Matching, *, at_headings: bool) -> int:
    ends = [len(matching.new.lines)]
    for stops in (matching.new_landmarks, matching.new.starts if at_headings else []):
        index = bisect_right(stops, line - 1)
        ends += stops[index : index + 1]
    return min(ends)


def _most_alike(quoted: list[str], lines: list[str], changed: range) -> range:
    """Of a change that is wider than the quoted lines, the part that resembles them."""
    from rapidfuzz import fuzz, process  # An idle server is spared its megabytes.

    twins = set(quoted)
    candidates = {at: lines[at][:500] for at in changed[:MOST_CANDIDATES] if lines[at] not in twins}
    results = (
        process.extractOne(line[:500], candidates, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS)
        for line in (quoted[0], quoted[-1])
    )
    found = [result[2] for result in results if result]
    return range(min(found), max(found) + 1) if found else range(changed.start, changed.start)
