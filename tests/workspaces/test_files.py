import os

import pytest

from workspaces import files
from workspaces.errors import Refused, TooLarge
from workspaces.limits import Limit

SMALL = Limit("A file", 1024)


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "root"
    (root / "docs").mkdir(parents=True)
    (root / "docs/real.md").write_text("inside")
    (tmp_path / "secret").write_text("outside")
    (root / "in.md").symlink_to("docs/real.md")
    (root / "out.md").symlink_to("../secret")
    (root / "linked").symlink_to("docs")
    os.mkfifo(root / "pipe.md")
    return root


@pytest.mark.parametrize(
    "path", ["in.md", "out.md", "linked/real.md", "pipe.md", "docs", "../secret", ".GIT/config"]
)
def test_it_neither_reads_nor_writes_anything_but_a_plain_file(root, path):
    with pytest.raises(Refused):
        files.read(root, path, limit=SMALL)
    with pytest.raises(Refused):
        files.write(root, path, b"broken")
    assert (root / "docs/real.md").read_text() == "inside"
    assert (root.parent / "secret").read_text() == "outside"


def test_it_follows_links_on_request_but_never_out(root):
    assert files.read(root, "in.md", limit=SMALL, follow_links=True) == b"inside"
    with pytest.raises(Refused, match="leaves the worktree"):
        files.read(root, "out.md", limit=SMALL, follow_links=True)


def test_it_makes_folders_and_caps_sizes(root):
    assert files.read(root, "new/deep/a.md", limit=SMALL) is None
    files.write(root, "new/deep/a.md", b"x" * 1025)
    assert files.names(root, "new/deep") == ["a.md"]
    with pytest.raises(TooLarge, match="1 KiB"):
        files.read(root, "new/deep/a.md", limit=SMALL)
