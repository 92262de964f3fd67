"""A changed file, arranged for its page: coloured lines, with comments under theirs."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from html import escape
from itertools import groupby

from django.utils.safestring import SafeString, mark_safe

from tickets.delivery.reading import File
from tickets.models import LineComment
from tickets.text import patches
from workspaces.markdown.code import highlight_lines


@dataclass
class ShownFile:
    file: File
    comments: list[LineComment]

    @property
    def id(self) -> str:
        return f"file-{sha256(self.file.path.encode()).hexdigest()[:12]}"

    @cached_property
    def _placed(self) -> dict[LineComment, tuple[bool, int] | None]:
        lines, placed = self.file.lines, {}
        for comment in self.comments:
            numbered = patches.side(lines, is_removed=comment.is_removed)
            start = patches.locate(numbered, comment.quote, comment.start_line)
            placed[comment] = (
                (comment.is_removed, start + comment.quote.count("\n")) if start else None
            )
        return placed

    @property
    def unplaced(self) -> list[LineComment]:
        return [comment for comment, place in self._placed.items() if place is None]

    @property
    def stretches(self) -> list[tuple[SafeString, list[LineComment]]]:
        """Built here because a template takes a second over a long diff."""
        found, rows = [], []
        for line, html in self._coloured():
            rows.append(_row(line, html))
            here = [
                one
                for one, place in self._placed.items()
                if place == (line.kind == "removed", line.number)
            ]
            if here:
                found.append((mark_safe("".join(rows)), here))
                rows = []
        return [*found, (mark_safe("".join(rows)), [])]

    def _coloured(self) -> list[tuple[patches.Line, str]]:
        coloured: list[tuple[patches.Line, str]] = []
        for is_header, group in groupby(self.file.lines, key=lambda line: line.kind == "hunk"):
            lines = list(group)
            texts = [line.text for line in lines]
            coloured += zip(
                lines,
                map(escape, texts) if is_header else highlight_lines(texts, self.file.path),
                strict=True,
            )
        return coloured


def _row(line: patches.Line, html: str) -> str:
    if line.kind == "hunk":
        return f'<div class="code-line hunk"><span></span><code>{html}</code></div>'
    tag = {"added": "ins", "removed": "del"}.get(line.kind, "span")
    label = f"Comment on {'removed ' * (tag == 'del')}line {line.number}"
    return (
        f'<div class="code-line {line.kind}" data-line="{line.number}">'
        f'<button aria-label="{label}">{line.number}</button>'
        f"<code><{tag}>{html}</{tag}></code></div>"
    )
