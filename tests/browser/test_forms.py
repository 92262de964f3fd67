import pytest
from playwright.sync_api import expect

from tests.support import turns
from tests.support.chat import Chat

pytestmark = pytest.mark.full


def take_refusal(console, status):
    """The browser and htmx each log a refused request."""
    assert console
    console[:] = [line for line in console if str(status) not in line]


def test_a_bad_repository_loses_nothing_that_was_typed(page, console, tmp_path, screenshot):
    page.get_by_label("Repository", exact=True).fill(str(tmp_path))
    page.get_by_label("Name").fill("Billing")
    page.get_by_label("GitHub token").fill("pasted-once")
    page.get_by_role("button", name="Add project").click()
    expect(page.get_by_text("is not a git repository")).to_be_visible()
    expect(page.get_by_label("Name")).to_have_value("Billing")
    expect(page.get_by_label("GitHub token")).to_have_value("pasted-once")
    screenshot(page, "refused")
    take_refusal(console, 422)


def test_a_message_over_the_limit_stays_in_its_box(page, console, api, task):
    Chat(api, task["id"]).wait_for("idle")
    page.goto(task["url"])
    text = "word " * 110_000
    page.get_by_label("Message").evaluate("(box, text) => box.value = text", text)
    page.get_by_label("Message").dispatch_event("input")
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_text("at most 512 KiB")).to_be_visible()
    assert page.get_by_label("Message").input_value() == text
    take_refusal(console, 413)


def test_a_task_is_finished_deleted_and_restored_with_the_board_following(
    page, sign_in, api, project, task, screenshot
):
    chat = Chat(api, task["id"])
    chat.wait_for("idle")
    board = sign_in()
    screenshot(board, "home")
    board.goto(project["url"])
    page.goto(task["url"])
    page.get_by_text("Details").click()

    page.get_by_label("Status").select_option("Done")
    page.get_by_role("button", name="Move to Done").click()
    expect(page.get_by_text("Saved and removed")).to_be_visible()
    expect(board.get_by_role("region", name="Done").locator(".card")).to_have_count(1)
    page.get_by_label("Status").select_option("Planning")
    expect(page.get_by_role("complementary")).to_contain_text("bil-1-retry-failed-payments")
    assert chat.plan_file.exists()

    page.get_by_role("button", name="Delete").click()
    expect(board.locator(".card")).to_have_count(0)
    page.get_by_role("link", name="1 deleted").click()
    screenshot(page, "deleted")
    page.get_by_role("button", name="Restore").click()
    expect(board.locator(".card")).to_have_count(1)


def test_settings_the_manual_and_the_admin_open(page, project, screenshot):
    page.goto(project["url"])
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("GitHub repository").fill("https://github.com/kura/billing")
    screenshot(page, "settings")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("kura/billing")).to_be_visible()
    page.get_by_role("link", name="Manual").click()
    page.get_by_role("link", name="Security").first.click()
    expect(page.get_by_role("heading", name="The guard")).to_be_visible()
    screenshot(page, "manual")
    page.get_by_role("link", name="Admin").click()
    page.get_by_role("link", name="Users").click()
    page.get_by_role("link", name="mei").last.click()
    expect(page.get_by_text("full trust")).to_be_visible()


def test_publish_waits_for_an_edit_that_was_refused(page, console, api, task):
    api.put(f"/tasks/{task['id']}/plan", {"content": turns.PLAN})
    api.post(f"/tasks/{task['id']}/plan/finalize", {"revision": 1})
    page.goto(f"{task['url']}tickets/")
    page.get_by_role("button", name="Outline from the plan").click()
    page.get_by_label("Details of this ticket").first.click()
    page.get_by_label("Labels").fill("x" * 60)
    page.get_by_role("button", name="Publish 2 cards").click()
    expect(page.get_by_text("was not saved")).to_contain_text("at most 50")
    assert api.get(f"/tasks/{task['id']}/tickets")["items"][0]["state"] == "draft"
    page.get_by_label("Labels").fill("payments")
    page.get_by_role("button", name="Publish 2 cards").click()
    expect(page.get_by_role("link", name="Created BIL-")).to_have_count(2)
    take_refusal(console, 422)
