import base64

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import visit
from tests.support import people
from tests.support.chat import Chat
from tests.support.images import PNG
from tests.support.waiting import until

pytestmark = pytest.mark.full


@pytest.fixture
def add(api, project):
    def add(*titles, **fields):
        for title in reversed(titles):
            api.post("/tasks", {"projectId": project["id"], "title": title, **fields})

    return add


def titles(page, column):
    return page.get_by_role("region", name=column, exact=True).locator(".card h3")


def card(page, title):
    return page.locator("#board .card").filter(has=page.get_by_text(title, exact=True))


def pick_up(page, title):
    box = card(page, title).bounding_box()
    page.mouse.move(box["x"] + 60, box["y"] + 40)
    page.mouse.down()
    page.mouse.move(box["x"] + 70, box["y"] + 45, steps=4)
    page.wait_for_selector("#board .sortable-ghost")


def drop_at_top(page, status):
    box = page.locator(f"#cards-{status}").bounding_box()
    page.mouse.move(box["x"] + 60, box["y"] + 12, steps=12)
    page.wait_for_selector(f"#cards-{status} > .sortable-ghost:first-child")
    page.mouse.up()


def test_two_people_drag_at_once_and_both_moves_survive(api, project, add, sign_in, screenshot):
    people.invite(api, project["id"], "tomas", "developer")
    add("One", "Two", "Three", "Four")
    mei, tomas = (visit(sign_in(name), project["url"]) for name in ("mei", "tomas"))

    pick_up(mei, "Two")
    pick_up(tomas, "Four")
    with mei.expect_response(lambda response: response.url.startswith(project["url"])):
        drop_at_top(tomas, "backlog")
    expect(mei.locator("#board .sortable-ghost")).to_have_count(1)
    drop_at_top(mei, "ready")
    for page in (mei, tomas, visit(mei, project["url"])):
        expect(titles(page, "Backlog")).to_have_text(["Four", "One", "Three"])
        expect(titles(page, "Ready")).to_have_text(["Two"])

    tomas.keyboard.press("j")
    tomas.keyboard.press("m")
    screenshot(tomas, "move-menu")
    tomas.get_by_role("button", name="Down").press("Enter")
    expect(titles(mei, "Backlog")).to_have_text(["One", "Four", "Three"])
    expect(tomas.locator(":focus")).to_have_text("Four")


def test_a_card_moves_by_touch(project, add, sign_in):
    add("One", "Two")
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
    page = visit(sign_in(**phone), project["url"])
    screen = page.context.new_cdp_session(page)

    def touch(kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    start, end = (card(page, title).bounding_box()["y"] for title in ("Two", "One"))

    def drag_up():
        touch("touchStart", (80, start + 40))
        page.wait_for_selector(".sortable-chosen")
        for y in range(int(start) + 30, int(end), -8):
            touch("touchMove", (80, y))
        page.wait_for_selector(".cards > .sortable-ghost:first-child")

    drag_up()
    with page.expect_response(lambda response: response.url.startswith(project["url"])):
        touch("touchCancel")
    expect(titles(page, "Backlog")).to_have_text(["One", "Two"])
    expect(titles(visit(page, project["url"]), "Backlog")).to_have_text(["One", "Two"])

    drag_up()
    with page.expect_response("**/move/"):
        touch("touchEnd")
    expect(titles(visit(page, project["url"]), "Backlog")).to_have_text(["Two", "One"])

    card(page, "One").get_by_role("button").tap()
    with page.expect_response("**/move/"):
        page.locator("#move-menu").get_by_role("button", name="Ready").tap()
    expect(titles(visit(page, project["url"]), "Ready")).to_have_text(["One"])


def test_done_asks_first_and_cancelling_puts_the_card_back(page, api, project, task, screenshot):
    Chat(api, task["id"]).wait_for("idle")
    visit(page, project["url"])
    for button, column in (("Cancel", "Planning"), ("Move to Done", "Done")):
        pick_up(page, task["title"])
        drop_at_top(page, "done")
        expect(page.get_by_role("dialog")).to_contain_text("1 uncommitted file will be saved")
        screenshot(page, "finish")
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("dialog")).to_be_hidden()
        expect(titles(page, column)).to_have_count(1)


