"""Working in a plan of 13,000 lines with 200 threads. It has no target."""

import time
from itertools import pairwise
from statistics import median

from planning.text import anchors, diffs, document, matching
from tests.benchmarks import chromium
from tests.benchmarks.report import Figure, ms, p95
from tests.support import long_plan

# In the page, so that the figures hold none of Playwright's own time.
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
SCROLL = """async () => {
  const pane = document.getElementById("plan-text"), gaps = [];
  for (let frame = 0, last = performance.now(); frame < 300; frame++) {
    pane.scrollBy(0, 60);
    await new Promise(requestAnimationFrame);
    gaps.push(-last + (last = performance.now()));
  }
  return gaps;
}"""
COMMENT = f"""async () => {{
  const pane = document.getElementById("plan-text");
  const count = pane.querySelectorAll(".pending").length;
  const press = (key) => pane.dispatchEvent(new KeyboardEvent("keydown", {{ key }}));
  press("ArrowDown");
  await {PAINTED};
  let start = performance.now();
  press("Enter");
  await {PAINTED};
  const opened = performance.now() - start, form = document.activeElement.form;
  form.elements.body.value = "A comment";
  await new Promise((done) => setTimeout(done, 500));
  start = performance.now();
  form.querySelector("[value=add]").click();
  while (pane.querySelectorAll(".pending").length === count) await {PAINTED};
  return [opened, performance.now() - start];
}}"""


def measure(bench):
    yield from _in_the_browser(bench)
    yield from _on_a_new_revision()


def _in_the_browser(bench):
    with bench.banto() as banto:
        task = banto.new_task()
        long_plan.with_threads(banto.api, task["id"])
        for view in ("source", "rendered"):
            url = f"{task['url']}plan/?view={view}"
            visit = chromium.Visit(url, "#plan-body [data-lines]", banto.cookies)
            load = median(chromium.time_to_visible(bench.browser, visit) for _ in range(3))
            with chromium.cold_page(bench.browser, url, banto.cookies) as page:
                page.goto(url, wait_until="networkidle")
                gaps = page.evaluate(SCROLL)
                opened, added = zip(*(page.evaluate(COMMENT) for _ in range(5)), strict=True)
            yield Figure(
                f"13,000 lines with 200 threads, {view}",
                f"visible in {ms(load)}; a frame of scrolling {ms(p95(gaps))} at p95; "
                f"a form opens in {ms(median(opened))}; a comment shows in {ms(median(added))}",
            )


def _on_a_new_revision():
    lines = long_plan.CONTENT.split("\n")
    cases = {
        "rewritten": (lines, [line and f"{line} again" for line in reversed(lines)]),
        "repetitive": (["- same", "- same", ""] * 4334, ["- same", ""] * 6500),
    }
    for name, (old, new) in cases.items():
        texts = "\n".join(old), "\n".join(new)
        document.sections(texts[0])
        moments = [time.perf_counter()]
        document.sections(texts[1])
        moments.append(time.perf_counter())
        found = matching.match(*texts)
        for number in range(200):
            anchors.follow(anchors.Span(1 + 65 * number, 3 + 65 * number), found)
        moments.append(time.perf_counter())
        diffs.compare(old, new)
        moments.append(time.perf_counter())
        parse, anchor, compare = (ms(1000 * (b - a)) for a, b in pairwise(moments))
        measured = f"parsed in {parse}; threads moved in {anchor}; compared in {compare}"
        yield Figure(f"A new revision of it, {name}", measured)
