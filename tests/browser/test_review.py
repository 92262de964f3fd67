import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import people, turns
from tests.support.chat import Chat
from tests.support.reviews import Reader
from tests.support.turns import LIST_THREADS, edit_plan, reply_to
from tests.support.waiting import until

pytestmark = pytest.mark.full

HOURLY = "Run due retries from an hourly job."


@pytest.fixture
def plan(api, task):
    api.put(f"/tasks/{task['id']}/plan", {"content": turns.PLAN})
    return Reader(api, task["id"])


@pytest.fixture
def add_aiko(api, project):
    people.invite(api, project["id"], "aiko", "reviewer")


def open_plan(page, task, view="rendered"):
    page.goto(f"{task['url']}plan/?view={view}")
    page.wait_for_selector("body[data-connected]")
    return page.get_by_role("region", name="Plan")


def plus(page):
    return page.get_by_role("button", name=re.compile("^Comment on line"))


def form(page):
    return page.locator(".comment-form:not([inert])")


def thread(page, text):
    return page.get_by_role("region", name="Comment thread").filter(has_text=text)


def begin_comment(page, text):
    page.locator("#plan-body").get_by_text(text).first.hover()
    plus(page).click()
    expect(page.locator(":focus")).to_have_attribute("placeholder", "Leave a comment...")


def show(page, view):
    page.get_by_role("button", name=view).click()
    expect(page.locator("#plan-body")).to_have_attribute("data-view", view.lower())


def comment(page, text, body):
    begin_comment(page, text)
    page.keyboard.type(body)
    page.keyboard.press("Control+Enter")
    expect(thread(page, body).get_by_text("Pending")).to_be_visible()


def test_two_people_review_and_both_see_the_proof(
    add_aiko, sign_in, api, task, plan, scripted, screenshot
):
    Chat(api, task["id"]).wait_for("idle")
    scripted.add(turns.read_plan, edit_plan("an hourly", "a nightly"), LIST_THREADS)
    scripted.add(reply_to("too often", "changed", "Agreed. They now run at night."))
    scripted.add(reply_to("four chances", "changed", "Made it four."), "Revised.")
    mei, aiko = sign_in(), sign_in("aiko")
    open_plan(mei, task)
    mei.get_by_label("More").click()
    mei.get_by_role("link", name="Request review").click()
    mei.get_by_role("checkbox", name="aiko").check()
    screenshot(mei, "ask")
    mei.get_by_role("button", name="Request review").click()
    mei.wait_for_url("**/plan/")
    open_plan(aiko, task, "source")

    comment(aiko, HOURLY, "That is too often for the gateway.")
    comment(mei, "three more chances", "Give it four chances.")
    comment(aiko, "first decline", "Which line of app.py?")
    expect(aiko.get_by_text("2 pending comments")).to_be_visible()
    expect(mei.get_by_text("1 pending comment")).to_be_visible()
    expect(thread(mei, "too often")).to_have_count(0)
    for page in (aiko, mei):
        page.get_by_role("button", name="Request changes").click()
    expect(aiko.get_by_text("3 not sent to the agent, until mei chooses")).to_be_visible()
    mei.get_by_role("link", name="Send to agent").click()
    screenshot(mei, "send")
    mei.get_by_role("button", name="Send to agent").click()

    for page in (mei, aiko):
        expect(page.get_by_text("Feedback answered")).to_be_visible()
        proof = thread(page, "too often").locator(".diff")
        expect(proof.locator("del mark")).to_have_text("an hourly")
        expect(proof.locator("ins")).to_have_text("Run due retries from a nightly job.")
        expect(thread(page, "four chances")).to_contain_text(
            "Says changed, but these lines are the same"
        )
        expect(thread(page, "Which line")).to_contain_text("left this unanswered")
    assert scripted.of_kind("main")[1].mentions("aiko: That is too often")
    screenshot(mei, "proof")

    aiko.get_by_role("button", name="See changes").click()
    expect(aiko.get_by_text("Since my last review")).to_be_visible()
    expect(aiko.locator(".line.added mark")).to_have_text("a nightly")
    screenshot(aiko, "changes")
    thread(aiko, "too often").get_by_role("button", name="Resolve").click()
    expect(thread(mei, "too often").get_by_text("Resolved")).to_be_visible()
    thread(mei, "Which line").get_by_role("button", name="Reply…").click()
    mei.keyboard.type("The last one.")
    mei.reload()
    thread(mei, "Which line").get_by_role("button", name="Reply", exact=True).click()
    show(aiko, "Rendered")
    expect(thread(aiko, "Which line")).to_contain_text("The last one.")
    aiko.get_by_text("Note", exact=True).click()
    aiko.get_by_label("Note with your review").fill("Ship phase 1 first.")
    aiko.get_by_role("button", name="Approve", exact=True).click()
    expect(mei.locator("#plan-status .badge")).to_have_text("Approved")


