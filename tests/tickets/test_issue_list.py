import pytest

from tickets.text.listed import with_entries

ONE, TWO = ({f"https://a.test/{n}": f"- [#{n}](https://a.test/{n}) Title\n"} for n in (1, 2))


@pytest.mark.parametrize("content", ["# T\n\ntrailing space \n", "# T", "# T\n\n\n"])
def test_it_changes_no_other_byte_and_drops_no_entry(content):
    once = with_entries(content, ONE)
    assert once.startswith(content)
    assert with_entries(once, ONE) == once
    twice = with_entries(f"{once}\nWritten later\n", TWO)
    assert (
        twice == once.replace("Title\n", f"Title\n{TWO['https://a.test/2']}") + "\nWritten later\n"
    )
