"""From writing a plan's file to seeing it: in one browser, and as an event at 200 sockets."""

import asyncio
import json
import time

from tests.benchmarks import background, chromium, pages, samples, viewer
from tests.benchmarks.report import Figure, ms, p95, within
from tests.support import turns
from tests.support.chat import Chat
from tests.support.scripted_model import ScriptedModel
from tests.support.waiting import until

LINES = 300
SOCKETS = 200
WRITES = 20
QUIET_SECONDS = 1


def measure(bench):
    with ScriptedModel() as model, bench.banto(**model.env) as banto:
        model.add(turns.write_plan(samples.plan(LINES)), "Done.")
        task = banto.new_task()
        chat = Chat(banto.api, task["id"])
        chat.wait_for("idle")
        visit = pages.plan_of(banto, task)
        shown, swapped = _in_a_browser(bench, visit, chat.plan_file, _retitled)
        all_shown, all_swapped = _in_a_browser(bench, visit, chat.plan_file, _rewritten)
        last, first = _at_sockets(banto, task, chat.plan_file)
    work = "300-line plan written, to shown, p95"
    yield within(work, p95(shown), p95(swapped), "a static page swaps the text in", most=150)
    floor = f"{ms(p95(all_swapped))}, the same"
    yield Figure("The same, with every phase rewritten", ms(p95(all_shown)), floor)
    work = f"The same, to its event at all of {SOCKETS} sockets, p95"
    yield within(work, p95(last), p95(first), "at the first socket", most=500)


def _retitled(heading):
    return samples.plan(LINES, heading)


def _rewritten(heading):
    """In each phase, only the two bold labels stay as they were."""
    text = _retitled(heading)
    for word in ("Store", "Nothing", "Backfill", "A soft", "invoice-", "part "):
        text = text.replace(word, f"{heading} {word}")
    return text


def _write(file, text):
    """By rename, as the CLI does. Gives the time at which it was done."""
    draft = file.with_suffix(".draft")
    draft.write_text(text)
    time.sleep(QUIET_SECONDS)
    moment = 1000 * time.time()
    draft.replace(file)
    return moment


def _in_a_browser(bench, visit, file, text_under):
    swap = f"""async (html) => {{
      const start = Date.now();
      document.getElementById("plan-body").innerHTML = html;
      return (await ({chromium.PAINTED})("{visit.selector}")).at - start;
    }}"""
    watch = f"(text) => void (window.painted = ({chromium.PAINTED})('{visit.selector}', text))"
    shown, swapped = [], []
    with (
        chromium.cold_page(bench.browser, visit.url, visit.cookies) as page,
        chromium.cold_page(bench.browser, visit.url, {}) as still,
    ):
        still.goto(bench.static.copy_of(visit).url)
        page.goto(visit.url)
        page.wait_for_selector("body[data-connected]")
        chromium.settle()
        for number in range(WRITES):
            page.evaluate(watch, f"Draft {number}.")
            written = _write(file, text_under(f"Draft {number}."))
            shown.append(page.evaluate("painted")["at"] - written)
            html = page.inner_html("#plan-body")
            time.sleep(0.3)  # The page is still fetching its header.
            swapped.append(still.evaluate(swap, html))
    return shown, swapped


def _at_sockets(banto, task, file):
    connected, arrivals = [], []

    async def listen(number):
        await asyncio.sleep(number / 50)
        async with viewer.socket(banto, f"/ws/tasks/{task['id']}/", banto.cookies) as events:
            connected.append(number)
            revision = 0
            async for text in events:
                event = json.loads(text)
                if event["type"] == "plan.changed" and event["revision"] > max(revision, before):
                    revision = event["revision"]
                    arrivals.append(1000 * time.time())

    before = banto.api.get(f"/tasks/{task['id']}/plan")["revision"]
    last, first = [], []
    with background.running(*map(listen, range(SOCKETS))):
        until(lambda: len(connected) == SOCKETS)
        for number in range(WRITES):
            arrivals.clear()
            written = _write(file, _retitled(f"For many, {number}"))
            until(lambda: len(arrivals) == SOCKETS)
            last.append(max(arrivals) - written)
            first.append(min(arrivals) - written)
    return last, first
