import pytest

from tests.support import turns
from tests.support.chat import Chat
from tests.support.github import LOSE_ANSWER
from tickets.text import identity


def plan(*phases):
    ending = "\n\n**Acceptance criteria**\n\n- [ ] Tests pass\n\n"
    text = "".join(f"## Phase {n}: {phase}{ending}" for n, phase in enumerate(phases, start=1))
    return "# Plan\n\n" + text.replace("|", "\n\n")


A, B = (
    "Store attempts|Keep every try in a ledger table.",
    "Send mail|Notify customers through Postmark.",
)


@pytest.mark.parametrize(
    ("new", "successors"),
    [
        ((B, A), ["Store attempts", "Send mail"]),
        (("Warm up|Something new.", A, B), ["Store attempts", "Send mail"]),
        ((B.replace("Send mail", "Write"), A.replace("Store attempts", "Log")), ["Log", "Write"]),
        (("Log|Keep every try in a new ledger table, for ever.", B), ["Log", "Send mail"]),
        (("Store attempts|Wholly other words.", B), ["Store attempts", "Send mail"]),
        (("Store all attempts|Wholly other words.", B), ["Store all attempts", "Send mail"]),
        ((A, "Send invoices|Render PDFs overnight."), ["Store attempts", None]),
        (("Store refunds|Keep every refund in a ledger table.", B), ["Store refunds", "Send mail"]),
        ((A, "Send mail (cancelled)|Notify customers through Postmark."), ["Store attempts", None]),
        (("Add search|Index the titles.", B), [None, "Send mail"]),
    ],
)
def test_a_phase_is_known_by_its_words_and_never_by_its_number(new, successors):
    followed = identity.follow(plan(A, B), plan(*new))
    titles = [followed[line].title[9:] if line in followed else None for line in (3, 11)]
    assert titles == successors


def test_a_retitled_japanese_phase_and_a_renumbered_checkbox_are_followed():
    old = "## フェーズ1: 記録\n\n決済の試行をすべて台帳に保存する。\n\n"
    old += "## フェーズ2: 通知\n\nメールを送る。\n"
    new = old.replace("記録", "履歴").replace("保存する", "保存しておく")
    assert identity.follow(old, new)[1].title == "フェーズ1: 履歴"
    boxes = "- [ ] 1. One\n  - step\n- [ ] 2. Two\n", "- [ ] 1. Two\n- [x] 2. One\n  - step\n"
    assert identity.follow(*boxes)[1].title == "2. One"


def test_renumbering_and_reordering_alone_change_no_issue(plain, github):
    plain.finalize(plan(A, B)).publish()
    writes = len(github.writes)
    plain.finalize(plan(B, A))
    assert (plain.each("number"), plain.each("action")) == ([2, 1], ["unchanged"] * 2)
    plain.publish()
    assert len(github.writes) == writes


def test_a_draft_changes_no_ticket_until_it_is_final(plain, api):
    plain.publish()
    api.put(f"{plain.task_url}/plan", {"content": plain.content.replace("hourly", "daily")})
    assert (plain.each("action"), plain["revision"]) == (["unchanged"] * 2, 1)
    plain.finalize(plain.content)
    assert plain.each("changed") == [[], ["description"]]


def test_an_update_keeps_peoples_ticks_and_labels_and_drops_a_blocker(plain, github):
    plain.change(1, labels=["old", "kept"])
    plain.publish()
    ticked = github.issues[1]["body"].replace("[ ]", "[x]").replace("\n", "\r\n")
    github.edit(2, body=ticked, labels=["old", "kept", "theirs"])
    plain.change(1, labels=["kept", "new"])
    plain.amend("**Depends on:** Phase 1", "")
    assert plain.publish() == ["published"] * 2
    assert "- [x] A soft decline" in github.issues[1]["body"]
    assert {label["name"] for label in github.issues[1]["labels"]} == {"kept", "new", "theirs"}
    assert (github.linked("blocked_by", "Schedule retries"), plain.cards("blockedBy")) == (
        [],
        [[], []],
    )


