"""Takes plans of awkward shapes through every stage, with little memory and time to do it in.

Run as a program, so that the limits end only this process. It names each shape as it begins.
"""

import resource
import time

from planning import display
from planning.text import anchors, checks, matching
from tickets.text import excerpts, identity, issue_text
from workspaces.limits import MIB, PLAN

# Each takes a second or two. A stage that is quadratic in one of them would take far more.
SECONDS_EACH = 30
MEMORY = 1024 * MIB
PHASES = "# T\n\n## Phase 1: a\n\n## Phase 2: b\n\n"
SHAPES = {
    "lines": "a" + "\n" * MIB,
    "lists in lists": "- " * (PLAN.size // 2 - 1) + "a",
    "an address used often": f"[a]: http://{'x' * 200_000}\n\n" + "[a] " * 50_000,
    "aliases": "---\na: &a0 [x]\n"
    + "".join(f"a: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(99))
    + "---",
    "details": "<details>\n\n" * 5000,
    "emphasis": "*a **a " * 3000 + "b" + " a** a*" * 3000,
    "backticks": "@a " + "`" * 200_000,
    "code": "".join(f"```java\n{n}" + ("a " * 450 + "\n") * 20 + "```\n" for n in range(60)),
    "headings set aside": "## Option 1: a\n## Phase 1: b\n" * 3000,
    "elements": "<task>a</task>\n" * 6000,
    "unclosed elements": "<task>\n" + "<a>" * 60_000 + " " * 100_000 + "x\n</task>",
    "ranges": PHASES + "Phase 1-999 depends on Phase 1-999\n" * 3000,
    "verbs": PHASES + ("no " * 330 + "requires " * 110 + "\n") * 100,
}


def take_through(plan):
    edited = f"Changed.\n\n{plan}"
    for stage in (display.rendered, display.source, checks.findings, checks.named_files):
        stage(plan)
    quoted = excerpts.of(plan)
    for unit in quoted.units[:250]:
        issue_text.fit(quoted.work([unit.section]) + quoted.decisions([unit.section]), 60_000)
    issue_text.quiet(plan)
    display.changes("Another plan.", plan)
    if len(plan) < MIB:
        anchors.follow(anchors.Span(1, 1), matching.match(plan, edited))
        identity.follow(plan, edited)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    for name, plan in SHAPES.items():
        print(name, f"after {time.process_time():.1f} s", flush=True)
        resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + SECONDS_EACH, -1))
        take_through(plan)
