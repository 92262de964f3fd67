"""Markdown for property tests: marks of every kind in any order, with numbered words between."""

from itertools import count

from hypothesis import strategies as st

OPENINGS = [
    *("", "", "# ", "## ", "### ", "> ", "- ", "1. ", "  ", "    ", "\t", "- [ ] ", "- [x] 2. "),
    *("## Phase 1: ", "## Phase 2 - ", "### Step 1.2 ", "## 3. ", "## Implementation ", "| "),
    *("## Option 1: ", "## ~~Phase 3: ", "Depends on: Phase 1-3 ", "[^a]: W ", "[^b]: W ", "k: "),
    *("> " * 25, "- " * 15, "<task>", "<details>", "<summary>", "<div>"),
]
PIECES = [
    *(" W ", " W ", " W ", "*", "**", "_", "~~", "`", "[", "]", "![", "|", "\\", "[^a]", "&", '"'),
    *("<", "> ", "<b>", "</b>", "</details>", "</summary>", "</task>", "<name>", "</name>", "\r"),
    *("<script>W</script>", "<img src=x onerror=W>", "[W](javascript:alert(1))", "&lt;i&gt;"),
    *("[W](https://example.com)", "![W](x.png)", '<a href="x">', "\x0c", "\u2028", "\0", "日本"),
]
WHOLE_LINES = ["", "", "---", "===", "```", "```python", "|-|", "| W |\n|-|", "</task>", "- [ ] W"]

lines = st.sampled_from(WHOLE_LINES) | st.builds(
    lambda openings, pieces: "".join(openings + pieces),
    st.lists(st.sampled_from(OPENINGS), max_size=3),
    st.lists(st.sampled_from(PIECES), max_size=6),
)


def _numbered(text):
    numbers = count()
    return "".join(f"word{next(numbers)}x" if letter == "W" else letter for letter in text)


documents = st.lists(lines, min_size=1, max_size=12).map("\n".join).map(_numbered)
