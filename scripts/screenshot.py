"""Takes the README's picture from the demo. It needs `scripts/install dev` and Chromium."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

PICTURE = Path(__file__).resolve().parent.parent / "docs/screenshot.png"


def take(link: str) -> None:
    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1440, "height": 860})
        page.goto(link)
        page.get_by_role("link", name="Retry failed card payments").click()
        expect(page.get_by_text("Only the plan changed")).to_be_visible(timeout=60_000)
        page.reload()  # so that nothing is marked as new
        expect(page.get_by_text("I worked that in.").last).to_be_visible()
        page.screenshot(path=PICTURE)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "banto", "demo", "--port=0", f"--dir={folder}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
            try:
                take(next(line for line in demo.stdout or () if "ready at" in line).split()[-1])
            finally:
                demo.terminate()


if __name__ == "__main__":
    main()
