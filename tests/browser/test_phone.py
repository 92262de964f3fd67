import pytest
from playwright.sync_api import expect

from tests.support import people, turns
from tests.support.chat import Chat

pytestmark = pytest.mark.full


@pytest.fixture
def phone(sign_in):
    return sign_in(viewport={"width": 390, "height": 664}, has_touch=True, is_mobile=True)


def test_a_tap_leaves_the_cursor_where_the_typing_goes_on(phone, api, project, task):
    people.invite(api, project["id"], "aiko", "reviewer")
    api.put(f"/tasks/{task['id']}/plan", {"content": turns.PLAN})
    phone.goto(f"{task['url']}plan/")
    phone.locator("#note-toggle").tap()
    phone.keyboard.type("Start on Monday.")
    expect(phone.get_by_label("Note with your review")).to_have_value("Start on Monday.")

    phone.get_by_text("Give a declined card").tap()
    phone.locator("#add-comment").tap()
    phone.keyboard.type("Sooner, @ai")
    phone.locator(".choices-menu").get_by_text("aiko").tap()
    phone.keyboard.type("please")
    expect(phone.get_by_placeholder("Leave a comment...")).to_have_value("Sooner, @aiko please")
    expect(phone.get_by_label("Suggest a change")).not_to_be_checked()


def test_a_short_screen_shows_the_choice_of_workflow_and_has_room_for_the_plan(
    phone, api, task, scripted, screenshot
):
    phone.goto(task["url"])
    expect(phone.get_by_role("radio", checked=True).first).to_be_in_viewport()
    scripted.add(turns.write_plan(), "Done.")
    Chat(api, task["id"]).wait_for("idle")
    for width, height in ((390, 664), (844, 390), (932, 430)):
        phone.set_viewport_size({"width": width, "height": height})
        phone.goto(f"{task['url']}plan/")
        assert 0.5 < phone.locator("#plan-text").bounding_box()["height"] / height < 1
        approve = phone.locator("#approve")
        approve.scroll_into_view_if_needed()
        expect(approve).to_be_in_viewport(ratio=1)
        screenshot(phone, f"short-{width}")
