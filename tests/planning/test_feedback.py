"""From a review to the real CLI, and back."""

import json

import pytest

from tests.support import jobs, turns
from tests.support.chat import Chat
from tests.support.turns import LIST_THREADS, edit_plan, reply_to, use
from tests.support.waiting import until

HOURLY = "Run due retries from an hourly job."


@pytest.fixture
def chat(tomas, api, task, model):
    return Chat.run(api, task.pk)


def conversation(model):
    return json.dumps(model.of_kind("main")[-1].body["messages"])


def delivery(reader):
    return [review["delivery"] for review in reader.items("reviews")]


def test_the_agent_gets_exactly_this(tomas, aiko, api, task, model):
    api.put(tomas.url, {"content": "# Sign-in\n\n## Overview\nMove sign-in to OAuth2.\n"})
    chat = Chat.run(api, task.pk)
    aiko.comment((3, 4), "This should also cover refresh tokens.")
    assert aiko.submit("request_changes")["delivery"] == "queued"
    jobs.run()

    expected = (
        "I've reviewed the plan and have the following feedback:\n\n"
        "Lines 3-4:\n> ## Overview\n> Move sign-in to OAuth2.\n\n"
        "This should also cover refresh tokens.\n\n---\n\n"
        "Please revise the plan based on the above feedback."
    )
    prompt = [m for m in model.of_kind("main")[-1].body["messages"] if m["role"] == "user"][-1]
    blocks = prompt["content"]
    assert expected in ([blocks] if isinstance(blocks, str) else [b["text"] for b in blocks])
    assert chat.texts("user")[-1] == expected
    assert delivery(aiko) == ["answered"]


def test_reviews_during_a_turn_go_together_with_lines_as_they_are_then(
    tomas, aiko, mei, chat, model, hold
):
    model.add({"text": "Working", "hold": hold, **use("Read", file_path="app.py")})
    model.add(turns.read_plan, edit_plan("## Overview", "New\n\n## Overview"), "Done.")
    chat.send("Add a line.")
    line = tomas.line_of(HOURLY)
    with jobs.running():
        until(lambda: "Working" in chat.texts("assistant"))
        aiko.comment(HOURLY, "Too often.", suggestion="Run them nightly.")
        aiko.submit("request_changes", "Mostly good.")
        mei.comment((1, 1), "Better title?")
        mei.submit("request_changes")
        assert delivery(aiko) == ["queued", "queued"]
        hold.set()

    assert chat.texts("user")[2:] == [
        "I've reviewed the plan and have the following feedback:\n\n"
        "aiko: Mostly good.\n\n---\n\n"
        "Line 1:\n> # Card payment retries\n\nmei: Better title?\n\n---\n\n"
        f"Line {line + 2}:\n> {HOURLY}\n\naiko: Too often.\n\n"
        "I suggest this instead:\n```\nRun them nightly.\n```\n\n---\n\n"
        "Please revise the plan based on the above feedback."
    ]
    assert conversation(model).count("Too often.") == 1


def test_it_shows_as_delivered_while_the_agent_works(aiko, chat, model, hold):
    model.add({"text": "On it", "hold": hold})
    aiko.submit("request_changes", "Shorter.")
    with jobs.running():
        until(lambda: delivery(aiko) == ["delivered"])
        hold.set()
    assert delivery(aiko) == ["answered"]


def test_with_no_session_it_waits_and_is_delivered_once(aiko, api, task, model, client, reviewer):
    aiko.comment(HOURLY, "Too often.")
    aiko.submit("request_changes")
    client.force_login(reviewer)
    assert "It waits for the next one" in client.get(f"/tasks/{task.pk}/plan/").text

    stopped = Chat(api, task.pk)
    aiko.submit("request_changes", "And shorter.")
    client.force_login(task.created_by)
    assert "Too often." not in client.get(f"/tasks/{task.pk}/start/").text
    stopped.post("archive")
    chat = Chat.run(api, task.pk)
    chat.say("Anything else?")
    assert conversation(model).count("Too often.") == 1

    Chat.run(api, task.pk)
    assert "Please revise" not in conversation(model)
    assert "These review threads are open" in conversation(model)
    assert conversation(model).count("Too often.") == 1


def test_feedback_outlives_a_session_that_ended_before_taking_it(aiko, chat, api, task, model):
    aiko.submit("request_changes", "Shorter.")
    chat.post("archive")
    Chat.run(api, task.pk)
    assert conversation(model).count("Shorter.") == 1


