"""What changed between two texts, for people to read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Literal

from planning.text.matching import TOP, match

CONTEXT = 3
# Comparing takes one bit for each pair of items. Beyond these, a change is shown as a replacement.
MOST_LINE_PAIRS = 400_000_000
MOST_WORD_PAIRS = 4_000_000
LINES_AT_ONCE = 20
MOST_ROWS = 100_000
# Marking words takes a hundred times a text's own memory.
LONGEST_MARKED = 50_000
# Scripts without spaces are compared character by character.
WORD = re.compile(r"[0-9A-Za-z_À-ԯ]+| +|.", re.DOTALL)

Parts = list[tuple[str, bool]]  # text, and whether it is what changed


@dataclass(frozen=True)
class Row:
    kind: Literal["same", "removed", "added", "skipped"]
    parts: Parts
    old: int | None = None
    new: int | None = None

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.parts)


@dataclass(frozen=True)
class Summary:
    added: list[str]
    removed: list[str]
    renamed: list[tuple[str, str]]


def compare(old: Sequence[str], new: Sequence[str]) -> list[Row]:
    rows: list[Row] = []
    position = 0
    for before, after in _changes(old, new):
        shift = before.start - after.start
        room = max(0, MOST_ROWS - len(rows)) // 2
        is_cut = max(len(before), len(after)) > room
        before, after = before[:room], after[:room]
        rows += _context(new, range(position, after.start), shift, head=bool(rows), tail=True)
        removed, added = _mark_words([old[at] for at in before], [new[at] for at in after])
        rows += (
            Row("removed", parts, old=at + 1) for at, parts in zip(before, removed, strict=True)
        )
        rows += (Row("added", parts, new=at + 1) for at, parts in zip(after, added, strict=True))
        if is_cut:
            note = f"The rest is left out: a comparison shows at most {MOST_ROWS:,} lines"
            return [*rows, Row("skipped", [(note, False)])]
        position = after.stop
    if rows:
        rows += _context(new, range(position, len(new)), len(old) - len(new), head=True, tail=False)
    return rows


def as_patch(rows: Sequence[Row]) -> str:
    signs = {"same": " ", "removed": "-", "added": "+", "skipped": "@@ "}
    return "\n".join(signs[row.kind] + row.text for row in rows)


@lru_cache(maxsize=8)
def summarize(old_content: str, new_content: str) -> Summary:
    """Sections, not lines. One that came or went with its parent is not named again."""
    matching = match(old_content, new_content)
    old, new, pairs = matching.old, matching.new, matching.headings
    kept = set(pairs.values())
    added = sorted(line for parent in kept for line in new.children[parent] if line not in kept)
    removed = sorted(line for parent in pairs for line in old.children[parent] if line not in pairs)
    titles = (
        (old.headings[at].title, new.headings[pairs[at]].title) for at in sorted(pairs) if at != TOP
    )
    return Summary(
        added=[new.headings[line].title for line in added],
        removed=[old.headings[line].title for line in removed],
        renamed=[(before, after) for before, after in titles if before != after],
    )


def _changes(old: Sequence[str], new: Sequence[str]) -> list[tuple[range, range]]:
    """Changes that only blank lines keep apart count as one."""
    changes: list[tuple[range, range]] = []
    for before, after in _unequal(old, new, MOST_LINE_PAIRS):
        if changes and not any(map(str.strip, old[changes[-1][0].stop : before.start])):
            first_before, first_after = changes.pop()
            before, after = (
                range(first_before.start, before.stop),
                range(first_after.start, after.stop),
            )
        changes.append((before, after))
    return changes


def _unequal(old: Sequence[str], new: Sequence[str], most: int) -> Iterator[tuple[range, range]]:
    shortest = min(len(old), len(new))
    start = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    end = next((n for n in range(shortest - start) if old[-1 - n] != new[-1 - n]), shortest - start)
    before, after = range(start, len(old) - end), range(start, len(new) - end)
    if len(before) * len(after) > most:
        yield before, after
        return
    from rapidfuzz.distance import Indel  # An idle server is spared its megabytes.

    numbers: dict[str, int] = {}
    old_ids = [numbers.setdefault(old[at], len(numbers)) for at in before]
    new_ids = [numbers.setdefault(new[at], len(numbers)) for at in after]
    for step in Indel.opcodes(old_ids, new_ids):
        if step.tag != "equal":
            yield before[step.src_start : step.src_end], after[step.dest_start : step.dest_end]


def _context(lines: Sequence[str], same: range, shift: int, *, head: bool, tail: bool) -> list[Row]:
    def shown(part: range) -> list[Row]:
        return [Row("same", [(lines[at], False)], at + shift + 1, at + 1) for at in part]

    hidden = same[CONTEXT if head else 0 : max(0, len(same) - CONTEXT) if tail else None]
    if len(hidden) < 2:
        return shown(same)
    gap = Row("skipped", [(f"{len(hidden):,} unchanged lines", False)])
    return [*shown(range(same.start, hidden.start)), gap, *shown(range(hidden.stop, same.stop))]


def _mark_words(removed: list[str], added: list[str]) -> tuple[list[Parts], list[Parts]]:
    old_rows: list[Parts] = []
    new_rows: list[Parts] = []
    for at in range(0, max(len(removed), len(added)), LINES_AT_ONCE):
        before, after = removed[at : at + LINES_AT_ONCE], added[at : at + LINES_AT_ONCE]
        if not (before and after) or sum(map(len, before + after)) > LONGEST_MARKED:
            old_rows += ([(line, False)] for line in before)
            new_rows += ([(line, False)] for line in after)
            continue
        old, new = WORD.findall("\n".join(before)), WORD.findall("\n".join(after))
        steps = list(_unequal(old, new, MOST_WORD_PAIRS))
        old_rows += _split(old, {at for step in steps for at in step[0]})
        new_rows += _split(new, {at for step in steps for at in step[1]})
    return old_rows, new_rows


def _split(words: list[str], changed: set[int]) -> list[Parts]:
    rows: list[Parts] = [[]]
    for at, word in enumerate(words):
        if word == "\n":
            rows.append([])
        else:
            is_between = word.isspace() and at - 1 in changed and at + 1 in changed
            rows[-1].append((word, at in changed or is_between))
    return [_joined(row) for row in rows]


def _joined(row: Parts) -> Parts:
    """A line that is almost all new is clearer with no marks."""
    total = sum(len(word) for word, _ in row if word.strip())
    if sum(len(word) for word, is_changed in row if is_changed and word.strip()) > 0.75 * total:
        return [("".join(word for word, _ in row), False)]
    runs = groupby(row, key=lambda part: part[1])
    return [("".join(word for word, _ in run), is_changed) for is_changed, run in runs]
