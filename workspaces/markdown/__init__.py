"""Markdown in GitHub's dialect, for plans, chat and descriptions."""

from workspaces.markdown.memory import remembered
from workspaces.markdown.parser import (
    blocks,
    lines_of,
    render,
    render_in_parts,
    without_marks,
    words_outside_code,
)

__all__ = [
    "blocks",
    "lines_of",
    "remembered",
    "render",
    "render_in_parts",
    "without_marks",
    "words_outside_code",
]
