"""The resident memory of a server with nothing to do."""

import time

import httpx
import psutil

from tests.benchmarks import samples
from tests.benchmarks.report import Figure
from tests.support import turns
from tests.support.chat import Chat
from tests.support.scripted_model import ScriptedModel

SESSIONS = 1000
RUNS = 5
MOST = 150
IDLE_SECONDS = 6  # more than one sweep


def measure(bench):
    with ScriptedModel() as model, bench.banto(**model.env) as banto:
        floor = f"{_at_rest(banto)[0]:.0f} MB, with no session"
        banto.seed("idle_sessions", banto.project["id"], SESSIONS)
        _look(banto, banto.url, banto.project["url"])
        yield _figure(f"Idle server with {SESSIONS:,} idle sessions", banto, floor)
        for _ in range(RUNS):
            model.add(turns.write_plan(samples.plan(300)), "Done.")
            task = banto.new_task()
            Chat(banto.api, task["id"]).wait_for("idle")
            _look(banto, f"{task['url']}plan/")
        yield _figure(f"The same after {RUNS} more have run", banto, floor)


def _look(banto, *urls):
    for url in urls:
        httpx.get(url, cookies=banto.cookies, timeout=60).raise_for_status()


def _at_rest(banto):
    time.sleep(IDLE_SECONDS)
    process = psutil.Process(banto.process.pid)
    return process.memory_info().rss / 1e6, len(process.children(recursive=True))


def _figure(work, banto, floor):
    size, children = _at_rest(banto)
    measured, target = f"{size:.0f} MB, {children} other processes", f"≤ {MOST} MB, no agent"
    return Figure(work, measured, floor, target, size <= MOST and not children)
