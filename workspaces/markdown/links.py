"""Links and images that make no request by themselves and lead nowhere surprising."""

import re
from html import escape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

WEB = ("https://", "http://", "mailto:")
ATTACHMENT = re.compile(r"/attachments/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")


def plugin(parser: MarkdownIt, *, heading_prefix: str) -> None:
    def link_open(renderer: Any, tokens: list[Token], index: int, *args: Any) -> str:
        token = tokens[index].copy(attrs=dict(tokens[index].attrs))
        target = str(token.attrs.pop("href", ""))
        if target.startswith("#"):
            token.attrSet("href", f"#{heading_prefix}{target[1:].lower()}")
        elif target.lower().startswith(WEB):
            token.attrs |= {"href": target, "target": "_blank", "rel": "noopener noreferrer"}
        else:  # a path in the repository, which is no page of banto's
            token.attrSet("title", unquote(target))
        return f"<a{renderer.renderAttrs(token)}>"

    parser.add_render_rule("link_open", link_open)
    parser.add_render_rule("image", _image)


def _image(renderer: Any, tokens: list[Token], index: int, *args: Any) -> str:
    """A link, not a picture: fetching an address that an agent wrote could carry code away."""
    source = str(tokens[index].attrs["src"])
    label = escape(tokens[index].content or source[:200])
    if source.startswith("data:image/"):
        return f'<img src="{escape(source)}" alt="{escape(tokens[index].content)}">'
    if ATTACHMENT.fullmatch(source):
        picture = f'<img src="{source}" alt="{label}" loading="lazy">'
        return f'<a href="{source}" target="_blank">{picture}</a>'
    if source.lower().startswith(WEB):
        return f'<a href="{escape(source)}" target="_blank" rel="noopener noreferrer">{label}</a>'
    return f'<span title="{escape(source)}">{label}</span>'
