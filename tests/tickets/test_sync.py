from tests.support import jobs
from tests.support.chat import Chat
from tests.support.tickets import let_time_pass


def test_polling_is_conditional_and_follows_only_changes_of_state(plain, github, api):
    plain.publish()
    for _ in range(3):
        let_time_pass()
    assert github.not_modified == 1

    for number in range(4):
        github.edit(1, state="closed") if not number else github.add_issue("Someone's")
    let_time_pass()
    assert plain.cards("status") == ["done", "ready"]
    api.patch(f"/tasks/{plain[0]['taskId']}", {"status": "doing"})
    github.edit(1, title="Renamed there")
    github.edit(2, state="closed")
    let_time_pass()
    assert plain.cards("status") == ["doing", "done"]
    github.edit(2, state="open")
    let_time_pass()
    assert plain.cards("status") == ["doing", "ready"]


def test_a_closed_issue_waits_for_the_agent_on_its_card(plain, github, api):
    plain.publish()
    chat = Chat(api, plain[0]["taskId"], workflow="explore")
    jobs.lose()
    github.edit(1, state="closed")
    let_time_pass()
    assert (plain[0]["closed"], plain.cards("status")[0], chat["status"]) == (
        True,
        "ready",
        "queued",
    )
    chat.post("stop")
    let_time_pass()
    assert plain.cards("status")[0] == "done"


def test_a_failed_poll_is_shown_and_misses_nothing(plain, github, api, project, client, admin):
    plain.publish()
    github.edit(1, state="closed")
    github.read_faults.append((401, "Bad credentials", {}))
    let_time_pass()
    client.force_login(admin)
    assert "wrong or has expired" in client.get(f"{plain.url}/").text
    api.post(f"/projects/{project.pk}/issues/sync")
    assert plain.cards("status")[0] == "done"
    assert "wrong or has expired" not in client.get(f"{plain.url}/").text


def test_issues_are_imported_once_and_pull_requests_never(plain, github, api, project):
    plain.publish()
    github.add_issue("A bug", "It\r\nbreaks\0" + "語" * 60_000, labels=["bug"])
    github.add_issue("A pull request", pull_request={})
    github.add_issue("Old", state="closed")
    github.add_issue("A wish")
    url = f"/projects/{project.pk}/issues"
    assert [issue["number"] for issue in api.get(url)["items"]] == [6, 3]
    assert "#4" in api.post(f"{url}/import", {"numbers": [3, 4]}, expect=422)["detail"]
    (bug,) = api.post(f"{url}/import", {"numbers": [3, 1]})["items"]
    assert (bug["title"], bug["labels"], bug["status"]) == ("A bug", ["bug"], "backlog")
    assert [api.post(f"{url}/import", {})["count"] for _ in range(2)] == [1, 0]

    github.edit(3, state="closed")
    let_time_pass()
    assert api.get(f"/tasks/{bug['id']}")["status"] == "done"
