from datetime import timedelta

from django.test import Client
from django.utils import timezone

from planning import expiry, revisions
from planning.models import GuardDecision, Revision
from workspaces import plugins


def turn_of(session, *, days_ago):
    ended_at = None if days_ago is None else timezone.now() - timedelta(days=days_ago)
    return session.turns.create(ended_at=ended_at)


def an_hour_passes():
    for step in plugins.hourly:
        if step.__module__ == expiry.__name__:
            step()


def test_guard_records_expire_some_time_after_their_turn(task, developer, monkeypatch):
    monkeypatch.setattr(expiry, "BATCH", 2)
    session = task.sessions.create(workflow="plan", status="idle", started_by=developer)
    for days_ago in (91, 91, 91, 89, None):
        turn_of(session, days_ago=days_ago).decisions.create(tool=str(days_ago), outcome="allow")
    an_hour_passes()
    assert [one.tool for one in GuardDecision.objects.all()] == ["89", "None"]


def test_only_old_mid_turn_revisions_that_nothing_refers_to_expire(api, task, developer, reviewer):
    session = task.sessions.create(workflow="plan", status="idle", started_by=developer)
    terminal = task.sessions.create(
        workflow="terminal", status="archived", started_by=developer, is_terminal=True
    )
    plan, url = task.plans.create(owner=developer), f"/tasks/{task.pk}/plan"
    old = turn_of(session, days_ago=31)

    def write(turn, count):
        for _ in range(count):
            text = f"# Plan\n\nStep {plan.revisions.count() + 1}\n"
            revisions.add(plan, text, source=Revision.Source.AGENT, turn=turn)

    write(old, 12)
    api.post(f"{url}/restore", {"revision": 4})  # 13, by a person in the middle of that turn
    write(old, 3)
    write(turn_of(session, days_ago=29), 3)
    write(turn_of(terminal, days_ago=31), 3)
    numbered = {one.number: one for one in plan.revisions.all()}
    api.post(f"{url}/threads", {"startLine": 3, "endLine": 3, "body": "Why?", "revision": 5})
    plan.reviews.create(revision=numbered[6], author=reviewer, verdict="approve")
    plan.tickets.create(revision=numbered[7], title="A ticket")
    plan.readings.create(user=reviewer, number=8)
    link = f"See https://banto.test{numbered[9].get_absolute_url()}"
    session.messages.create(role="tool", details={"output": link})

    an_hour_passes()
    kept = [one["number"] for one in api.get(f"{url}/revisions")["items"]]
    assert set(numbered) - set(kept) == {3, 10, 11, 15}
    assert plan.threads.get().revision.number == 5

    assert "has expired" in api.get(f"{url}/revisions/3", expect=404)["detail"]
    api.post(f"{url}/restore", {"revision": 3}, expect=404)
    assert "+Step 12" in api.get(f"{url}/changes?from=9&to=12")["patch"]
    browser = Client()
    browser.force_login(developer, backend="django.contrib.auth.backends.ModelBackend")
    for number in (3, 4, 12, 13, 16, 17):
        page = browser.get(numbered[number].get_absolute_url(), {"view": "changes"})
        assert page.status_code == (404 if number == 3 else 200)
    assert api.put(url, {"content": "# Later\n"})["revision"] == 23
