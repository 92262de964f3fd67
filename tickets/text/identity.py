"""Which part of one revision is which part of another.

Numbers and positions are no evidence, since phases are renumbered and reordered. A wrong pair
would overwrite an issue with other work, so a doubtful one is left unpaired, for a person to join.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise

from planning.text.document import Section
from planning.text.labels import is_bare, split_heading
from planning.text.outline import holder, is_set_aside, outline, parts
from workspaces.markdown import lines_of

MOST_COMPARISONS = 100_000
ALIKE = 0.5


class Side:
    def __init__(self, content: str) -> None:
        self.lines, self.parts = lines_of(content), list(parts(content).values())
        starts = [part.start for part in self.parts] + [len(self.lines) + 1]
        own_texts = ("\n".join(self.lines[start : end - 1]) for start, end in pairwise(starts))
        # What several parts say, such as "Acceptance criteria", tells none of them apart.
        self.common = _repeated(map(_words, own_texts))
        self.common_in_titles = _repeated(_words(self.title(part)) for part in self.parts)

    def title(self, part: Section) -> str:
        return "" if is_bare(part.title) else split_heading(part.title)[1].casefold()

    def body(self, part: Section) -> str:
        return "\n".join(self.lines[part.start : part.end]).strip()


@lru_cache(maxsize=16)
def follow(old_content: str, new_content: str) -> dict[int, Section]:
    """The new part for each old one that has a successor, by the old one's first line."""
    if old_content == new_content:
        return parts(new_content)
    old, new = Side(old_content), Side(new_content)
    pairs: dict[Section, Section] = {}

    def rest() -> tuple[list[Section], list[Section]]:
        taken = set(pairs.values())
        return [p for p in old.parts if p not in pairs], [p for p in new.parts if p not in taken]

    def pair_by(key: Callable[[Side, Section], object], *, twins: bool = False) -> None:
        groups: defaultdict[object, tuple[list[Section], list[Section]]]
        groups = defaultdict(lambda: ([], []))
        for index, (side, free) in enumerate(zip((old, new), rest(), strict=True)):
            for part in free:
                groups[key(side, part)][index].append(part)
        for value, (before, after) in groups.items():
            if value and len(before) == len(after) and (twins or len(before) == 1):
                pairs.update(zip(before, after, strict=True))

    pair_by(lambda side, part: side.body(part) and (side.title(part), side.body(part)), twins=True)
    pair_by(Side.title)
    pair_by(Side.body)
    pairs |= _most_alike(old, new, *rest())
    pair_by(lambda side, part: part.title, twins=True)
    was_work = {unit.section for unit in outline(old_content)}
    units = [unit.section for unit in outline(new_content)]
    return {
        before.start: after
        for before, after in pairs.items()
        if before not in was_work or _is_still_work(before, after, units, new_content)
    }


def _is_still_work(before: Section, after: Section, units: list[Section], content: str) -> bool:
    """A phase that is struck out, or has become a remark under Risks, has left the plan."""
    is_in_a_unit = holder(units, after) is not None
    return not is_set_aside(content, after) and (
        is_in_a_unit or not units or after.level <= before.level
    )


def _most_alike(
    old: Side, new: Side, before: list[Section], after: list[Section]
) -> dict[Section, Section]:
    if len(before) * len(after) > MOST_COMPARISONS:
        return {}

    def features(side: Side, part: Section) -> tuple[set[str], set[str]]:
        return (
            _words(side.title(part)) - old.common_in_titles - new.common_in_titles,
            _words(side.body(part)) - old.common - new.common,
        )

    candidates, scored = {part: features(new, part) for part in after}, []
    for part in before:
        title, body = features(old, part)
        for other, (other_title, other_body) in candidates.items():
            by_title, by_body = _overlap(title, other_title), _overlap(body, other_body)
            # "Migrate billing" is not "Migrate search", though all else in them is the same.
            is_swap = (title - other_title) & (body - other_body) and (other_title - title) & (
                other_body - body
            )
            # Nor is "Add an index" "Drop an index": a title alone may only have grown or shrunk.
            is_reworded = title <= other_title or other_title <= title
            score = max(by_body + by_title / 3, by_title - 0.15 if is_reworded else 0)
            if score >= ALIKE and not is_swap:
                scored.append((-score, abs(part.level - other.level), part.start, part, other))
    pairs: dict[Section, Section] = {}
    for *_, part, other in sorted(scored, key=lambda entry: entry[:3]):
        if part not in pairs and other in candidates:
            pairs[part] = other
            del candidates[other]
    return pairs


def _words(text: str) -> set[str]:
    """Text that has no spaces is taken two characters at a time."""
    words = set(re.findall(r"[a-zà-ӿ_]{2,}|\d{3,}", text[:20_000].casefold()))
    return words | set(re.findall(r"(?=([\u3040-\ud7ff]{2}))", text[:20_000]))


def _repeated(texts: Iterable[set[str]]) -> set[str]:
    counts = Counter(word for words in texts for word in words)
    return {word for word, count in counts.items() if count > 1}


def _overlap(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0
