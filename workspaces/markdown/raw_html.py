"""HTML inside markdown: a few harmless tags work, comments are hidden, and the rest stays text.

A sanitiser would drop what it does not know, and so turn `List<User>` into `List`. No attribute
of the source reaches the page, and whatever a block opens is closed within it.
"""

import re
from html import escape, unescape

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

INLINE_TAGS = {
    *("b", "strong", "i", "em", "u", "s", "del", "ins", "mark"),
    *("code", "kbd", "sub", "sup"),
}
BLOCK_TAGS = {"details", "summary"}
MOST_OPEN = 20
PIECE = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)([a-z]+)(\s+open(?:=\"[a-z]*\")?)?\s*/?>", re.S | re.I)


def plugin(parser: MarkdownIt) -> None:
    parser.core.ruler.push("raw_html", _clean)


class OpenTags:
    def __init__(self, allowed: set[str]) -> None:
        self.allowed = allowed
        self.names: list[str] = []

    def rewrite(self, piece: re.Match[str]) -> str | None:
        """Safe HTML for a tag or a comment, or None if it is to be shown as text."""
        if piece[0].startswith("<!--"):
            # A comment that is never closed would hide the rest of the document.
            return "" if piece[0].endswith("-->") else None
        is_closing, name = bool(piece[1]), piece[2].lower()
        if name == "br":
            return "<br>"
        if is_closing:
            return self.close(self._last(name)) if name in self.names else None
        if name not in self.allowed or len(self.names) >= MOST_OPEN:
            return None
        self.names.append(name)
        return f"<{name} open>" if name == "details" and piece[3] else f"<{name}>"

    def close(self, keep: int = 0) -> str:
        closing, self.names = self.names[keep:], self.names[:keep]
        return "".join(f"</{name}>" for name in reversed(closing))

    def close_inline(self) -> str:
        inline = (at for at, name in enumerate(self.names) if name != "details")
        return self.close(next(inline, len(self.names)))

    def _last(self, name: str) -> int:
        return len(self.names) - 1 - self.names[::-1].index(name)


def _clean(state: StateCore) -> None:
    cleaned: list[Token] = []
    containers = [OpenTags(INLINE_TAGS | BLOCK_TAGS)]
    for token in state.tokens:
        if token.nesting == 1:
            containers.append(OpenTags(INLINE_TAGS | BLOCK_TAGS))
        elif token.nesting == -1 and (closing := containers.pop().close()):
            cleaned.append(Token("html_block", "", 0, content=closing))
        elif token.type == "html_block":
            token.content = _clean_block(token, containers[-1], state.env.get("document", False))
        elif token.type == "inline":
            _clean_inline(token)
        cleaned.append(token)
    if closing := containers[0].close():
        cleaned.append(Token("html_block", "", 0, content=closing))
    state.tokens[:] = cleaned


def _clean_block(token: Token, tags: OpenTags, with_lines: bool) -> str:
    source, parts, position, has_structure = token.content.strip("\n"), [], 0, False
    for piece in PIECE.finditer(source):
        if (html := tags.rewrite(piece)) is not None:
            parts += [escape(unescape(source[position : piece.start()])), html]
            position = piece.end()
            has_structure |= "details" in html or "summary" in html
    parts += [escape(unescape(source[position:])), tags.close_inline()]
    html = "".join(parts)
    lines = f' data-lines="{token.map[0] + 1}-{token.map[1]}"' if with_lines and token.map else ""
    if has_structure or not html.strip():
        return html.replace("<summary>", f"<summary{lines}>", 1)
    return f'<p class="raw"{lines}>{html}</p>\n'


def _clean_inline(inline: Token) -> None:
    tags = OpenTags(INLINE_TAGS)
    children = inline.children or []
    for child in children:
        if child.type == "html_inline":
            piece = PIECE.fullmatch(child.content)
            html = tags.rewrite(piece) if piece else None
            if html is None:
                child.type = "text"
            else:
                child.content = html
    if closing := tags.close():
        children.append(Token("html_inline", "", 0, content=closing))
