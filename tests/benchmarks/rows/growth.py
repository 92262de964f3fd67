"""Pages with ten times the usual data, each beside the same page with the usual amount."""

from tests.benchmarks import pages, samples
from tests.benchmarks.report import against

LAST_MESSAGE = "[data-live].stretch > .message:last-of-type > :last-child"


def measure(bench):
    # Two installations, or the usual pages would pay for the large tables too.
    with bench.banto() as usual, bench.banto() as large:
        visits = zip(_fill(large, 10), _fill(usual, 1), strict=True)
        for (amount, visit), (usual_amount, usual_visit) in visits:
            ours, floor = bench.medians(visit, usual_visit)
            yield against(f"Ten times the usual: {amount}", ours, floor, usual_amount, times=1.5)


def _fill(banto, scale):
    tasks, messages, revisions = 500 * scale, 5000 * scale, 100 * scale
    banto.seed("tasks", banto.project["id"], tasks)
    talked, revised = banto.new_task(samples.plan(300)), banto.new_task(samples.plan(300))
    banto.seed("messages", talked["id"], messages)
    banto.seed("revisions", revised["id"], revisions)
    return [
        (f"{tasks:,} tasks", pages.board_of(banto, banto.project)),
        (f"{messages:,} messages", pages.plan_of(banto, talked, LAST_MESSAGE)),
        (f"{revisions:,} revisions", pages.plan_of(banto, revised)),
    ]
