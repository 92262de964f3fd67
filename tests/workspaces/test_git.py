import psutil
import pytest

from tests.support import repos
from tests.support.waiting import until
from workspaces.errors import Refused
from workspaces.git import history
from workspaces.git.wrapper import GitError, git


def test_a_time_out_ends_git_and_its_children(repository, tmp_path):
    stall = f"alias.stall=!echo $$ > {tmp_path}/pid; exec sleep 600"
    with pytest.raises(GitError, match="no answer in 2 seconds"):
        git(repository, "-c", stall, "stall", timeout=2)

    def has_ended():
        try:
            return psutil.Process(int((tmp_path / "pid").read_text())).status() == "zombie"
        except psutil.NoSuchProcess:
            return True

    until(has_ended)


def test_the_servers_git_variables_and_secrets_do_not_reach_git(repository, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("BANTO_SECRET_KEY", "server-secret")
    assert git(repository, "rev-parse", "--show-toplevel") == str(repository)
    assert "server-secret" not in git(repository, "-c", "alias.env=!env", "env")


def test_a_remote_cannot_be_a_command(repository, tmp_path):
    repos.git(repository, "config", "protocol.ext.allow", "always")
    with pytest.raises(GitError, match="not allowed"):
        git(repository, "fetch", f"ext::touch {tmp_path}/ran")


def test_history_shows_log_blame_and_old_files(repository):
    repos.commit(repository, {"app.py": "print('hello')\nretry()\n"}, "Add a retry")
    assert history.log(repository, search="retry()").endswith("Sample: Add a retry")
    assert "+retry()" in history.show(repository, revision="HEAD", path=f"{repository}/app.py")
    old = history.show(repository, revision="HEAD~", path="app.py", whole_file=True)
    assert old == "print('hello')"
    assert history.blame(repository, path="app.py", start_line=2).endswith("2) retry()")


def test_history_runs_no_driver_of_the_repositorys(repository, tmp_path):
    driver = repos.script(tmp_path / "driver", f"touch {tmp_path}/ran")
    repos.commit(repository, {".gitattributes": "* diff=own\n", "app.py": "changed\n"})
    for setting in ("diff.own.textconv", "diff.own.command", "diff.external", "core.pager"):
        repos.git(repository, "config", setting, driver)
    assert "+changed" in history.show(repository, revision="HEAD")
    assert "changed" in history.blame(repository, path="app.py")
    assert history.log(repository, search="changed")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        {"revision": "stash"},
        {"revision": "private"},
        {"revision": "--output=written"},
        {"revision": "HEAD", "path": "../outside"},
        {"revision": "HEAD", "path": "/etc"},
    ],
)
def test_history_keeps_to_what_is_shared(repository, arguments):
    repos.write(repository, {"app.py": "private thoughts\n"})
    repos.git(repository, "stash", "--quiet")
    repos.git(repository, "branch", "private", "stash")
    for read in (history.show, history.log):
        with pytest.raises(Refused):
            read(repository, **arguments)
    assert not (repository / "written").exists()
