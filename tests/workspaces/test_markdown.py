import random
import re
from html.parser import HTMLParser

import pytest

from workspaces.markdown import render, render_in_parts


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("Returns List<User> here", "List&lt;User&gt;"),
        ("<task>\nDo it\n</task>", "&lt;task&gt;\nDo it\n&lt;/task&gt;"),
        ("a<br>b <kbd>K</kbd>", "a<br>b <kbd>K</kbd>"),
        ("<details><summary>More</summary>\n\nText\n\n</details>", "<p>Text</p>\n</details>"),
        ("Edit setup.py now", "<p>Edit setup.py now</p>"),
        ("| a |\n|--:|\n| 1 |", '<td class="align-right">1</td>'),
        ("- [x] Done", 'checked=""'),
        ("```python\ndef f(): ...\n```", '<span class="k">def</span>'),
        ("---\nowner: mei\n---\n# T", '<th scope="row">owner</th><td>mei</td>'),
        ("---\nJust a rule\n\n---", "<p>Just a rule</p>"),
        ("[up](#Phase-1)", 'href="#h-phase-1"'),
        ("````\n```\n# Not a heading\n```\n````", "<code>```\n# Not a heading\n```\n</code>"),
        ("- item\n\n  ```\n  # code\n  ```", "<code># code\n</code></pre>\n</li>"),
        ("```\nhalf written\n# still code", "<code>half written\n# still code"),
        ("Text\n- straight after", "<li>straight after</li>"),
        *((f"- a\n{' ' * n}- b", "<li>a\n<ul>\n<li>b</li>") for n in (2, 3, 4)),
        ("> [!NOTE]\n> Mind", '<p class="markdown-alert-title">Note</p>'),
        ("<!-- never closed\n\nText", "Text"),
    ],
)
def test_it_renders_as_github_does(source, html):
    assert html in render(source)


def test_it_hides_comments():
    assert render("<!-- banto:issues -->\n\na <!-- note --> b") == "<p>a  b</p>\n"


def test_blocks_name_their_lines_and_headings_are_distinct():
    html = render("# Main\n\ntext\nmore\n\n# Main\n", document=True)
    assert '<p data-lines="3-4">' in html
    assert 'id="h-main"' in html
    assert 'id="h-main-1"' in html


class Audit(HTMLParser):
    TAGS = re.compile(
        "a|b|blockquote|br|code|del|details|div|em|h[1-6]|hr|i|img|input|kbd|li|ol|p|pre|s|span"
        "|strong|summary|table|tbody|td|th|thead|tr|ul"
    )
    ATTRIBUTES = re.compile(
        "alt|checked|class|data-lines|disabled|href|id|open|rel|src|tabindex|target|title|type"
    )

    def __init__(self):
        super().__init__()
        self.open = []

    def handle_starttag(self, tag, attributes):
        assert self.TAGS.fullmatch(tag)
        for name, value in attributes:
            assert self.ATTRIBUTES.fullmatch(name)
            assert name != "href" or value.startswith(("#", "https://", "http://", "mailto:"))
            assert name != "src" or value.startswith("data:image/")
        if tag not in ("br", "img"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        if tag in ("details", "div", "summary", "table", "li", "blockquote"):
            assert tag in self.open, f"</{tag}> would close an element of the page"
        if tag in self.open:
            del self.open[len(self.open) - 1 - self.open[::-1].index(tag)]


PIECES = [
    *("<script>alert(1)</script>", "<img src=x onerror=alert(1)>", '<b onclick="x">', "<b>"),
    *("</b>", "<details>", "<details open>", "</details>", "<summary>", "</summary>", "</div>"),
    *("[a](javascript:alert(1))", "![a](https://example.com/a.png)", "[a](/logout/)", "<!--"),
    *("-->", '<a hx-post="/x">', "<style>", "&lt;script&gt;", "`", '```"><i>', "> ", "- ", "# "),
    *("| a |\n|:-:|\n| ", "\n", "\n\n", "  ", "*", "text", '[a](<b "c> "d\\"e")', "<textarea>"),
]


def test_hostile_text_stays_text_and_closes_what_it_opens():
    chance = random.Random(1)
    for _ in range(3000):
        source = "".join(chance.choices(PIECES, k=chance.randint(1, 12)))
        audit = Audit()
        audit.feed(render(source, document=True))
        assert audit.open == [], source


def test_parts_make_up_the_whole_and_never_split_a_details_element():
    source = "a\n\nb\n\n<details>\n\nc\n\nd\n\n</details>\n\n- e\n- f\n- g\n"
    parts = render_in_parts(source, lines=1)
    assert "".join(parts) == render(source, document=True)
    assert [part[:3] for part in parts] == ["<p ", "<p ", "<de", "<ul"]


def test_text_after_a_fence_in_a_tight_item_has_its_own_lines():
    assert '<p data-lines="5-5">after</p>' in render(
        "- a\n  ```\n  b\n  ```\n  after", document=True
    )
