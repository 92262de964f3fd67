import re

import pytest
from playwright.sync_api import expect

from tests.support import emulator, repos, turns
from tests.support.cluster import Cluster
from tests.support.server import PASSWORD
from tests.support.turns import call, use

pytestmark = pytest.mark.full

TICKETS = [
    {"title": "Record every attempt", "section": "Phase 1: Record every attempt"},
    {"title": "Schedule retries", "section": "Phase 2: Schedule retries", "labels": ["payments"]},
]


@pytest.fixture
def github(server):
    with emulator.github_emulator() as client:
        server.env |= {"BANTO_GITHUB_API_URL": str(client.base_url), "GITHUB_TOKEN": emulator.TOKEN}
        yield client


@pytest.fixture(params=["one node", "two nodes"])
def serving(request, server, github):
    """With two, the browser is on one and the agent on the other. They start from no tables."""
    if request.param == "one node":
        yield server.start()
        return
    postgres, redis = map(request.getfixturevalue, ["postgres", "redis"])
    with Cluster(server, redis, postgres.create()) as cluster:
        agents = cluster.split()
        cluster.start()
        yield server
        assert (agents.folder / "data/worktrees/bil-1").is_dir()
        assert not (server.folder / "data/worktrees").exists()


@pytest.mark.usefixtures("serving")
def test_from_sign_up_to_issues(
    server, github, new_page, scripted, repository, tmp_path, screenshot, hold
):
    origin = tmp_path / "origin.git"
    repos.add_origin(repository, origin, shown_as="https://github.com/octo/demo.git")
    reading = [call("Read", file_path="app.py"), call("Grep", pattern="hello")]
    scripted.add(
        {"text": "I will look at how charges work first.", "tool_use": reading},
        turns.ask(),
        use("Write", file_path="app.py", content="retry()\n"),
        turns.write_plan(),
        {"text": "I drafted two phases, and left `app.py` as a step.", "hold": hold},
        use("mcp__banto__propose_tickets", tickets=TICKETS),
        "The tickets are ready for you to check.",
    )
    page = new_page()

    page.goto(re.search(r"first admin: (\S+)", server.log)[1])
    screenshot(page, "setup")
    page.get_by_label("Username").fill("mei")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()

    page.get_by_label("Repository", exact=True).fill(str(repository))
    page.get_by_label("Name").fill("Billing service")
    screenshot(page, "add-project")
    page.get_by_role("button", name="Add project").click()
    expect(page.locator(".column h2")).to_have_text(
        ["Backlog", "Planning", "In review", "Ready", "In progress", "Done"]
    )
    screenshot(page, "board-empty")
    page.get_by_role("link", name="Add the first task").click()
    page.get_by_label("Title").fill("Retry failed card payments")
    page.get_by_label("Description").fill("One declined charge cancels a subscription today.")
    screenshot(page, "new-task")
    page.get_by_role("button", name="Create task").click()

    page.get_by_role("radio", name="Plan Work out how to build something").check()
    page.get_by_label("First message").fill("Plan a retry schedule that never charges twice.")
    screenshot(page, "start")
    page.get_by_role("button", name="Start").click()

    chat, plan = page.get_by_role("region", name="Chat"), page.get_by_role("region", name="Plan")
    expect(plan.locator("h1")).to_have_text("Retry failed card payments")
    chat.get_by_role("radio", name="Pause the subscription").check()
    screenshot(page, "question")
    chat.get_by_role("button", name="Answer").click()

    expect(chat.get_by_text("Write app.py refused: planning is read-only")).to_be_visible()
    expect(plan.get_by_role("heading", name="Phase 2: Schedule retries")).to_be_visible()
    expect(chat.get_by_role("button", name="Stop")).to_be_visible()  # the plan came mid-turn
    assert scripted.of_kind("main")[2].mentions("Pause the subscription")
    chat.get_by_label("Message").fill("The plan is complete.")
    chat.get_by_label("Message").press("Enter")
    expect(chat.get_by_text("Queued")).to_be_visible()
    screenshot(page, "planning")
    hold.set()
    expect(chat.get_by_text("Only the plan changed")).to_be_visible()
    expect(chat.get_by_text("The tickets are ready")).to_be_visible()

    page.get_by_role("button", name="Finalize").click()
    expect(plan.get_by_text("Committed as")).to_be_visible()
    page.get_by_role("link", name="Create tickets").click()
    second = page.locator(".tickets > li").last
    second.get_by_label("Details of this ticket").click()
    second.get_by_label("Milestone").fill("April release")
    second.get_by_label("Title").fill("Retry from an hourly job")
    screenshot(page, "tickets")
    assert github.get("/repos/octo/demo/issues").json() == []
    page.get_by_role("button", name="Publish 2 issues").click()
    expect(page.get_by_role("link", name="Created #")).to_have_count(3)
    expect(page.get_by_text("stand as text")).to_be_visible()
    page.get_by_role("button", name="Push branch").click()
    screenshot(page, "published")

    parent, *issues = sorted(
        github.get("/repos/octo/demo/issues").json(), key=lambda one: one["number"]
    )
    assert [issue["title"] for issue in issues] == [
        "Record every attempt",
        "Retry from an hourly job",
    ]
    assert [label["name"] for label in issues[1]["labels"]] == ["payments"]
    assert f"- #{issues[1]['number']} Retry from an hourly job" in parent["body"]
    assert issues[1]["milestone"]["title"] == "April release"

    page.get_by_role("link", name="Plan", exact=True).click()
    expect(plan.get_by_text("and pushed")).to_be_visible()
    screenshot(page, "final")
    branch = "bil-1-retry-failed-card-payments"
    (path,) = repos.git(origin, "diff", "--name-only", "main", branch).splitlines()
    for issue in issues:
        link = plan.get_by_role("link", name=f"#{issue['number']}")
        expect(link).to_have_attribute("href", issue["html_url"])
        assert issue["html_url"] in repos.git(origin, "show", f"{branch}:{path}")

    page.get_by_role("link", name="Read-only").click()
    expect(page.get_by_text("Refused")).to_have_count(1)
    screenshot(page, "guard")
    page.goto(re.search(r"\]\((http\S+/revisions/\S+)\)", issues[1]["body"])[1])
    expect(page.get_by_role("heading", name="Phase 2: Schedule retries")).to_be_in_viewport()
    screenshot(page, "revision")
    page.get_by_role("main").get_by_role("link", name="Billing service").click()
    expect(page.get_by_role("region", name="Ready").locator(".card")).to_have_count(3)
    screenshot(page, "board")
    expect(page.get_by_text("Blocked by BIL-2")).to_be_visible()
    github.patch(f"/repos/octo/demo/issues/{issues[0]['number']}", json={"state": "closed"})
    expect(page.get_by_role("region", name="Done").locator(".card")).to_have_count(1)
    expect(page.get_by_text("Blocked by")).to_have_count(0)
