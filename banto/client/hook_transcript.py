"""Following Claude Code's transcript, since its dialog answers without telling a hook."""

import json
from contextlib import suppress


class Transcript:
    def __init__(self, path: str) -> None:
        self.path, self.offset = path, 0
        self.asked: set[str] = set()
        self.answered: set[str] = set()

    def answers_so_far(self) -> int:
        """How often leaving plan mode has been answered. Only what is new is read."""
        with suppress(OSError), open(self.path, "rb") as file:
            was_rewritten = file.seek(0, 2) < self.offset
            self.offset = file.seek(0 if was_rewritten else self.offset)
            for line in file:
                self._take(line)
                if line.endswith(b"\n"):  # Otherwise it is still being written.
                    self.offset += len(line)
        return len(self.asked & self.answered)

    def _take(self, line: bytes) -> None:
        if b"ExitPlanMode" in line or any(one.encode() in line for one in self.asked):
            with suppress(ValueError, KeyError, TypeError, AttributeError):
                for block in json.loads(line)["message"]["content"]:
                    self.answered.add(block.get("tool_use_id"))
                    if block.get("name") == "ExitPlanMode":
                        self.asked.add(block["id"])
