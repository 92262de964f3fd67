"""What is sent, and what is written back into the plan."""

import os

import pytest

from tests.support import jobs, repos, turns
from tests.support.api import LocalApi
from tests.support.github import TOKEN
from tests.support.reviews import Reader
from tests.support.tickets import Tickets, let_time_pass
from workspaces.models import Workspace

PARENT, TITLES = "Card payment retries", ["Record every attempt", "Schedule retries"]


def test_each_issue_stands_alone_and_links_back(plain, github, final_plan, client, admin):
    plain.change(0, labels=["payments"], milestone="April", assignees=["@octo"])
    plain.publish()
    issue = github.issues[0]
    assert github.titles == TITLES
    assert (issue["labels"], issue["assignees"]) == ([{"name": "payments"}], [{"login": "octo"}])
    assert issue["milestone"] == {"number": 7, "title": "April"}
    for text in ("- [ ] Each attempt has its", "never charge twice", final_plan["planFilePath"]):
        assert text in issue["body"]
    assert "hourly job" not in issue["body"]
    assert plain.each("url") == [issue["html_url"] for issue in github.issues]

    link = f"/plans/{final_plan['id']}/revisions/1/?view=rendered"
    assert f"(http://banto.test{link}#h-phase-1-record-every-attempt)" in issue["body"]
    client.force_login(admin)
    assert 'id="h-phase-1-record-every-attempt"' in client.get(link).text


def test_a_body_has_the_decisions_and_notes_that_bear_on_it(github, api, task, reviewer):
    general = "## Decisions\n\n- Use UTC.\n- Phase 2 uses cron,\n  not a queue.\n\n"
    general += "## Acceptance criteria\n\n- Phase 1: no row is lost\n- It ships\n\n## Risks"
    api.put(f"/tasks/{task.pk}/plan", {"content": turns.PLAN.replace("## Risks", general)})
    aiko = Reader(LocalApi(reviewer), task.pk)
    aiko.comment("hourly", "Mind the clocks.")
    aiko.submit("approve", "Ship behind a flag.")
    Reader(api, task.pk).finalize()
    first, second = (one["body"] for one in Tickets(api, task.pk).post("outline")["items"])
    for text, found in {
        "Use UTC": [True, True],
        "cron,\n  not a queue": [False, True],
        "no row is lost": [True, False],
        "behind a flag": [True, True],
        "Mind the clocks": [False, True],
    }.items():
        assert [text in first, text in second] == found, text


@pytest.mark.parametrize("has_link_routes", [True, False])
def test_links_are_made_by_id_or_visibly_stand_as_text(
    github, tickets, has_link_routes, client, admin
):
    github.has_link_routes = has_link_routes
    tickets.change(1, position=0)
    assert tickets.publish() == ["published"] * 2
    assert github.titles == [PARENT, *TITLES]
    assert sorted(github.linked("sub_issues", PARENT)) == TITLES * has_link_routes
    assert github.linked("blocked_by", TITLES[1]) == TITLES[:1] * has_link_routes
    assert "- #2 Record every attempt (Phase 1)" in github.issue(PARENT)["body"]
    for text in ("Blocked by #2 Record", "Part of #1 Card"):
        assert text in github.issue(TITLES[1])["body"]
    assert tickets.each("textLinks") == [not has_link_routes] * 2
    client.force_login(admin)
    assert ("stand as text" in client.get(f"{tickets.url}/").text) != has_link_routes

    writes = len(github.writes)
    tickets.publish()
    assert (len(github.writes), tickets["parent"]["action"]) == (writes, "unchanged")


def test_a_long_section_is_cut_between_blocks_and_nobody_is_pinged(github, api, task):
    blocks = "".join(f"```\n@property {number}\n\n{'🚀' * 450}\n```\n\n" for number in range(100))
    said = "Ask @octo and @kura/billing, not `@code` or a@b.example.\n\n"
    tickets = Tickets(api, task.pk).finalize(f"# T\n\n## Phase 1: Tell @mona\n\n{said}{blocks}")
    too_long, mentions = tickets.post("outline")["items"][0]["warnings"]
    assert "65,536" in too_long
    assert "@mona, @octo, @kura/billing." in mentions
    tickets.publish()
    (issue,) = github.issues
    body = issue["body"]
    assert 60_000 < len(body.encode("utf-16-le")) / 2 <= 65_536
    assert body.count("```") % 2 == 0
    assert "/revisions/1/" in body
    assert body.rstrip().endswith("-->")
    names = ("@mona", "@octo", "@kura", "`@code`", "a@b.example", "@property")
    assert [name for name in names if name in issue["title"] + body] == list(names[3:])
    assert tickets.each("action") == ["unchanged"]


def test_the_plan_lists_its_issues_and_keeps_every_other_byte_and_its_approvals(
    plain, api, task, github
):
    plain.publish()
    plan, worktree = Reader(api, task.pk), Workspace.objects.get().folder
    assert (plan["status"], plan.get("reviewers")["reviewers"][0]["state"]) == ("final", "approve")
    assert plan["content"].startswith(turns.PLAN)
    assert f"- [#2]({github.issues[1]['html_url']}) Schedule retries" in plan["content"]
    assert repos.git(worktree, "show", f"HEAD:{plan['planFilePath']}") + "\n" == plan["content"]
    assert repos.git(worktree, "status", "--porcelain") == ""


def test_what_changes_during_publishing_waits_for_the_next(plain, github):
    plain.post("publish")
    plain.change(1, included=False, expect=409)
    plain.amend("hourly", "unconfirmed", "## Risks", "## Phase 3: More\n\n## Risks")
    jobs.run()
    assert "unconfirmed" not in str(github.issues)
    assert plain.each("action") == ["unchanged", "update", "create"]


