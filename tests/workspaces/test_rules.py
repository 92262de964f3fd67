import pytest

from workspaces.agent import rules


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("npm test -- --watch", "Bash(npm test *)"),
        ("uv run pytest -q", "Bash(uv run pytest *)"),
        ("python manage.py migrate", "Bash(python manage.py migrate)"),
        ("rm build -r", "Bash(rm build -r)"),
        ("sudo make install", "Bash(sudo make install)"),
        ("make all && make clean", "Bash(make all && make clean)"),
        ("ls *", ""),
    ],
)
def test_the_rule_that_is_offered_allows_its_own_call(command, rule):
    assert rules.suggest("Bash", {"command": command}) == rule
    assert rules.allows(rule, "Bash", {"command": command}) == bool(rule)


@pytest.mark.parametrize(
    "command",
    [
        "npm tests",
        "npm test; make",
        "npm test | sh",
        "npm test $(x)",
        "npm test\nmake",
        "npm test > a",
    ],
)
def test_a_prefix_covers_one_plain_command(command):
    assert not rules.allows("Bash(npm test *)", "Bash", {"command": command})


def test_other_tools():
    assert rules.suggest("Write", {"file_path": ".git/config"}) == ""
    assert rules.suggest("mcp__db__query", {"path": "x"}) == "mcp__db__query"
    rule = rules.suggest("WebFetch", {"url": "https://docs.test/a"})
    urls = ["https://docs.test/b", "https://docs.test.other.test/", "https://docs.test@other.test/"]
    assert [rules.allows(rule, "WebFetch", {"url": url}) for url in urls] == [True, False, False]


def test_a_project_keeps_a_rule_once_and_refuses_one_that_names_no_tool(api, project, trusted):
    url = f"/projects/{project.pk}/allow-rules"
    assert api.post(url, {"rule": "Bash(ls *)"}) == api.post(url, {"rule": "Bash(ls *)"})
    api.post(url, {"rule": "bash(ls)"}, expect=422)
