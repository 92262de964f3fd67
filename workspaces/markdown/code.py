"""Code blocks, highlighted on the server."""

from functools import lru_cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename, get_all_lexers, get_lexer_by_name

# Some lexers take far longer than linear time.
LONGEST_HIGHLIGHTED = 20_000
LONGEST_LINE = 1000

LANGUAGES = {alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases}
_formatter = HtmlFormatter(nowrap=True)


def plugin(parser: MarkdownIt) -> None:
    parser.add_render_rule("fence", _render)
    parser.add_render_rule("code_block", _render)


def _render(renderer: Any, tokens: list[Token], index: int, *args: Any) -> str:
    token = tokens[index]
    language = token.info.strip().partition(" ")[0].lower()
    is_small = len(token.content) <= LONGEST_HIGHLIGHTED and all(
        len(line) <= LONGEST_LINE for line in token.content.split("\n")
    )
    if language in LANGUAGES and is_small:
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
    is_small = sum(map(len, lines)) <= LONGEST_HIGHLIGHTED and all(
        len(line) <= LONGEST_LINE for line in lines
    )
    if kind and kind.aliases and is_small:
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