def test_quick_add_filters_and_long_columns(page, project, add):
    add(*(f"Task {number}" for number in range(60)), status="ready")
    add("Round totals", labels=["tax"])
    visit(page, project["url"])
    for count in (15, 30):
        expect(titles(page, "Ready")).to_have_count(count)
        page.locator("#cards-ready").evaluate("list => list.scrollTo(0, list.scrollHeight)")
    expect(titles(page, "Ready")).to_have_count(60)

    page.get_by_label("Add a task to Backlog").click()
    for title in ("請求書の再送", "Second"):
        page.keyboard.type(title)
        page.keyboard.press("Enter")
        expect(card(page, title)).to_be_visible()
    expect(titles(page, "Ready")).to_have_count(60)

    page.keyboard.press("Escape")
    page.keyboard.press("/")
    page.keyboard.type("請求")
    expect(page.locator(".card h3")).to_have_text(["請求書の再送"])
    page.get_by_label("Search tasks").clear()
    page.get_by_label("Label", exact=True).select_option("tax")
    expect(page).to_have_url(f"{project['url']}?label=tax")
    page.reload()
    expect(page.locator(".card h3")).to_have_text(["Round totals"])
    expect(page.get_by_label("Label", exact=True)).to_have_value("tax")


def test_a_pasted_image_and_a_mention_in_a_description(page, api, project):
    aiko = people.invite(api, project["id"], "aiko", "reviewer")
    visit(page, project["url"]).keyboard.press("c")
    page.get_by_label("Title").fill("Match the mock-up")
    description = page.get_by_label("Description")
    description.press_sequentially("For @ai")
    expect(page.get_by_role("button", name="aiko")).to_be_visible()
    description.press("Enter")
    paste = """(field, image) => {
        const clipboardData = new DataTransfer();
        const bytes = Uint8Array.from(atob(image), (letter) => letter.charCodeAt(0));
        clipboardData.items.add(new File([bytes], "mock.png", {type: "image/png"}));
        field.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
    }"""
    description.evaluate(paste, base64.b64encode(PNG).decode())
    until(lambda: description.input_value().startswith("For @aiko ![mock.png](/attachments/"))
    page.get_by_role("button", name="Create task").click()
    expect(page.get_by_alt_text("mock.png")).to_have_js_property("naturalWidth", 64)
    assert aiko.get("/inbox")["items"][0]["kind"] == "mention"


def test_a_slow_or_broken_link_loses_nothing_and_fakes_nothing(page, console, project):
    visit(page, project["url"]).get_by_label("Add a task to Backlog").click()
    held = []
    page.route("**/tasks/add/", lambda route: held.append(route), times=1)
    page.keyboard.type("Docs\nTests\nDeploy\n")
    until(lambda: page.evaluate("1") and held)[0].continue_()
    expect(titles(page, "Backlog")).to_have_text(["Deploy", "Tests", "Docs"])

    page.context.set_offline(True)
    pick_up(page, "Tests")
    drop_at_top(page, "ready")
    expect(page.get_by_text("could not be reached")).to_be_visible()
    expect(titles(page, "Backlog")).to_have_text(["Deploy", "Tests", "Docs"])
    page.close()
    console[:] = [line for line in console if "DISCONNECTED" not in line and "htmx" not in line]


def test_back_shows_the_page_and_not_its_fragment(page, api, project, task):
    visit(page, f"{project['url']}?q=retry")
    with page.expect_response(
        lambda response: "hx-request" in response.request.headers and "q=" in response.url
    ):
        api.patch(f"/tasks/{task['id']}", {"status": "ready"})
    card(page, task["title"]).click()
    page.wait_for_selector("#task-header")
    page.go_back()
    expect(page.get_by_role("link", name="Dashboard")).to_be_visible()