def test_it_needs_a_final_plan_an_open_task_and_the_preview_that_was_seen(plain, api, task, github):
    seen = plain["version"]
    plain.change(0, title="Changed behind your back")
    plain.post("publish", {"version": seen}, expect=409)
    api.patch(plain.task_url, {"status": "done"})
    assert "Reopen" in plain.post("publish", expect=409)["detail"]
    api.put(f"{plain.task_url}/plan", {"content": turns.PLAN + "More.\n"})
    assert "Finalize" in plain.post("publish", expect=409)["detail"]
    jobs.run()
    assert github.issues == []


def test_a_blocker_that_was_left_out_is_linked_once_it_is_published(plain, github):
    plain.change(0, included=False)
    assert plain.publish() == ["draft", "published"]
    plain.change(0, included=True)
    assert plain.each("action") == ["create", "update"]
    plain.publish()
    assert (github.titles, github.linked("blocked_by", TITLES[1])) == (TITLES[::-1], TITLES[:1])


def test_cards_get_their_issues_when_the_project_gains_a_tracker(tickets, request, api):
    tickets.publish()
    cards, github = tickets.each("taskId"), request.getfixturevalue("github")
    tickets.without_parent().publish()
    assert (github.titles, tickets.each("taskId"), api.get("/tasks")["count"]) == (TITLES, cards, 3)
    assert "[BIL-2]" not in tickets.content


def test_it_reports_fields_that_github_dropped(plain, github):
    plain.change(0, labels=["db"], milestone="April")
    plain.change(1, assignees=["stranger"])
    github.has_push_access = False
    plain.publish()
    assert "left out the label db, the milestone" in plain[0]["error"]
    assert "left out the assignee stranger" in plain[1]["error"]


def test_the_token_is_the_projects_else_the_variable_else_ghs(
    plain, github, project, admin, monkeypatch, tmp_path
):
    github.accepted_tokens = set()
    gh = repos.script(tmp_path / "bin/gh", "echo from-gh")
    monkeypatch.setenv("PATH", f"{gh.parent}:{os.environ['PATH']}")
    for token in ("the-projects", ""):
        LocalApi(admin).patch(f"/projects/{project.pk}", {"token": token})
        plain.publish()
    monkeypatch.delenv("GITHUB_TOKEN")
    plain.publish()
    assert github.tokens == ["the-projects", TOKEN, "from-gh"]
    repos.script(gh, "exit 1")
    plain.publish()
    assert "no GitHub token" in plain["error"]


def test_the_connection_test_says_what_is_wrong(github, project, admin):
    def check(expect=None):
        return LocalApi(admin).post(f"/projects/{project.pk}/tracker/check", expect=expect)[
            "detail"
        ]

    github.has_push_access = False
    assert "no push access" in check()
    github.accepted_tokens = set()
    assert "wrong or has expired" in check(422)
    assert github.writes == []


def test_the_tab_calls_what_was_just_published_up_to_date(tickets, client, developer, task):
    tickets.publish()
    client.force_login(developer)
    assert "<small>2 up to date</small>" in client.get(f"/tasks/{task.pk}/tickets/").text


class TestWithARemote:
    @pytest.fixture
    def repository(self, repository, tmp_path):
        repos.add_origin(repository, tmp_path / "origin.git")
        return repository

    def publish(self, tickets):
        tickets.publish(push=True)
        let_time_pass()
        assert tickets.each("state") == ["published"] * 2

    def test_the_plan_is_pushed_and_linked_by_commit(
        self, plain, github, final_plan, tmp_path, settings, api
    ):
        settings.PUBLIC_URL = "http://localhost:8000"
        assert "own address" in plain["warnings"][0]
        self.publish(plain)
        self.publish(plain)
        (pull,) = github.pulls
        path, branch = final_plan["planFilePath"], pull["head"]["ref"]
        assert (plain["pullRequestUrl"], plain["warnings"]) == (pull["html_url"], [])
        assert f"/octo/demo/blob/{final_plan['commit']}/{path}?plain=1#L16-" in plain[0]["body"]
        assert plain[0]["url"] in repos.git(tmp_path / "origin.git", "show", f"{branch}:{path}")
        pull |= {"state": "closed", "merged": True}
        let_time_pass()
        assert api.get(plain.task_url)["status"] == "ready"

    def test_a_branch_with_other_work_gets_no_plan_only_pull_request(self, plain, github):
        worktree = Workspace.objects.get().folder
        (worktree / "app.py").write_text("changed\n")
        repos.git(worktree, "commit", "-am", "Work")
        self.publish(plain)
        assert (github.pulls, "app.py" in plain["warnings"][0]) == ([], True)

    def test_a_failed_push_is_a_warning(self, plain, github, tmp_path):
        repos.script(tmp_path / "origin.git/hooks/pre-receive", "exit 1")
        self.publish(plain)
        assert "Could not push" in plain["warnings"][0]
        assert "/blob/" not in plain[0]["body"]


def test_a_plan_file_continued_in_another_task_leaves_its_issues_out(
    plain, github, api, project, repository
):
    plain.publish()
    plan = api.get(f"{plain.task_url}/plan")
    repos.git(repository, "merge", Workspace.objects.get().branch)
    other = Tickets(api, api.post("/tasks", {"projectId": project.pk, "title": "Next"})["id"])
    api.post(f"{other.task_url}/plans", {"path": plan["planFilePath"]})
    other.amend("## Risks", "## Phase 3: More\n\n## Risks").post("outline")
    assert other.publish() == ["draft", "draft", "published"]
    assert "BIL-1 published this as #1" in other[0]["error"]
    assert github.titles == [*TITLES, "More"]
