import pytest

from tests.browser.conftest import visit
from tests.support import axe

pytestmark = [pytest.mark.full, pytest.mark.timeout(600)]

TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll("main > .scroll")]
    .some((one) => one.scrollWidth > one.clientWidth)"""


def faults_of(page, name, screenshot):
    screenshot(page, name)
    faults = axe.serious_faults(page)
    page.set_viewport_size({"width": 390, "height": 844})
    faults += ["it scrolls sideways on a phone"] * page.evaluate(TOO_WIDE)
    page.set_viewport_size({"width": 1440, "height": 900})
    return [f"{name}, {fault}" for fault in faults]


def test_every_page_of_a_lived_in_project(world, page, screenshot):
    faults = []
    for name, url in world.items():
        faults += faults_of(visit(page, url), f"full-{name}", screenshot)
    visit(page, world["dashboard"])
    for name in ("Answer", "Review", "Decide"):
        page.locator("#needs summary").get_by_text(name).click()
    page.wait_for_selector("#needs .prose")
    faults += faults_of(page, "full-dashboard-open", screenshot)
    page.keyboard.press("?")
    faults += faults_of(page, "full-shortcuts", screenshot)
    assert not faults, "\n".join(faults)


def test_pages_with_nothing_on_them_yet(page, new_page, server, api, project, screenshot):
    faults, board = [], f"/projects/{project['id']}"
    paths = {"dashboard": "/", "inbox": "/inbox/", "search": "/search/", "board": f"{board}/"}
    paths |= {"members": f"{board}/members/", "deleted": f"{board}/deleted/"}
    for name, path in paths.items():
        faults += faults_of(visit(page, server.url + path), f"empty-{name}", screenshot)
    stranger = new_page()
    invitation = api.post(f"{board}/invitations", {"role": "reviewer"})["url"]
    reset = api.post("/users/1/password-reset")["url"]
    for name, url in {"login": server.url, "invitation": invitation, "reset": reset}.items():
        stranger.goto(url)
        faults += faults_of(stranger, f"empty-{name}", screenshot)
    assert not faults, "\n".join(faults)
