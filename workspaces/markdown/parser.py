"""The configured parser. Its output is safe to put in a page, whatever went in."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from workspaces.markdown import code, effort, front_matter, links, raw_html, strays

# Keeps a heading such as "Main" from taking an id that the page uses.
HEADING_PREFIX = "h-"
# As a name, that is. A line of dashes makes a heading of a whole paragraph.
LONGEST_HEADING = 1000


def lines_of(text: str) -> list[str]:
    """Lines as the parser counts them. `str.splitlines` also breaks at form feeds and more."""
    return text.removesuffix("\n").split("\n")


@lru_cache(maxsize=4)
def blocks(text: str) -> tuple[Token, ...]:
    """A document's tokens. They are shared between callers, so nobody may change them."""
    # The parser would end a line at a lone carriage return, where `lines_of` does not.
    text = text.replace("\r\n", "\n").replace("\r", " ")
    return tuple(_parser.parse(text, {"document": True}))


def render(text: str, *, document: bool = False) -> str:
    """HTML. A `document` also gets heading ids, and each block names its source lines."""
    tokens = blocks(text) if document else _parser.parse(text)
    html: str = _parser.renderer.render(tokens, _parser.options, {})
    return html


def render_in_parts(text: str, *, lines: int) -> list[str]:
    """A document's HTML in balanced parts, each for at least this many of its lines."""
    tokens, cuts, next_cut, open_details = blocks(text), [0], lines, 0
    for index, token in enumerate(tokens):
        if token.map and not token.level and not open_details and token.map[0] >= next_cut:
            cuts.append(index)
            next_cut = token.map[0] + lines
        if token.type == "html_block":
            open_details += token.content.count("<details") - token.content.count("</details>")
    parts = (tokens[start:end] for start, end in pairwise([*cuts, len(tokens)]))
    return [_parser.renderer.render(part, _parser.options, {}) for part in parts]


def words_outside_code(text: str) -> str:
    inlines = (child for token in _parser.parse(text) for child in token.children or ())
    return " ".join(child.content for child in inlines if child.type == "text")


def without_marks(text: str) -> str:
    """Its words on one line, for a preview."""
    words = (
        plain_text(one) if one.children else one.content
        for one in _parser.parse(text)
        if one.type != "html_block"
    )
    return " ".join(" ".join(words).split())


def plain_text(inline: Token) -> str:
    kinds = {"text", "code_inline", "image"}
    parts = (
        " " if child.type == "softbreak" else child.content if child.type in kinds else ""
        for child in inline.children or ()
    )
    return "".join(parts).strip()


def _annotate(state: StateCore) -> None:
    seen: Counter[str] = Counter()
    lines = state.src.split("\n")
    for index, token in enumerate(state.tokens):
        # The Content-Security-Policy allows no style attribute.
        if style := token.attrs.pop("style", None):
            token.attrSet("class", str(style).replace("text-align:", "align-"))
        if not state.env.get("document"):
            continue
        # A tight list hides its paragraphs, but one that follows a block needs lines of its own.
        if token.type == "paragraph_open" and state.tokens[index - 1].type != "list_item_open":
            token.hidden = state.tokens[index + 2].hidden = False
        if token.map and token.nesting >= 0 and token.type != "inline":
            start, end = token.map[0] + 1, min(token.map[1], len(lines))
            while end > start and not lines[end - 1].strip():
                end -= 1
            token.attrSet("data-lines", f"{start}-{end}")
        if token.type == "heading_open":
            text = plain_text(state.tokens[index + 1])
            slug = re.sub(r"[^\w\- ]", "", unicodedata.normalize("NFC", text.lower())).replace(
                " ", "-"
            )
            anchor = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
            token.meta |= {"text": text[:LONGEST_HEADING], "anchor": HEADING_PREFIX + anchor}
            token.attrSet("id", HEADING_PREFIX + anchor)


def _table_open(renderer: Any, tokens: list[Token], index: int, *args: Any) -> str:
    return f'<div class="table-scroll" tabindex="0">{renderer.renderToken(tokens, index, *args)}'


def _table_close(renderer: Any, tokens: list[Token], index: int, *args: Any) -> str:
    return "</table></div>\n"


def _list_item_open(renderer: Any, tokens: list[Token], index: int, *args: Any) -> str:
    html: str = type(renderer).list_item_open(renderer, tokens, index, *args)
    return html.replace("<input ", '<input aria-label="Done" ')


def _build() -> MarkdownIt:
    # linkify is off because it takes setup.py for an address.
    parser = MarkdownIt("gfm-like2", {"linkify": False})
    parser.use(gfm_autolink_plugin).use(footnote_plugin, inline=False)
    parser.use(front_matter.plugin).use(raw_html.plugin).use(code.plugin)
    parser.use(links.plugin, heading_prefix=HEADING_PREFIX)
    parser.use(strays.plugin).use(effort.plugin)
    parser.core.ruler.push("annotate", _annotate)
    parser.add_render_rule("list_item_open", _list_item_open)
    parser.add_render_rule("table_open", _table_open)
    parser.add_render_rule("table_close", _table_close)
    return parser


_parser = _build()
