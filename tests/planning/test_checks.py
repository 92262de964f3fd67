import pytest

from planning.models import Plan
from planning.text import checks
from tests.support import jobs, repos, turns

OK = "**Acceptance criteria**\n"


@pytest.mark.parametrize(
    ("content", "found"),
    [
        (turns.PLAN, []),
        (f"## Phase 1: A\n{OK}## Phase 2: B\n```\n{OK}```\n", [(3, "Phase 2 has no acceptance")]),
        (
            f"## Phase 1: A\n{OK}**Depends on:** Phase 4\n",
            [(3, "depends on 4, but the plan has no")],
        ),
        (f"## Phase 1: A\n{OK}### Dependencies\n\n- Phase 7\n", [(5, "depends on 7")]),
        (f"## Phase 1: A\n{OK}Depends on: Django 5, issue 12\n", []),
        (f"## Phase 1: A\n{OK}Depends on: Phase 1\n", [(3, "Phase 1 → Phase 1")]),
        (
            f"## Phase 1: A\n{OK}Depends on: Phases 2 and 3\n## Phase 2: B\n{OK}"
            f"## Phase 3: C\n{OK}Depends on: Phase 1\n",
            [(3, "Phase 1 → Phase 3 → Phase 1")],
        ),
        (
            "## Open questions\n- Who?\n  - Detail\n- [x] Settled\n- When?\n",
            [(1, "2 questions are")],
        ),
        ("## Open questions\n\nNone.\n", []),
        ("## Open questions\n\n## Risks\n- One\n", []),
    ],
)
def test_it_finds_what_the_text_gives_away(content, found):
    findings = checks.findings(content)
    assert [finding.line for finding in findings] == [line for line, _ in found]
    assert all(said in one.text for one, (_, said) in zip(findings, found, strict=True))


@pytest.mark.parametrize(
    ("content", "changed"),
    [
        ("**Files affected**\n\n- `a/b.py`: uses `c/d.py`\n- `a/n.py` (new): x\n", ["a/b.py"]),
        ("Files: `a.py`, `b.py:10-20`\n\nSee `c.py` and `settings.DEBUG`.\n", ["a.py", "b.py"]),
        ("### Files to create\n- `a/n.py`\n### Files to modify\n- `a/b.py`\n", ["a/b.py"]),
        (
            "- Modify: `a/b.py`\n- Create: `a/n.py`\n- Update `c.ts`: new column\n",
            ["a/b.py", "c.ts"],
        ),
        ("```\nUpdate `a/b.py`\n```\n", []),
        ("Update `a.py`, `b.py` and `c.py` as in `d.py` and `e.py`.", ["a.py", "b.py", "c.py"]),
    ],
)
def test_it_tells_changed_files_from_new_and_mentioned_ones(content, changed):
    assert [file.path for file in checks.named_files(content) if file.is_changed] == changed


def warnings(reader):
    reader.items("checks")
    jobs.run()
    return [(one["line"], one["kind"]) for one in reader.items("checks")]


def test_a_changed_file_must_exist(tomas, repository):
    repos.commit(repository, {"src/billing/charges.py": "1\n"})
    listed = "- `billing/charges.py`\n- `gone.py`\n- `made.py` (new)\n- `made.py`: again\n"
    tomas.api.put(tomas.url, {"content": f"Files affected:\n{listed}"})
    assert warnings(tomas) == [(3, "missing-file")]


def test_a_mentioned_file_must_exist_once_it_is_to_be_changed(tomas):
    tomas.api.put(tomas.url, {"content": "See `gone.py`.\n"})
    assert warnings(tomas) == []
    tomas.edit("See", "Update")
    assert warnings(tomas) == [(1, "missing-file")]
    tomas.edit("Update `gone.py`", "Update `app.py`")
    assert warnings(tomas) == []


def test_it_notices_files_that_changed_on_the_base_since(tomas, repository, tmp_path):
    origin = repos.add_origin(repository, tmp_path / "origin.git")
    assert warnings(tomas) == []
    repos.git(tmp_path, "clone", "--quiet", origin, "teammate")
    repos.commit(tmp_path / "teammate", {"app.py": "newer\n", "other.py": "1\n"})
    repos.git(tmp_path / "teammate", "push", "--quiet")
    Plan.objects.update(fetched_at=None)
    assert warnings(tomas) == [(tomas.line_of("`app.py`"), "changed-file")]


def test_it_names_another_active_plan_with_the_same_file(tomas, api, project):
    other = f"/tasks/{api.post('/tasks', {'projectId': project.pk, 'title': 'Other'})['id']}"
    api.put(f"{other}/plan", {"content": "Update `app.py`.\n"})
    assert [one["text"] for one in tomas.items("checks")] == [
        "app.py is also in the plan of BIL-2."
    ]
    api.patch(other, {"status": "done"})
    assert tomas.items("checks") == []
