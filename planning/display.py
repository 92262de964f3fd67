"""A revision as HTML. Revisions never change, so the last few are kept."""

import re
from functools import lru_cache
from html import escape

from django.utils.safestring import SafeString, mark_safe

from planning.text import checks, diffs, document
from workspaces import markdown
from workspaces.markdown.memory import SHORT

# The browser lays out a chunk of a long plan only when it comes near the screen.
CHUNK = 200  # lines; plan.css reserves their height
FEWEST_CHUNKS = 5
CODE_SPAN = re.compile(r"`[^`]{1,200}`")
MARKER = re.compile(r"^\s*(?:[-*+]|\d+[.)])(?: \[[ xX]\])?(?= )")


def get_ready(content: str) -> None:
    """Work out what pages will ask for, while its tokens are at hand. Only a few texts' are."""
    document.sections(content)
    if len(content) <= SHORT:
        rendered(content)
        checks.findings(content)


@markdown.remembered
def rendered(content: str) -> SafeString:
    *parts, last = markdown.render_in_parts(content, lines=CHUNK)
    if len(parts) < FEWEST_CHUNKS:
        return mark_safe("".join([*parts, last]))
    return mark_safe("".join(f'<div class="prose chunk">{part}</div>' for part in parts) + last)


@markdown.remembered
def source(content: str) -> SafeString:
    """Numbered lines. Built here because a template takes a second over a long plan."""
    headings = {section.start for section in document.sections(content)}
    lines = markdown.lines_of(content)
    if len(lines) > diffs.MOST_ROWS:
        lines[diffs.MOST_ROWS :] = [f"… This view shows at most {diffs.MOST_ROWS:,} lines."]
    return _in_chunks(
        [
            f'<div class="line" id="L{number}" data-lines="{number}">'
            f'<a href="#L{number}" tabindex="-1">{number}</a>'
            f"<code>{_colour(escape(line), is_heading=number in headings)}</code></div>"
            for number, line in enumerate(lines, start=1)
        ]
    )


@lru_cache(maxsize=8)
def changes(old: str, new: str) -> SafeString:
    rows = diffs.compare(markdown.lines_of(old), markdown.lines_of(new))
    return _in_chunks([_changed_line(row) for row in rows])


def marked(row: diffs.Row) -> SafeString:
    parts = (
        f"<mark>{escape(text)}</mark>" if is_new else escape(text) for text, is_new in row.parts
    )
    return mark_safe("".join(parts))


def _changed_line(row: diffs.Row) -> str:
    tag = {"removed": "del", "added": "ins"}.get(row.kind, "span")
    place = f' id="L{row.new}" data-lines="{row.new}"' if row.new else ""
    return (
        f'<div class="line {row.kind}"{place}><span>{row.new or row.old or ""}</span>'
        f"<code><{tag}>{marked(row)}</{tag}></code></div>"
    )


def _in_chunks(rows: list[str]) -> SafeString:
    whole = len(rows) - len(rows) % CHUNK if len(rows) > FEWEST_CHUNKS * CHUNK else 0
    chunks = (
        f'<div class="chunk">{"".join(rows[at : at + CHUNK])}</div>'
        for at in range(0, whole, CHUNK)
    )
    return mark_safe("".join([*chunks, *rows[whole:]]))


def _colour(line: str, *, is_heading: bool) -> str:
    if is_heading:
        return f'<b class="k">{line}</b>'
    line = MARKER.sub(r'<span class="muted">\g<0></span>', line)
    return CODE_SPAN.sub(r'<span class="s">\g<0></span>', line)
