"""A board of 500 tasks, beside a static page of cards and Backlog.md."""

from tests.benchmarks import backlog, pages
from tests.benchmarks.report import against

# banto sends this, and Chromium then gives the page a new process.
ISOLATED = {"Cross-Origin-Opener-Policy": "same-origin"}


def measure(bench):
    with bench.banto() as banto, backlog.board(bench.folder / "backlog", pages.TASKS) as peer:
        cards = bench.static.plain_cards(pages.TASKS)
        isolated = bench.static.plain_cards(pages.TASKS, ISOLATED)
        ours, floor, like, theirs = bench.medians(pages.board(banto), cards, isolated, peer)
    yield against("Board of 500 tasks, to cards visible", ours, floor, "500 plain cards", times=2)
    yield against("The same", ours, like, "those cards with banto's opener policy")
    yield against(f"The same in Backlog.md {backlog.VERSION}", theirs, floor, "500 plain cards")
