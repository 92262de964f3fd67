"""Whatever is sent, the answer is a success or a clear refusal."""

import re
from collections import Counter

import hypothesis
import pytest
import requests
import schemathesis
from django.http import QueryDict
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st
from schemathesis.specs.openapi import checks

from tests.banto.test_access import TABLE
from tests.support import github as fake_github
from tests.support.api import LocalApi
from tests.support.properties import seeded
from tests.support.rolled_back import Target, undone

pytestmark = [pytest.mark.full, pytest.mark.timeout(900)]

CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
ROWS = {"projects": "project", "tasks": "task", "sessions": "session", "users": "user"}
VALID = {
    **dict.fromkeys(("title", "text", "content", "body", "name", "prompt", "note"), "T"),
    **dict.fromkeys(("revision", "base", "from", "start", "end", "startLine", "endLine"), 1),
    "workflow": "plan",
    "verdict": "comment",
    "username": "tomas",
    "role": "developer",
    "key": "k",
    "rule": "Bash",
    "status": "ready",
    "start_line": 1,
    "end_line": 1,
}
# Too long for a short column, too large for an integer column, and too much of both for anything.
ODD = ["²" * 300, str(2**31), "9" * 5000]


@pytest.fixture
def target(admin, repository, scripted, settings, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", scripted.url)
    with fake_github.FakeGitHub() as github:
        yield Target(admin, repository, github, settings, monkeypatch)
        github.accepted.clear()


def aim(case, target, *, with_valid_fields):
    """At real rows, and at no place but those that the test has made."""
    ids = target.ids_for(case.path)
    row = ROWS.get(case.path.split("/")[1], "token")
    ids |= {
        "id": ids[row],
        "number": 1,
        "comment": ids["remark" if "changes" in case.path else "own"],
    }
    case.path_parameters = {
        name: ids[name.removesuffix("Id")] for name in re.findall(r"{(\w+)}", case.path)
    }
    valid = VALID | {"projectId": ids["project"], "ticketId": ids["ticket"] - 1}
    valid |= {"planId": ids["plan"], "baseRevision": None, "assignee": "tomas"}
    for fields in (case.query, case.body):
        for name in fields if isinstance(fields, dict) else ():
            is_mended = with_valid_fields and name in valid and valid[name] != "T"
            fields[name] = target.pinned(name, valid[name] if is_mended else fields[name])


def send(client, case):
    options = case.as_transport_kwargs(base_url="http://testserver/api")
    wanted = ("method", "url", "params", "json", "data", "files", "headers")
    request = requests.Request(**{name: options.get(name) for name in wanted}).prepare()
    kind = request.headers.get("Content-Type", "")
    with undone():
        got = client.generic(request.method, request.path_url, request.body or b"", kind)
    headers = {name: [value] for name, value in got.items()}
    return schemathesis.Response(got.status_code, headers, got.content, request, 0, True)


@pytest.mark.filterwarnings("ignore::hypothesis.errors.HypothesisWarning")
def test_the_api_answers_as_its_schema_says(target, admin, subtests):
    client = LocalApi(admin).client
    described = client.get("/api/openapi.json").json()
    described["paths"] = {p.removeprefix("/api"): one for p, one in described["paths"].items()}
    for operations in described["paths"].values():
        for operation in operations.values():
            del operation["security"]  # The client has its token.
    schema, reached = schemathesis.openapi.from_dict(described), Counter()

    def answers_well(case, with_valid_fields):
        aim(case, target, with_valid_fields=with_valid_fields)
        response = send(client, case)
        case.validate_response(response, checks=CHECKS)
        reached[case.operation.label] += response.status_code < 300

    for found in schema.get_all_operations():
        operation = found.ok()
        cases = operation.as_strategy()
        if operation.body:
            cases |= operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE)
        with subtests.test(operation.label):
            # Shrinking a request would take minutes.
            chosen = hypothesis.settings(seeded(6), phases=[hypothesis.Phase.generate])
            chosen(given(cases, st.booleans())(answers_well))()
    assert sum(map(bool, reached.values())) > 0.7 * len(reached), reached


def test_every_field_of_every_page_takes_odd_values(target, admin, monkeypatch):
    client, read = Client(headers={"HX-Request": "true"}), {}
    client.force_login(admin)
    session = client.cookies["banto_session"].value
    for method in ("get", "getlist", "__contains__"):
        original = getattr(QueryDict, method)

        def spy(self, name, *args, original=original, **kwargs):
            if not self._mutable:  # as it is while the request is being parsed
                read[name] = True
            return original(self, name, *args, **kwargs)

        monkeypatch.setattr(QueryDict, method, spy)

    def status(method, url, fields):
        pinned = {name: target.pinned(name, value) for name, value in fields.items()}
        client.cookies["banto_session"] = session  # which a sign-out would take away
        with undone():
            return getattr(client, method.lower())(url, pinned).status_code

    tried = set()
    for _, method, path in TABLE:
        ids = target.ids_for(path)
        if path.startswith("/api") or set(re.findall(r"{(\w+)}", path)) - set(ids):
            continue
        url, valid = path.format(**ids), VALID | target.places if method == "POST" else {}
        assert status(method, url, {"title": "a\0b"}) == 422, url
        read.clear()
        status(method, url, valid)
        for name in [name for name in read if name not in valid.keys() & target.places]:
            tried.add(name)
            for value in ODD:
                assert status(method, url, valid | {name: value}) < 500, (url, name, value[:20])
    assert len(tried) > 25
