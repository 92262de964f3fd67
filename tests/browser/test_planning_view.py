import pytest
from playwright.sync_api import expect

from tests.browser.conftest import visit
from tests.support import repos, turns
from tests.support.chat import Chat

pytestmark = pytest.mark.full

LONG_PLAN = "# Long\n\n" + "".join(f"## Section {n}\n\nText of {n}.\n\n" for n in range(80))


def open_task(page, task):
    page.goto(task["url"])
    page.wait_for_selector("body[data-connected]")


@pytest.fixture
def chat(api, task, scripted):
    scripted.add(turns.write_plan(LONG_PLAN), "Drafted.")
    chat = Chat(api, task["id"])
    chat.wait_for("idle")
    return chat


def test_an_update_keeps_the_readers_place_and_typed_text(page, task, chat):
    open_task(page, task)
    page.get_by_label("Message").fill("Half a thought")
    reading = page.get_by_role("heading", name="Section 40")
    reading.evaluate("heading => heading.scrollIntoView()")
    before = reading.bounding_box()["y"]

    added = "# Longer\n\n## New\n\nA paragraph.\n\nAnd another.\n"
    chat.plan_file.write_text(LONG_PLAN.replace("# Long\n", added))
    expect(page.locator(".document-bar h2")).to_have_text("Longer")
    assert reading.bounding_box()["y"] == pytest.approx(before, abs=2)
    chat.send("From somebody else")
    expect(page.get_by_text("(end of script)")).to_be_visible()
    expect(page.get_by_label("Message")).to_have_value("Half a thought")
    expect(page.get_by_label("Message")).to_be_focused()
    page.reload()
    expect(page.get_by_label("Message")).to_have_value("Half a thought")


def test_the_split_and_the_view_are_remembered(page, task, chat, screenshot):
    open_task(page, task)
    pane, plan = page.get_by_role("region", name="Chat"), page.get_by_role("region", name="Plan")
    assert pane.bounding_box()["width"] == pytest.approx(plan.bounding_box()["width"], abs=2)
    expect(page.get_by_role("button", name="Rendered")).to_have_attribute("aria-current", "true")
    expect(page.locator(".document-bar")).to_contain_text("s ago")

    page.get_by_role("separator").hover()
    page.mouse.down()
    page.mouse.move(560, 400)
    page.mouse.up()
    width = pane.bounding_box()["width"]
    assert width < 530
    page.get_by_role("button", name="Source").click()
    expect(page.locator("#L3")).to_have_text("3## Section 0")
    open_task(page, task)
    expect(page.locator("#L3")).to_be_visible()
    assert pane.bounding_box()["width"] == width
    page.get_by_text("Details").click()
    expect(page.get_by_label("Status")).to_be_visible()
    screenshot(page, "source")


def test_with_no_socket_the_page_polls(page, task, chat):
    page.route_web_socket("**/ws/**", lambda socket: socket.close())
    page.goto(task["url"])
    chat.plan_file.write_text("# Polled\n")
    expect(page.locator(".document-bar h2")).to_have_text("Polled")


def test_several_choices_and_free_text(page, api, task, scripted):
    several = turns.question("Whom do we tell?", several=True, options=("Support", "Finance"))
    scripted.add(turns.ask(turns.question(), several), "Thanks.")
    Chat(api, task["id"])
    open_task(page, task)
    page.get_by_role("radio", name="Cancel it").check()
    page.get_by_label("Your own answer").first.fill("Downgrade")
    page.get_by_role("checkbox", name="Support").check()
    page.get_by_role("checkbox", name="Finance").check()
    page.get_by_label("Your own answer").last.fill("Legal")
    page.get_by_role("button", name="Answer").click()

    expect(page.get_by_text("Thanks.")).to_be_visible()
    expect(page.locator(".answered p")).to_have_text(["Downgrade", "Support, Finance, Legal"])


def test_stop_and_an_input_methods_enter(page, api, task, scripted, hold):
    scripted.add({"text": "Thinking aloud", "hold": hold})
    chat = Chat(api, task["id"])
    open_task(page, task)
    expect(page.get_by_text("Thinking aloud")).to_be_visible()
    message = page.get_by_label("Message")
    message.fill("再送")
    message.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()
    expect(message).to_have_value("再送")
    assert chat.texts("user") == ["Plan the retries."]


def test_a_failure_shows_its_remedy_and_retries(page, api, task, scripted, screenshot):
    scripted.add({"status": 400, "text": "Your credit balance is too low"}, "Working now.")
    Chat(api, task["id"])
    open_task(page, task)
    expect(page.get_by_text("no credit left")).to_be_visible()
    screenshot(page, "failed")
    page.get_by_role("button", name="Retry").click()
    expect(page.get_by_text("Working now.")).to_be_visible()
    expect(page.get_by_text("Plan the retries.")).to_have_count(1)


def test_it_offers_the_plans_of_the_branch_that_is_picked(page, task, repository, screenshot):
    repos.git(repository, "switch", "--quiet", "-c", "ideas")
    repos.commit(repository, {"planning/older.md": "# An older plan\n"})
    open_task(page, task)
    page.get_by_label("Start from branch").select_option("ideas")
    page.get_by_role("radio", name="Continue planning/older.md").check()
    screenshot(page, "continue")
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".document-bar h2")).to_have_text("An older plan")


def test_a_phone_reaches_the_chat_the_plan_and_the_details(sign_in, task, chat):
    page = sign_in(viewport={"width": 390, "height": 844}, has_touch=True)
    open_task(page, task)
    expect(page.get_by_role("heading", name="Section 0")).to_be_visible()
    page.locator(".pane-switch").get_by_text("Chat").tap()
    expect(page.get_by_text("Drafted.")).to_be_visible()
    page.get_by_text("Details").tap()
    expect(page.get_by_label("Status")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_message_begun_before_a_question_is_not_its_answer(page, api, task, scripted, hold):
    scripted.add({"text": "One thing.", "hold": hold, **turns.ask()})
    chat = Chat(api, task["id"])
    open_task(page, task)
    page.get_by_label("Message").fill("Also the refunds table")
    hold.set()
    expect(page.get_by_text("Needs an answer")).to_be_visible()
    page.get_by_label("Message").press("Enter")
    expect(page.get_by_text("Queued")).to_be_visible()
    assert chat["status"] == "waiting"


def test_ctrl_y_goes_to_the_plan_unless_one_is_typing(page, api, task):
    Chat(api, task["id"]).wait_for("idle")
    visit(page, f"{task['url']}activity/").keyboard.press("Control+y")
    page.get_by_label("Message").press("Control+y")
    expect(page.get_by_label("Message")).to_be_focused()
    page.get_by_role("button", name="Send").press("Control+y")
    expect(page.locator("#plan-text")).to_be_focused()
