"""The guard against the kernel's own idea of where a path leads."""

import os

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from planning.guard import policy
from tests.support.properties import seeded

LINKS = {
    "out": "../secrets",
    "leak": "../secrets/key",
    "src/up": "..",
    "src/far": "../../secrets/inner",
    "alias": "planning/plan.md",
    "plans": "planning",
    "loop": "loop",
    "dangling": "../secrets/new",
    "hooks": ".git",
}
FILES = ["tree/src/app.py", "tree/planning/plan.md", "tree/.git/config", "tree-2/key"]
FILES += ["secrets/key", "secrets/inner/key"]
NAMES = sorted({name for path in [*LINKS, *FILES] for name in path.split("/")})
ODD = ["", ".", "~", " ", "*", "{src,out}", "\0", "\ud800", "\udc80", "x" * 300, "maze", "chain0"]
names = st.sampled_from(NAMES) | st.just("..") | st.sampled_from(NAMES + ODD)
paths = st.builds(
    lambda start, parts: start + "/".join(parts),
    st.sampled_from(["", "", "ROOT/tree/", "ROOT/"]),
    st.lists(names, min_size=1, max_size=5),
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(NAMES + ODD),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(names, inner, max_size=2),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def scope(tmp_path_factory):
    root = tmp_path_factory.mktemp("guard").resolve()
    tree = root / "tree"
    for name in FILES:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    for name, target in LINKS.items():
        (tree / name).symlink_to(target)
    for number in range(1100):
        (tree / f"chain{number}").symlink_to(f"chain{number + 1}")
    build_maze(tree)
    return policy.Scope(tree, tree / "planning/plan.md")


def build_maze(tree, depth=17, name="d" * 250):
    """`maze` leads out through folders whose full path is longer than the system's limit."""
    folder = os.open(tree, os.O_RDONLY)
    for _ in range(depth):
        os.mkdir(name, dir_fd=folder)
        os.symlink(name, "d", dir_fd=folder)
        above, folder = folder, os.open(name, os.O_RDONLY, dir_fd=folder)
        os.close(above)
    os.symlink("../" * (depth + 1) + "secrets", "exit", dir_fd=folder)
    os.close(folder)
    (tree / "maze").symlink_to("d/" * depth + "exit")


def identity(path):
    try:
        return os.stat(path).st_ino
    except (OSError, ValueError):
        return None


def reached(path, scope):
    """By the kernel, and by a program that tidies `..` away first."""
    full = os.path.join(scope.worktree, path)
    return {identity(full), identity(os.path.normpath(full))} - {None}


def inside(scope, *names):
    return {identity(scope.worktree / name) for name in names}


@seeded(200)
@given(paths, st.sampled_from(policy.WRITES))
@example("planning/plan.md", "Write")
@example("src/far/../../planning/plan.md", "Write")
def test_nothing_but_the_plan_can_be_written(scope, path, tool):
    path = path.replace("ROOT", str(scope.worktree.parent))
    if policy.decide(tool, {"file_path": path}, scope) is None:
        assert reached(path, scope) == {identity(scope.plan)}
    else:
        assert path != "planning/plan.md"


@seeded(250)
@given(paths)
@example("maze/key")
@example("chain0")
@example("src/app.py")
def test_nothing_outside_the_worktree_can_be_read_or_freely_edited(scope, path):
    path = path.replace("ROOT", str(scope.worktree.parent))
    editable = inside(scope, ".", "src", "src/app.py", "planning", "planning/plan.md")
    readable = editable | inside(scope, ".git", ".git/config")
    for tool, field in [("Read", "file_path"), ("Grep", "path"), ("Glob", "pattern")]:
        if policy.decide(tool, {field: path}, scope) is None:
            assert reached(path, scope) <= readable
        else:
            assert path != "src/app.py"
    if policy.is_free("Edit", {"file_path": path}, scope):
        assert reached(path, scope) <= editable
        assert path != "dangling"


@seeded(100)
@given(
    st.sampled_from(["Read", "Write", "Edit", "Glob", "Grep", "Agent", "Bash", "read", "\ud800"]),
    st.dictionaries(st.sampled_from(["file_path", "path", "pattern", "glob", "content"]), values),
)
@example("Glob", {"pattern": "{a,b}" * 100_000})
def test_it_judges_any_arguments_without_raising(scope, tool, arguments):
    refusal = policy.decide(tool, arguments, scope)
    policy.is_free(tool, arguments, scope)
    assert refusal is None or refusal.reason.encode()
    assert refusal or tool in ("Read", "Glob", "Grep", "Agent")
