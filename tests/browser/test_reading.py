import pytest
from playwright.sync_api import expect

from tests.browser.test_review import comment, open_plan, thread
from tests.support import long_plan

pytestmark = pytest.mark.full

WIDE = "|" + "|".join(f"Column {n}" for n in range(12)) + "|\n" + "|---" * 12 + "|\n"
RICH = f"""\
---
status: draft
---
# Everything at once

> [!WARNING]
> Returns `List<User>`, or List<User> in prose.<br>Second line. <!-- hidden -->

```mermaid
graph LR
  A[Decline<br>soft] --> B{{Retry?}}
```

```mermaid
graph LR
  A --> --> broken
```

<details><summary>More</summary>

Folded text.

</details>

{WIDE}
## Phase 1: Start

Files: `nowhere/gone.py`

1. One
   - [x] Nested
"""


def test_a_rich_plan_reads_as_on_github(page, api, task, tmp_path, screenshot):
    (tmp_path / "plan.md").write_bytes(RICH.replace("\n", "\r\n").encode("utf-16"))
    page.goto(task["url"])
    page.get_by_role("link", name="Import a plan instead").click()
    page.get_by_label("Upload a file").set_input_files(tmp_path / "plan.md")
    screenshot(page, "import")
    page.get_by_role("button", name="Import", exact=True).click()

    drawn, broken = page.locator("figure.diagram").first, page.locator("figure.diagram").last
    expect(drawn.locator("img")).to_be_visible()
    assert (
        drawn.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)")
        > 100
    )
    expect(broken).to_contain_text("could not be drawn")
    expect(broken.get_by_text("A --> --> broken")).to_be_visible()
    expect(page.locator(".markdown-alert")).to_contain_text("or List<User> in prose")
    expect(page.get_by_text("Folded text.")).to_be_hidden()
    expect(page.locator(".warning")).to_have_text(
        [
            "Phase 1 has no acceptance criteria.",
            "nowhere/gone.py does not exist. Correct the path, or mark it as new.",
        ]
    )
    screenshot(page, "rich")

    page.set_viewport_size({"width": 390, "height": 844})
    page.get_by_text("Column 11").scroll_into_view_if_needed()
    expect(page.get_by_text("Column 11")).to_be_in_viewport()
    assert page.locator("#plan-text").evaluate("pane => pane.scrollWidth") == 390


def test_a_very_long_plan_with_many_threads(page, api, task):
    plan, requests = long_plan.with_threads(api, task["id"]), []
    page.on("request", lambda request: requests.append(request.url))

    open_plan(page, task, "source")
    expect(page.locator(".thread")).to_have_count(200)
    page.get_by_label("Outline").first.click()
    page.get_by_role("link", name="Phase 400: Do it").click()
    expect(page.get_by_text("Step 3 of part 400")).to_be_in_viewport()
    comment(page, "Step 3 of part 400", "Deep in the plan")

    plan.edit("# Long\n", "# Long\n\nA new opening.\n")
    # Not `expect`, which describes the whole page after each miss, and so starves it.
    page.wait_for_selector("#banner-news")
    expect(thread(page, "Deep in the plan")).to_be_in_viewport()
    page.get_by_role("button", name="Rendered").click()
    page.wait_for_selector("#plan-body[data-view=rendered]")
    expect(page.locator("li .thread", has_text="Deep in the plan")).to_be_in_viewport()
    assert not [url for url in requests if "mermaid" in url]


BLOCKS = ["# Title", "One.", "- a\n- b", "Twice.", "| x |\n|---|\n| 1 |", "Twice.", "```\nend\n```"]
VERSIONS = [
    [BLOCKS[0], "New.\nOn two lines.", *BLOCKS[1:]],
    [BLOCKS[0], *BLOCKS[3:]],
    BLOCKS[::-1],
    [block.replace("One", "**One**").replace("- b", "- [x] b") for block in BLOCKS[::-1]],
    ["# Title", "## Title", "# Title"],
    BLOCKS,
]


def revise(page, api, task, blocks):
    plan = api.put(f"/tasks/{task['id']}/plan", {"content": "\n\n".join(blocks) + "\n"})
    page.wait_for_selector(f"#plan-body[data-revision='{plan['revision']}']")


@pytest.mark.parametrize("view", ["rendered", "source"])
def test_a_live_plan_is_the_same_as_a_reloaded_one(page, api, task, view):
    api.put(f"/tasks/{task['id']}/plan", {"content": "\n\n".join(BLOCKS)})
    open_plan(page, task, view)
    served = """async () => {
      const html = await (await fetch(location.href)).text();
      const fresh = new DOMParser().parseFromString(html, "text/html");
      return fresh.querySelector("#plan-body").innerHTML;
    }"""
    for blocks in VERSIONS:
        revise(page, api, task, blocks)
        assert page.inner_html("#plan-body") == page.evaluate(served)


def test_a_revision_leaves_the_reader_their_selection(page, api, task):
    api.put(f"/tasks/{task['id']}/plan", {"content": "\n\n".join(BLOCKS)})
    open_plan(page, task)
    comment(page, "end", "Stays with the code")
    page.get_by_text("One.").select_text()

    revise(page, api, task, VERSIONS[0])
    assert page.evaluate("getSelection().toString()").strip() == "One."
    expect(page.locator("pre + .notes .thread")).to_contain_text("Stays with the code")
    comment(page, "One.", "On the moved line")
    threads = api.get(f"/tasks/{task['id']}/plan/threads")["items"]
    assert sorted(one["startLine"] for one in threads) == [6, 19]
