"""Twenty real CLIs, each calling a tool every three seconds, with fifty viewers."""

import threading
import time
from collections import Counter

from banto.demo.model import SIDE_REPLY, Model
from tests.benchmarks import background, pages, samples
from tests.benchmarks.report import Figure, against, p95, within
from tests.benchmarks.viewer import Viewer
from tests.support import turns
from tests.support.chat import Chat
from tests.support.waiting import until

AGENTS = 20
VIEWERS = 50
ON_THE_BOARD = 10
PERIOD = 3
RELOAD_SECONDS = 20
MEASURED_SECONDS = 45


class Script:
    """Each agent writes a plan, then reads and searches, and edits the plan every fifth call."""

    def __init__(self):
        self.is_over = threading.Event()
        self.calls = []  # when, and by whom
        self.due, self.order, self.drafts = {}, {}, {}

    def __call__(self, request):
        if request.kind != "main":
            return SIDE_REPLY
        file, step = turns.plan_path(request), len(request.tool_results)
        due = self.due.get(file, time.monotonic())
        # They begin together, but people's agents do not keep in step.
        turn_to_edit = self.order.setdefault(file, len(self.order)) % 5
        if self.is_over.wait(due - time.monotonic()):
            return {"text": "Done."}
        self.due[file] = max(due, time.monotonic()) + PERIOD
        self.calls.append((time.monotonic(), file))
        if step == 0:
            return turns.read_plan(request)
        if step == 1:
            return turns.write_plan(samples.plan(300, f"Draft 1. {file}"))(request)
        if step % 5 == turn_to_edit:
            last, self.drafts[file] = self.drafts.get(file, 1), step
            return turns.edit_plan(f"Draft {last}.", f"Draft {step}.")(request)
        return turns.use("Grep", pattern="hello") if step % 2 else turns.use("Glob", pattern="*.py")

    @property
    def all_are_working(self):
        counts = Counter(file for _, file in list(self.calls))
        return len(counts) == AGENTS and min(counts.values()) > 2


def measure(bench):
    script = Script()
    with Model(script) as model, bench.banto(**model.env, BANTO_MAX_AGENTS=str(AGENTS)) as banto:
        board = pages.board(banto).url
        people = banto.seed("developers", banto.project["id"], VIEWERS)
        tasks = [banto.new_task() for _ in range(AGENTS)]
        chats = [Chat(banto.api, task["id"]) for task in tasks]
        until(lambda: script.all_are_working, timeout=300)
        urls = [board] * ON_THE_BOARD + [f"{task['url']}plan/" for task in tasks] * VIEWERS
        watched = list(zip(urls, people, strict=False))
        busy, start = _watch(banto, watched, MEASURED_SECONDS, once_all_are_in=True)
        calls = sum(start <= moment < start + MEASURED_SECONDS for moment, _ in script.calls)
        script.is_over.set()
        until(lambda: all(chat["status"] != "running" for chat in chats), timeout=120)
        resting, _ = _watch(banto, watched, RELOAD_SECONDS, once_all_are_in=False)
        errors = [error for one in busy for error in one.errors]
        errors += [chat["error"] for chat in chats if chat["status"] != "idle"]
        errors += [one for chat in chats for one in chat.tool_states() if one[1] != "done"]
        errors += [line for line in banto.log.splitlines() if " ERROR " in line]

    pace = AGENTS * MEASURED_SECONDS / calls
    measured = f"{len(errors)} errors in {calls} calls, one every {pace:.1f} s from each"
    work = f"{AGENTS} agents with {VIEWERS} viewers"
    if errors:
        measured += f". The first: {errors[0]}"
    yield Figure(work, measured, target="no error", holds=not errors)
    loads, updates = _times(busy)
    floors, floor_name = [p95(times) for times in _times(resting)], "with the agents at rest"
    yield within(f"Their pages, p95 of {len(loads)}", p95(loads), floors[0], floor_name, most=500)
    work = f"Their live updates, p95 of {len(updates):,}"
    yield against(work, p95(updates), floors[1], floor_name)


def _times(viewers):
    return (
        [taken for one in viewers for _, taken in one.pages],
        [taken for one in viewers for _, taken in one.updates],
    )


def _watch(banto, watched, seconds, *, once_all_are_in):
    """The viewers arrive evenly, and so they reload evenly."""
    viewers = [Viewer(banto, url, cookies) for url, cookies in watched]
    watching = (
        one.watch(after=index * 7 % VIEWERS * RELOAD_SECONDS / VIEWERS, reload_every=RELOAD_SECONDS)
        for index, one in enumerate(viewers)
    )
    with background.running(*watching):
        time.sleep(RELOAD_SECONDS if once_all_are_in else 0)
        start = time.monotonic()
        time.sleep(seconds)
    for one in viewers:
        one.pages, one.updates = (
            [pair for pair in times if pair[0] >= start] for times in (one.pages, one.updates)
        )
    return viewers, start