def test_it_is_not_taken_for_the_answer_to_a_question(aiko, chat, model):
    model.add(turns.ask())
    chat.say("Ask me.")
    aiko.submit("request_changes", "Shorter.")
    jobs.run()
    assert chat["status"] == "waiting"
    chat.post("answer", {"answers": {turns.QUESTION: "Cancel it"}})
    jobs.run()
    assert conversation(model).count("Shorter.") == 1
    assert "Shorter." not in str(model.of_kind("main")[-1].tool_results)


def test_comment_only_and_pending_comments_ask_for_nothing(tomas, aiko, chat, model):
    aiko.comment(HOURLY, "Just wondering.")
    aiko.submit("comment")
    tomas.comment(HOURLY, "Not ready to say.")
    jobs.run()
    assert len(model.of_kind("main")) == 1
    model.add(LIST_THREADS)
    chat.say("What is open?")
    assert "Just wondering." in conversation(model)
    assert "Not ready to say." not in conversation(model)
    assert "Add a comment or a note" in aiko.submit("request_changes", expect=422)["detail"]


def test_while_reviewers_are_requested_the_owner_chooses(tomas, aiko, chat, model):
    tomas.put("reviewers", {"usernames": ["aiko"]})
    wanted = aiko.comment(HOURLY, "Too often.")
    aiko.comment((1, 1), "Rename it.")
    assert aiko.submit("request_changes", "My note.")["delivery"] == "held"
    jobs.run()
    assert len(model.of_kind("main")) == 1

    aiko.post("feedback", {}, expect=403)
    model.add(LIST_THREADS)
    tomas.post("feedback", {"threadIds": [wanted["id"]], "reviewIds": []})
    jobs.run()
    assert "Too often." in conversation(model)
    assert "Rename it." not in conversation(model)
    assert "My note." not in conversation(model)
    assert [thread["delivery"] for thread in aiko.threads] == ["answered", "held"]
    tomas.post("feedback", {"threadIds": [wanted["id"]], "reviewIds": []}, expect=409)


def test_every_comment_gets_an_answer_with_proof_or_a_flag(aiko, chat, model):
    for on in (HOURLY, "three more chances", "A gateway time-out", "After 3 days", "first decline"):
        aiko.comment(on, f"About: {on}")
    model.add(LIST_THREADS, reply_to("hourly", "changed", "Now nightly."), turns.read_plan)
    model.add(edit_plan("an hourly", "a nightly"))
    model.add(reply_to("three more", "changed", "Now four."))
    model.add(reply_to("gateway", "declined", "It is needed."))
    model.add(reply_to("After 3", "needs_decision", "Three or four?"))
    aiko.submit("request_changes")
    jobs.run()

    honest, false, declined, undecided, ignored = aiko.threads
    assert honest["comments"][1]["proof"] == {
        "fromRevision": 1,
        "toRevision": 2,
        "before": HOURLY,
        "after": "Run due retries from a nightly job.",
        "changed": True,
    }
    assert [one["comments"][1]["outcome"] for one in (declined, undecided)] == [
        "declined",
        "needs_decision",
    ]
    assert [one for one in aiko.threads if one["saysChangedButSame"]] == [false]
    assert [one for one in aiko.threads if one["unanswered"]] == [ignored]
    assert not any(one["resolved"] for one in aiko.threads)
    assert "those lines are the same" in conversation(model)


def test_a_second_round_is_measured_from_the_reply(tomas, aiko, chat, model):
    thread = aiko.comment(HOURLY, "Too often.")["id"]
    model.add(turns.read_plan, edit_plan("an hourly", "a nightly"), LIST_THREADS)
    model.add(reply_to("Too often", "changed", "Nightly."), "Done.")
    aiko.submit("request_changes")
    jobs.run()

    aiko.post(f"threads/{thread}/replies", {"body": "Weekly, even."})
    model.add(LIST_THREADS, reply_to("Weekly", "changed", "Weekly now."))
    aiko.submit("request_changes")
    jobs.run()
    assert "of revision 1, since changed:" in chat.texts("user")[-1]
    assert "Too often." not in chat.texts("user")[-1]
    tomas.edit("nightly", "weekly")  # too late to make the agent's claim true
    assert [c["proof"]["changed"] for c in aiko.threads[0]["comments"] if c["proof"]] == [
        True,
        False,
    ]


