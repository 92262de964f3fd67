"""The two pages that several rows look at."""

from tests.benchmarks import samples
from tests.benchmarks.chromium import Visit

TASKS = 500
LINES = 5000
PLAN_TEXT = "#plan-body h1"


def board(banto):
    banto.seed("tasks", banto.project["id"], TASKS)
    return board_of(banto, banto.project)


def board_of(banto, project):
    return Visit(project["url"], ".card h3", banto.cookies)


def plan(banto):
    return plan_of(banto, banto.new_task(samples.plan(LINES)))


def plan_of(banto, task, selector=PLAN_TEXT):
    return Visit(f"{task['url']}plan/", selector, banto.cookies)
