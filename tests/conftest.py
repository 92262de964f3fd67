"""The fixed cast, and the real parts that tests share."""

import gc
import shutil
import threading

import pytest

from tests.support import github as fake_github
from tests.support import jobs, repos, sandbox, services, turns
from tests.support.api import LocalApi, RemoteApi
from tests.support.cluster import SECRET_KEY, Cluster
from tests.support.scripted_model import ScriptedModel
from tests.support.server import Server
from workspaces import nodes, projects, tasks, tending
from workspaces.models import Node, Role, User


def pytest_addoption(parser):
    parser.addoption(
        "--all",
        action="store_true",
        help="also run the tests that are marked `full` or start a server",
    )


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        left_out = [
            item
            for item in items
            if item.get_closest_marker("full")
            or {"server", "postgres", "redis"} & {*item.fixturenames}
        ]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if item not in left_out]


def pytest_collection_finish():
    """As the server does, so that collections do not walk every module again and again."""
    gc.freeze()
    gc.set_threshold(5000)


@pytest.fixture(autouse=True)
def _scratch(tmp_path, settings, monkeypatch):
    """Each test has its own HOME and data folder, and finds no job waiting."""
    for name, value in sandbox.environment(tmp_path).items():
        monkeypatch.setenv(name, value)
    settings.DATA_DIR = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    jobs.lose()


@pytest.fixture
def admin(transactional_db):
    nodes.register(url="http://banto.test", hook_url=sandbox.NOWHERE)
    return User.objects.create_superuser("mei")


def member(name, project, role):
    user = User.objects.create_user(name, email=f"{name}@example.com")
    project.memberships.create(user=user, role=role)
    return user


@pytest.fixture
def developer(project):
    return member("tomas", project, Role.DEVELOPER)


@pytest.fixture
def trusted(developer):
    """The developer, once granted the right to run commands."""
    developer.may_run_commands = True
    developer.save()
    return developer


@pytest.fixture
def reviewer(project):
    return member("aiko", project, Role.REVIEWER)


@pytest.fixture
def outsider(admin):
    return User.objects.create_user("ravi")


@pytest.fixture
def repository(tmp_path):
    return repos.make(tmp_path / "billing")


@pytest.fixture
def project(admin, repository):
    return projects.create_project(by=admin, name="Billing service", repository=str(repository))


@pytest.fixture
def task(project, developer):
    return tasks.create_task(project, by=developer, title="Retry failed payments")


@pytest.fixture
def worktree(task):
    tending.need_workspace(task)
    tending.request(task)
    jobs.run()
    return tending.workspace_of(task).folder


@pytest.fixture
def api(developer):
    return LocalApi(developer)


@pytest.fixture
def final_plan(api, task):
    api.put(f"/tasks/{task.pk}/plan", {"content": turns.PLAN})
    return api.post(f"/tasks/{task.pk}/plan/finalize", {"revision": 1})


@pytest.fixture
def scripted():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def model(scripted, admin, live_server, monkeypatch):
    """Lets sessions run in this process: the real CLI, a scripted model, and the guard's port."""
    Node.objects.update(hook_url=live_server.url.replace("localhost", "127.0.0.1"))
    for name, value in scripted.env.items():
        monkeypatch.setenv(name, value)
    return scripted


@pytest.fixture
def github(project, settings, monkeypatch):
    with fake_github.FakeGitHub() as fake:
        settings.GITHUB_API_URL = fake.url
        monkeypatch.setenv("GITHUB_TOKEN", fake_github.TOKEN)
        project.tracker, project.github_repository = "github", "octo/demo"
        project.save()
        yield fake


@pytest.fixture
def server(tmp_path, scripted):
    """A real `banto serve`, not yet started. It must log no error."""
    server = Server(tmp_path / "server", **scripted.env)
    yield server
    server.stop()
    if server.process:
        assert "Traceback" not in server.log, server.log


@pytest.fixture(scope="session")
def _installation(tmp_path_factory):
    """A data folder with the admin mei, made once by the real commands, and mei's token."""
    first = Server(tmp_path_factory.mktemp("installation"))
    return first.env["BANTO_DATA_DIR"], first.make_admin()


@pytest.fixture
def served_api(server, _installation):
    """Starts `server`, and calls its API as the admin."""
    folder, token = _installation
    shutil.copytree(folder, server.env["BANTO_DATA_DIR"])
    return RemoteApi(server.start(), token)


@pytest.fixture(scope="session")
def postgres():
    with services.Postgres() as service:
        yield service


@pytest.fixture(scope="session")
def _installation_on_postgres(postgres, tmp_path_factory):
    """A database with the admin mei, and mei's token."""
    url, folder = postgres.create(), tmp_path_factory.mktemp("installation")
    return url, Server(folder, BANTO_DATABASE_URL=url, BANTO_SECRET_KEY=SECRET_KEY).make_admin()


@pytest.fixture
def redis():
    with services.Redis() as service:
        yield service


@pytest.fixture
def cluster(server, postgres, redis, _installation_on_postgres):
    """Puts `server` on PostgreSQL and Redis. Nothing is started yet."""
    url, token = _installation_on_postgres
    with Cluster(server, redis, postgres.create(like=url), token) as cluster:
        yield cluster


@pytest.fixture
def hold():
    """Keeps a scripted reply open until it is set."""
    event = threading.Event()
    yield event
    event.set()
