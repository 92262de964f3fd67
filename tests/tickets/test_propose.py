import csv
import io

import pytest

from tests.support import jobs, turns
from tests.support.chat import Chat
from tests.support.tickets import Tickets
from tests.support.turns import use

PROPOSAL = [
    {"title": "Store attempts", "section": "Phase 1: Record every attempt", "labels": ["payments"]},
    {"title": "Tell support", "description": "Write the help page.", "milestone": "April"},
]


@pytest.fixture
def url(task):
    return f"/tasks/{task.pk}/tickets"


def titles(preview):
    return [ticket["title"] for ticket in preview["items"]]


def test_the_agent_can_propose_but_never_create(api, task, url, model, github, final_plan):
    model.add(
        use("mcp__banto__propose_tickets", tickets=PROPOSAL),
        use("mcp__banto__propose_tickets", tickets=PROPOSAL, publish=True),
        use("mcp__banto__publish_tickets"),
    )
    chat = Chat.run(api, task.pk, "The plan is complete. Create the issues.")

    assert [state for _, state in chat.tool_states()] == ["done", "failed", "refused"]
    first, second = api.get(url)["items"]
    assert (first["state"], first["action"], first["labels"]) == ("draft", "create", ["payments"])
    assert (second["milestone"], second["number"], second["url"]) == ("April", None, None)
    assert github.tokens == []


def test_a_bad_proposal_is_explained_to_the_agent_and_changes_nothing(api, task, url, model):
    wrong = [PROPOSAL[1], {"title": "Lost", "section": "Phase 9: Imagined"}]
    model.add(turns.write_plan(), use("mcp__banto__propose_tickets", tickets=PROPOSAL))
    model.add(use("mcp__banto__propose_tickets", tickets=wrong))
    Chat.run(api, task.pk)
    assert model.of_kind("main")[-1].mentions("The plan has no heading")
    assert titles(api.get(url)) == ["Store attempts", "Tell support"]


def test_outlining_again_keeps_what_a_person_changed(api, task, url, final_plan):
    first, _ = api.post(f"{url}/outline")["items"]
    api.patch(f"{url}/{first['id']}", {"title": "My own title", "labels": ["db"]})
    api.post(url, {"title": "Added by hand"})
    changed = turns.PLAN.replace("Phase 1: R", "Phase 2: R").replace("2: Schedule retries", "3: Go")
    api.put(f"/tasks/{task.pk}/plan", {"content": changed})
    assert titles(api.post(f"{url}/outline")) == ["My own title", "Go", "Added by hand"]


def test_twin_headings_are_two_tickets_with_their_own_text(api, task, url):
    content = "# T\n\n## Phase 1: Do\n\nFirst.\n\n## Phase 1: Do\n\nSecond.\n"
    api.put(f"/tasks/{task.pk}/plan", {"content": content})
    api.post(f"{url}/outline")
    first, second = api.post(f"{url}/outline")["items"]
    assert ("First." in first["body"], "First." in second["body"]) == (True, False)
    assert "Second." in second["body"]


def test_it_says_when_there_is_nothing_or_too_much_to_outline(api, task, url):
    api.post(f"{url}/outline", expect=404)
    api.put(f"/tasks/{task.pk}/plan", {"content": "# Just prose\n"})
    assert "## Phase 1: Title" in api.post(f"{url}/outline", expect=422)["detail"]
    many = "".join(f"## Phase {number}: Do it\n" for number in range(251))
    api.put(f"/tasks/{task.pk}/plan", {"content": many})
    assert "at most 250" in api.post(f"{url}/outline", expect=413)["detail"]
    assert api.get(url)["count"] == 0


def test_a_published_ticket_is_matched_not_proposed_again(api, task, url, final_plan, model):
    api.post(f"{url}/outline")
    api.post(f"{url}/publish")
    jobs.run()
    model.add(use("mcp__banto__propose_tickets", tickets=PROPOSAL))
    Chat.run(api, task.pk)
    assert [(ticket["title"], ticket["action"]) for ticket in api.get(url)["items"]] == [
        ("Store attempts", "update"),
        ("Tell support", "create"),
        ("Schedule retries", "unchanged"),
    ]


