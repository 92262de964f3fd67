"""The list of issues in a plan's text."""

import re
from collections.abc import Mapping

START, END = "<!-- banto:issues -->", "<!-- /banto:issues -->"
BLOCK = re.compile(rf"^(## Issues\n\n)?{START}\n((?:(?!{START}).*\n)*?){END}$", re.MULTILINE)
ENTRY = re.compile(r"^- \[[^\]]+\]\((?P<url>https?://\S+)\) .*\n", re.MULTILINE)


def link_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>]", r"\\\g<0>", text)


def entry(reference: str, url: str, title: str) -> str:
    return f"- [{reference}]({url}) {link_text(title)}\n"


def with_entries(content: str, entries: Mapping[str, str]) -> str:
    """`content` with these entries, by URL, put in its list. No other byte changes.

    An empty entry takes its line out.
    """
    block = _block(content)
    if block is None:
        gap = "\n" if content.endswith("\n") else "\n\n"
        return f"{content}{gap}## Issues\n\n{START}\n{''.join(entries.values())}{END}\n"
    left = dict(entries)
    lines = ENTRY.sub(lambda found: left.pop(found["url"], found[0]), block[2])
    return content[: block.start(2)] + lines + "".join(left.values()) + content[block.end(2) :]


def without_list(content: str) -> str:
    """The plan as people wrote it, with every line keeping its number."""
    block = _block(content)
    if block is None:
        return content
    return content[: block.start()] + "\n" * block[0].count("\n") + content[block.end() :]


def _block(content: str) -> re.Match[str] | None:
    return next(reversed(list(BLOCK.finditer(content))), None) if START in content else None
