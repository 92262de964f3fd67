import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import visit
from tests.support import people, turns
from tests.support.chat import Chat
from tests.support.reviews import Reader
from tests.support.server import PASSWORD
from tests.support.waiting import until

pytestmark = pytest.mark.full

# Headless Chromium shows no notifications, and every page in it has the focus.
RECORD_NOTIFICATIONS = """
    document.hasFocus = () => false;
    window.shown = [];
    window.Notification = class {
        static permission = "granted";
        static requestPermission = async () => "granted";
        constructor(title) { shown.push(title); }
    };
"""


def test_an_invited_person_joins_is_seen_and_is_shown_out(
    page, new_page, console, project, task, screenshot
):
    visit(page, f"{project['url']}members/")
    page.get_by_label("Invited as").select_option("Reviewer")
    page.get_by_role("button", name="Invite").click()
    aiko = new_page()
    aiko.goto(page.locator(".secret code").inner_text())
    screenshot(page, "invited")
    aiko.get_by_label("Username").fill("aiko")
    aiko.get_by_label("Password", exact=True).fill(PASSWORD)
    aiko.get_by_label("Password confirmation").fill(PASSWORD)
    aiko.get_by_role("button", name="Create account").click()
    aiko.get_by_role("link", name=task["title"]).click()

    visit(page, task["url"])
    here = page.get_by_role("group", name="Also here")
    expect(here.get_by_role("img", name="aiko")).to_be_visible()
    visit(aiko, project["url"])
    expect(here).to_have_count(0)

    visit(page, f"{project['url']}members/")
    page.get_by_label("Role of aiko").select_option("Developer")
    expect(aiko.get_by_role("link", name="New task")).to_be_visible()
    page.get_by_role("button", name="Remove").click()
    expect(aiko.get_by_text("no access")).to_be_visible()
    console[:] = [line for line in console if "404" not in line]


def test_what_needs_me_arrives_live_and_is_dealt_with_in_place(
    api, project, task, sign_in, server, scripted
):
    people.invite(api, project["id"], "aiko", "reviewer")
    mei, aiko = (visit(sign_in(name), server.url) for name in ("mei", "aiko"))
    scripted.add(turns.ask(), turns.write_plan(), "Drafted.")
    chat = Chat(api, task["id"])
    expect(mei).to_have_title("(1) Dashboard · banto")
    mei.locator("#needs summary").click()
    mei.get_by_label("Hand the question to").select_option("aiko")
    expect(mei.get_by_text("Nothing is waiting on you")).to_be_visible()

    aiko.locator("#needs summary").click()
    aiko.get_by_role("radio", name="Cancel it").check()
    api.patch(f"/tasks/{task['id']}", {"title": "Renamed"})
    expect(aiko.locator("#needs")).to_contain_text("Renamed")
    aiko.locator("form").get_by_role("button", name="Answer").click()
    chat.wait_for("idle")
    assert scripted.of_kind("main")[1].mentions("Cancel it")

    plan = Reader(api, task["id"])
    plan.put("reviewers", {"usernames": ["aiko"]})
    aiko.locator("#needs summary").get_by_text("Review").click()
    expect(aiko.get_by_role("heading", name="Phase 2: Schedule retries")).to_be_visible()
    aiko.get_by_role("button", name="Approve", exact=True).click()
    expect(mei.locator("#reviews")).to_contain_text("Approved")
    expect(aiko).to_have_title("Dashboard · banto")


def test_a_mention_notifies_and_leads_to_its_line(page, api, project, task, server):
    aiko = Reader(people.invite(api, project["id"], "aiko", "reviewer"), task["id"])
    api.put(f"/tasks/{task['id']}/plan", {"content": turns.PLAN + "\nMore.\n" * 200 + "\nLast.\n"})
    page.add_init_script(RECORD_NOTIFICATIONS)
    visit(page, server.url)
    page.keyboard.type("gi")
    page.get_by_label("Notify me in this browser").check()
    aiko.comment("Last.", "@mei is this the end?")
    aiko.submit("comment")
    expect(page).to_have_title(re.compile(r"^\(2\)"))
    assert page.evaluate("shown") == ["BIL-1: aiko mentioned you in a comment"]
    page.get_by_role("link", name="aiko mentioned you").click()
    expect(page.get_by_role("region", name="Comment thread")).to_be_in_viewport()
    expect(page).to_have_title(re.compile(r"^\(1\)"))


def test_the_server_learns_the_browsers_time_zone(sign_in):
    page = sign_in(timezone_id="Asia/Tokyo")
    until(lambda: "banto_zone=Asia%2FTokyo" in page.evaluate("document.cookie"))


def test_a_token_is_made_and_revoked(page, server, screenshot):
    page.get_by_title("Your account").click()
    page.get_by_label("New token's name").fill("Laptop")
    page.get_by_role("button", name="Make a token").click()
    expect(page.locator(".secret code")).to_contain_text("banto_")
    expect(page.get_by_label("New token's name")).to_be_empty()
    screenshot(page, "token")
    page.get_by_role("listitem").filter(has_text="Laptop").get_by_role("button").click()
    expect(page.locator("#tokens")).not_to_contain_text("Laptop")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_a_new_password_keeps_this_browser_signed_in(page, server):
    visit(page, f"{server.url}/account/").evaluate("window.isSamePage = true")
    page.get_by_label("Current password").fill(PASSWORD)
    for label in ("New password", "New password again"):
        page.get_by_label(label, exact=True).fill("another long passphrase")
    with page.expect_websocket():
        page.get_by_role("button", name="Change password").click()
        expect(page.get_by_text("Your password is changed")).to_be_visible()
    assert page.evaluate("window.isSamePage")


def test_stepping_through_assignees_assigns_only_the_last(page, api, project, task):
    people.invite(api, project["id"], "aiko", "reviewer")
    field = visit(page, f"{task['url']}activity/").get_by_label("Assignee")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        field.press(key)
    expect(page.locator("#activity p")).to_have_text(["mei assigned it to mei", "mei created it"])
