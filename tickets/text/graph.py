"""Tickets by what blocks them: an order to make them in, and a picture."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)
Blockers = Mapping[T, Collection[T]]
WIDTH, HEIGHT, COLUMN, ROW = 200, 44, 248, 56


def waits_for(blockers: Blockers[T], one: T, other: T) -> bool:
    """Directly or through others. Everything waits for itself."""
    seen, ahead = set(), [one]
    while ahead:
        if (here := ahead.pop()) not in seen:
            seen.add(here)
            ahead += blockers.get(here, ())
    return other in seen


def in_order(blockers: Blockers[T]) -> list[T]:
    """As given, except that each comes after what blocks it."""
    placed: dict[T, None] = {}

    def place(one: T) -> None:
        if one in blockers and one not in placed:
            for blocker in blockers[one]:
                place(blocker)
            placed[one] = None

    for one in blockers:
        place(one)
    return list(placed)


@dataclass(frozen=True)
class Picture(Generic[T]):
    """Each box has its top left corner, and each arrow is an SVG path."""

    boxes: list[tuple[T, int, int]]
    arrows: list[str]
    width: int
    height: int


def draw(blockers: Blockers[T]) -> Picture[T]:
    """From left to right, each box one column after the last of its blockers."""
    depth: dict[T, int] = {}
    for one in TopologicalSorter(blockers).static_order():
        depth[one] = max((depth[other] + 1 for other in blockers.get(one, ())), default=0)
    filled: Counter[int] = Counter()
    places = {}
    for one in blockers:
        places[one] = 1 + depth[one] * COLUMN, 1 + filled[depth[one]] * ROW
        filled[depth[one]] += 1
    arrows = [_arrow(places[other], places[one]) for one in blockers for other in blockers[one]]
    return Picture(
        [(one, x, y) for one, (x, y) in places.items()],
        arrows,
        width=max(depth.values(), default=0) * COLUMN + WIDTH + 2,
        height=max(filled.values(), default=0) * ROW,
    )


def _arrow(start: tuple[int, int], end: tuple[int, int]) -> str:
    x, y, to_x, to_y = start[0] + WIDTH, start[1] + HEIGHT // 2, end[0], end[1] + HEIGHT // 2
    bend = (COLUMN - WIDTH) // 2
    path = f"M{x} {y}"
    if to_x - x > COLUMN:  # It passes under the columns between, in the gap below its own row.
        x, y = x + 2 * bend, y + ROW // 2
        path += f"c{bend} 0 {bend} {ROW // 2} {2 * bend} {ROW // 2}H{to_x - 2 * bend}"
    return f"{path}C{to_x - bend} {y} {to_x - bend} {to_y} {to_x} {to_y}l-5 -4m5 4l-5 4"
