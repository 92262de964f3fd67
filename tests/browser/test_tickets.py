import pytest
from playwright.sync_api import expect

from tests.browser.conftest import visit
from tests.support import axe, turns
from tests.support.github import TOKEN, FakeGitHub
from tests.support.tickets import Tickets

pytestmark = pytest.mark.full

MORE = """\
## Phase 3: Send the reminder

Ask @finance for the wording. **Depends on:** Phase 1

## Phase 4: Show a past-due banner

On every portal page. **Depends on:** Phases 1 and 3

## Risks"""


@pytest.fixture(autouse=True)
def github(server):
    with FakeGitHub() as fake:
        server.env |= {"BANTO_GITHUB_API_URL": fake.url, "GITHUB_TOKEN": TOKEN}
        yield fake


@pytest.fixture
def tickets(api, project, task):
    api.patch(f"/projects/{project['id']}", {"githubRepository": "octo/demo"})
    return Tickets(api, task["id"])


def row(page, title):
    named = page.locator(f"input[value='{title}']").or_(page.locator(f"p:text-is('{title}')"))
    return page.locator(".tickets > li").filter(has=named)


def test_a_plan_is_published_amended_and_applied_again(page, task, tickets, github, screenshot):
    tickets.finalize(turns.PLAN.replace("## Risks", MORE))
    visit(page, f"{task['url']}tickets/").get_by_role("button", name="Outline from").click()
    expect(row(page, "Send the reminder")).to_contain_text("It mentions @finance")
    github.faults.extend(
        [None, None, (422, "Validation Failed", {}), (429, "Slow", {"Retry-After": "600"})]
    )
    page.get_by_role("button", name="Publish 4 issues").click()
    expect(page.get_by_text("Going on at")).to_be_visible()
    screenshot(page, "tickets-publishing")
    page.get_by_role("button", name="Stop").click()
    row(page, "Schedule retries").get_by_role("button", name="Retry").click()
    page.get_by_role("button", name="Publish 2 issues").click()
    expect(page.get_by_text("Nothing is left to publish")).to_be_visible()
    assert len(github.issues) == 5

    github.edit(github.issue("Schedule retries")["number"], body="Their own words.")
    github.edit(github.issue("Record every attempt")["number"], state="closed")
    page.get_by_label("More").click()
    page.get_by_role("button", name="Check the tracker now").click()
    expect(page.locator("#graph")).to_contain_text("1 of 4 done")
    content = tickets.content.replace("hourly", "daily").replace("the wording", "the exact wording")
    start, end = content.index("## Phase 4"), content.index("## Risks")
    tickets.finalize(
        f"{content[:start]}## Phase 4: Tell support\n\nA help page.\n\n{content[end:]}"
    )
    expect(page.locator(".tickets-bar")).to_contain_text(
        "1 create · 2 update · 1 up to date · 1 no longer"
    )
    conflict = row(page, "Schedule retries")
    conflict.get_by_label("Details of this ticket").click()
    expect(conflict.locator("del")).to_contain_text("Their own words")
    screenshot(page, "tickets-again")
    assert axe.serious_faults(page) == []

    conflict.get_by_role("button", name="Use the plan's").click()
    page.get_by_role("button", name="Publish 3 issues").click()
    expect(page.get_by_text("Nothing is left to publish")).to_be_visible()
    page.get_by_role("button", name="Close #").click()
    expect(row(page, "Show a past-due banner")).to_contain_text("Closed #")
    assert "daily job" in github.issue("Schedule retries")["body"]
    conflict.get_by_label("Details of this ticket").click()
    screenshot(page, "tickets-graph")


def test_headings_are_picked_ordered_linked_and_merged(page, task, tickets, screenshot):
    tickets.finalize(
        "# T\n\n## Why\n\n## Store\n\nRows.\n\n## Send\n\nMail.\n\n## Show\n\nA banner.\n"
    )
    visit(page, f"{task['url']}tickets/").get_by_role("button", name="Pick headings").click()
    for heading in ("Store", "Send", "Show"):
        page.get_by_role("dialog").get_by_label(heading).check()
    screenshot(page, "tickets-pick")
    page.get_by_role("button", name="Add tickets").click()
    send = row(page, "Send")
    send.get_by_label("Details of this ticket").click()
    send.get_by_role("button", name="Move up").click()
    expect(page.get_by_label("Title", exact=True).nth(1)).to_have_value("Send")
    send.locator("summary").get_by_text("Blocked by").click()
    send.get_by_role("checkbox", name="Store").check()
    expect(send.locator(".prose")).to_contain_text("Blocked by Store")
    screenshot(page, "tickets-blockers")
    send.get_by_text("Merge with").click()
    send.get_by_role("button", name="Show").click()
    expect(send.locator(".prose")).to_contain_text("A banner.")
    assert tickets.each("title") == ["Send", "Store"]


def test_the_connection_is_tested_and_issues_are_imported(page, project, github, screenshot):
    for title in ("A bug", "A wish"):
        github.add_issue(title, labels=["triage"])
    visit(page, f"{project['url']}settings/").get_by_label("GitHub repository").fill("octo/demo")
    expect(page.get_by_label("Tracker").locator("option")).to_have_text(
        ["GitHub Issues", "This board only"]
    )
    page.get_by_role("button", name="Test the connection").click()
    expect(page.locator("#connection")).to_contain_text("octo/demo can be read")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Import").click()
    page.get_by_label("A wish").check()
    screenshot(page, "import-issues")
    page.get_by_role("button", name="Import the ticked ones").click()
    expect(page.locator(".card")).to_contain_text(["A wish"])
