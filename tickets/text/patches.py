"""One file's patch, as numbered lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")


@dataclass(frozen=True)
class Line:
    """`kind` is "added", "removed", "same" or "hunk". A removed line has its number in the base."""

    kind: str
    number: int
    text: str


def parse(patch: str) -> list[Line]:
    lines: list[Line] = []
    old = new = None
    for text in patch.split("\n"):
        if hunk := HUNK.match(text):
            old, new = int(hunk[1]), int(hunk[2])
            lines.append(Line("hunk", 0, text))
        elif text.startswith("diff --git"):
            old = new = None
        elif (
            old is not None
            and new is not None
            and (kind := {"+": "added", "-": "removed", " ": "same"}.get(text[:1]))
        ):
            lines.append(Line(kind, old if kind == "removed" else new, text[1:].removesuffix("\r")))
            old, new = old + (kind != "added"), new + (kind != "removed")
    return lines


def side(lines: Sequence[Line], *, is_removed: bool) -> dict[int, str]:
    kinds = ("removed",) if is_removed else ("added", "same")
    return {line.number: line.text for line in lines if line.kind in kinds}


def locate(numbered: dict[int, str], quote: str, start: int) -> int | None:
    """Where quoted lines begin now: where they were, or else in the only place that has them."""
    wanted = quote.split("\n")
    places = [
        at for at in numbered if all(numbered.get(at + n) == text for n, text in enumerate(wanted))
    ]
    return start if start in places else places[0] if len(places) == 1 else None
