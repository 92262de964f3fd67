import email.policy
import socket

import pytest
from aiosmtpd.controller import Controller
from django.utils import timezone

from tests.support import jobs, turns
from tests.support.api import LocalApi
from tests.support.chat import Chat
from tests.support.reviews import Reader
from workspaces import mail, presence
from workspaces.models import Notification


@pytest.fixture
def aiko(reviewer):
    return LocalApi(reviewer)


@pytest.fixture
def plans(api, aiko, task):
    api.put(f"/tasks/{task.pk}/plan", {"content": turns.PLAN})
    return Reader(api, task.pk), Reader(aiko, task.pk)


def unread(api, field="kind"):
    return [item[field] for item in api.get("/inbox?unread=true")["items"]]


def needs(api):
    return [need["kind"] for need in api.get("/needs")["items"]]


def test_a_review_request_waits_until_it_is_answered(api, aiko, plans):
    owner, reader = plans
    for _ in range(2):
        owner.put("reviewers", {"usernames": ["aiko"]})
    assert (unread(aiko), needs(aiko), needs(api)) == (["review_request"], ["review"], [])
    assert aiko.get("/tasks?view=needs-me")["count"] == 1
    reader.submit("approve")
    assert (unread(aiko), needs(aiko)) == ([], [])
    assert unread(api, "title") == ["aiko approved revision 1"]


def test_a_pending_mention_reaches_nobody_until_it_is_submitted(admin, api, aiko, plans):
    owner, reader = plans
    mei = LocalApi(admin)
    thread = reader.comment("hourly", "@mei is this too often?")["id"]
    reader.post(f"threads/{thread}/replies", {"body": "Or too seldom, @tomas?"})
    assert unread(mei) == unread(api) == []
    reader.submit("comment")
    assert unread(mei, "url")[0].endswith(f"#thread-{thread}")
    assert sorted(unread(api)) == ["mention", "review"]
    owner.post(f"threads/{thread}/replies", {"body": "No."})
    assert (unread(aiko), unread(mei)) == (["reply"], ["mention"])


@pytest.mark.parametrize(
    ("text", "is_mention"),
    [
        ("Ask @Aiko.", True),
        ("確認は@aikoさんへ", True),
        ("**@aiko**", True),
        ("＠ａｉｋｏ", True),
        ("`@aiko`\n\n```\n@aiko\n```", False),
        ("mail@aiko.example, @aiko2, @aiko.b and @ravi", False),
    ],
)
def test_what_counts_as_a_mention(api, aiko, task, outsider, text, is_mention):
    for ending in ("", "\n\nEdited."):
        api.patch(f"/tasks/{task.pk}", {"description": text + ending})
    assert unread(aiko) == ["mention"] * is_mention
    assert not outsider.notifications.exists()


def test_opening_an_item_reads_it_and_leaving_a_project_hides_the_rest(
    api, aiko, task, reviewer, client
):
    api.patch(f"/tasks/{task.pk}", {"assignee": "aiko", "description": "@aiko"})
    client.force_login(reviewer)
    assert client.get(f"/inbox/{unread(aiko, 'id')[0]}/")["Location"] == task.get_absolute_url()
    assert len(unread(aiko)) == 1
    reviewer.memberships.all().delete()
    assert aiko.get("/inbox")["count"] == 0


def test_a_question_can_be_handed_on_and_the_turns_end_is_reported(
    api, aiko, task, model, developer, reviewer
):
    model.add(
        turns.ask(),
        "**All** `done`.",
        {"status": 429, "headers": {"retry-after": "30"}},
        "Seen live.",
    )
    chat = Chat.run(api, task.pk)
    assert (unread(api), needs(api), needs(aiko)) == (["question"], ["question"], [])
    assert chat.post("hand-over", {"username": "aiko"})["pending"]["askedOf"] == "aiko"
    assert (unread(api), needs(api), needs(aiko)) == ([], [], ["question"])
    assert unread(aiko, "title") == ["tomas handed you the agent's question"]

    reviewer.memberships.all().delete()
    assert needs(api) == ["question"]
    chat.post("answer", {"answers": {turns.QUESTION: "Pause"}})
    jobs.run()
    assert unread(api, "excerpt") == ["All done."]
    chat.say("More.")
    assert unread(api) == ["failure"]

    presence.arrive(task, developer, channel="a page")
    chat.say("Again.")
    assert unread(api) == []


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


def test_mail_is_sent_once_and_outlasts_a_server_that_is_down(api, aiko, task, settings):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = probe.getsockname()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    api.patch(f"/tasks/{task.pk}", {"description": "@aiko 請求書を確認"})
    jobs.run()

    box = Mailbox()
    server = Controller(box, hostname=settings.EMAIL_HOST, port=settings.EMAIL_PORT)
    server.start()
    try:
        Notification.objects.exclude(mail_due_at=None).update(mail_due_at=timezone.now())
        mail.resend_lost_jobs()
        mail.resend_lost_jobs()
        jobs.run()
        aiko.patch("/me", {"wantsEmail": False})
        api.patch(f"/tasks/{task.pk}", {"assignee": "aiko"})
        jobs.run()
    finally:
        server.stop()
    (message,) = box
    assert message["To"] == "aiko@example.com"
    assert message["Subject"] == "[BIL-1] tomas mentioned you in a description"
    assert "請求書を確認" in message.get_content()
    assert "http://banto.test/inbox/" in message.get_content()
