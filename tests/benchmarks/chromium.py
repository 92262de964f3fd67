"""Timing pages from inside headless Chromium, so that no figure holds Playwright's own time."""

import json
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import urljoin

import psutil

from tests.browser.conftest import QUIET, chromium_path

# Resolves with the moment at which Chromium presented the first frame in which `selector` matches
# something on the screen that holds `text`. Element Timing reports it for a dot put in that frame.
PAINTED = """(selector, text = "") => new Promise((resolve, reject) => {
  setTimeout(reject, 60000, new Error(`${selector} did not show`));
  const isOnScreen = (element) => {
    const { top, bottom, height } = element.getBoundingClientRect();
    return height > 0 && bottom > 0 && top < innerHeight
      && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  };
  const look = () => {
    const element = document.querySelector(selector);
    const isShown = element?.textContent.includes(text) && isOnScreen(element);
    if (!isShown) return requestAnimationFrame(look);
    const dot = Object.assign(document.createElement("div"), { textContent: "." });
    dot.setAttribute("elementtiming", "dot");
    dot.style.cssText = "position: fixed; top: 0; font: 10px system-ui";
    document.documentElement.append(dot);
    new PerformanceObserver((entries, observer) => {
      const { renderTime } = entries.getEntries()[0];
      resolve({ sinceNavigation: renderTime, at: Date.now() - performance.now() + renderTime });
      observer.disconnect();
      dot.remove();
    }).observe({ type: "element" });
  };
  requestAnimationFrame(look);
})"""


@dataclass
class Visit:
    url: str
    selector: str
    cookies: dict = field(default_factory=dict)


def launch(playwright):
    return playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)


@contextmanager
def cold_page(browser, url, cookies):
    """A blank page in a context of its own: no cache, no connection, no compiled script."""
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        site = urljoin(url, "/")
        context.add_cookies([{"name": n, "value": v, "url": site} for n, v in cookies.items()])
        yield context.new_page()


def settle():
    """A new context starts processes of its own, which would compete with the page."""
    for _ in range(30):
        if psutil.cpu_percent(0.1) <= 15:
            return


def time_to_visible(browser, visit):
    with cold_page(browser, visit.url, visit.cookies) as page:
        page.add_init_script(f"window.painted = ({PAINTED})({json.dumps(visit.selector)})")
        settle()
        assert page.goto(visit.url, timeout=120_000).ok, visit.url
        return page.evaluate("painted")["sinceNavigation"]


def bytes_of_script_and_style(browser, visit):
    """All that the page fetches of either, up to the moment that it is live and at rest."""
    with cold_page(browser, visit.url, visit.cookies) as page:
        responses = []
        page.on("response", lambda response: responses.append(response))
        page.goto(visit.url, wait_until="networkidle")
        kinds = ("script", "stylesheet")
        return sum(len(one.body()) for one in responses if one.request.resource_type in kinds)
