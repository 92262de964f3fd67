import pytest

from tests.support import jobs, turns
from tests.support.chat import Chat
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


def test_a_long_section_is_cut_between_blocks_and_keeps_its_link(api, task, url):
    blocks = "".join(f"```\nblock {number}\n\n{'x' * 900}\n```\n\n" for number in range(100))
    api.put(f"/tasks/{task.pk}/plan", {"content": f"# T\n\n## Phase 1: Long\n\n{blocks}"})
    body = api.post(f"{url}/outline")["items"][0]["body"]
    assert 60_000 < len(body) <= 65_536
    assert body.count("```") % 2 == 0
    assert "/revisions/1/" in body
    assert body.rstrip().endswith("-->")


def test_a_published_ticket_is_matched_not_proposed_again(api, task, url, final_plan, model):
    api.post(f"{url}/outline")
    api.post(f"{url}/publish")
    jobs.run()
    model.add(use("mcp__banto__propose_tickets", tickets=PROPOSAL))
    Chat.run(api, task.pk)
    assert [(ticket["title"], ticket["action"]) for ticket in api.get(url)["items"]] == [
        ("Record every attempt", "unchanged"),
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
