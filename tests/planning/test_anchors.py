"""A thread follows its own lines or becomes outdated. It never lands on other lines."""

import cProfile
import itertools
import pstats
import random

import pytest

from planning.text import diffs
from planning.text.anchors import Span, follow, is_same
from planning.text.matching import match

TWINS = "# T\n\n## A\n- test\n\n## B\nabout b\n- test\n\n## C\n- test\n"


def where(old, new, start, end=None):
    """(the span now, whether it still holds the same text)"""
    span, matching = Span(start, end or start), match(old, new)
    found = follow(span, matching)
    is_intact = is_same(span.text(matching.old.lines), found.text(matching.new.lines))
    return found, is_intact and found.end >= found.start


@pytest.mark.parametrize(
    ("new", "line"),
    [
        ("intro\n\n" + TWINS, 10),
        (TWINS.replace("about b\n", "about b\nmore\nand more\n"), 10),
        (TWINS.replace("## A\n- test\n\n", ""), 5),
        (TWINS.replace("## B", "## Renamed").replace("# T", "# Retitled"), 8),
        ("# T\n\n## C\n- test\n\n## A\n- test\n\n## B\nabout b\n- test\n", 11),
        (TWINS.replace("## B", "## New\n- test\n\n## B"), 11),
    ],
)
def test_the_second_of_three_twins_is_followed(new, line):
    assert where(TWINS, new, 8) == (Span(line, line), True)


@pytest.mark.parametrize(
    "new",
    [
        TWINS.replace("## B\nabout b\n- test\n\n", ""),
        TWINS.replace("## B\nabout b\n", "## Other\nabout something else\n"),
        TWINS.replace("## A\n- test\n\n## B\nabout b\n", "## A\nnew words\n"),
        TWINS.replace("about b\n- test\n", "about b\n"),
    ],
)
def test_it_does_not_jump_to_a_twin(new):
    assert not where(TWINS, new, 8)[1]


def test_neighbouring_twins_follow_an_insertion_and_give_up_on_a_deletion():
    assert where("x\nx\nx\n", "new\nx\nx\nx\n", 2) == (Span(3, 3), True)
    assert not where("a\nx\nx\nx\nx\nx\n", "a\nx\nx\nx\nx\n", 4)[1]


def test_bare_phase_numbers_are_no_identity():
    old = "## Phase 1\n- test\none\n## Phase 2\n- test\ntwo\n"
    new = "## Phase 1\n- test\ntwo\n"
    assert not where(old, new, 2)[1]
    assert where(old, new, 5) == (Span(2, 2), True)


@pytest.mark.parametrize(
    ("new", "lines", "now"),
    [
        ("a\nRetry soft declines.\nAsk for a card.\nc\nd\n", (2, 2), (2, 3)),
        ("a\nc\nd\n", (2, 2), (2, 1)),
        ("a\nRetry every decline.\nbetween\nc\nd\n", (2, 3), (2, 4)),
        ("q\nunrelated\nRetry every soft decline.\nz\nd\n", (2, 2), (3, 3)),
    ],
)
def test_changed_lines_lead_to_what_replaced_them(new, lines, now):
    assert where("a\nRetry every decline.\nc\nd\n", new, *lines) == (Span(*now), False)


class Writer:
    """Makes and edits plans whose lines carry identities, so that the truth is known."""

    COMMON = ("- [ ] Add tests", "", "**Depends on:** nothing", "---- notes", "")

    def __init__(self, seed):
        self.chance, self.ids = random.Random(seed), itertools.count()

    def line(self, text=None):
        number = next(self.ids)
        return number, f"Sentence {number}." if text is None else text

    def section(self):
        pick = self.chance
        body = [
            self.line(pick.choice(self.COMMON) if pick.random() < 0.5 else None)
            for _ in range(pick.randint(1, 7))
        ]
        criteria = [self.line("### Success criteria"), self.line(self.COMMON[0])]
        return [self.line(f"## Topic {next(self.ids)}"), *body, *criteria * (pick.random() < 0.5)]

    def edit(self, plan):
        pick = self.chance
        section = pick.choice(plan)
        at = pick.randrange(1, len(section) + 1)
        is_body = at < len(section) and not section[at][1].startswith("#")
        match pick.choice(["insert", "reword", "delete", "add", "drop", "move", "rename"]):
            case "insert":
                section.insert(at, self.line())
            case "reword" if is_body:
                section[at] = self.line()
            case "delete" if is_body:
                del section[at]
            case "add":
                plan.insert(pick.randint(0, len(plan)), self.section())
            case "drop" if len(plan) > 1:
                plan.remove(section)
            case "move":
                plan.remove(section)
                plan.insert(pick.randint(0, len(plan)), section)
            case "rename":
                section[0] = self.line(f"## Topic {next(self.ids)}")


def test_on_random_edits_it_is_never_wrong_and_seldom_gives_up():
    # Twins at both ends keep a repeated line from being the only one, which would look like a move.
    fixed = "".join(f"{text}\n" for text in [*Writer.COMMON, "### Success criteria"] * 2)
    survived = followed = 0
    for seed in range(600):
        writer = Writer(seed)
        plan = [writer.section() for _ in range(6)]
        before = [line for section in plan for line in section]
        for _ in range(writer.chance.randint(1, 5)):
            writer.edit(plan)
        after = [line for section in plan for line in section]
        old, new = (
            "".join(f"{t}\n" for _, t in lines) + "## End\n" + fixed for lines in (before, after)
        )
        now = {identity: number for number, (identity, _) in enumerate(after, start=1)}

        for start, length in itertools.product(range(1, len(before) - 1), (1, 3)):
            quoted = before[start - 1 : start - 1 + length]
            if not (quoted[0][1] and quoted[-1][1]):
                continue
            found, is_intact = where(old, new, start, start + length - 1)
            truth = [now.get(identity) for identity, _ in quoted]
            if is_intact:
                assert {found.start + at for at in range(length)} & set(truth), (seed, start)
            if truth[0] and truth == list(range(truth[0], truth[0] + length)):
                survived += 1
                followed += is_intact
    assert followed / survived > 0.98


@pytest.mark.parametrize("kind", ["rewritten", "repetitive", "reversed"])
@pytest.mark.full
def test_the_work_grows_in_step_with_the_plan(kind):
    """Counts function calls, since a clock would make this flaky."""

    def calls(size):
        lines = [f"## Part {n}" if n % 10 == 0 else f"Line {n}" for n in range(size)]
        old, new = {
            "rewritten": (lines, [f"{line} again" for line in lines]),
            "repetitive": (
                ["## Same", "same", "", "same"] * (size // 4),
                ["same", ""] * (size // 2),
            ),
            "reversed": (lines, lines[::-1]),
        }[kind]
        with cProfile.Profile() as profile:
            matching = match("\n".join(old), "\n".join(new))
            for start in range(1, size, size // 50):
                follow(Span(start, start + 2), matching)
            diffs.compare(old, new)
        return pstats.Stats(profile).total_calls

    assert calls(8000) < 5 * calls(2000)
