"""What keeps banto quick and small, as far as it can be held without a clock."""

import re
import subprocess
import sys

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from planning import plan_files, plans
from tests.benchmarks import samples, seed
from tests.support import sandbox
from workspaces import drawing, markdown

ASSET = re.compile(r'(?:stylesheet" href|<script src)="([^"]+)"')


@pytest.fixture
def plan_url(api, task, client, developer):
    api.put(f"/tasks/{task.pk}/plan", {"content": samples.plan(50)})
    client.force_login(developer)
    return f"/tasks/{task.pk}/plan/"


def test_the_board_and_the_plan_each_load_two_small_files(client, project, plan_url):
    for url in (project.get_absolute_url(), plan_url):
        assets = [client.get(address) for address in ASSET.findall(client.get(url).text)]
        assert [one["Content-Type"].split(";")[0] for one in assets] == [
            "text/css",
            "text/javascript",
        ]
        assert sum(len(one.content) for one in assets) < 250_000


def test_only_a_bundle_that_a_page_named_is_served(client, plan_url):
    address = ASSET.search(client.get(plan_url).text)[1]
    assert client.get(address.replace("base.css", "admin.css")).status_code == 404


def test_the_busiest_pages_make_few_queries(client, project, task, plan_url):
    seed.messages(task.pk, 40)
    most = {project.get_absolute_url(): 25, plan_url: 56, f"{plan_url}panel/": 25}
    for url, budget in most.items():
        client.get(url)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        assert len(queries) <= budget, url


def test_a_written_plan_is_parsed_once_however_late_its_page_asks(
    api, task, client, worktree, plan_url
):
    url = f"/tasks/{task.pk}/plan"
    (worktree / api.get(url)["planFilePath"]).write_text(samples.plan(300, "Parsed once"))
    plan_files.sweep()
    markdown.blocks.cache_clear()  # as a few other plans would
    assert "Parsed once" in client.get(f"{plan_url}panel/").text
    assert markdown.blocks.cache_info().misses == 0


def test_a_page_remembers_nothing_once_it_is_drawn(task, plan_url):
    with drawing.page():
        assert plans.current(task) is plans.current(task)
    task.plans.update(is_current=False)
    assert plans.current(task) is None


def test_a_long_chat_comes_in_pages_that_leave_nothing_out(client, task, plan_url):
    seed.messages(task.pk, 400)
    pages = [client.get(plan_url).text]
    while earlier := re.search(r'hx-get="([^"]+before=\d+)"', pages[-1]):
        pages.append(client.get(earlier[1]).text)
    calls = [re.findall(r'id="call-(\d+)"', page) for page in pages]
    assert max(map(len, calls)) <= 150
    assert sum(map(len, calls)) == len(set().union(*calls)) == 360


def test_a_long_history_is_thinned_and_two_picks_reach_any_revision(client, task, plan_url):
    def offered(query=""):
        return {int(n) for n in re.findall(r">Rev (\d+)", client.get(plan_url + query).text)}

    seed.revisions(task.pk, 200)
    first = offered()
    assert len(first) < 40
    assert '<optgroup label="Agent, round 40">' in client.get(plan_url).text
    steps = (offered(f"?revision={number}") for number in first if number < 180)
    assert first.union(*steps) == set(range(1, 201))


@pytest.mark.full
def test_an_idle_server_loads_no_library_that_it_may_never_need(tmp_path):
    code = "import sys, banto.server.process, banto.urls, tickets.jobs; print(*sys.modules)"
    env = sandbox.environment(tmp_path)
    loaded = subprocess.check_output([sys.executable, "-c", code], env=env, text=True).split()
    heavy = {"claude_agent_sdk", "httpx", "psycopg", "rapidfuzz", "redis", "rich", "markdown"}
    assert heavy.isdisjoint(loaded), heavy.intersection(loaded)
