"""Which line of one revision is which line of another, in linear time.

An ordinary diff looks for the shortest edit, so it will pair a deleted line with its twin in the
next section, and it sees a moved section as deleted. This pairs only what it has evidence for:

1. lines that occur once in each text, wherever they are;
2. headings, by their titles, their place in the tree and the lines under them;
3. repeated lines, only within the stretch that follows a pair from 1 or 2, up to the next such
   line or heading, and only where their count or their neighbours leave no doubt.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from planning.text.document import sections
from planning.text.labels import is_bare, split_heading
from workspaces.markdown import lines_of

TOP = -1  # stands for the start of the text, above every heading

Pairs = dict[int, int]


class Side:
    """One text. Lines are counted from 0 here."""

    def __init__(self, content: str) -> None:
        self.lines = lines_of(content)
        self.headings = {section.start - 1: section for section in sections(content)}
        self.starts = [TOP, *self.headings]
        self.children: defaultdict[int, list[int]] = defaultdict(list)
        above: list[int] = []
        for line, section in self.headings.items():
            while above and self.headings[above[-1]].level >= section.level:
                above.pop()
            self.children[above[-1] if above else TOP].append(line)
            above.append(line)

    def heading_over(self, line: int) -> int:
        return self.starts[bisect_right(self.starts, line) - 1]

    def body(self) -> Iterator[int]:
        return (
            at for at, text in enumerate(self.lines) if text.strip() and at not in self.headings
        )

    def title(self, line: int) -> str | None:
        title = self.headings[line].title
        return None if is_bare(title) else title

    def unnumbered(self, line: int) -> str | None:
        title = self.title(line)
        return title and split_heading(title)[1].casefold()

    def stretch_after(self, line: int, stops: set[int]) -> range:
        end = line + 1
        while end < len(self.lines) and end not in stops:
            end += 1
        return range(line + 1, end)


@dataclass(frozen=True)
class Matching:
    old: Side
    new: Side
    lines: Pairs  # the same text on both sides
    headings: Pairs  # the same section, perhaps under another title

    @cached_property
    def landmarks(self) -> Pairs:
        """Every pair that says something about where things are, which blank lines do not."""
        written = {at: to for at, to in self.lines.items() if self.old.lines[at].strip()}
        return dict(sorted((written | self.headings).items()))

    @cached_property
    def old_landmarks(self) -> list[int]:
        return list(self.landmarks)

    @cached_property
    def new_landmarks(self) -> list[int]:
        return sorted(self.landmarks.values())


@lru_cache(maxsize=8)
def match(old_content: str, new_content: str) -> Matching:
    old, new = Side(old_content), Side(new_content)
    unique = _pair_unique(old.body(), new.body(), old.lines.__getitem__, new.lines.__getitem__)
    headings = _pair_headings(old, new, unique)
    lines = unique | {
        at: to for at, to in headings.items() if at != TOP and old.lines[at] == new.lines[to]
    }
    old_stops, new_stops = {*unique, *old.headings}, {*unique.values(), *new.headings}
    for at, to in (unique | headings).items():
        before, after = old.stretch_after(at, old_stops), new.stretch_after(to, new_stops)
        stayed = headings.get(old.heading_over(at)) == new.heading_over(to)
        # A line that moved to another section did not bring along whatever now follows it.
        if stayed or unique.get(before.stop) == after.stop:
            lines |= _pair_repeated(old, new, before, after)
    return Matching(old, new, lines, headings)


def _pair_headings(old: Side, new: Side, unique: Pairs) -> Pairs:
    pairs = {TOP: TOP} | _pair_unique(old.headings, new.headings, old.title, new.title)
    pairs |= _pair_unique(old.headings, new.headings, old.unnumbered, new.unnumbered)
    votes: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for at, to in unique.items():
        votes[old.heading_over(at)][new.heading_over(to)] += 1

    taken = set(pairs.values())
    for parent in old.starts:  # in document order, so a parent is settled before its children
        if parent in pairs:
            before = [line for line in old.children[parent] if line not in pairs]
            after = [line for line in new.children[pairs[parent]] if line not in taken]
            found = _pair_siblings(old, new, before, after, votes)
            pairs |= found
            taken |= set(found.values())
    return pairs


def _pair_siblings(
    old: Side, new: Side, before: list[int], after: list[int], votes: dict[int, Counter[int]]
) -> Pairs:
    pairs = _pair_unique(before, after, old.title, new.title)
    free = set(after) - set(pairs.values())
    ballots = ((n, at, to) for at in before for to, n in votes.get(at, Counter()).items())
    for _, at, to in sorted(ballots, reverse=True):
        if at not in pairs and to in free:
            pairs[at] = to
            free.remove(to)

    def name(side: Side) -> Callable[[int], str]:
        """The plan's title is the plan's title, whatever it says."""
        return lambda line: "" if side.headings[line].level == 1 else side.headings[line].title

    rest = [line for line in before if line not in pairs]
    return pairs | _pair_in_order(rest, sorted(free), name(old), name(new))


def _pair_repeated(old: Side, new: Side, before: range, after: range) -> Pairs:
    pairs = _pair_in_order(before, after, old.lines.__getitem__, new.lines.__getitem__)
    if len(pairs) < min(len(before), len(after)):
        old_context, new_context = _neighbours(old, before), _neighbours(new, after)
        by_context = _pair_unique(old_context, new_context, old_context.get, new_context.get)
        taken = set(pairs.values())
        pairs |= {at: to for at, to in by_context.items() if at not in pairs and to not in taken}
    return pairs


def _neighbours(side: Side, stretch: range) -> dict[int, tuple[str, ...]]:
    written = [at for at in stretch if side.lines[at].strip()]
    texts = ["", *(side.lines[at] for at in written), ""]
    triples = {at: tuple(texts[index : index + 3]) for index, at in enumerate(written)}
    # Of identical lines in a row, nobody can say which one was removed.
    return {at: triple for at, triple in triples.items() if triple.count(triple[1]) == 1}


Key = Callable[[int], Hashable]


def _pair_unique(before: Iterable[int], after: Iterable[int], old_key: Key, new_key: Key) -> Pairs:
    groups = _equal_groups(before, after, old_key, new_key)
    return {olds[0]: news[0] for olds, news in groups if len(olds) == 1}


def _pair_in_order(
    before: Iterable[int], after: Iterable[int], old_key: Key, new_key: Key
) -> Pairs:
    groups = _equal_groups(before, after, old_key, new_key)
    return {at: to for olds, news in groups for at, to in zip(olds, news, strict=True)}


def _equal_groups(
    before: Iterable[int], after: Iterable[int], old_key: Key, new_key: Key
) -> Iterator[tuple[list[int], list[int]]]:
    """For each key that both sides have equally often, the lines that have it."""
    groups: defaultdict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for line in before:
        groups[old_key(line)][0].append(line)
    for line in after:
        groups[new_key(line)][1].append(line)
    return (
        pair for key, pair in groups.items() if key is not None and len(pair[0]) == len(pair[1])
    )
