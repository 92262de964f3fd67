"""Finding the units of work in a plan's headings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from planning.text.document import Section, sections

# A word, a number and a separator, in any language: "Phase 2:", "Task 3 -", "阶段 1：".
KEYWORD = re.compile(
    r"\W{0,4}(?P<word>[^\W\d]{1,20})\s?(?P<number>\d{1,3}(?:[.-]\d{1,3})*[a-z]?)"
    r"\s*(?:\([^)]{0,40}\)\s*)?(?:[:：.)–—-]\s*|$)(?P<title>.*)"
)
NUMBERED = re.compile(r"(?P<number>\d{1,3}(?:\.\d{1,3})*)[.):：]?\s+(?P<title>.+)")
# Numbers also count things that are not work.
NOT_WORK = {
    *("option", "alternative", "approach", "chapter", "section", "appendix", "story", "risk"),
    *("cause", "question", "decision", "example", "scenario", "finding", "figure", "table"),
}
WORK_HEADING = re.compile(r"implement|changes|tasks|steps|phases|work\b|plan$", re.IGNORECASE)
CHECKBOX = re.compile(r"^\s*[-*+] \[[ xX]\]", re.MULTILINE)


@dataclass(frozen=True)
class Unit:
    title: str
    section: Section


def split_heading(heading: str) -> tuple[str, str]:
    """("Phase 2", "Schedule retries") from "Phase 2: Schedule retries". The label may be empty."""
    match = KEYWORD.fullmatch(heading) or NUMBERED.fullmatch(heading)
    if match is None or not match["title"]:
        return "", heading
    return heading[: match.end("number")], match["title"]


def outline(content: str) -> list[Unit]:
    everything = sections(content)
    found = _by_keyword(everything) or _by_number(everything, content)
    outermost: list[Section] = []
    for section in found:
        if not outermost or not outermost[-1].contains(section):
            outermost.append(section)
    return [Unit(split_heading(section.title)[1], section) for section in outermost]


def find(content: str, heading: str, twin: int = 0) -> Section | None:
    """The section under this heading, even if it has been renumbered since."""
    everything = sections(content)
    if same := [section for section in everything if section.title == heading]:
        return same[twin] if twin < len(same) else None
    title = split_heading(heading)[1].casefold()
    alike = [s for s in everything if split_heading(s.title)[1].casefold() == title]
    return alike[0] if len(alike) == 1 else None


def twin_of(content: str, section: Section) -> int:
    return sum(s.title == section.title and s.start < section.start for s in sections(content))


def _by_keyword(everything: Sequence[Section]) -> list[Section]:
    """The headings that use the plan's outermost keyword, such as every "Phase N"."""
    only_title = sum(section.level == 1 for section in everything) == 1
    words = {
        section: match["word"].casefold()
        for section in everything
        if (match := KEYWORD.fullmatch(section.title))
        and match["word"].casefold() not in NOT_WORK
        and not (only_title and section.level == 1)
    }
    counts = Counter(words.values())
    # A word that is used once, such as "OAuth 2: background", gives way to one that repeats.
    best = min(
        words, key=lambda s: (counts[words[s]] == 1, s.level, -counts[words[s]]), default=None
    )
    return [section for section, word in words.items() if best and word == words[best]]


def _by_number(everything: Sequence[Section], content: str) -> list[Section]:
    """Numbered headings under one such as "Implementation", or else those over checklists."""
    numbered = [section for section in everything if NUMBERED.fullmatch(section.title)]
    for parent in everything:
        is_work = parent.level > 1 and WORK_HEADING.search(parent.title)
        if is_work and (inside := [section for section in numbered if parent.contains(section)]):
            return inside
    lines = content.split("\n")
    return [s for s in numbered if CHECKBOX.search("\n".join(lines[s.start : s.end]))]
