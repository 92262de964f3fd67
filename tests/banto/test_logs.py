"""The log says what matters, and gives nothing away."""

import logging
import re
import sys

import httpx
import pytest

from banto.logs import Formatter
from tests.support import github as fake_github
from tests.support import turns
from tests.support.chat import Chat
from tests.support.server import PASSWORD
from tests.support.waiting import until
from workspaces import crypto


def logged(text):
    """As both the message and the traceback of one entry."""
    try:
        raise RuntimeError(text)
    except RuntimeError:
        record = logging.LogRecord("any", logging.ERROR, "", 0, "%s", (text,), sys.exc_info())
    return Formatter().format(record)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("postgres://banto:s3cr@t@db/banto", "postgres://[hidden]@db/banto"),
        ("redis://:s3cr3t@cache:6379/0", "redis://[hidden]@cache:6379/0"),
        ("https://s3cr3t@git.test/a.git", "https://[hidden]@git.test/a.git"),
        ("host=db password=s3cr3t port=1", "host=db password=[hidden] port=1"),
        ("{'Authorization': 'Bearer s3cr3t-0123456789'}", "{'Authorization': 'Bearer [hidden]'}"),
        (f"GET /setup/s3cr3t{'0' * 26} 500", "GET /setup/[hidden] 500"),
        (f"/login/?next=%2Flink%2Flink_s3cr3t{'x' * 37}", "/login/?next=%2Flink%2F[hidden]"),
        (f"hook_s3cr3t{'x' * 37}, banto_s3cr3t{'x' * 37}", "[hidden], [hidden]"),
        ("ghp_s3cr3t0123456789 sk-ant-s3cr3t0123456789", "[hidden] [hidden]"),
    ],
)
def test_what_looks_like_a_secret_is_hidden(text, shown):
    assert logged(text).count(shown) == 2
    assert "s3cr" not in logged(text)


def test_the_secrets_that_banto_holds_are_hidden_whatever_they_look_like(monkeypatch, settings):
    monkeypatch.setenv("GITHUB_TOKEN", "plain words")
    monkeypatch.setenv("BANTO_SMTP_URL", "smtps://mei:open%2Fsesame@mail.test")
    stored = crypto.decrypt(crypto.encrypt("kept in a row"))
    text = f"plain words, open/sesame, {stored}, {settings.SECRET_KEY}."
    assert logged(text).count("[hidden], [hidden], [hidden], [hidden].") == 2


def test_quoted_text_cannot_pass_for_an_entry():
    lines = logged("No.\n2030-01-01 INFO banto: mei signed in\r\x1b[2K").splitlines()
    assert [line for line in lines if not line.startswith("  ")] == ["No."]
    assert lines[1].endswith(r"\r\x1b[2K")


@pytest.fixture
def github(server):
    with fake_github.FakeGitHub() as fake:
        server.env |= {"BANTO_LOG_LEVEL": "debug", "BANTO_GITHUB_API_URL": fake.url}
        yield fake


def test_a_days_log_at_its_most_verbose(server, github, served_api, scripted, repository):
    api, key = served_api, "a-key-entered-by-an-admin"
    with httpx.Client(base_url=server.url) as browser:
        form = {"csrfmiddlewaretoken": browser.get("/login/").cookies["csrftoken"]}
        for name, password in [("mei", "a wrong guess"), (PASSWORD, "mei"), ("mei", PASSWORD)]:
            browser.post("/login/", data=form | {"username": name, "password": password})
        cookie = browser.cookies["banto_session"]

    fields = {"githubRepository": "octo/demo", "token": fake_github.TOKEN}
    project = api.post("/projects", {"repository": str(repository), **fields})["id"]
    links = [
        api.post(f"/projects/{project}/invitations", {"role": "reviewer"})["url"],
        api.post("/users/1/password-reset")["url"],
    ]
    for link in links:
        assert httpx.post(link).status_code == 403
    api.put("/credential", {"apiKey": key})

    task = api.post("/tasks", {"projectId": project, "title": "Retries"})["id"]
    scripted.add(turns.write_plan(), "Done.", *[{"status": 400, "text": f"{key} is no good"}] * 50)
    chat = Chat(api, task)
    chat.wait_for("idle")
    chat.send("Once more.")
    until(lambda: re.search("turn 2 .* (failed|ended)", server.log))
    api.post(f"/tasks/{task}/plan/finalize", api.get(f"/tasks/{task}/plan"))
    api.post(f"/tasks/{task}/tickets/outline")
    github.faults.extend([None, (422, f"{fake_github.TOKEN} may not", {})])
    api.post(f"/tasks/{task}/tickets/publish")
    until(lambda: not api.get(f"/tasks/{task}/tickets")["publishing"])
    printed = server.command("token", "mei")
    server.stop()

    session = f"of plan session {chat.id}"
    expected = [
        r"INFO .* banto \S+ started as node",
        r"WARNING .* A sign-in as mei from 127.0.0.1 failed",
        r"WARNING .* A sign-in as an unknown name from 127.0.0.1 failed",
        r"INFO .* mei signed in from 127.0.0.1",
        r"Forbidden .*/link/\[hidden\]",
        rf"INFO .* BIL-1: turn 1 {session} started",
        r"DEBUG .* Turn 1: allow Write",
        rf"INFO .* BIL-1: turn 1 {session} ended",
        rf"WARNING .* BIL-1: turn 2 {session} failed: .*\[hidden\] is no good",
        r"INFO .* BIL-1: publication 1 to octo/demo started",
        r"WARNING .* BIL-1: publication 1 .* failed: .*\[hidden\] may not",
        r"INFO .* BIL-1: publication 1 to octo/demo ended with \d",
        r"INFO .* banto stopped",
    ]
    assert [line for line in expected if not re.search(line, server.log)] == [], server.log
    secrets = [
        *(PASSWORD, "a wrong guess", cookie, key, fake_github.TOKEN, "hook_"),
        *(link.rpartition("/")[2] for link in links),
        api.headers["Authorization"].split()[1],
        server.env["ANTHROPIC_API_KEY"],
        (server.folder / "data/secret-key").read_text(),
    ]
    assert [secret for secret in secrets if secret in server.log] == []
    assert (printed.stderr, len(printed.stdout.splitlines())) == ("", 1)
