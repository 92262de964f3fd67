import re
from datetime import timedelta

import pytest
from django.db.models import F

from planning.models import Revision
from tests.support import jobs


def states(reader):
    return {one["username"]: one["state"] for one in reader.get("reviewers")["reviewers"]}


@pytest.fixture
def rule(mei, project):
    return lambda **fields: mei.api.patch(f"/projects/{project.pk}", fields)


def test_by_default_one_person_approves_and_finalizes_at_once(tomas):
    tomas.comment(None, "Start on Monday.")
    assert tomas.finalize()["status"] == "final"
    assert states(tomas) == {"tomas": "approve"}
    assert tomas.get("reviewers")["approvalNotes"][0]["text"] == "Start on Monday."


def test_a_page_stresses_one_next_step(tomas, client, task, developer, reviewer):
    def stressed(person):
        client.force_login(person)
        page = client.get(f"/tasks/{task.pk}/plan/").text
        buttons = re.findall(r'class="button primary"[^>]*>(.*?)</', page.replace("</svg>", ""))
        return {word for word in ("Approve", "Finalize") if word in "".join(buttons)}

    assert stressed(developer) == {"Finalize"}
    assert stressed(reviewer) == {"Approve"}


def test_the_bar_says_what_the_rule_wants_and_offers_no_futile_start(
    tomas, rule, client, task, trusted
):
    client.force_login(trusted)
    assert "Approve and start" in client.get(f"/tasks/{task.pk}/plan/panel/").text
    rule(requiredApprovals=1)
    tomas.submit("approve")
    pane = client.get(f"/tasks/{task.pk}/plan/panel/").text
    assert "To finalize it needs 1 more approval" in pane
    assert "Approve and start" not in pane


def test_the_status_follows_the_review(tomas, aiko, api, task):
    assert (
        "not on this project" in tomas.put("reviewers", {"usernames": ["x"]}, expect=422)["detail"]
    )
    tomas.put("reviewers", {"usernames": ["aiko"]})
    assert (tomas["status"], api.get(f"/tasks/{task.pk}")["status"]) == ("review", "review")
    assert states(tomas) == {"aiko": "requested"}
    aiko.submit("approve")
    aiko.submit("comment", "One more thought.")
    assert tomas["status"] == "approved"
    aiko.submit("request_changes", "On second thoughts, no.")
    assert (tomas["status"], states(tomas)) == ("review", {"aiko": "request_changes"})
    aiko.submit("approve")
    tomas.edit("hourly", "nightly")
    assert (tomas["status"], states(tomas)) == ("draft", {"aiko": "stale"})


def test_a_project_can_require_approvals_by_others(tomas, aiko, mei, rule, reviewer):
    rule(requiredApprovals=2)
    tomas.submit("approve")
    aiko.submit("approve")
    aiko.submit("approve")
    assert "1 more approval by someone other than tomas" in tomas.finalize(expect=409)["detail"]
    mei.finalize(expect=409)
    mei.submit("approve")
    assert tomas["status"] == "approved"

    tomas.edit("hourly", "nightly")
    assert "2 more approvals" in tomas.finalize(expect=409)["detail"]
    aiko.submit("approve")
    mei.submit("approve")
    assert tomas.finalize()["status"] == "final"


def test_an_approval_leaves_with_its_member(tomas, aiko, rule, reviewer):
    rule(requiredApprovals=1)
    aiko.submit("approve")
    reviewer.memberships.all().delete()
    tomas.finalize(expect=409)


def test_a_project_can_require_that_no_thread_is_open(tomas, aiko, rule):
    rule(requireResolvedThreads=True)
    thread = aiko.comment((1, 1))["id"]
    aiko.submit("approve")
    aiko.comment((1, 1), "Pending, so it holds nothing up.")
    assert "1 open thread" in tomas.finalize(expect=409)["detail"]
    tomas.patch(f"threads/{thread}", {"resolved": True})
    assert tomas["status"] == "approved"
    assert tomas.finalize()["status"] == "final"


def test_approving_works_after_days_but_not_on_a_replaced_revision(tomas, aiko):
    aiko.comment((1, 1), "Kept")
    tomas.edit("hourly", "nightly")
    assert "revision 2, not 1" in aiko.submit("approve", revision=1, expect=409)["detail"]
    assert [thread["pending"] for thread in aiko.threads] == [True]

    Revision.objects.update(created_at=F("created_at") - timedelta(days=4))
    aiko.submit("approve", revision=2)
    assert tomas["status"] == "approved"


def test_bantos_list_of_issues_leaves_approvals_standing(tomas, aiko, api, task):
    aiko.submit("approve", "Go.")
    tomas.finalize()
    api.post(f"/tasks/{task.pk}/tickets/outline")
    api.post(f"/tasks/{task.pk}/tickets/publish")
    jobs.run()
    assert (tomas["revision"], states(tomas)["aiko"]) == (2, "approve")
    assert tomas.get("reviewers")["approvalNotes"] == [{"author": "aiko", "text": "Go."}]
