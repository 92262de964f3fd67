import os
from datetime import timedelta

import pytest
from django.db.models import F

from tests.support import jobs, repos, sandbox, turns
from tests.support.api import LocalApi
from tests.support.github import TOKEN, FakeGitHub
from tickets import publishing
from tickets.models import Publication, Ticket
from workspaces.models import Task, Workspace

TITLES = ["Record every attempt", "Schedule retries"]


@pytest.fixture
def url(api, task, final_plan):
    api.post(f"/tasks/{task.pk}/tickets/outline")
    return f"/tasks/{task.pk}/tickets"


@pytest.fixture
def publish(api, url):
    def publish():
        api.post(f"{url}/publish", expect=202)
        jobs.run()
        return api.get(url)

    return publish


def states(preview):
    return [ticket["state"] for ticket in preview["items"]]


def let_time_pass():
    hour = timedelta(hours=1)
    Publication.objects.update(resume_at=F("resume_at") - hour)
    Ticket.objects.update(sent_at=F("sent_at") - hour)
    publishing.resend_lost_jobs()
    jobs.run()


def test_each_issue_stands_alone_and_links_back(
    api, url, publish, github, final_plan, client, admin
):
    first = api.get(url)["items"][0]
    api.patch(f"{url}/{first['id']}", {"labels": ["payments"], "milestone": "April"})
    preview = publish()

    issue = github.issues[0]
    assert github.titles == TITLES
    assert (issue["labels"], issue["milestone"]) == ([{"name": "payments"}], {"number": 7})
    for text in (
        "- [ ] Each attempt has its own",
        "never charge twice",
        final_plan["planFilePath"],
    ):
        assert text in issue["body"]
    assert "hourly job" not in issue["body"]
    assert "- Phase 1: Record every attempt (#1)" in github.issues[1]["body"]
    assert [(t["number"], t["url"]) for t in preview["items"]] == [
        (issue["number"], issue["html_url"]) for issue in github.issues
    ]
    link = f"/plans/{final_plan['id']}/revisions/1/?view=rendered"
    assert f"(http://banto.test{link}#h-phase-1-record-every-attempt)" in issue["body"]
    client.force_login(admin)
    assert 'id="h-phase-1-record-every-attempt"' in client.get(link).text


def test_the_plan_lists_its_issues_stays_final_and_is_committed(api, task, publish, github):
    publish()
    plan, worktree = api.get(f"/tasks/{task.pk}/plan"), Workspace.objects.get().folder
    assert plan["status"] == "final"
    assert plan["content"].startswith(turns.PLAN)
    assert f"- [#2]({github.issues[1]['html_url']}) Schedule retries" in plan["content"]
    assert repos.git(worktree, "show", f"HEAD:{plan['planFilePath']}") + "\n" == plan["content"]
    assert repos.git(worktree, "status", "--porcelain") == ""


def test_a_draft_made_meanwhile_gets_the_list_but_no_commit(api, task, url, github, final_plan):
    api.post(f"{url}/publish")
    api.put(f"/tasks/{task.pk}/plan", {"content": turns.PLAN.replace("hourly", "unapproved")})
    jobs.run()
    plan = api.get(f"/tasks/{task.pk}/plan")
    assert (plan["status"], plan["commit"]) == ("draft", final_plan["commit"])
    assert "## Issues" in plan["content"]
    assert "unapproved" not in str(github.issues)


def test_tickets_become_cards_with_no_worktree(task, publish):
    preview = publish()
    cards = Task.objects.filter(parent=task)
    assert [(card.title, card.status) for card in cards] == [(title, "ready") for title in TITLES]
    assert [ticket["taskId"] for ticket in preview["items"]] == [card.pk for card in cards]
    assert Workspace.objects.get().task == task


def test_it_needs_a_final_plan_and_the_preview_that_was_seen(api, task, url, github):
    seen = api.get(url)
    api.patch(f"{url}/{seen['items'][0]['id']}", {"title": "Changed behind your back"})
    api.post(f"{url}/publish", {"version": seen["version"]}, expect=409)
    api.put(f"/tasks/{task.pk}/plan", {"content": turns.PLAN + "More.\n"})
    assert "Finalize" in api.post(f"{url}/publish", {}, expect=409)["detail"]
    jobs.run()
    assert github.issues == []


def test_it_leaves_out_what_was_left_out_and_never_repeats(api, url, publish, github):
    second = api.get(url)["items"][1]["id"]
    api.patch(f"{url}/{second}", {"included": False})
    api.post(f"{url}/publish")
    api.patch(f"{url}/{second}", {"included": True}, expect=409)
    assert states(publish()) == ["published", "draft"]
    api.patch(f"{url}/{second}", {"included": True})
    publish()
    publish()
    assert github.titles == TITLES


def test_a_lost_answer_is_looked_for_past_other_issues(api, url, publish, github):
    github.faults.append("lose the answer")
    github.read_faults.append((500, "Down", {}))
    assert states(publish()) == ["unknown", "failed"]
    marker = Ticket.objects.first().marker
    for _ in range(3):
        github.add_issue("Someone's pull request", body=marker, pull_request={})

    preview = publish()
    assert states(preview) == ["published", "published"]
    assert preview["items"][0]["number"] == 1
    assert [title for title in github.titles if title in TITLES] == TITLES


