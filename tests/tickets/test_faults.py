"""One issue for each ticket, whatever goes wrong."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import connection, connections
from django.db.models import F
from django.utils import timezone

from planning import revisions
from tests.support import jobs, sandbox, turns
from tests.support.api import LocalApi
from tests.support.github import LOSE_ANSWER, TOKEN, FakeGitHub
from tests.support.tickets import HOUR, Tickets, let_time_pass
from tests.support.waiting import until
from tickets import proposals
from tickets.models import Issue, Publication, Ticket
from tickets.preview import Preview
from tickets.publishing import confirming, job
from workspaces import tasks

TITLES = ["Record every attempt", "Schedule retries"]
THROTTLED = (403, "You have exceeded a secondary rate limit", {"Retry-After": "600"})


def phases(count):
    return "# Plan\n\n" + "".join(
        f"## Phase {n}: Part {n}\n\nWork.\n\n" for n in range(1, count + 1)
    )


def test_two_people_publish_at_once(tickets, github, task, developer, admin):
    start = threading.Barrier(2)

    def publish(api):
        start.wait()
        Tickets(api, task.pk).post("publish")
        job.publish(Publication.objects.first().pk)
        connections.close_all()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(publish, [LocalApi(developer), LocalApi(admin)]))
    jobs.run()
    assert github.titles[1:] == TITLES


def test_a_lost_answer_is_looked_for_past_other_issues_and_never_resent_blind(
    plain, github, api, project
):
    github.faults.append(LOSE_ANSWER)
    github.read_faults.extend([(500, "Down", {}), (422, "Odd", {})])
    assert plain.publish() == plain.publish() == ["unknown", "failed"]
    assert api.get(f"/projects/{project.pk}/issues")["count"] == 0
    for _ in range(3):
        github.add_issue(
            "A pull request", body=Ticket.objects.get(state="unknown").marker, pull_request={}
        )
    plain.change(0, title="Edited meanwhile")
    assert plain.publish() == ["published", "published"]
    assert [title for title in github.titles if title != "A pull request"] == [
        "Edited meanwhile",
        TITLES[1],
    ]


def test_after_a_server_error_it_looks_twice_and_then_one_row_is_retried(plain, github):
    github.faults.append((502, "Bad gateway", {}))
    assert plain.publish() == ["unknown", "publishing"]
    let_time_pass()
    assert plain.each("state") == ["failed", "published"]
    assert "502" in plain[0]["error"]
    plain.api.post(plain.url, {"title": "Not confirmed"})
    assert plain.publish(ticketIds=[plain[0]["id"]]) == ["published", "published", "draft"]
    assert (sorted(github.titles), github.linked("blocked_by", TITLES[1])) == (TITLES, TITLES[:1])


def test_throttled_at_the_eighth_of_25_it_shows_seven_done_and_goes_on(
    github, api, task, client, admin
):
    tickets = Tickets(api, task.pk).finalize(phases(25))
    tickets.post("outline")
    github.faults.extend([None] * 7 + [THROTTLED])
    assert tickets.without_parent().publish() == ["published"] * 7 + ["publishing"] * 18
    assert tickets["resumeAt"] > (timezone.now() + timedelta(minutes=9)).isoformat()
    client.force_login(admin)
    page = client.get(f"{tickets.url}/").text
    assert "7 of 25 done" in page
    assert "Going on at" in page
    let_time_pass()
    assert github.titles == [f"Part {number}" for number in range(1, 26)]


def test_stop_ends_a_wait_and_keeps_what_was_made(plain, github):
    github.faults.extend([None, THROTTLED])
    plain.publish()
    plain.post("stop")
    jobs.run()
    assert (plain.each("state"), plain["publishing"]) == (["published", "draft"], False)
    assert "[#1]" in plain.content
    plain.publish()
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
def test_a_token_without_rights_is_explained_and_can_be_retried(plain, github, fault, said):
    github.faults.append(fault)
    assert plain.publish() == ["failed", "failed"]
    assert said in plain[0]["error"]
    assert TOKEN not in str(plain["items"])
    assert plain.publish() == ["published", "published"]


def test_one_rejected_ticket_does_not_hold_up_the_rest(plain, github):
    github.faults.append((422, "Validation Failed", {}))
    assert plain.publish() == ["failed", "published"]


def test_it_says_when_github_cannot_be_reached(plain, settings):
    settings.GITHUB_API_URL = sandbox.NOWHERE
    plain.publish()
    assert "Could not reach 127.0.0.1" in plain["error"]


def test_it_follows_a_rename_but_takes_the_token_to_no_other_host(plain, github):
    with FakeGitHub() as other:
        github.faults.append((307, "Moved", {"Location": f"{github.url}/repositories/5/issues"}))
        github.faults.extend([None, (307, "Moved", {"Location": f"{other.url}/issues"})])
        assert plain.publish() == ["published", "failed"]
    assert other.tokens == []


def test_a_node_that_never_comes_back_loses_its_claim(plain, github):
    plain.post("publish")
    Publication.objects.update(claimed_by="gone", claimed_at=timezone.now())
    let_time_pass()
    assert github.issues == []
    Publication.objects.update(claimed_at=timezone.now() - HOUR)
    let_time_pass()
    assert github.titles == TITLES


def test_a_real_server_is_killed_half_way(server, request, repository):
    with FakeGitHub() as github:
        server.env |= {"BANTO_GITHUB_API_URL": github.url, "GITHUB_TOKEN": TOKEN}
        api = request.getfixturevalue("served_api")
        api.post("/projects", {"repository": str(repository), "githubRepository": "octo/demo"})
        tickets = Tickets(api, api.post("/tasks", {"projectId": 1, "title": "T"})["id"])
        tickets.finalize(turns.PLAN).post("outline")
        github.faults.extend([None, server.process.kill])
        tickets.post("publish")
        until(lambda: server.process.poll() is not None)
        server.start()
        until(lambda: not tickets["publishing"])
        assert (github.titles[1:], tickets.each("number")) == (TITLES, [2, 3])


class Killed(BaseException):
    pass


class Storm:
    """Faults at the tracker, and a death between any two statements to the database."""

    def __init__(self, seed):
        self.chance, self.is_dead = random.Random(seed), False
        self.links_refused = 0

    def at_the_tracker(self, method, path):
        error = (self.chance.choice([500, 502, 503]), "Down", {})
        refusals = [THROTTLED, (401, "Bad credentials", {}), (422, "Validation Failed", {})]
        faults = [error, LOSE_ANSWER, lambda: error, self.die, self.chance.choice(refusals)]
        fault = self.chance.choice(faults) if self.chance.random() < 0.25 else None
        self.links_refused += fault == refusals[-1] and path.endswith(("sub_issues", "blocked_by"))
        return fault

    def die(self):
        self.is_dead = True

    def __call__(self, execute, *arguments):
        self.is_dead = self.is_dead or self.chance.random() < 0.002
        if self.is_dead:
            raise Killed
        return execute(*arguments)

    def publish(self, plan, by):
        """As a person would: again and again, until nothing is left."""
        for _ in range(200):
            plan.refresh_from_db()
            if not Preview(plan).due and not plan.publications.filter(finished_at=None).exists():
                return
            confirming.confirm(plan, by=by)
            if self.chance.random() < 0.1:
                confirming.stop(plan, by=by)
            for publication in plan.publications.filter(finished_at=None):
                with suppress(Killed), connection.execute_wrapper(self):
                    job.publish(publication.pk)
            self.is_dead = False
            job.release_claims()
            Publication.objects.update(resume_at=None)
            Issue.objects.filter(number=None).update(sent_at=F("sent_at") - HOUR)
        pytest.fail("It never finished.")


@pytest.mark.parametrize(
    "first", [0, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(5, 200, 15))]
)
def test_a_random_fault_at_every_step(github, project, developer, first, caplog):
    """Seeds 0 to 199 in all."""
    content = phases(3) + "Depends on: Phases 1 and 2\n"
    for seed in range(first, first + (15 if first else 5)):
        task = tasks.create_task(project, by=developer, title=f"Seed {seed}")
        plan = task.plans.create(owner=developer, in_worktree=False)
        storm, before = Storm(seed), len(github.issues)
        github.next_fault, github.page_size = storm.at_the_tracker, 100
        for text in (content, content.replace("Work.", "Other work.", 1)):
            plan.update(final=revisions.add(plan, text, source="person"), status="final")
            proposals.from_outline(plan, by=developer)
            storm.publish(plan, developer)

        made = github.issues[before:]
        numbers = {ticket.title: ticket.issue.number for ticket in plan.tickets.all()}
        assert sorted((one["title"], one["number"]) for one in made) == sorted(numbers.items()), (
            seed
        )
        assert len(made) == 4 == task.children.count() + 1, seed
        assert "Other work." in github.issues[numbers["Part 1"] - 1]["body"], seed
        # A link that GitHub refuses outright is given in words, and its ticket says so.
        in_words = sum(not made for one in plan.tickets.all() for made in one.links.values())
        blockers = github.links["blocked_by", numbers["Part 3"]]
        assert set(blockers) <= {numbers["Part 1"], numbers["Part 2"]}, seed
        linked = len(blockers) + len(github.links["sub_issues", numbers["Plan"]])
        assert 5 - linked == in_words <= storm.links_refused, seed
    assert "Traceback" not in caplog.text
