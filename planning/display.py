"""A revision as HTML. Revisions never change, so the last few are kept."""

import re
from functools import lru_cache
from html import escape

from django.utils.safestring import SafeString, mark_safe

from planning import document
from workspaces import markdown

CODE_SPAN = re.compile(r"`[^`]{1,200}`")
MARKER = re.compile(r"^\s*(?:[-*+]|\d+[.)])(?: \[[ xX]\])?(?= )")


@lru_cache(maxsize=16)
def rendered(content: str) -> SafeString:
    return mark_safe(markdown.render(content, document=True))


@lru_cache(maxsize=16)
def source(content: str) -> SafeString:
    """Numbered lines. Built here because a template takes a second over a long plan."""
    headings = {section.start for section in document.sections(content)}
    rows = (
        f'<div class="line" id="L{number}"><a href="#L{number}" tabindex="-1">{number}</a>'
        f"<code>{_colour(escape(line), is_heading=number in headings)}</code></div>"
        for number, line in enumerate(markdown.lines_of(content), start=1)
    )
    return mark_safe("".join(rows))


def _colour(line: str, *, is_heading: bool) -> str:
    if is_heading:
        return f'<b class="k">{line}</b>'
    line = MARKER.sub(r'<span class="muted">\g<0></span>', line)
    return CODE_SPAN.sub(r'<span class="s">\g<0></span>', line)
