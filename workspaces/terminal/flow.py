"""A terminal's output, and how far each viewer has come in it.

Each viewer reads at its own pace, and acknowledges what it has drawn. The program is held back only
for the fastest, so a viewer that stalls holds up nobody: it falls behind, and then starts afresh.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

KEPT = 8 * 1024 * 1024
REPLAYED = 1024 * 1024
CHUNK = 32 * 1024
# Well under what a channel layer queues before it drops messages.
WINDOW = 16
STALLED_AFTER = 2


@dataclass
class Viewer:
    position: int = -1  # before its first message
    unacknowledged: int = 0
    heard_at: float = field(default_factory=time.monotonic)

    @property
    def is_stalled(self) -> bool:
        return time.monotonic() - self.heard_at >= STALLED_AFTER


class Output:
    def __init__(self, earlier: bytes = b"") -> None:
        self.data, self.start = bytearray(earlier), 0
        self.viewers: dict[str, Viewer] = {}

    @property
    def end(self) -> int:
        return self.start + len(self.data)

    def add(self, data: bytes) -> None:
        self.data += data
        if (excess := len(self.data) - KEPT) > 0:
            del self.data[:excess]
            self.start += excess

    def tail(self, size: int = REPLAYED) -> bytes:
        """From the start of a line, so that it begins inside no character or escape sequence."""
        data = bytes(self.data[-size:])
        return data[data.find(b"\n") + 1 :] if self.end > size else data

    def acknowledge(self, name: str) -> None:
        if viewer := self.viewers.get(name):
            viewer.unacknowledged = max(0, viewer.unacknowledged - 1)
            viewer.heard_at = time.monotonic()

    @property
    def is_far_ahead(self) -> bool:
        alive = [one for one in self.viewers.values() if not one.is_stalled]
        return bool(alive) and self.end - max(one.position for one in alive) > KEPT // 2

    def due(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """The messages that can be sent now, and to whom."""
        for name, viewer in list(self.viewers.items()):
            while viewer.unacknowledged < WINDOW and viewer.position < self.end:
                if viewer.position < self.start:
                    replay = len(self.tail())
                    viewer.position = self.end - replay
                    yield name, {"type": "hint", "event": {"type": "reset", "replay": replay}}
                    continue
                if not viewer.unacknowledged:
                    viewer.heard_at = time.monotonic()
                at = viewer.position - self.start
                data = bytes(self.data[at : at + CHUNK])
                viewer.position += len(data)
                viewer.unacknowledged += 1
                yield name, {"type": "output", "data": data}
