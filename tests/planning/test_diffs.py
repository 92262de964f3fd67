import random

from planning.text import diffs
from tests.support.turns import PLAN


def marked(row):
    return [text for text, is_changed in row.parts if is_changed]


def test_it_marks_the_words_that_changed():
    removed, added = diffs.compare(["Retry every declined charge."], ["Retry a soft charge."])
    assert (marked(removed), marked(added)) == (["every declined"], ["a soft"])


def test_it_marks_japanese_by_the_character():
    _, added = diffs.compare(["請求書を毎日再送する"], ["請求書を毎週再送する"])
    assert marked(added) == ["週"]


def test_it_folds_what_did_not_change():
    old = [f"line {n}" for n in range(1, 101)]
    rows = diffs.compare(old, [*old[:50], "new", *old[50:]])
    assert [row.kind for row in rows] == [
        "skipped",
        *["same"] * 3,
        "added",
        *["same"] * 3,
        "skipped",
    ]
    assert [(row.old, row.new) for row in rows[3:6]] == [(50, 50), (None, 51), (51, 52)]
    assert diffs.compare(old, old) == []


def test_its_rows_rebuild_both_texts(monkeypatch):
    monkeypatch.setattr(diffs, "CONTEXT", 1000)
    chance = random.Random(2)
    for most in (10, 10**6) * 300:
        monkeypatch.setattr(diffs, "MOST_LINE_PAIRS", most)
        old, new = (
            chance.choices(["", "a", "a b", "c d", " "], k=chance.randint(0, 30)) for _ in "ab"
        )
        if rows := diffs.compare(old, new):
            assert [(row.old, row.text) for row in rows if row.old] == list(enumerate(old, 1))
            assert [(row.new, row.text) for row in rows if row.new] == list(enumerate(new, 1))
        else:
            assert old == new


def test_the_summary_names_sections():
    new = PLAN.replace("# Card payment", "# Dunning").replace("Phase 2: S", "Phase 3: S")
    new = new[: new.index("## Risks")] + "## Rollout\n\n### Week one\n"
    assert diffs.summarize(PLAN, new) == diffs.Summary(
        added=["Rollout"],
        removed=["Risks and mitigations"],
        renamed=[
            ("Card payment retries", "Dunning retries"),
            ("Phase 2: Schedule retries", "Phase 3: Schedule retries"),
        ],
    )
