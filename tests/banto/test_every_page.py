"""What holds for all pages: text stays text, and queries do not grow with what is shown."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import resolve, reverse

from tests.banto.test_access import TABLE
from tests.support.world import World

# Short enough for a label. It breaks out of text and out of either kind of quoted attribute.
HOSTILE = "\"'><x-evil onx=1>{{7*7}}"
NO_HTML = {"task", "session", "inbox-open", "revision-text", "tickets-export"}


@pytest.fixture
def world(admin, repository, client):
    client.force_login(admin)
    return World(admin, repository, say=lambda text: f"{text} {HOSTILE}")


def fragments(world):
    plan, ticket = world.published, world.published.tickets.last()
    return [
        "/inbox/count/",
        f"/tasks/{plan.task_id}/frame/",
        reverse("task-presence", args=[plan.task_id]),
        f"/tasks/{plan.task_id}/plan/panel/?view=changes",
        f"/tasks/{plan.task_id}/plan/choices/",
        f"/sessions/{world.asking.pk}/chat/",
        f"/plans/{world.reviewed.pk}/quick-review/",
        f"/plans/{plan.pk}/tickets/{ticket.pk}/",
        f"/plans/{plan.pk}/tickets/pick/",
        f"/tasks/{world.working.task_id}/changes/feedback/",
        f"/projects/{world.project.pk}/branches/",
    ]


def test_the_world_has_every_page(world):
    def names(paths):
        return {resolve(re.sub(r"\{.*?\}", "1", path.split("?")[0])).url_name for path in paths}

    gets = [path for _, method, path in TABLE if method == "GET" and not path.startswith("/api")]
    wanted = names(path for path in gets if "{image}" not in path) - NO_HTML
    assert names([*world.pages.values(), *fragments(world)]) == wanted


def test_hostile_text_stays_text(world, client):
    filters = "&".join(f"{name}={HOSTILE}" for name in ("q", "view", "assignee", "label"))
    echoing = [
        f"{world.pages[name].split('?')[0]}?{filters}" for name in ("search", "board", "inbox")
    ]
    shown = set()
    for url in [*world.pages.values(), *fragments(world), *echoing]:
        for headers in ({}, {"HX-Request": "true"}):
            response = client.get(url, headers=headers)
            assert response.status_code == 200, url
            assert "<x-evil" not in response.text, url
            shown |= {url} if "&lt;x-evil onx=1&gt;{{7*7}}" in response.text else set()
    assert shown >= set(world.pages.values())


@pytest.mark.full
def test_queries_do_not_grow_with_the_work(world, client):
    board = world.pages["board"]
    urls = [*world.pages.values(), f"{board}?view=needs-me&q=pay", "/api/tasks", "/api/inbox"]
    urls += ["/api/needs", "/api/search?q=charge"]

    def counts():
        found = {}
        for url in urls:
            client.get(url)
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
            found[url] = len(queries)
        return found

    before = counts()
    world.fill()
    world.fill()
    assert counts() == before
