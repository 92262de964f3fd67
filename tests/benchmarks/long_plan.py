"""Prints how a very long plan behaves. Not collected unless named: see docs/performance.md."""

import time
from itertools import pairwise
from statistics import median, quantiles

from planning.text import anchors, diffs, document, matching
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


def test_in_the_browser(page, api, task):
    long_plan.with_threads(api, task["id"])
    for view in ("source", "rendered"):
        loads = []
        for _ in range(3):
            page.goto(f"{task['url']}plan/?view={view}")
            loads.append(page.evaluate(f"{PAINTED}.then(() => performance.now())"))
            page.wait_for_load_state("networkidle")
        gaps = page.evaluate(SCROLL)
        opened, added = zip(*(page.evaluate(COMMENT) for _ in range(5)), strict=True)
        print(
            f"\n{view}: load {median(loads):.0f} ms, "
            f"frame {median(gaps):.0f} ms (p95 {quantiles(gaps, n=20)[-1]:.0f}), "
            f"form opens {median(opened):.0f} ms, comment shows {median(added):.0f} ms"
        )


def test_anchoring_and_comparing():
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
        parse, anchor, compare = (1000 * (b - a) for a, b in pairwise(moments))
        print(f"\n{name}: parse {parse:.0f} ms, anchor {anchor:.0f} ms, compare {compare:.0f} ms")
