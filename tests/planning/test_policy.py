import pytest

from planning.guard.policy import Scope, decide
from workspaces import limits


@pytest.fixture
def scope(tmp_path):
    tree = tmp_path / "tree"
    for folder in ("tree/planning", "tree/src/deep/er", "tree-old", "outside/sub"):
        (tmp_path / folder).mkdir(parents=True)
    (tree / "out").symlink_to(tmp_path / "outside/sub")
    (tree / "in").symlink_to("src/deep/er")
    (tree / "alias.md").symlink_to("planning/plan.md")
    return Scope(tree, tree / "planning/plan.md", own_tools={"mcp__banto__git_log"})


def fill(arguments, scope):
    return {
        name: value.replace("TREE", str(scope.worktree)) if isinstance(value, str) else value
        for name, value in arguments.items()
    }


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Read", {"file_path": "TREE/src/a.py"}),
        ("Read", {"file_path": "in/a.py"}),
        ("Write", {"file_path": "TREE/planning/plan.md", "content": "x"}),
        ("Edit", {"file_path": "planning/./plan.md"}),
        ("Glob", {"pattern": "**/*.{py,js}"}),
        ("Glob", {"pattern": "TREE/src/**"}),
        ("Glob", {"pattern": "app/[...slug]/*.tsx"}),
        ("Grep", {"pattern": "../..|/etc", "path": "src", "glob": "*.py"}),
        ("Agent", {"prompt": "Look"}),
        ("AskUserQuestion", {}),
        ("TaskCreate", {}),
        ("mcp__banto__git_log", {}),
    ],
)
def test_it_allows(scope, tool, arguments):
    assert decide(tool, fill(arguments, scope), scope) is None


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        *(
            ("Read", {"file_path": path})
            for path in (
                *("/etc/passwd", "TREE-old/a", "../outside", "out/a", "out/../a", "in/../../a"),
                *("~/.ssh/id_rsa", " /etc/passwd", "a\0b", "", None, 7, ["TREE/a"]),
            )
        ),
        *(
            ("Write", {"file_path": path})
            for path in (
                *("TREE/app.py", "planning/other.md", "planning/plan.md.bak", "alias.md"),
                *("planning-old/plan.md", "planning/PLAN.md", "out/../planning/plan.md", None),
            )
        ),
        ("Write", {"file_path": "planning/plan.md", "content": "x" * (limits.PLAN.size + 1)}),
        *(
            ("Glob", {"pattern": pattern})
            for pattern in ("/etc/*", "/*", "../*", "**/../../*", "{src,..}/*", "{/etc,a}/*")
        ),
        ("Glob", {"pattern": "out/*"}),
        ("Glob", {"pattern": "~/*"}),
        ("Glob", {"pattern": "*", "path": "/"}),
        ("Grep", {"pattern": "a", "path": "out"}),
        ("Grep", {"pattern": "a", "path": ["/"]}),
        ("Grep", {"pattern": "a", "glob": "*.py ../*"}),
        ("Agent", {"isolation": "worktree"}),
        *((tool, {}) for tool in ("Bash", "WebFetch", "NotebookEdit", "read", "", "Skill")),
        ("mcp__banto__publish", {}),
        ("mcp__other__git_log", {}),
    ],
)
def test_it_refuses(scope, tool, arguments):
    assert decide(tool, fill(arguments, scope), scope) is not None


def test_it_refuses_a_plan_that_has_become_a_link(scope):
    scope.plan.symlink_to("../src/a.py")
    assert decide("Write", {"file_path": str(scope.plan)}, scope).summary.endswith("link in it")


def test_a_subagent_cannot_ask(scope):
    assert "main agent" in decide("AskUserQuestion", {}, scope, in_subagent=True).reason


def test_a_plan_outside_the_worktree_opens_nothing_beside_it(scope, tmp_path):
    scope = Scope(scope.worktree, tmp_path / "outside/plan.md")
    assert decide("Read", {"file_path": str(scope.plan)}, scope) is None
    assert decide("Read", {"file_path": str(tmp_path / "outside/system-prompt.md")}, scope)
    assert decide("Grep", {"pattern": "a", "path": str(tmp_path / "outside")}, scope)
