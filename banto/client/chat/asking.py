"""A question or a permission request, answered a line at a time."""

import json
import re

from banto.client.connection import Json
from banto.client.errors import Failure

SCOPES = {"y": "once", "yes": "once", "s": "session", "a": "project"}


class Asking:
    def __init__(self, pending: Json) -> None:
        self.pending = pending
        self.answers: dict[str, str] = {}

    @property
    def text(self) -> str:
        return self._question() if self.pending["kind"] == "question" else self._request()

    def take(self, line: str) -> Json | None:
        """The answer to send, once it is whole."""
        body = {"id": self.pending["id"]}
        if self.pending["kind"] != "question":
            if scope := SCOPES.get(line.lower()):
                return body | {"allow": True, "scope": scope}
            return body | {"allow": False, "reason": "" if line.lower() in ("n", "no") else line}
        self.answers[self._next["question"]] = self._chosen(line)
        if len(self.answers) < len({one["question"] for one in self.pending["questions"]}):
            return None
        answers, self.answers = self.answers, {}  # so that it starts over if sending fails
        return body | {"answers": answers}

    @property
    def _next(self) -> Json:
        questions: list[Json] = self.pending["questions"]
        return next(one for one in questions if one["question"] not in self.answers)

    def _chosen(self, line: str) -> str:
        if not re.fullmatch(r"[0-9]([ ,]+[0-9])*", line):
            return line
        labels = [one["label"] for one in self._next.get("options", [])]
        numbers = list(dict.fromkeys(int(one) for one in re.findall("[0-9]", line)))
        if not all(1 <= number <= len(labels) for number in numbers):
            raise Failure(f"Choose from 1 to {len(labels)}, or write your answer in words.")
        if len(numbers) > 1 and not self._next.get("multiSelect"):
            raise Failure("Choose only one.")
        return ", ".join(labels[number - 1] for number in numbers)

    def _question(self) -> str:
        asked = self._next
        options = (
            f"  {number}. {one['label']}: {one.get('description', '')}"
            for number, one in enumerate(asked.get("options", []), 1)
        )
        how = "Type numbers" if asked.get("multiSelect") else "Type a number"
        return "\n".join([asked["question"], *options, f"{how}, or your own answer."])

    def _request(self) -> str:
        shown = (
            f"  {name}: {value if isinstance(value, str) else json.dumps(value)}"
            for name, value in self.pending["input"].items()
        )
        keys = "y allow once · n deny · or type why not"
        if rule := self.pending["rule"]:
            keys += f"\ns allow for this session · a always in this project, as {rule}"
        return "\n".join([f"The agent asks to use {self.pending['tool']}:", *shown, keys])