@pytest.mark.parametrize("overwrite", [True, False])
def test_an_edit_on_github_is_a_conflict_until_a_person_settles_it(plain, github, overwrite):
    plain.publish()
    github.edit(2, body="Their words.")
    plain.amend("hourly", "daily")
    assert plain.publish() == plain.publish() == ["published", "failed"]
    assert (plain[1]["conflict"], github.issues[1]["body"]) == (True, "Their words.")

    plain.post(f"{plain[1]['id']}/resolve", {"overwrite": overwrite})
    plain.publish()
    assert ("daily" in github.issues[1]["body"]) == overwrite
    assert plain.each("action") == ["unchanged"] * 2
    plain.amend("daily", "weekly")
    assert plain[1]["conflict"] != overwrite


def test_an_update_whose_answer_was_lost_is_no_conflict(plain, github):
    plain.publish()
    github.write_faults.append(LOSE_ANSWER)
    assert plain.amend("hourly", "daily").publish() == ["published", "failed"]
    assert plain.amend("daily", "weekly").publish() == ["published"] * 2
    assert "weekly" in github.issues[1]["body"]


def test_a_phase_rewritten_beyond_recognition_can_be_joined_to_its_issue(plain, github):
    plain.finalize(plan(A, B)).publish()
    plain.finalize(plan(A, "Tell people|By text message."))
    assert plain.each("action") == ["unchanged", "create", "dropped"]
    plain.post(f"{plain[1]['id']}/merge", {"ticketId": plain[2]["id"]})
    plain.publish()
    assert len(github.issues) == 2
    assert "By text message." in github.issues[1]["body"]


def test_a_card_whose_section_is_gone_says_so_before_anyone_starts_it(tickets, api):
    tickets.publish()
    kept, gone = tickets.each("taskId")
    tickets.amend(turns.PLAN[turns.PLAN.index("## Phase 2") :], "")
    flags = [api.get(f"/tasks/{card}/amendments")["count"] for card in (kept, gone)]
    assert flags == [0, 1]


def test_a_started_tickets_assignee_and_agent_get_the_difference_once(tickets, api, model):
    tickets.publish()
    waiting, started = tickets.each("taskId")
    chat = Chat.run(api, started, workflow="explore")
    api.patch(f"/tasks/{started}", {"description": "My own notes."})
    tickets.amend("an hourly", "a nightly", "Store each try", "Keep each try").publish()

    assert api.get(f"/tasks/{waiting}/amendments")["count"] == 0
    assert "+Run due retries from a nightly job." in api.get("/inbox")["items"][0]["excerpt"]
    assert tickets.cards("description")[1] == "My own notes."
    chat.say("Go on.")
    chat.say("And on.")
    told = [
        str(request.body["messages"]).count("a nightly job") for request in model.of_kind("main")
    ]
    assert told == [0, 1, 1]
    api.post(f"/tasks/{started}/amendments/seen")
    assert api.get(f"/tasks/{started}/amendments")["items"][0]["seen"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "Migrate billing service|Move billing to the new cluster and switch DNS.",
            "Migrate search service|Move search to the new cluster and switch DNS.",
        ),
        ("Add index on orders|For the report.", "Drop index on orders|Writes are slow."),
    ],
)
def test_like_words_about_other_work_are_other_work(old, new):
    assert 11 not in identity.follow(plan(A, old), plan(A, new))


def test_work_that_is_promoted_regrouped_or_put_off_is_noticed(plain):
    later = "## Future work\n\n### Send SMS\n\nBy Twilio.\n"
    plain.finalize(plan(A, B) + later).publish()
    plain.finalize(plan(A, "Send SMS|By Twilio.") + "## Out of scope\n\n### Send mail\n")
    assert plain.each("action") == ["unchanged", "create", "dropped"]
    plain.finalize("# Plan\n\n## Phase 1: All\n\n### Store attempts\n\n### Send SMS\n\n### Call\n")
    assert plain.each("title") == ["Store attempts", "Send SMS", "Call", "Send mail"]


def test_an_issue_that_was_deleted_is_made_again_when_a_person_retries(plain, github):
    plain.publish()
    github.read_faults.append((410, "This issue was deleted", {}))
    assert plain.amend("Store each", "Keep each").publish() == ["failed", "published"]
    plain.publish()
    assert (plain.each("number"), github.links["blocked_by", 2]) == ([3, 2], [1, 3])
    assert "Keep each" in plain.cards("description")[0]


def test_an_issue_stays_in_its_repository_and_the_preview_says_so(plain, project):
    plain.publish()
    project.github_repository = "octo/other"
    project.save()
    assert plain.amend("hourly", "daily")[1]["warnings"] == [
        "#2 is in octo/demo, and will be updated there."
    ]
