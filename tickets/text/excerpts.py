"""The passages of a plan that bear on one of its parts."""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache

from planning.text import outline
from planning.text.checks import CRITERIA
from planning.text.dependencies import Names
from planning.text.document import Section, sections
from planning.text.labels import split_heading
from tickets.text import listed
from workspaces import markdown

OVERVIEW = re.compile(r"overview|goal|summary|context|background|概要|目的|概述", re.IGNORECASE)
DECISIONS = re.compile(r"decisions?\b|決定|决策", re.IGNORECASE)
ITEM_START = re.compile(r"^(?=(?:[-*+]|\d+[.)]) |#)|(?<=\n\n)(?=\S)", re.MULTILINE)


class Excerpts:
    def __init__(self, content: str) -> None:
        self.content, self.lines = content, markdown.lines_of(listed.without_list(content))
        self.units = outline.outline(content)
        self.names = Names(self.units)
        self._holders: dict[str, list[Section]] = {}
        self._named: dict[str, list[Section]] = {}

    def work(self, parts: Sequence[Section]) -> str:
        """Without the phase's number, so that renumbering it changes no issue."""
        if len(parts) == 1:
            return self.body(parts[0])
        return "\n\n".join(
            f"## {split_heading(p.title)[1]}\n\n{self.body(p)}".strip() for p in parts
        )

    def body(self, part: Section) -> str:
        first = self.lines[part.start - 1]
        rest = "\n".join(self.lines[part.start : part.end])
        if part.level < outline.NO_HEADING:
            is_underlined = not first.lstrip().startswith("#")
            return (rest.partition("\n")[2] if is_underlined else rest).strip("\n").rstrip()
        if first.lstrip().startswith("<"):
            return _from_element(f"{first}\n{rest}")
        return textwrap.dedent(rest).strip("\n").rstrip()

    @cached_property
    def overview(self) -> str:
        """The section of that name, or else what stands between the title and the first one."""
        if found := self._general(OVERVIEW, at_start=True):
            return self.body(found[0])
        starts = [part.start for part in outline.parts(self.content).values()]
        headings = sections(self.content)
        has_opening = len(starts) > 1 and headings and headings[0].level == 1
        opening = "\n".join(self.lines[starts[0] : starts[1] - 1]).strip() if has_opening else ""
        return opening.removesuffix("<tasks>").strip()

    def decisions(self, parts: Sequence[Section]) -> str:
        """Those that name one of these parts, or no part at all."""
        items = (item for item in self._decisions if self.bears_on(item, parts))
        return "".join(items).strip()

    def criteria(self, parts: Sequence[Section]) -> str:
        """From a list for the whole plan, those that name one of these parts."""
        named = (item for item in self._criteria if self.named_in(item))
        return "".join(item for item in named if self.bears_on(item, parts)).strip()

    def bears_on(self, text: str, parts: Sequence[Section]) -> bool:
        named = self.named_in(text)
        return not named or any(overlaps(one, part) for one in named for part in parts)

    def holders_of(self, quote: str) -> list[Section]:
        """The units that have these lines."""
        if quote not in self._holders:
            texts = (
                (u.section, "\n".join(self.lines[u.section.start - 1 : u.section.end]))
                for u in self.units
            )
            self._holders[quote] = [
                part for part, text in texts if quote.strip() and quote.strip() in text
            ]
        return self._holders[quote]

    def named_in(self, text: str) -> list[Section]:
        if text not in self._named:
            units = (self.names.unit(number) for number in self.names.numbers_in(text))
            self._named[text] = list(dict.fromkeys(unit.section for unit in units if unit))
        return self._named[text]

    @cached_property
    def _decisions(self) -> list[str]:
        return [item for item in self._items(DECISIONS) if item.strip() not in self.overview]

    @cached_property
    def _criteria(self) -> list[str]:
        return self._items(CRITERIA)

    def _items(self, heading: re.Pattern[str]) -> list[str]:
        text = "".join(f"{self.body(section)}\n\n" for section in self._general(heading))
        # Cutting a fence or a quotation in two would garble it.
        return [text] if "```" in text or "~~~" in text else ITEM_START.split(text)

    def _general(self, heading: re.Pattern[str], *, at_start: bool = False) -> list[Section]:
        """The outermost sections with such a heading that are in no unit, and hold none."""
        found: list[Section] = []
        units = [unit.section for unit in self.units]
        for section in sections(self.content):
            title = split_heading(section.title)[1]
            if section.level > 1 and (heading.match if at_start else heading.search)(title):
                nearest = bisect_right(units, section.end, key=lambda unit: unit.start)
                others = [*found[-1:], *units[max(0, nearest - 1) : nearest]]
                if not any(overlaps(section, other) for other in others):
                    found.append(section)
        return found


@lru_cache(maxsize=8)
def of(content: str) -> Excerpts:
    return Excerpts(content)


def overlaps(one: Section, other: Section) -> bool:
    return one.start <= other.end and other.start <= one.end


def _from_element(text: str) -> str:
    """A tracker drops tags that it does not know, and would run their texts together."""
    text = re.sub(r"</?task\b[^<>]*>|<(name|title)>[^<]*</\1>", "", text)
    last_end = {found[1]: found.start() for found in re.finditer(r"</([a-z_-]+)>", text)}
    pieces, position = [], 0
    for tag in re.finditer(r"<([a-z_-]+)>", text):
        if position <= tag.start() < last_end.get(tag[1], 0):
            end = text.index(f"</{tag[1]}>", tag.end())
            inside = textwrap.dedent(text[tag.end() : end]).strip()
            pieces += [text[position : tag.start()].rstrip(), f"\n\n**{tag[1].capitalize()}**"]
            pieces.append(f"\n\n{inside}")
            position = end + len(tag[0]) + 1
    return "".join([*pieces, text[position:]]).strip()