def test_after_a_server_error_it_looks_twice_and_then_a_person_retries(api, url, publish, github):
    github.faults.append((502, "Bad gateway", {}))
    assert states(publish()) == ["unknown", "publishing"]
    let_time_pass()
    preview = api.get(url)
    assert states(preview) == ["failed", "published"]
    assert "502" in preview["items"][0]["error"]
    assert states(publish()) == ["published", "published"]
    assert sorted(github.titles) == TITLES


def test_it_waits_out_a_rate_limit(api, url, publish, github):
    github.faults.extend([None, (403, "secondary rate limit", {"Retry-After": "600"})])
    preview = publish()
    assert (states(preview), preview["publishing"]) == (["published", "publishing"], True)
    let_time_pass()
    assert states(api.get(url)) == ["published", "published"]
    assert github.titles == TITLES


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ((401, "Bad credentials", {}), "wrong or has expired"),
        (
            (403, "Not accessible", {"X-Accepted-GitHub-Permissions": "issues=write"}),
            "issues=write",
        ),
        ((404, "Not Found", {}), "no repository octo/demo, or the token cannot see it"),
        ((410, "Gone", {}), "switched off"),
    ],
)
def test_a_token_without_rights_is_explained_and_can_be_retried(publish, github, fault, said):
    github.faults.append(fault)
    preview = publish()
    assert states(preview) == ["failed", "failed"]
    assert said in preview["items"][0]["error"]
    assert TOKEN not in str(preview)
    assert states(publish()) == ["published", "published"]


def test_one_rejected_ticket_does_not_hold_up_the_rest(publish, github):
    github.faults.append((422, "Validation Failed", {}))
    assert states(publish()) == ["failed", "published"]


def test_it_reports_fields_that_github_dropped(api, url, publish, github):
    github.has_push_access = False
    api.patch(f"{url}/{api.get(url)['items'][0]['id']}", {"labels": ["db"]})
    assert "left out the label db" in publish()["items"][0]["error"]


def test_it_says_when_github_cannot_be_reached(publish, github, settings):
    settings.GITHUB_API_URL = sandbox.NOWHERE
    assert "Could not reach 127.0.0.1" in publish()["error"]


def test_it_follows_a_rename_but_takes_the_token_to_no_other_host(publish, github):
    with FakeGitHub() as other:
        github.faults.append((307, "Moved", {"Location": f"{github.url}/repositories/5/issues"}))
        github.faults.extend([None, (307, "Moved", {"Location": f"{other.url}/issues"})])
        assert states(publish()) == ["published", "failed"]
    assert other.tokens == []


def test_the_token_is_the_projects_else_the_variable_else_ghs(
    publish, github, project, admin, monkeypatch, tmp_path
):
    github.accepted_tokens = set()
    gh = repos.script(tmp_path / "bin/gh", "echo from-gh")
    monkeypatch.setenv("PATH", f"{gh.parent}:{os.environ['PATH']}")
    LocalApi(admin).patch(f"/projects/{project.pk}", {"token": "the-projects"})
    publish()
    LocalApi(admin).patch(f"/projects/{project.pk}", {"token": ""})
    publish()
    monkeypatch.delenv("GITHUB_TOKEN")
    publish()
    assert github.tokens == ["the-projects", TOKEN, "from-gh"]

    repos.script(gh, "exit 1")
    assert "no GitHub token" in publish()["error"]


def test_a_reworded_phase_is_still_its_issue(api, task, url, publish, github):
    publish()
    plan_url = f"/tasks/{task.pk}/plan"
    reworded = api.get(plan_url)["content"].replace("2: Schedule retries", "2: Try again later")
    api.post(
        f"{plan_url}/finalize", {"revision": api.put(plan_url, {"content": reworded})["revision"]}
    )
    assert [ticket["action"] for ticket in api.post(f"{url}/outline")["items"]] == ["unchanged"] * 2
    assert [ticket["body"] for ticket in publish()["items"]] == [i["body"] for i in github.issues]


def test_a_plan_continued_in_another_task_keeps_its_issues(api, task, url, publish, github):
    api.patch(f"{url}/{api.get(url)['items'][0]['id']}", {"title": "My own title"})
    publish()
    content = api.get(f"/tasks/{task.pk}/plan")["content"].replace(
        "## Risks", "## Phase 3: More\n\n## Risks"
    )
    other = f"/tasks/{api.post('/tasks', {'projectId': task.project_id, 'title': 'Next'})['id']}"
    api.put(f"{other}/plan", {"content": content})
    api.post(f"{other}/plan/finalize", {"revision": 1})
    api.post(f"{other}/tickets/outline")
    api.post(f"{other}/tickets/publish")
    jobs.run()
    assert github.titles == ["My own title", "Schedule retries", "More"]
    assert api.get(f"{other}/plan")["content"].count(f"]({github.url}/octo/demo/issues/") == 3


def test_a_done_task_publishes_nothing(api, task, url):
    api.patch(f"/tasks/{task.pk}", {"status": "done"})
    assert "Reopen" in api.post(f"{url}/publish", expect=409)["detail"]
