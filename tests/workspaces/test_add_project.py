import os
from pathlib import Path

import pytest

from tests.support import jobs, private_remote, repos
from tests.support.api import LocalApi
from workspaces.git import remotes
from workspaces.models import Project


@pytest.fixture
def api(admin):
    return LocalApi(admin)


def refusal(api, repository, **fields):
    detail = api.post("/projects", {"repository": str(repository), **fields}, expect=422)["detail"]
    assert not Project.objects.exists()
    return detail


def test_it_takes_a_path_and_finds_github_from_origin(api, repository, tmp_path):
    repos.add_origin(repository, tmp_path / "o.git", shown_as="git@github.com:kura/billing.git")
    made = api.post("/projects", {"name": "Billing service", "repository": str(repository)})
    assert made["url"] == f"http://banto.test/projects/{made['id']}/"
    assert (made["key"], made["baseBranch"]) == ("BIL", "main")
    assert made["githubRepository"] == "kura/billing"
    assert api.get("/projects") == {"items": [made], "count": 1}


def test_it_clones_a_url_and_learns_its_default_branch(api, tmp_path):
    upstream = repos.make(tmp_path / "ledger", branch="trunk")
    repos.git(upstream, "branch", "main")
    made = api.post("/projects", {"repository": upstream.as_uri()})
    assert (made["name"], made["baseBranch"], made["githubRepository"]) == ("ledger", "trunk", None)


def test_keys_are_distinct_whatever_the_name(api, repository):
    names = ["Billing", "Billing", "請求", "請求"]
    made = [api.post("/projects", {"name": n, "repository": str(repository)}) for n in names]
    assert [project["key"] for project in made] == ["BIL", "BIL2", "TSK", "TSK2"]


def test_it_says_what_is_wrong_with_a_path(api, repository, tmp_path):
    (repository / "src").mkdir()
    (tmp_path / "plain").mkdir()
    assert "There is no folder" in refusal(api, tmp_path / "missing")
    assert "full path" in refusal(api, "relative/path")
    assert "git init" in refusal(api, tmp_path / "plain")
    assert f"Did you mean {repository}?" in refusal(api, repository / "src")
    repos.git(tmp_path / "plain", "init", "--quiet")
    assert "no commit yet" in refusal(api, tmp_path / "plain")
    assert "owner/name" in refusal(api, repository, githubRepository="../../user")


def test_a_failed_clone_leaves_nothing_behind(api, tmp_path, settings):
    assert "Could not clone" in refusal(api, (tmp_path / "missing").as_uri())
    repos.git(tmp_path, "init", "--quiet", "--bare", "empty.git")
    assert "no commit yet" in refusal(api, (tmp_path / "empty.git").as_uri())
    assert list((settings.DATA_DIR / "repositories").iterdir()) == []


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ("ext::sh -c touch% ran", "over https or ssh"),
        ("http://127.0.0.1:9/a.git", "over https or ssh"),
        ("git://127.0.0.1:9/a.git", "over https or ssh"),
        ("ssh://-oProxyCommand=true/a", "over https or ssh"),
        ("https://me:hunter2@127.0.0.1:9/a.git", "out of the URL"),
        ("https://hunter2@127.0.0.1:9/a.git", "out of the URL"),
    ],
)
def test_it_refuses_unsafe_urls(api, url, said):
    detail = refusal(api, url)
    assert said in detail
    assert "hunter2" not in detail


@pytest.fixture
def private(repository, tmp_path, monkeypatch):
    repos.git(tmp_path, "clone", "--quiet", "--bare", repository, "private.git")
    with private_remote.serving(tmp_path) as (url, certificate):
        monkeypatch.setenv("GIT_SSL_CAINFO", str(certificate))
        yield url


def test_a_clone_that_wants_a_password_says_so_without_prompting(api, private):
    assert "wants a password" in refusal(api, f"{private}/private.git")


def test_the_token_goes_to_no_host_but_githubs(api, private):
    detail = refusal(api, f"{private}/private.git", token=private_remote.PASSWORD)
    assert "wants a password" in detail


def test_the_projects_token_clones_and_pushes_and_is_stored_nowhere_plain(
    api, private, settings, tmp_path
):
    settings.GITHUB_API_URL = f"{private}/api/v3"
    repos.git(tmp_path, "config", "--global", "credential.helper", "store")
    body = {"repository": f"{private}/private.git", "token": private_remote.PASSWORD}
    project = api.post("/projects", body)
    task = api.post("/tasks", {"projectId": project["id"], "title": "Retries"})["id"]
    api.put(f"/tasks/{task}/plan", {"content": "# Retries\n"})
    plan = api.post(f"/tasks/{task}/plan/finalize", {"revision": 1})
    api.post(f"/tasks/{task}/push")
    jobs.run()

    assert repos.git(tmp_path / "private.git", "rev-parse", "pri-1-retries") == plan["commit"]
    assert private_remote.PASSWORD not in str([project, *Project.objects.values()])
    on_disk = [*settings.DATA_DIR.rglob("*"), *Path(os.environ["HOME"]).rglob("*")]
    secret = private_remote.PASSWORD.partition("'")[2].encode()
    assert not [path for path in on_disk if path.is_file() and secret in path.read_bytes()]


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://github.com/kura/billing.git", "kura/billing"),
        ("https://github.com/kura/billing.js/", "kura/billing.js"),
        ("ssh://git@ssh.github.com:443/kura/billing.git", "kura/billing"),
        ("git@git.example.com:kura/billing.git", "kura/billing"),
        ("https://gitlab.com/kura/billing.git", ""),
        ("https://github.com.example.org/kura/billing", ""),
        ("/srv/kura/billing", ""),
    ],
)
def test_it_reads_githubs_name_from_a_remote(url, name):
    assert remotes.github_name(url, host="git.example.com") == name