def test_the_agent_cannot_reply_to_a_pending_thread(aiko, chat, model):
    thread = aiko.comment(HOURLY)["id"]
    model.add(use("mcp__banto__reply_to_thread", thread_id=thread, outcome="declined", text="No."))
    chat.say("Reply.")
    assert chat.tool_states() == [("mcp__banto__reply_to_thread", "failed")]
    assert len(aiko.threads[0]["comments"]) == 1


def test_the_agent_cannot_overwrite_an_edit_that_it_has_not_seen(tomas, chat, model):
    def person_edits_first(request):
        chat.plan_file.write_text(turns.PLAN.replace("hourly", "hand-edited"))
        return turns.write_plan("# From memory\n")(request)

    model.add(person_edits_first, turns.read_plan, turns.write_plan("# With the hand-edited bit\n"))
    chat.say("Rewrite it.")
    assert [state for _, state in chat.tool_states()] == ["refused", "done", "done"]
    assert [one["source"] for one in tomas.items("revisions")] == ["person", "disk", "agent"]


def test_approval_notes_reach_whoever_takes_up_a_ticket(tomas, aiko, api, task, model):
    aiko.comment(HOURLY, "Mind the time zone.")
    aiko.submit("approve", "Ship phase 1 first.")
    tomas.finalize()
    api.post(f"/tasks/{task.pk}/tickets/outline")
    api.post(f"/tasks/{task.pk}/tickets/publish")
    jobs.run()

    Chat.run(api, api.get(f"/tasks/{task.pk}/tickets")["items"][0]["taskId"], workflow="explore")
    prompt = turns.system_prompt(model.of_kind("main")[0])
    assert "Ship phase 1 first." in prompt
    assert f"> {HOURLY}\n\nMind the time zone." in prompt


def test_feedback_follows_its_comments_until_it_is_taken(aiko, chat, model):
    deleted, resolved = (aiko.comment(HOURLY, body) for body in ("Deleted.", "Resolved."))
    aiko.submit("request_changes")
    aiko.delete(f"comments/{deleted['comments'][0]['id']}")
    assert "Deleted." not in chat.texts("user")[-1]
    aiko.patch(f"threads/{resolved['id']}", {"resolved": True})
    jobs.run()
    assert (chat["status"], chat.texts("user")) == ("idle", ["Plan the retries."])
    assert len(model.of_kind("main")) == 1


def test_a_persons_edit_is_no_proof_for_the_agent(tomas, aiko, chat, model):
    aiko.comment(HOURLY, "Too often.")
    aiko.comment(None, "Too long.")
    aiko.submit("comment")
    tomas.edit("an hourly", "a nightly")
    model.add(LIST_THREADS, *(reply_to(said, "changed", "Done.") for said in ("often", "Too long")))
    tomas.post("feedback", {})
    jobs.run()
    assert [thread["saysChangedButSame"] for thread in aiko.threads] == [True, True]


def test_lines_added_below_are_shown_beside_the_flag(aiko, chat, model):
    aiko.comment(HOURLY, "Say what runs it.")
    model.add(turns.read_plan, edit_plan(HOURLY, f"{HOURLY}\nCelery runs it."), LIST_THREADS)
    model.add(reply_to("what runs it", "changed", "Added."))
    aiko.submit("request_changes")
    jobs.run()
    proof = aiko.threads[0]["comments"][1]["proof"]
    assert (proof["changed"], proof["after"]) == (False, f"{HOURLY}\nCelery runs it.")


def test_after_a_stop_it_says_so_and_can_be_sent_again(aiko, chat, model, hold):
    model.add({"text": "On it", "hold": hold})
    aiko.comment(HOURLY, "Too often.")
    aiko.submit("request_changes")
    with jobs.running():
        until(lambda: delivery(aiko) == ["delivered"])
        chat.post("stop")
    assert (delivery(aiko), aiko.threads[0]["unanswered"]) == (["stopped"], True)

    aiko.post("feedback/again")
    aiko.post("feedback/again", expect=409)
    jobs.run()
    assert conversation(model).count("Too often.") == 2


def test_finalizing_withdraws_queued_feedback(tomas, aiko, api, task, model):
    aiko.submit("request_changes", "Shorter.")
    tomas.finalize()
    Chat.run(api, task.pk)
    assert "Please revise" not in conversation(model)
