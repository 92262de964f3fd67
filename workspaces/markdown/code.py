"""Code blocks, highlighted on the server."""

from functools import lru_cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename, get_all_lexers, get_lexer_by_name

# Some lexers take far longer than linear time.
LONGEST_HIGHLIGHTED = 20_000
LONGEST_LINE = 1000
# In one text. A block counts as its length, or by its square if that is more.
MOST_HIGHLIGHTED = 300_000

LANGUAGES = {alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases}
_formatter = HtmlFormatter(nowrap=True)


def plugin(parser: MarkdownIt) -> None:
    parser.core.ruler.push("highlight", _choose)
    parser.add_render_rule("fence", _render)
    parser.add_render_rule("code_block", _render)


def _choose(state: StateCore) -> None:
    left = MOST_HIGHLIGHTED
    for token in state.tokens:
        if token.type == "fence" and _language(token) in LANGUAGES:
            size = len(token.content)
            cost = max(100, size, size**2 // 2000)
            if cost <= left and _is_small(token.content.split("\n")):
                token.meta["is_highlighted"], left = True, left - cost


def _language(token: Token) -> str:
    return token.info.strip().partition(" ")[0].lower()


def _is_small(lines: list[str]) -> bool:
    return sum(map(len, lines)) <= LONGEST_HIGHLIGHTED and max(map(len, lines)) <= LONGEST_LINE


def _render(renderer: Any, tokens: list[Token], index: int, *args: Any) -> str:
    token = tokens[index]
    language = _language(token)
    if token.meta.get("is_highlighted"):
        html = _highlight(token.content, language)
    else:
        html = escape(token.content)
    if language == "mermaid":  # diagrams.js draws it, and the source stays for when it cannot
        source = f'<pre tabindex="0"><code>{html}</code></pre>'
        return f'<figure class="diagram"{renderer.renderAttrs(token)}>{source}</figure>\n'
    return f'<pre{renderer.renderAttrs(token)} tabindex="0"><code>{html}</code></pre>\n'


def highlight_lines(lines: list[str], filename: str) -> list[str]:
    """Each line as HTML, coloured for the kind of file that it is from."""
    kind = find_lexer_class_for_filename(filename.rpartition("/")[2])
    if lines and kind and kind.aliases and _is_small(lines):
        coloured = _highlight("\n".join(lines) + "\n", kind.aliases[0]).split("\n")[:-1]
        if len(coloured) == len(lines):
            return coloured
    return [escape(line) for line in lines]


@lru_cache(maxsize=512)
def _highlight(source: str, language: str) -> str:
    return highlight(source, _lexer(language), _formatter)


@lru_cache(maxsize=64)
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language, stripnl=False)
