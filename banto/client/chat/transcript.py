"""Printing a session's messages as they come. What is printed cannot be taken back."""

import re

from rich.console import Console
from rich.markdown import Markdown
from rich.text import Text

from banto.client.connection import Json
from banto.client.output import plain

FENCE = re.compile(r"\s*(`{3,}|~{3,})(.*)")
TROUBLE = ("failed", "refused", "stopped")


def settled_length(text: str) -> int:
    """How much of a growing reply is whole blocks, which nothing after them can change."""
    settled = position = 0
    fence, after_blank = "", False
    for line in text.splitlines(keepends=True):
        if after_blank and not fence and not line[0].isspace():
            settled = position
        if (mark := FENCE.match(line)) and not fence:
            fence = mark[1]
        elif mark and mark[1].startswith(fence) and not mark[2].strip():
            fence = ""
        position, after_blank = position + len(line), not line.strip()
    return settled


class Transcript:
    def __init__(self, console: Console) -> None:
        self.console = console
        self.after = 0  # Every message up to this id has been printed.
        self.unsettled = ""
        self._printed: dict[int, int] = {}
        self._whole: set[int] = set()

    def take(self, messages: list[Json], *, is_running: bool) -> None:
        messages = sorted(messages, key=lambda one: one["id"])
        last = max((one["id"] for one in messages if one["role"] != "user"), default=0)
        self.unsettled = ""
        for message in messages:
            is_open = is_running and (
                message["details"].get("state") == "running"
                or (message["role"] == "assistant" and message["id"] == last)
            )
            if message["id"] not in self._whole:
                self._show(message, is_open=is_open)
        waiting = [one["id"] - 1 for one in messages if one["id"] not in self._whole]
        self.after = min(waiting, default=messages[-1]["id"] if messages else self.after)

    def note(self, text: str, style: str = "dim") -> None:
        self.console.print(Text(plain(text), style), soft_wrap=True)

    def _show(self, message: Json, *, is_open: bool) -> None:
        text, details = plain(message["text"]), message["details"]
        if message["role"] == "assistant":
            start = self._printed.get(message["id"], 0)
            end = max(start, settled_length(text)) if is_open else len(text)
            if text[start:end].strip():
                self.console.print(Markdown(text[start:end], hyperlinks=False), "")
            self._printed[message["id"]], self.unsettled = end, text[end:]
        elif is_open:
            self.unsettled = f"{text}…"
        elif message["role"] == "user":
            self.note(f"\n{message['author']}: {text}\n", "bold")
        elif details.get("state") in TROUBLE:
            said = details.get("refusal") or details.get("output", "")[-1000:]
            self.note(f"• {text} ({details['state']}) {said}".rstrip(), "yellow")
        elif message["role"] != "question":
            self.note(f"• {text}")
        if not is_open:
            self._whole.add(message["id"])
