"""YAML front matter, shown as a small table."""

import re
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

# Read line by line rather than as YAML, which can expand a few bytes into gigabytes.
FIELD = re.compile(r"""(["']?\w[\w .-]{0,80}["']?):(?:\s+(.*))?""")
MOST_LINES = 200


def plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.before("table", "front_matter", _parse)
    parser.add_render_rule("front_matter", _render)


def _parse(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A rule of dashes opens front matter only if fields, and nothing else, follow it."""
    if start or state.level or not state.src.startswith("---"):
        return False
    first, *lines = state.src.split("\n", MOST_LINES)[:MOST_LINES]
    fields: list[list[str]] = []
    for number, line in enumerate(lines if first.rstrip() == "---" else (), start=2):
        if line.rstrip() in ("---", "...") and fields:
            token = state.push("front_matter", "table", 0)
            token.map, token.meta = [0, number], {"fields": fields}
            state.line = number
            return True
        if match := FIELD.fullmatch(line.rstrip()):
            fields.append([match[1], match[2] or ""])
        elif fields and line.startswith((" ", "\t", "- ")):
            fields[-1][1] += f"\n{line.strip()}"
        elif line.strip() and not line.startswith("#"):
            break
    return False


def _render(renderer: Any, tokens: list[Token], index: int, *args: Any) -> str:
    rows = "".join(
        f'<tr><th scope="row">{escape(name)}</th><td>{escape(value.strip())}</td></tr>'
        for name, value in tokens[index].meta["fields"]
    )
    return f'<table class="front-matter"{renderer.renderAttrs(tokens[index])}>{rows}</table>\n'