def test_ranges_by_shift_click_drag_and_keyboard(page, task, plan, screenshot):
    open_plan(page, task, "source")
    selected = page.locator(".line.selected")
    page.locator("#L3").hover()
    plus(page).click()
    page.locator("#L5").hover()
    plus(page).click(modifiers=["Shift"])
    expect(selected).to_have_count(3)
    expect(page.locator("#L5 + .notes")).to_contain_text("Comment on lines 3–5")
    page.keyboard.type("By shift-click")
    page.get_by_role("button", name="Add comment").click()
    expect(thread(page, "By shift-click")).to_be_visible()

    page.locator("#L13").hover()
    plus(page).hover()
    page.mouse.down()
    page.locator("#L11").hover()
    page.mouse.up()
    expect(selected).to_have_count(3)
    page.keyboard.type("By drag")
    screenshot(page, "review")
    page.keyboard.press("Control+Enter")
    expect(thread(page, "By drag")).to_be_visible()

    for key in ("ArrowDown", "ArrowDown", "Shift+ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.keyboard.type("By keys")
    page.keyboard.press("Control+Enter")
    expect(thread(page, "By keys")).to_be_visible()
    assert [(t["startLine"], t["endLine"]) for t in plan.threads] == [(3, 5), (11, 13), (13, 14)]

    begin_comment(page, HOURLY)
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".comment-form")).to_have_count(0)


def test_rendered_blocks_share_the_sources_lines_and_work_by_touch(sign_in, task, plan, screenshot):
    page = sign_in(viewport={"width": 390, "height": 844}, has_touch=True)
    open_plan(page, task)
    targets = ["Email with a payment link", "A soft decline is retried", "def attempt_key"]
    for text in targets:
        page.locator("#plan-body").get_by_text(text).tap()
        plus(page).tap()
        form(page).get_by_label("Comment").fill(f"On {text[:5]}")
        form(page).get_by_role("button", name="Add comment").tap()
        expect(thread(page, f"On {text[:5]}")).to_be_visible()
    row, item, code = (plan.line_of(text) for text in targets)
    lines = [(one["startLine"], one["endLine"]) for one in plan.threads]
    assert lines == [(row, row), (item, item), (code - 1, code + 2)]
    screenshot(page, "touch")


def test_half_typed_text_survives_everything(server, page, sign_in, task, plan, console):
    open_plan(page, task, "source")
    for number in range(1, 6):
        plan.comment((number, number), f"Pending {number}")
    line = plan.line_of(HOURLY)
    begin_comment(page, HOURLY)
    with page.expect_response(lambda r: "thought" in (r.request.post_data or "")):
        page.keyboard.type("Half a thought")
    page.get_by_text("Give a declined card").click()
    box = page.get_by_placeholder("Leave a comment...")
    box.click()

    plan.edit("## Overview", "New\n\n## Overview")
    expect(page.get_by_text("Plan updated")).to_be_visible()
    expect(page.locator(f"#L{line + 2} + .notes")).to_contain_text(f"Comment on line {line + 2}")
    expect(box).to_be_focused()
    page.keyboard.type(", and more")
    page.reload()
    expect(box).to_have_value("Half a thought, and more")

    page.close()
    server.stop()
    server.start()
    plan.edit("hourly", "nightly")
    elsewhere = sign_in()
    open_plan(elsewhere, task)
    expect(elsewhere.get_by_text("5 pending comments")).to_be_visible()
    expect(form(elsewhere).get_by_label("Comment")).to_have_value(re.compile("^Half a thought"))
    expect(form(elsewhere).locator(".quote")).to_have_text(HOURLY)


def test_editing_deleting_suggesting_and_the_whole_plan(page, task, plan):
    open_plan(page, task)
    comment(page, "three more chances", "First try")
    thread(page, "First try").get_by_text("Edit", exact=True).click()
    page.get_by_label("Your comment").fill("Second try")
    page.get_by_role("button", name="Save").click()
    expect(thread(page, "Second try").locator(".prose")).to_be_visible()
    thread(page, "Second try").get_by_role("button", name="Delete").click()
    expect(page.locator(".thread")).to_have_count(0)

    page.get_by_label("More").click()
    page.get_by_role("button", name="Comment on the whole plan").click()
    page.keyboard.type("Overall fine")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#plan-general .pending")).to_contain_text("Overall fine")

    begin_comment(page, HOURLY)
    form(page).get_by_label("Suggest a change").check()
    expect(form(page).get_by_label("Suggested text")).to_have_value(HOURLY)
    form(page).get_by_label("Suggested text").fill("Run them **nightly**.")
    page.get_by_role("button", name="Apply now").click()
    expect(page.locator("article.prose > p > strong", has_text="nightly")).to_be_visible()
    assert plan["content"] == turns.PLAN.replace(HOURLY, "Run them **nightly**.")


