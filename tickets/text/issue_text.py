"""Making a plan's words fit to stand in an issue."""

import re

from planning.text.document import prose_lines
from workspaces import markdown

CUT = "*This is cut short. The plan has the rest.*"
MARKER = re.compile(r"<!-- banto:[0-9a-f-]{36} -->")
# A code span is matched first, so that a name inside it is passed over.
MENTION = re.compile(
    r"(?<!`)(`++)[^`]++\1|(?<![A-Za-z0-9/`])@(?P<name>[A-Za-z0-9][\w/-]*)", re.ASCII
)
ZERO_WIDTH_SPACE = "\u200b"
TICK = re.compile(r"^(\s*(?:[-*+]|\d+[.)]) )\[[xX]\]")


def quiet(text: str) -> tuple[str, list[str]]:
    """The text with no @name that would notify anyone, and those names."""
    names: dict[str, None] = {}

    def hush(found: re.Match[str]) -> str:
        if not found["name"]:
            return found[0]
        names[found[0]] = None
        return f"@{ZERO_WIDTH_SPACE}{found['name']}"

    if "@" in text:
        lines = zip(markdown.lines_of(text), prose_lines(text), strict=True)
        text = "\n".join(MENTION.sub(hush, line) if prose else line for line, prose in lines)
    return text, list(names)


def fit(text: str, room: int) -> str:
    """Cut between blocks, so that no code fence is left open."""
    # Pasted from another issue, a marker would make this one pass for it.
    text = MARKER.sub("", text)
    if size(text) <= room:
        return text
    kept = text.encode("utf-16-le")[: 2 * (room - len(CUT) - 2)].decode("utf-16-le", "ignore")
    starts = [token.map[0] for token in markdown.blocks(kept) if token.map and token.level <= 1]
    whole_lines = markdown.lines_of(kept)[: max(starts, default=0)]
    return "\n".join([*whole_lines, "", CUT]).lstrip()


def size(text: str) -> int:
    """In the units that are most, of those in which a tracker might count characters."""
    return len(text.encode("utf-16-le")) // 2


def is_same(one: str, other: str) -> bool:
    """Ticking a box is progress and no edit. A browser saves text with other line endings."""
    return [_unticked(line) for line in _lines(one)] == [_unticked(line) for line in _lines(other)]


def with_ticks_of(earlier: str, text: str) -> str:
    ticked = {_unticked(line): line for line in _lines(earlier) if TICK.match(line)}
    return "\n".join(ticked.get(line.rstrip(), line) for line in text.split("\n"))


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.strip().splitlines()]


def _unticked(line: str) -> str:
    return TICK.sub(r"\1[ ]", line)
