import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections

from tests.support import repos
from tests.support.api import LocalApi
from tests.support.chat import Chat
from workspaces import board, tasks


@pytest.fixture
def add(api, project):
    def add(title, **fields):
        return api.post("/tasks", {"projectId": project.pk, "title": title, **fields})["id"]

    return add


@pytest.fixture
def titles(api, project):
    def titles(query="status=backlog"):
        return [one["title"] for one in api.get(f"/tasks?projectId={project.pk}&{query}")["items"]]

    return titles


@pytest.mark.parametrize("seed", range(2))
def test_order_follows_every_move(api, add, titles, seed):
    """Seed 0 always drops into the same gap, until there is no room left in it."""
    ids = {name: add(name) for name in "fedcba"}
    order, chance = list("abcdef"), random.Random(seed)
    for _ in range(30):
        name = order.pop(chance.randrange(6) if seed else -1)
        index = chance.randrange(6) if seed else 1
        place = {"after": ids[order[index - 1]]} if index else {"before": ids[order[0]]}
        order.insert(index, name)
        api.patch(f"/tasks/{ids[name]}", place)
        assert titles() == order


def test_a_move_beside_a_card_that_has_gone_uses_its_other_neighbour(api, add, titles):
    d, c, b, _ = map(add, "dcba")
    api.patch(f"/tasks/{b}", {"status": "ready"})
    api.patch(f"/tasks/{d}", {"status": "backlog", "after": b, "before": c})
    assert (titles(), titles("status=ready")) == (list("adc"), ["b"])


def test_moves_made_at_once_all_survive(add, titles, developer):
    anchor, *others = (
        add(str(number), status="backlog" if number else "ready") for number in range(7)
    )
    add("first", status="ready")

    def move(api, task_id):
        api.patch(f"/tasks/{task_id}", {"status": "ready", "before": anchor})
        connections.close_all()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(move, [LocalApi(developer) for _ in others], others))
    first, *moved, last = titles("status=ready")
    assert (first, sorted(moved), last) == ("first", list("123456"), "0")


def test_filters(add, titles, reviewer, api):
    add("ｶｰﾄﾞの再試行", assignee="tomas", labels=["Bug", "bug", "tax"])
    add("Écrire", description="100% of invoices", assignee="aiko", labels=["BUG"])
    add("Other")
    assert [one["labels"] for one in api.get("/tasks")["items"]] == [["Bug", "tax"], ["Bug"], []]
    for query, found in {
        "view=mine": ["ｶｰﾄﾞの再試行"],
        "assignee=-": ["Other"],
        "assignee=aiko&label=Bug": ["Écrire"],
        "q=カード 試行": ["ｶｰﾄﾞの再試行"],
        "q=éCRIRE": ["Écrire"],
        "q=%25": ["Écrire"],
        'q="of 100"': [],
        "q=“of invoices”": ["Écrire"],
        "q=bil-3": ["Other"],
        "q=tax": ["ｶｰﾄﾞの再試行"],
    }.items():
        assert titles(query) == found, query
    api.get("/tasks?label=%00", expect=422)


def test_only_someone_on_the_project_can_be_assigned(api, task, outsider):
    url = f"/tasks/{task.pk}"
    assert "not on this project" in api.patch(url, {"assignee": "ravi"}, expect=422)["detail"]
    api.patch(url, {"assignee": "mei"})
    assert api.patch(url, {"title": "Renamed"})["assignee"] == "mei"
    assert api.patch(url, {"assignee": None})["assignee"] is None


def test_a_long_column_comes_a_page_at_a_time(project, developer, client):
    for number in range(board.PAGE + 5):
        tasks.create_task(project, by=developer, title=f"Task {number}")
    client.force_login(developer)
    first = client.get(project.get_absolute_url()).text
    longer = client.get(re.search(r'data-show="(.*?)"', first)[1]).text
    assert [page.count("<article") for page in (first, longer)] == [board.PAGE, board.PAGE + 5]
    assert "Show more" not in longer


