import pytest
from playwright.sync_api import expect

from tests.browser.conftest import visit
from tests.browser.test_review import comment, thread
from tests.support import services, turns
from tests.support.reviews import Reader
from tests.support.server import PASSWORD

pytestmark = pytest.mark.full


@pytest.fixture
def nginx(server):
    server.port = services.free_port()
    with services.Nginx(server.port) as proxy:
        server.env["BANTO_URL"] = proxy.url
        yield proxy


def test_nothing_is_lost_behind_a_tls_proxy_that_cuts_idle_sockets(nginx, api, task, new_page):
    api.put(f"/tasks/{task['id']}/plan", {"content": turns.PLAN})
    plan, page = Reader(api, task["id"]), new_page(ignore_https_errors=True)
    page.goto(task["url"])
    page.get_by_label("Username").fill("mei")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_selector("#plan-body")
    assert page.url.startswith(nginx.url)
    secure = {cookie["name"] for cookie in page.context.cookies() if cookie["secure"]}
    assert secure >= {"banto_session", "csrftoken"}

    visit(page, page.url)
    comment(page, "an hourly job", "Too often.")
    page.wait_for_selector("body:not([data-connected])")
    plan.edit("three more", "four more")
    page.wait_for_selector("body[data-connected]")
    expect(page.locator("#plan-body")).to_contain_text("four more")
    page.get_by_role("button", name="Request changes").click()
    expect(thread(page, "Too often.").get_by_text("Pending")).to_have_count(0)
    assert len(plan.items("reviews")) == 1
