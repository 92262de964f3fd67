"""A board of 500 tasks, beside a static page of cards and Backlog.md."""

from tests.benchmarks import backlog, pages
from tests.benchmarks.report import against


def measure(bench):
    with bench.banto() as banto, backlog.board(bench.folder / "backlog", pages.TASKS) as peer:
        cards = bench.static.plain_cards(pages.TASKS)
        ours, floor, theirs = bench.medians(pages.board(banto), cards, peer)
    yield against("Board of 500 tasks, to cards visible", ours, floor, "500 plain cards", times=2)
    yield against(f"The same in Backlog.md {backlog.VERSION}", theirs, floor, "500 plain cards")
