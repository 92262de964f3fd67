"""Input that is too large, too deep or not storable, from people, agents and trackers."""

import os
import subprocess
import sys
import tracemalloc
from contextlib import suppress

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from planning.text import diffs
from tests.support import sandbox, turns
from tests.support.chat import Chat
from workspaces import markdown
from workspaces.api.base import Schema
from workspaces.limits import MIB
from workspaces.markdown import effort

BROKEN, REPAIRED = "a\0b\ud800c", "a\ufffdb?c"


def test_odd_json_is_refused_with_its_cause_in_little_memory(api, task):
    refusals = [
        (b"[" * MIB, 413, "nested at most 50 deep"),
        (b'{"labels": [' + b"[]," * MIB + b"[]]}", 413, "at most 50,000 values"),
        (b'""' * MIB, 422, "not valid JSON"),
        (b'"' + b'\\"' * MIB, 422, "not valid JSON"),
        (b'{"title": NaN}', 422, "not valid JSON"),
        (b'{"title": "\xff"}', 422, "not valid JSON"),
        (b'{"labels": ["\\u0000"]}', 422, "labels holds a NUL"),
        (b'{"assignee": "\\ud800"}', 422, "assignee holds a broken Unicode character"),
        (b'{"after": 9223372036854775808}', 422, "after is too large"),
        (b'{"labels": [' + b"1," * 999 + b"1]}", 422, "valid string"),
    ]
    api.get("/me")
    tracemalloc.start()
    try:
        for body, status, cause in refusals:
            response = api.client.patch(f"/api/tasks/{task.pk}", body, "application/json")
            assert (response.status_code, cause in response.json()["detail"]) == (status, True)
            assert len(response.content) < 1000
        assert tracemalloc.get_traced_memory()[1] < 60 * MIB
    finally:
        tracemalloc.stop()
    assert api.patch(f"/tasks/{task.pk}", {"description": "[,{" * 20_000})["description"]


def test_odd_addresses_forms_and_cookies_are_refused(api, task, client, admin):
    assert "The field q holds a NUL" in api.get("/search?q=%00", expect=422)["detail"]
    assert "1,000 fields" in api.get("/tasks?" + "q=a&" * 1001, expect=413)["detail"]
    upload = f"/api/tasks/{task.pk}/plans/upload"
    assert api.client.generic("POST", upload, b"x", "multipart/form-data").status_code == 422
    assert client.post("/login/", {"username": "a\0", "password": "b"}).status_code == 422
    assert client.post("/login/", {"username": "a" * 300, "password": "b"}).status_code == 200
    assert client.get("/", headers={"Cookie": r'banto_session="12345678\000"'}).status_code == 302
    client.force_login(admin)
    assert client.get("/admin/workspaces/task/?q=%00").status_code == 422
    assert client.post("/api/tasks", {"file": SimpleUploadedFile("a", b"a")}).status_code == 422


def test_no_two_shapes_of_the_api_share_a_name():
    """In its description, one would stand for both."""

    def below(shape):
        return {shape}.union(*map(below, shape.__subclasses__()))

    names = [shape.__name__ for shape in below(Schema)]
    assert [name for name in names if names.count(name) > 1] == []


@pytest.mark.full
def test_an_agents_broken_characters_cost_nothing_else(api, task, model):
    calls = [
        {"name": "Read", "input": {"file_path": BROKEN}},
        {"name": "mcp__banto__git_log", "input": {"search": BROKEN}},
    ]
    model.add({"text": BROKEN, "tool_use": calls})
    model.add(
        {"tool_use": {"name": "AskUserQuestion", "input": {"questions": [turns.question(BROKEN)]}}}
    )
    chat = Chat.run(api, task.pk)
    assert chat["status"] == "waiting", chat["error"]
    asked = chat["pending"]["questions"][0]["question"]
    assert [text[:3] for text in (asked, *chat.texts("assistant"))] == [REPAIRED[:3]] * 2
    assert [state for _, state in chat.tool_states()][1] == "done"
    assert chat.post("answer", {"answers": {asked: "Yes"}})["status"] == "queued"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_not_utf8_is_shown(api, task, worktree, client, developer):
    (worktree / os.fsdecode(b"caf\xe9.txt")).write_bytes(b"caf\xe9\n")
    assert [one["path"] for one in api.get(f"/tasks/{task.pk}/changes")["items"]] == ["caf?.txt"]
    client.force_login(developer)
    assert "caf?.txt" in client.get(f"/tasks/{task.pk}/changes/").text


def test_a_trackers_broken_characters_cost_nothing_else(api, project, github):
    fields = {"title": BROKEN, "body": BROKEN, "labels": [BROKEN], "milestone": None}
    github.route("POST", "/repos/octo/demo/issues", {}, fields)
    assert api.get(f"/projects/{project.pk}/issues")["items"][0]["labels"] == [REPAIRED]
    (card,) = api.post(f"/projects/{project.pk}/issues/import", {})["items"]
    assert (card["title"], card["description"], card["labels"]) == (REPAIRED, REPAIRED, [REPAIRED])


@pytest.mark.parametrize(
    "source",
    [
        "> " * 90 + "a\n" + "b\n" * 2000,
        "> # a\nb\n" * 500,
        "![" * 2000,
        "[a](" * 8000,
        ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 250 + "\n"),
    ],
    ids=["quotations", "rescanned quotations", "brackets", "addresses", "empty cells"],
)
def test_markup_that_is_too_much_work_stays_as_written(source):
    html = markdown.render(f"{source}\n\nThe **end**.")
    assert html.startswith(effort.NOTE)
    assert "The **end**." in html


def test_ordinary_markup_is_far_from_that_bound(monkeypatch):
    monkeypatch.setattr(effort, "FREE_STEPS", 0)
    monkeypatch.setattr(effort, "STEPS_PER_CHARACTER", effort.MOST_STEPS / (2 * MIB))
    for text in (turns.PLAN, (sandbox.ROOT / "docs/api.md").read_text()):
        assert effort.NOTE not in markdown.render(text)


def test_a_comparison_says_where_it_stops(monkeypatch):
    monkeypatch.setattr(diffs, "MOST_ROWS", 10)
    *rows, last = diffs.compare(["a"] * 50, ["b"] * 50)
    assert (len(rows), last.kind, "at most 10 lines" in last.text) == (10, "skipped", True)


@pytest.mark.full
@pytest.mark.timeout(600)
@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
def test_awkward_plans_take_bounded_time_and_memory():
    command = [sys.executable, "-m", "tests.support.awkward_plans"]
    result = subprocess.run(command, cwd=sandbox.ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr[-2000:]


def test_a_socket_closes_on_a_message_over_its_limit(server, served_api):
    with connect(
        f"ws://127.0.0.1:{server.port}/ws/me/", additional_headers=served_api.headers
    ) as ws:
        ws.send("[" * 100_000)
        assert ws.ping().wait(60)
        with suppress(ConnectionClosed):  # It may close before all is sent.
            ws.send("x" * (MIB + 1))
        with pytest.raises(ConnectionClosed):
            ws.recv(timeout=60)
    assert served_api.get("/me")["username"] == "mei"