def test_the_agents_new_proposal_keeps_what_people_changed(api, task, url, model, final_plan):
    first, _ = api.post(f"{url}/outline")["items"]
    api.patch(f"{url}/{first['id']}", {"title": "My own title"})
    api.post(url, {"title": "Added by hand"})
    model.add(use("mcp__banto__propose_tickets", tickets=PROPOSAL))
    Chat.run(api, task.pk)
    assert titles(api.get(url)) == ["My own title", "Tell support", "Added by hand"]


def test_the_agent_names_blockers_and_otherwise_the_plan_does(tickets, api, task, model):
    proposal = [
        {"title": "Retry", "section": "Schedule retries"},
        {"title": "Model", "section": "Record every attempt"},
        {"title": "Key", "section": "Record every attempt", "blocked_by": ["model"]},
    ]
    looped = [{**proposal[1], "blocked_by": ["Key"]}, proposal[2]]
    model.add(*(use("mcp__banto__propose_tickets", tickets=one) for one in (proposal, looped)))
    model.add(use("mcp__banto__list_tickets"))
    chat = Chat.run(api, task.pk)
    _, made, key = tickets.each("id")
    assert tickets.each("blockedBy") == [[made, key], [], [made]]
    assert "would wait for each other" in chat.messages("tool")[1]["details"]["output"]
    assert '"blocked_by": ["Model"]' in chat.messages("tool")[2]["details"]["output"]


def test_headings_can_be_picked_where_no_units_are_found(api, task):
    tickets = Tickets(api, task.pk).finalize("# T\n\n## Store\n\n### Detail\n\n## Why\n\n## Send\n")
    lines = {one["title"]: one["line"] for one in api.get(f"{tickets.url}/sections")["items"]}
    tickets.post("outline", {"lines": [2]}, expect=422)
    tickets.post("outline", {"lines": [lines["Send"], lines["Store"], lines["Detail"]]})
    assert (tickets.each("title"), tickets.each("blockedBy")) == (["Store", "Send"], [[], []])


def test_merging_and_reordering_outlast_the_next_outline(tickets, api):
    extra = api.post(
        tickets.url, {"title": "Announce", "blockedBy": [tickets[1]["id"]], "position": 0}
    )
    tickets.change(1, blockedBy=[extra["id"]], expect=422)
    tickets.change(2, labels=["cron"])
    merged = tickets.post(f"{tickets[1]['id']}/merge", {"ticketId": tickets[2]["id"]})
    tickets.amend("hourly", "daily").post("outline")
    assert tickets.each("title") == ["Announce", "Record every attempt"]
    assert (tickets.each("blockedBy"), tickets[1]["labels"]) == ([[merged["id"]], []], ["cron"])
    for text in ("Store each try", "## Schedule retries", "daily job"):
        assert text in tickets[1]["body"]


def test_an_element_becomes_readable_markdown(api, task):
    content = "<task>\n  <name>Store</name>\n  <action>\n    Add a table.\n  </action>\n</task>\n"
    (ticket,) = Tickets(api, task.pk).finalize(content).post("outline")["items"]
    assert ticket["body"].startswith("**Action**\n\nAdd a table.\n")


def test_exported_cells_stay_text(tickets, api):
    titles = ["=1+1", " @SUM(A1)", "-2", "1-2", "007", '請求書, "再送"']
    for title in titles:
        api.post(tickets.url, {"title": title})
    sheet = api.client.get(f"/api{tickets.url}/export?format=csv").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(sheet)))
    assert [row["Title"] for row in rows[2:]] == [
        f"'{one.strip()}" for one in titles[:-1]
    ] + titles[-1:]
    assert rows[1]["Blocked by"] == "Record every attempt"
    assert "## Schedule retries" in api.client.get(f"/api{tickets.url}/export").text
