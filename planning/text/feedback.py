"""The words in which a review reaches the agent. docs/review.md shows the form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from planning.text.anchors import Span

OPENING = "I've reviewed the plan and have the following feedback:"
CLOSING = "Please revise the plan based on the above feedback."


@dataclass(frozen=True)
class Remark:
    author: str
    body: str
    suggestion: str | None = None


@dataclass(frozen=True)
class Point:
    """Remarks on some lines or, with no span, on the whole plan."""

    remarks: Sequence[Remark]
    span: Span | None = None
    quote: str = ""
    outdated_in: int | None = None  # the revision that `span` counts in, if not the latest

    def text(self, *, with_names: bool) -> str:
        blocks = [_remark(remark, with_names) for remark in self.remarks]
        if self.span:
            past = f" of revision {self.outdated_in}, since changed" if self.outdated_in else ""
            quoted = (f"> {line}" for line in self.quote.split("\n"))
            blocks.insert(0, "\n".join([f"{self.span}{past}:", *quoted]))
        return "\n\n".join(blocks)


def compose(points: Sequence[Point]) -> str:
    with_names = len({remark.author for point in points for remark in point.remarks}) > 1
    ordered = sorted(points, key=lambda p: (p.span.start, p.span.end) if p.span else (0, 0))
    blocks = [f"{point.text(with_names=with_names)}\n\n---" for point in ordered]
    return "\n\n".join([OPENING, *blocks, CLOSING])


def _remark(remark: Remark, with_name: bool) -> str:
    blocks = [remark.body] if remark.body else []
    if remark.suggestion == "":
        blocks.append("I suggest deleting these lines.")
    elif remark.suggestion is not None:
        fence = "`" * max([2, *map(len, re.findall("`+", remark.suggestion))]) + "`"
        blocks.append(f"I suggest this instead:\n{fence}\n{remark.suggestion}\n{fence}")
    text = "\n\n".join(blocks)
    return f"{remark.author}: {text}" if with_name else text