def test_approving_a_replaced_revision_keeps_the_comments_and_opens_the_changes(
    page, task, plan, console
):
    page.route_web_socket("**/ws/**", lambda socket: None)  # connected, but it hears nothing
    open_plan(page, task)
    comment(page, "three more chances", "Keep me")
    plan.edit("hourly", "nightly")
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(page.get_by_text("revision 2, not 1")).to_be_visible()
    expect(page.locator(".line.added")).to_contain_text("nightly")
    expect(page.get_by_text("1 pending comment")).to_be_visible()
    console[:] = [line for line in console if "409" not in line]


def test_the_picker_shows_and_restores_an_old_revision(page, task, plan):
    plan.edit(turns.PLAN[turns.PLAN.index("## Risks") :], "")
    open_plan(page, task, "changes")
    expect(page.locator(".summary li")).to_have_text("RemovedRisks and mitigations")
    show(page, "Rendered")
    expect(page.locator("article.prose")).to_be_visible()
    page.get_by_label("Revision", exact=True).select_option("1")
    expect(page.get_by_role("heading", name="Risks and mitigations")).to_be_visible()
    page.get_by_role("button", name="Restore it").click()
    expect(page.get_by_text("Restored revision 1.")).to_be_visible()
    assert plan["content"] == turns.PLAN


def test_links_copy_and_download_work_on_plain_http(page, task, plan):
    page.add_init_script(
        """delete Navigator.prototype.clipboard; delete Crypto.prototype.randomUUID;
        addEventListener("copy", () => window.copied = document.activeElement.value)"""
    )
    open_plan(page, task, "source")
    page.locator("#L30 > a").click()
    page.locator("#L32 > a").click(modifiers=["Shift"])
    page.get_by_label("More").click()
    page.get_by_role("button", name="Copy a link").click()
    link = until(lambda: page.evaluate("window.copied"))
    assert link.endswith("/revisions/1/?view=source#L30-L32")
    page.goto(link)
    expect(page.locator(".line.selected")).to_have_count(3)

    page.get_by_label("More").click()
    page.get_by_role("button", name="Copy the markdown").click()
    assert until(lambda: page.evaluate("window.copied")) == turns.PLAN
    page.get_by_label("More").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert Path(download.value.path()).read_text() == turns.PLAN
    comment(page, HOURLY, "No secure context needed")


def test_a_form_is_never_hidden_moved_or_given_another_lines_text(page, task, plan):
    plan.edit(
        "## Risks", "<details><summary>More</summary>\n\nFolded text.\n\n</details>\n\n## Risks"
    )
    plan.comment(HOURLY, "An open thread")
    plan.submit("comment")
    open_plan(page, task)
    begin_comment(page, "three more chances")
    form(page).get_by_label("Suggest a change").check()
    expect(form(page).get_by_label("Suggested text")).to_have_value(re.compile("three more"))
    form(page).get_by_label("Suggest a change").uncheck()
    page.locator("summary", has_text="More").click()
    begin_comment(page, "Folded text.")
    form(page).get_by_label("Suggest a change").check()
    expect(form(page).get_by_label("Suggested text")).to_have_value("Folded text.")
    form(page).get_by_label("Suggest a change").uncheck()

    form(page).get_by_label("Comment").fill("Inside")
    plan.edit("three more", "four more")
    expect(page.get_by_text("Plan updated")).to_be_visible()
    expect(form(page).get_by_label("Comment")).to_be_focused()

    show(page, "Source")
    begin_comment(page, "first decline")
    page.keyboard.type("Stays on nine")
    page.locator("#L13 > a").click()
    page.locator("#L14 > a").click(modifiers=["Shift"])
    assert page.url.endswith("#L13-L14")
    expect(page.locator("#L9 + .notes .comment-form")).to_have_count(1)

    thread(page, "An open thread").get_by_role("button", name="Reply…").click()
    plan.patch(f"threads/{plan.threads[0]['id']}", {"resolved": True})
    expect(thread(page, "An open thread").get_by_text("Resolved")).to_be_visible()
    expect(page.get_by_label("Reply")).to_be_focused()
