"""A plan as text: its title and its sections."""

import re
from dataclasses import dataclass, replace

from workspaces import markdown

BROKEN_MARK = re.compile(r" *(#{1,6}|[-*+>]|\d{1,9}[.)])?\xa0")  # a no-break space ends no mark
LONGEST_CHECKED = 2000


@dataclass(frozen=True)
class Section:
    """A heading and all that is under it. Lines count from 1, and `end` is included."""

    level: int
    title: str
    anchor: str
    start: int
    end: int

    def contains(self, other: "Section") -> bool:
        return self.start < other.start <= self.end

    def text(self, content: str) -> str:
        return "\n".join(markdown.lines_of(content)[self.start - 1 : self.end]).strip("\n")


def unpasted(text: str) -> str:
    """Undo what copying from a terminal or a rich-text editor does to markdown's own marks."""
    text = re.sub(r"\x1b\[[\d;]*m", "", text)
    lines = text.split("\n")
    return "\n".join(
        line.replace("\xa0", " ") if BROKEN_MARK.match(line) else line for line in lines
    )


def title_of(content: str) -> str:
    return next((section.title for section in sections(content) if section.level == 1), "")


@markdown.remembered
def sections(content: str) -> tuple[Section, ...]:
    """The document's own headings: none from code blocks, quotations or lists."""
    last_line = len(markdown.lines_of(content))
    found: list[Section] = []
    unfinished: list[int] = []
    for token in markdown.blocks(content):
        if token.type != "heading_open" or token.level or not token.map:
            continue
        level, start = int(token.tag[1]), token.map[0] + 1
        while unfinished and found[unfinished[-1]].level >= level:
            index = unfinished.pop()
            found[index] = replace(found[index], end=start - 1)
        unfinished.append(len(found))
        found.append(Section(level, token.meta["text"], token.meta["anchor"], start, last_line))
    return tuple(found)


def prose_lines(content: str) -> list[str]:
    """The lines, with those of code blocks and comments left blank."""
    lines = markdown.lines_of(content)
    for token in markdown.blocks(content):
        is_hidden = token.type == "html_block" and not token.content.strip()
        if token.map and (token.type in ("fence", "code_block", "front_matter") or is_hidden):
            start, end = token.map[0], min(token.map[1], len(lines))
            lines[start:end] = [""] * (end - start)
    return [line[:LONGEST_CHECKED] for line in lines]


@markdown.remembered
def checklist(content: str) -> tuple[int, int]:
    """How many of its boxes are ticked, and how many there are."""
    boxes = [token.meta["checked"] for token in markdown.blocks(content) if "checked" in token.meta]
    return sum(boxes), len(boxes)
