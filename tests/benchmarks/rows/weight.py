"""Script and styles on the board and the plan, before compression."""

from tests.benchmarks import chromium, pages
from tests.benchmarks.report import Figure

MOST = 250_000


def measure(bench):
    with bench.banto() as banto:
        for name, visit in (("board", pages.board(banto)), ("plan", pages.plan(banto))):
            size = chromium.bytes_of_script_and_style(bench.browser, visit)
            work = f"Script and styles on the {name}"
            yield Figure(work, f"{size / 1000:.0f} kB", target="≤ 250 kB", holds=size <= MOST)
