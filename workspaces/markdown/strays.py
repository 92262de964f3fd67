"""Showing what GitHub's dialect drops: spare table cells, and footnotes that nothing cites.

A reviewer must see all that the agent will read.
"""

import re
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine, table
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote.index import footnote_ref

CITATION = re.compile(r"\[\^[^\] \n]{1,200}\]")


def plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    parser.inline.ruler.at("footnote_ref", _citation)
    parser.core.ruler.before("footnote_tail", "stray_notes", _keep_notes)
    parser.add_render_rule("stray_note_open", _note_open)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A row's spare cells, which an unescaped | makes, join its last one."""
    first = len(state.tokens)
    if not table(state, start, end, silent):
        return False
    cells: list[Token] = []
    for token in state.tokens[first:]:
        if token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close":
            line = getLine(state, (cells[0].map or [start])[0]).strip().removeprefix("|")
            written = escapedSplit(line) if line.count("|") >= len(cells) else []
            if any(map(str.strip, written[len(cells) :])):
                joined = "|".join(written[len(cells) - 1 :])
                cells[-1].content = joined.removesuffix("|").strip()
            cells = []
    return True


def _citation(state: StateInline, silent: bool) -> bool:
    """The plugin's own rule would read to the end of the paragraph at every `[^`."""
    return bool(CITATION.match(state.src, state.pos)) and footnote_ref(state, silent)


def _keep_notes(state: StateCore) -> None:
    """A note stays where it was written if it is uncited, repeated or inside another."""
    if "footnotes" not in state.env:
        return
    cited = {note["label"] for note in state.env["footnotes"]["list"].values()}
    moves: list[bool] = []
    for token in state.tokens:
        if token.type == "footnote_reference_open":
            moves.append(token.meta["label"] in cited and not any(moves))
            cited.discard(token.meta["label"])
            if not moves[-1]:
                token.type, token.tag = "stray_note_open", "div"
        elif token.type == "footnote_reference_close" and not moves.pop():
            token.type, token.tag = "stray_note_close", "div"


def _note_open(renderer: Any, tokens: list[Token], index: int, *args: Any) -> str:
    return f'<div><span class="muted">[^{escape(tokens[index].meta["label"])}]:</span>'
