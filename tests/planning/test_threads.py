import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support import turns

HOURLY = "Run due retries from an hourly job."


def test_it_keeps_pending_comments_private(tomas, aiko, mei, client, admin, task):
    made = aiko.comment(HOURLY, "A private thought")
    assert (made["pending"], made["outdated"], made["resolved"]) == (True, False, False)
    assert (tomas.threads, mei.threads) == ([], [])
    mei.post(f"threads/{made['id']}/replies", {"body": "Seen"}, expect=404)
    mei.delete(f"comments/{made['comments'][0]['id']}", expect=404)
    client.force_login(admin)
    assert "A private thought" not in client.get(f"/tasks/{task.pk}/plan/").text

    tomas.submit("approve")
    assert tomas.threads == []
    aiko.submit("comment")
    assert [(one["body"], one["pending"]) for one in tomas.threads] == [
        ("A private thought", False)
    ]


def test_only_its_author_edits_or_deletes_a_comment(tomas, aiko):
    thread = aiko.comment(None, "On the whole plan")
    path = f"comments/{thread['comments'][0]['id']}"
    assert aiko.patch(path, {"body": "Reworded"})["body"] == "Reworded"
    aiko.submit("comment")
    tomas.patch(path, {"body": "Forged"}, expect=403)
    tomas.delete(path, expect=403)

    reply = tomas.post(f"threads/{thread['id']}/replies", {"body": "Agreed"})["comments"][1]
    assert "Resolve the thread" in aiko.delete(path, expect=409)["detail"]
    tomas.delete(f"comments/{reply['id']}")
    aiko.delete(path)
    assert aiko.threads == []


def test_people_resolve_and_reopen(tomas, aiko):
    path = f"threads/{aiko.comment(HOURLY)['id']}"
    aiko.patch(path, {"resolved": True}, expect=409)
    aiko.submit("comment")
    assert tomas.patch(path, {"resolved": True})["resolved"]
    assert not aiko.patch(path, {"resolved": False})["resolved"]


@pytest.mark.parametrize(
    ("lines", "fields", "status", "said"),
    [
        ((0, 1), {}, 422, "from 1 to"),
        ((3, 2), {}, 422, "first one first"),
        ((1, 10**12), {}, 422, "from 1 to"),
        ((1, 1), {"body": " "}, 422, "Write a comment"),
        ((1, 1), {"body": "x" * 65537}, 413, "64 KiB"),
        ((1, 1), {"revision": 9}, 404, "no revision 9"),
        (None, {"suggestion": "x"}, 422, "replaces lines"),
    ],
)
def test_it_names_what_is_wrong(aiko, lines, fields, status, said):
    assert said in aiko.comment(lines, expect=status, **fields)["detail"]
    assert aiko.threads == []


def test_a_thread_follows_its_twin_line_then_is_outdated_then_comes_back(tomas, aiko):
    second = tomas.line_of(HOURLY) + 2
    aiko.comment((second, second))
    tomas.edit("## Overview", "New\nlines\n\n## Overview")
    assert [(one["startLine"], one["outdated"]) for one in aiko.threads] == [(second + 3, False)]

    content = tomas["content"]
    tomas.edit(content[content.index("## Phase 2") : content.index("## Risks")], "")
    (thread,) = aiko.threads
    assert (thread["startLine"], thread["outdated"]) == (None, True)
    assert thread["quote"] == "**Acceptance criteria**"

    assert tomas.post("restore", {"revision": 1})["content"] == turns.PLAN
    assert [(one["startLine"], one["outdated"]) for one in aiko.threads] == [(second, False)]


def test_a_comment_written_on_an_older_revision_lands_on_its_lines(tomas, aiko):
    line = tomas.line_of(HOURLY)
    tomas.edit("## Overview", "New\n\n## Overview")
    thread = aiko.comment((line, line), revision=1)
    assert (thread["startLine"], thread["quote"]) == (line + 2, HOURLY)


@pytest.mark.parametrize("suggestion", ["Run them nightly.\nIn batches.", ""])
def test_a_developer_applies_a_suggestion_as_their_own_revision(tomas, aiko, worktree, suggestion):
    path = f"comments/{aiko.comment(HOURLY, '', suggestion=suggestion)['comments'][0]['id']}/apply"
    aiko.submit("comment")
    aiko.post(path, expect=403)
    tomas.edit("## Overview", "New\n\n## Overview")
    expected = tomas["content"].replace(f"{HOURLY}\n", suggestion and f"{suggestion}\n")

    assert tomas.post(path)["resolved"]
    assert tomas["content"] == (worktree / tomas["planFilePath"]).read_text() == expected
    last = tomas.items("revisions")[-1]
    assert (last["author"], last["note"]) == ("tomas", "Suggested by aiko.")
    tomas.post(path, expect=409)


def test_a_suggestion_for_lines_that_have_changed_is_refused(tomas, worktree):
    comment = tomas.comment(HOURLY, "", suggestion="Mine.")["comments"][0]["id"]
    (worktree / tomas["planFilePath"]).write_text(turns.PLAN.replace("hourly", "urgent"))
    assert "have changed" in tomas.post(f"comments/{comment}/apply", expect=409)["detail"]
    assert "urgent" in tomas["content"]


def test_the_panes_queries_do_not_grow_with_its_threads(tomas, aiko, client, developer, task):
    def add_and_count():
        thread = aiko.comment(HOURLY, "Why?", suggestion="Because.")
        aiko.submit("request_changes")
        tomas.post(f"threads/{thread['id']}/replies", {"body": "Because."})
        tomas.comment(None)
        with CaptureQueriesContext(connection) as queries:
            assert f"thread-{thread['id']}" in client.get(f"/tasks/{task.pk}/plan/panel/").text
        return len(queries)

    client.force_login(developer)
    add_and_count()  # The first look also notes that the plan has been seen.
    assert len({add_and_count() for _ in range(3)}) == 1
