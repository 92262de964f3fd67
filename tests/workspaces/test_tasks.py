import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.chat import Chat


def test_it_creates_lists_and_changes_tasks(api, project):
    made = [api.post("/tasks", {"projectId": project.pk, "title": f"Task {n}"}) for n in range(3)]
    assert [task["key"] for task in made] == ["BIL-1", "BIL-2", "BIL-3"]
    page = api.get(f"/tasks?projectId={project.pk}&limit=1&offset=1")
    assert page == {"items": [made[1]], "count": 3}

    changed = api.patch(f"/tasks/{made[0]['id']}", {"title": " New\ntitle ", "status": "review"})
    assert (changed["title"], changed["status"]) == ("New title", "review")


@pytest.mark.parametrize(
    ("fields", "status", "said"),
    [
        ({"title": "  "}, 422, "cannot be empty"),
        ({"title": "x" * 501}, 422, "at most 500"),
        ({"title": 7}, 422, "title"),
        ({"description": "x" * 65537}, 413, "64 KiB"),
        ({"projectId": 10**18}, 404, "no such project"),
        ({"projectId": 10**30}, 422, "projectId"),
    ],
)
def test_it_names_what_is_wrong(api, project, fields, status, said):
    body = {"projectId": project.pk, "title": "Fine", **fields}
    assert said in api.post("/tasks", body, expect=status)["detail"]


def test_every_api_error_is_json_with_a_detail(api, task):
    assert "status" in api.patch(f"/tasks/{task.pk}", {"status": "later"}, expect=422)["detail"]
    assert api.get("/nothing-here", expect=404)["detail"]
    broken = api.client.post("/api/tasks", "{not json", "application/json")
    assert (broken.status_code, "not valid JSON" in broken.json()["detail"]) == (422, True)
    huge = api.client.post("/api/tasks", " " * (10 * 2**20 + 1), "application/json")
    assert (huge.status_code, "10 MiB" in huge.json()["detail"]) == (413, True)


def test_the_boards_queries_do_not_grow_with_its_cards(api, client, project, developer):
    def add_card_and_count():
        task = api.post("/tasks", {"projectId": project.pk, "title": "Card"})["id"]
        api.put(f"/tasks/{task}/plan", {"content": "# Plan\n"})
        Chat(api, task)
        with CaptureQueriesContext(connection) as queries:
            page = client.get(project.get_absolute_url())
        assert page.text.count("Draft, rev 1") == project.tasks.count()
        return len(queries)

    client.force_login(developer)
    assert len({add_card_and_count() for _ in range(3)}) == 1
