"""Chromium against a real `banto serve`. Any console error fails the test."""

import json
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.sandbox import ROOT
from tests.support.server import PASSWORD

GET_CHROMIUM = (
    "These tests need Chromium. Install it (apt install chromium), set CHROMIUM to its path, "
    "or run `.venv/bin/playwright install chromium` and set CHROMIUM to what that downloads."
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    assert path, GET_CHROMIUM
    return path


@pytest.fixture
def browser():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)


@pytest.fixture
def console():
    """Errors so far. A test that provokes a refusal takes its line out."""
    return []


@pytest.fixture
def new_page(server, browser, console):
    def new_page(**options):
        page = browser.new_page(**{"viewport": {"width": 1440, "height": 900}, **options})
        page.on("console", lambda line: line.type == "error" and console.append(line.text))
        page.on("pageerror", lambda error: console.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    yield new_page
    assert console == []


@pytest.fixture
def api(served_api):
    return served_api


@pytest.fixture
def sign_in(server, api, new_page):
    def sign_in(name="mei", **options):
        page = new_page(**options)
        page.goto(f"{server.url}/login/")
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_selector("#nav", state="attached")
        return page

    return sign_in


@pytest.fixture
def page(sign_in):
    return sign_in()


@pytest.fixture
def project(api, repository):
    return api.post("/projects", {"name": "Billing service", "repository": str(repository)})


@pytest.fixture
def task(api, project):
    return api.post("/tasks", {"projectId": project["id"], "title": "Retry failed payments"})


@pytest.fixture
def screenshot():
    """With SCREENSHOTS set to a folder, saves the page wide and light, and narrow and dark."""

    def screenshot(page, name):
        if folder := os.environ.get("SCREENSHOTS"):
            size = page.viewport_size
            page.screenshot(path=Path(folder, f"{name}.png"))
            page.set_viewport_size({"width": 390, "height": 844})
            page.emulate_media(color_scheme="dark")
            page.screenshot(path=Path(folder, f"{name}-phone.png"))
            page.set_viewport_size(size)
            page.emulate_media(color_scheme="light")

    return screenshot


@pytest.fixture
def world(server, api, repository):
    """Fills the server with a lived-in project. Gives the addresses of its pages, by name."""
    code = (
        "import json; from tests.support.world import World; "
        f"print(json.dumps(World(User.objects.get(), {str(repository)!r}).pages))"
    )
    made = server.command("shell", "-c", code, PYTHONPATH=str(ROOT))
    assert made.returncode == 0, made.stderr
    return {
        name: server.url + path for name, path in json.loads(made.stdout.splitlines()[-1]).items()
    }


def visit(page, url):
    page.goto(url)
    page.wait_for_selector("body[data-connected]")
    return page
