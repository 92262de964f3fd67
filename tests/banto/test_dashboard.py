from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from banto import spend
from tests.support.api import LocalApi
from tests.support.world import World
from workspaces.models import Project, Turn


@pytest.fixture
def world(admin, repository):
    return World(admin, repository)


def test_it_shows_only_ones_own_projects(world, admin, outsider, client):
    client.force_login(admin)
    client.cookies["banto_zone"] = "../../no such place"
    shown = client.get("/").context
    assert [need.kind for need in shown["needs"]] == ["question", "review", "permission"]
    assert [(one.task.title, one.last_call) for one in shown["agents"]] == [
        ("Credit notes for partial refunds", "Read app.py")
    ]
    assert [mark.text for _, mark in shown["in_review"]] == ["Your review"]
    assert [cards for _, cards in shown["published"]] == [(1, 2)]

    client.force_login(outsider)
    shown = client.get("/").context
    assert not any(shown[name] for name in ("needs", "agents", "in_review", "published"))
    assert shown["spend"].total == 0
    assert LocalApi(outsider).get("/search?q=charge")["count"] == 0


def test_spend_falls_on_the_readers_own_day(world):
    day = timezone.now().date() - timedelta(days=3)
    Turn.objects.update(started_at=datetime.combine(day, time(20), UTC), cost=1.5)
    for zone, wanted in ((UTC, day), (ZoneInfo("Asia/Tokyo"), day + timedelta(days=1))):
        chart = spend.per_day(Project.objects.all(), zone)
        assert {day: cost for day, cost in chart.costs.items() if cost} == {wanted: 7.5}
        assert (chart.top, max(bar.height for bar in chart.bars)) == (8, 131.2)


def test_search_finds_japanese_in_a_plan_and_leads_to_its_line(api, task):
    api.put(
        f"/tasks/{task.pk}/plan",
        {"content": "# 計画\n\n概要\n\nカード決済を３回まで再試行する。\n"},
    )
    for query in ("決済", "ｶｰﾄﾞ　3回"):
        (hit,) = api.get(f"/search?q={query}")["items"]
        assert (hit["kind"], hit["excerpt"]) == ("plan", "カード決済を3回まで再試行する。")
        assert hit["url"].endswith("#L5")
    api.delete(f"/tasks/{task.pk}")
    assert api.get("/search?q=決済")["count"] == 0
