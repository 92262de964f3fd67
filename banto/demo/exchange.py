"""Reading from a model request what the script needs to know."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from banto.demo.model import Json, Request

NOT_SPOKEN = re.compile(
    r"<(system-reminder|banto-note)>.*?</\1>|^Continue from where you left off\.$", re.S
)


@dataclass(frozen=True)
class Result:
    text: str
    failed: bool


@dataclass
class Exchange:
    request: Request

    @cached_property
    def system(self) -> str:
        return "\n".join(part["text"] for part in self.request.body.get("system", []))

    @cached_property
    def everything(self) -> str:
        return "\n".join(_text(block) for block in self.request.blocks)

    @cached_property
    def worktree(self) -> Path:
        named = r"(?:The repository|Primary working directory): (/.+?)(?:, on branch .*)?$"
        found = re.search(named, f"{self.system}\n{self.everything}", re.M)
        return Path(found[1] if found else ".")

    @cached_property
    def plan_file(self) -> Path | None:
        """In a terminal it is Claude Code's own file."""
        if found := re.search(r"The plan file: (.+)", self.system):
            return Path(found[1])
        own = re.findall(r"/\.banto/plans/(?!plan\.md)[\w-]+\.md", self.everything)
        return self.worktree / own[-1][1:] if own else None

    @cached_property
    def said(self) -> str:
        """The person's latest message."""
        return _spoken(self.request.blocks[self._start])

    @cached_property
    def first_line(self) -> str:
        """Of what the person wrote. In a terminal `said` only points to what a hook adds."""
        source = self.everything if self.said.startswith("[banto]") else self.said
        signed: list[str] = re.findall(r" writes:\n\n(.+)", source)
        return signed[-1] if signed else self.said.partition("\n")[0]

    @cached_property
    def results(self) -> list[Result]:
        """Of the calls that have been made since that message."""
        later = self.request.blocks[self._start :]
        return [
            Result(_text(one), bool(one.get("is_error")))
            for one in later
            if one["type"] == "tool_result"
        ]

    def has_called(self, tool: str) -> bool:
        """Before that message."""
        return any(one.get("name") == tool for one in self.request.blocks[: self._start])

    @cached_property
    def _start(self) -> int:
        return max((n for n, block in enumerate(self.request.blocks) if _spoken(block)), default=0)


def _text(block: Json) -> str:
    content = block.get("content") or block.get("text") or ""
    return content if isinstance(content, str) else "\n".join(map(_text, content))


def _spoken(block: Json) -> str:
    is_speech = block["type"] == "text" and block["role"] == "user"
    return NOT_SPOKEN.sub("", block["text"]).strip() if is_speech else ""
