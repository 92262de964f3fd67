import re

from hypothesis import example, given

from tests.support.documents import documents
from tests.support.properties import seeded
from tests.workspaces.test_markdown import Audit
from workspaces.markdown import lines_of, render, render_in_parts


class Reader(Audit):
    """What a person would see, with the lines that the page gives for each piece of it."""

    TAGS = re.compile(Audit.TAGS.pattern + "|section|sup")
    ATTRIBUTES = re.compile(Audit.ATTRIBUTES.pattern + "|aria-label|scope|start")

    def __init__(self):
        super().__init__()
        self.text, self.spans = "", []

    def handle_starttag(self, tag, attributes):
        super().handle_starttag(tag, attributes)
        if tag in ("hr", "input"):
            self.handle_endtag(tag)
        if lines := dict(attributes).get("data-lines"):
            self.spans.append(tuple(map(int, lines.split("-"))))

    def handle_data(self, data):
        self.text += data


@seeded(300)
@given(documents)
@example("> " * 200 + "word1x\n\n" + "- " * 200 + "word2x\n\nword3x")
@example("| a |\n|-|\n| word1x | word2x |")
@example("[^a]\n\n[^a]: word1x\n\n[^a]: word2x\n\n[^b]: [^c]: word3x")
@example("word1x\r\r\r# word2x")
def test_any_text_is_shown_whole_as_text_on_lines_that_exist(source):
    html, page = render(source, document=True), Reader()
    page.feed(html)
    page.close()
    assert page.open == []
    assert [word for word in re.findall(r"word\d+x", source) if word not in page.text] == []
    assert all(1 <= start <= end <= len(lines_of(source)) for start, end in page.spans)
    assert "".join(render_in_parts(source, lines=1)) == html
