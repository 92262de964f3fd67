from itertools import pairwise

from hypothesis import given

from planning.text import checks, dependencies
from planning.text.outline import outline, parts
from tests.support.documents import documents
from tests.support.properties import seeded
from tickets.text import excerpts, identity
from workspaces.markdown import lines_of


@seeded(200)
@given(documents)
def test_units_follow_one_another_within_the_plan(content):
    units, last = [unit.section for unit in outline(content)], len(lines_of(content))
    assert all(1 <= one.start <= one.end <= last for one in parts(content).values())
    assert all(one.end < following.start for one, following in pairwise(units))
    assert all(1 <= finding.line <= last for finding in checks.findings(content))
    assert {one.unit.section for one in dependencies.stated(content)} <= set(units)
    for unit in outline(content):
        assert unit.title.strip()
        excerpts.of(content).work([unit.section])


@seeded(80)
@given(documents)
def test_an_opening_paragraph_moves_the_units_and_changes_none(rest):
    content = f"# Plan\n\n## Phase 1: Begin\n\n{rest}"
    longer = content.replace("\n\n", "\n\nWhy we do it.\n\n", 1)
    before, after = outline(content), outline(longer)
    assert before
    assert [(unit.title, unit.section.start + 2) for unit in before] == [
        (unit.title, unit.section.start) for unit in after
    ]
    assert identity.follow(content, longer)[3].start == 5
