"""A plan of 5,000 lines, beside its own HTML as a static file and the board's floor."""

from statistics import median

from tests.benchmarks import chromium, pages, samples
from tests.benchmarks.report import against


def measure(bench):
    with bench.banto() as banto:
        task = banto.new_task(samples.plan(pages.LINES))
        page, cards = pages.plan_of(banto, task), bench.static.plain_cards(pages.TASKS)
        ours, same, board = bench.medians(page, bench.static.copy_of(page), cards)
        firsts = []
        for number in range(3):
            content = samples.plan(pages.LINES, f"Draft {number}")
            banto.api.put(f"/tasks/{task['id']}/plan", {"content": content})
            firsts.append(chromium.time_to_visible(bench.browser, page))
    work = "5,000-line plan, to text visible"
    yield against(work, ours, same, "its HTML as a static file", times=1.5)
    yield against(work, ours, board, "500 plain cards", times=3)
    yield against("The first opening of a new revision", median(firsts), board, "500 plain cards")
