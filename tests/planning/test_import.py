import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support import repos, turns
from workspaces import limits

PLAN = f"---\nowner: mei\n---\n{turns.PLAN}請求書 café\n"


def upload(api, task, data):
    file = SimpleUploadedFile("plan.md", data)
    return api.client.post(f"/api/tasks/{task.pk}/plans/upload", {"file": file})


@pytest.mark.parametrize(
    ("encoding", "ending"),
    [
        ("utf-8", "\r\n"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r\n"),
        ("utf-16-le", "\n"),
        ("utf-8", "\r"),
    ],
)
def test_a_file_as_people_save_it_is_the_clean_file(api, task, encoding, ending):
    plan = upload(api, task, PLAN.replace("\n", ending).encode(encoding)).json()
    assert (plan["content"], plan["title"]) == (PLAN, "Card payment retries")
    assert '<h1 data-lines="4-4"' in plan["html"]


@pytest.mark.parametrize(
    ("data", "status", "said"),
    [
        ("# T\n\ncafé".encode("cp1252"), 422, "Line 3 of the plan is not UTF-8"),
        (b"\xef\xbb\xbf \n", 422, "empty"),
        (b"x" * (limits.PLAN.size + 1), 413, "2 MiB"),
    ],
    ids=["Windows-1252", "empty", "huge"],
)
def test_it_says_what_is_wrong_with_a_file(api, task, data, status, said):
    response = upload(api, task, data)
    assert (response.status_code, said in response.json()["detail"]) == (status, True)
    api.get(f"/tasks/{task.pk}/plan", expect=404)


def test_a_file_from_elsewhere_in_the_repository_is_copied(api, task, repository):
    (repository / "link.md").symlink_to("README.md")
    repos.commit(repository, {"docs/design.md": turns.PLAN})
    plan = api.post(f"/tasks/{task.pk}/plans", {"path": "docs/design.md"})
    assert (plan["content"], plan["planFilePath"]) == (turns.PLAN, None)
    for path in ("missing.md", "docs", "link.md", "../outside.md"):
        assert path in api.post(f"/tasks/{task.pk}/plans", {"path": path}, expect=422)["detail"]


def test_a_file_in_the_plan_folder_stays_the_plans_file(api, task, repository):
    repos.commit(repository, {"planning/old.md": turns.PLAN})
    api.post(f"/tasks/{task.pk}/plans", {"path": "planning/old.md"})
    api.put(f"/tasks/{task.pk}/plan", {"content": "# Edited before any worktree\n"})
    plan = api.post(f"/tasks/{task.pk}/plan/finalize", {"revision": 2})
    assert (plan["status"], plan["revision"]) == ("final", 2)
    assert (
        repos.git(repository, "show", f"{plan['commit']}:planning/old.md") == plan["content"][:-1]
    )


def test_an_import_becomes_current_and_a_person_can_choose_the_other(tomas, api, task):
    first = tomas["id"]
    api.post(f"/tasks/{task.pk}/plans", {"content": "# Another\n"})
    assert tomas["title"] == "Another"
    tomas.post(f"make-current?planId={first}")
    assert tomas["id"] == first


def test_a_new_title_keeps_one_history_and_the_summary_names_what_went(tomas):
    tomas.edit("# Card payment retries", "# Dunning")
    tomas.edit(turns.PLAN[turns.PLAN.index("## Risks") :], "")
    changes = tomas.get("changes?from=1")
    assert [one["number"] for one in tomas.items("revisions")] == [1, 2, 3]
    assert (changes["removed"], changes["added"]) == (["Risks and mitigations"], [])
    assert "-# Card payment retries\n+# Dunning" in changes["patch"]
    tomas.post("restore", {"revision": 1, "baseRevision": 2}, expect=409)


def test_text_pasted_from_a_terminal_or_a_document_keeps_its_structure(api, task):
    pasted = "\x1b[1m# Title\x1b[0m\n##\xa0Phase\xa01:\xa0Go\n\xa0\xa0-\xa0Step\nCosts 5\xa0€\n"
    plan = api.post(f"/tasks/{task.pk}/plans", {"content": pasted})
    assert plan["content"] == "# Title\n## Phase 1: Go\n  - Step\nCosts 5\xa0€\n"