def test_a_card_added_under_a_filter_fits_it(project, developer, client, api):
    client.force_login(developer)
    form = {"title": "Quick", "status": "ready", "view": "mine", "label": "tax"}
    client.post(f"/projects/{project.pk}/tasks/add/", form)
    (card,) = api.get("/tasks")["items"]
    assert (card["status"], card["assignee"], card["labels"]) == ("ready", "tomas", ["tax"])


def test_an_edit_leaves_alone_what_someone_else_changed_meanwhile(task, api, developer, client):
    api.patch(f"/tasks/{task.pk}", {"description": "Newer"})
    client.force_login(developer)
    form = {
        "title": "Mine",
        "loaded_title": task.title,
        "description": "",
        "loaded_description": "",
    }
    client.post(f"/tasks/{task.pk}/edit/", form)
    task.refresh_from_db()
    assert (task.title, task.description) == ("Mine", "Newer")


def test_cards_move_with_their_work_and_can_be_moved_back(api, task, reviewer):
    url = f"/tasks/{task.pk}"
    api.put(f"{url}/plan", {"content": "# Plan\n"})
    api.put(f"{url}/plan/reviewers", {"usernames": ["aiko"]})
    api.post(f"{url}/plan/finalize", {"revision": 1})
    api.patch(url, {"status": "backlog"})
    api.put(f"{url}/plan", {"content": "# Plan\n\nMore.\n"})
    assert [(line["actor"], line["text"]) for line in api.get(f"{url}/activity")["items"]][
        ::-1
    ] == [
        ("tomas", "created it"),
        ("tomas", "imported a plan"),
        (None, "Moved to Planning: a plan was imported"),
        ("tomas", "asked aiko to review the plan"),
        (None, "Moved to In review: review was requested"),
        ("tomas", "approved revision 1"),
        ("tomas", "finalized revision 1"),
        (None, "Moved to Ready: the plan is final"),
        ("tomas", "moved it to Backlog"),
        ("tomas", "edited the plan"),
    ]
    assert api.get(url)["status"] == "backlog"


def test_moving_to_done_first_says_what_is_saved_and_stopped(
    api, task, worktree, developer, client
):
    repos.git(worktree, "commit", "--allow-empty", "-m", "Work")
    for name in ("app.py", "new.py"):
        (worktree / name).write_text("changed\n")
    Chat(api, task.pk)
    client.force_login(developer)
    said = client.post(f"/tasks/{task.pk}/move/", {"status": "done"}).text
    assert "The agent is stopped" in said
    assert "2 uncommitted files and 1 unpushed commit will be saved" in said
    assert api.get(f"/tasks/{task.pk}")["status"] == "planning"
    client.post(f"/tasks/{task.pk}/move/", {"status": "done", "confirmed": "yes"})
    assert api.get(f"/tasks/{task.pk}")["status"] == "done"


def test_two_edits_of_one_description_lose_neither(task, api, developer, client):
    api.patch(f"/tasks/{task.pk}", {"description": "Theirs"})
    client.force_login(developer)
    form = {"description": "Mine", "loaded_description": ""}
    assert "Theirs" in client.post(f"/tasks/{task.pk}/edit/", form).text
    assert api.get(f"/tasks/{task.pk}")["description"] == "Theirs"
    client.post(f"/tasks/{task.pk}/edit/", form | {"loaded_description": "Theirs"})
    assert api.get(f"/tasks/{task.pk}")["description"] == "Mine"


def test_a_reorder_does_not_undo_someone_elses_move(task, api, developer, client):
    api.patch(f"/tasks/{task.pk}", {"status": "done"})
    client.force_login(developer)
    client.post(f"/tasks/{task.pk}/move/", {"status": "backlog", "from": "backlog"})
    assert api.get(f"/tasks/{task.pk}")["status"] == "done"
