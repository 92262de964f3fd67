"""A plan as text: decoding it, and finding its title and sections."""

import codecs
from dataclasses import dataclass, replace
from functools import lru_cache

from workspaces import markdown
from workspaces.errors import Refused

BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # starts like UTF-16's, so it is tried first
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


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


def decode(data: bytes) -> str:
    marked = (name for mark, name in BYTE_ORDER_MARKS.items() if data.startswith(mark))
    try:
        return normalize(data.decode(next(marked, "utf-8")))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refused(f"Line {line} of the plan is not UTF-8. Save the file as UTF-8.") from None


def normalize(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def title_of(content: str) -> str:
    return next((section.title for section in sections(content) if section.level == 1), "")


@lru_cache(maxsize=16)
def sections(content: str) -> tuple[Section, ...]:
    """The document's own headings: none from code blocks, quotations or lists."""
    last_line = len(markdown.lines_of(content))
    found: list[Section] = []
    unfinished: list[int] = []
    for token in markdown.parse(content):
        if token.type != "heading_open" or token.level or not token.map:
            continue
        level, start = int(token.tag[1]), token.map[0] + 1
        while unfinished and found[unfinished[-1]].level >= level:
            index = unfinished.pop()
            found[index] = replace(found[index], end=start - 1)
        unfinished.append(len(found))
        found.append(Section(level, token.meta["text"], token.meta["anchor"], start, last_line))
    return tuple(found)
