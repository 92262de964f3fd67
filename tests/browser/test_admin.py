import pytest
from playwright.sync_api import expect

from tests.support import axe, every_model
from tests.support.admin import url_of
from tests.support.sandbox import ROOT

pytestmark = pytest.mark.full

NARROW, WIDE = ("dark", 390), ("light", 1440)
TOO_WIDE = """() => [document.documentElement, document.querySelector("main")]
  .some((one) => one.scrollWidth > innerWidth)"""


@pytest.fixture
def check(page, screenshot):
    found = []

    def check(name, looks=(NARROW, WIDE)):
        page.wait_for_load_state()
        screenshot(page, f"admin-{name}")
        for scheme, width in looks:
            page.set_viewport_size({"width": width, "height": 900})
            found.extend(f"{name}, {one}" for one in axe.serious_faults(page, [scheme]))
            if page.evaluate(TOO_WIDE):
                found.append(f"{name} scrolls sideways at {width}")

    check.found = found
    return check


@pytest.fixture
def fill(server, api):
    def fill():
        script = "from tests.support.every_model import add; add(1); add(2)"
        done = server.command("shell", "-c", script, PYTHONPATH=str(ROOT))
        assert done.returncode == 0, done.stderr

    return fill


@pytest.mark.timeout(600)
def test_every_models_pages_are_accessible(page, server, fill, check):
    """In one look, since their templates are those that the next test sees in both."""
    fill()
    for model in every_model.models():
        page.goto(server.url + url_of(model))
        check(f"{model._meta.model_name}-list", [NARROW])
        page.locator("#result_list tbody th a").first.click()
        expect(page.get_by_role("link", name="History")).to_be_visible()
        check(model._meta.model_name, [NARROW])
    assert check.found == []


def test_an_admin_looks_around_and_acts(page, server, fill, check):
    def act(label):
        page.locator(".action-select").first.check()
        page.get_by_label("Action:").select_option(label=label)
        with page.expect_navigation():
            page.get_by_role("button", name="Go").click()

    def visit(path, name):
        page.goto(f"{server.url}/admin/{path}")
        check(name)

    for name in ("Admin", "Users"):
        page.get_by_role("link", name=name).click()
    page.get_by_role("link", name="mei").last.click()
    expect(page.get_by_text("full trust")).to_be_visible()
    visit("status/", "status-empty")
    visit("workspaces/task/", "list-empty")
    visit("planning/", "app")
    visit("workspaces/membership/add/", "add-role")
    visit("workspaces/user/add/", "add-person")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".errornote")).to_be_visible()
    check("form-errors")
    fill()
    visit("workspaces/task/?q=onerror&status__exact=backlog", "search")
    act("Delete selected tasks")
    check("delete")
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Deleted: 1 task.")).to_be_visible()
    act("Clean up worktrees (the work is saved first)")
    check("message")
    page.goto(f"{server.url}/admin/workspaces/user/?q=mei")
    act("Make a password reset link")
    expect(page.locator(".secret")).to_contain_text(server.url)
    check("reset")
    visit("workspaces/user/1/history/", "history")
    visit("", "index")
    page.get_by_role("link", name="See the status").click()
    page.get_by_role("button", name="Measure now").click()
    expect(page.get_by_text("Each node is measuring")).to_be_visible()
    check("status")
    page.get_by_role("link", name="Back to banto").click()
    expect(page.locator("#nav")).to_be_attached()
    assert check.found == []
