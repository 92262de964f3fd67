"""A row of every model, with hostile text wherever text goes, and marks on what must not show.

They belong to a node that does not run, so a real server leaves them as they are.
"""

from datetime import timedelta

from django.apps import apps
from django.utils import timezone

from planning import models as planning
from workspaces import crypto
from workspaces import models as workspaces

HOSTILE = '<img src=x onerror="alert(1)">'
HIDDEN = "hush"


def models():
    labels = ("workspaces", "planning", "tickets")
    return [model for label in labels for model in apps.get_app_config(label).get_models()]


def add(number):
    secret, text = f"{HIDDEN}{number}", f"{HOSTILE} {number} {'long' * 20}"
    user = workspaces.User.objects.create(
        username=f"{HOSTILE}{number}", first_name=text, password=f"md5${secret}${secret}"
    )
    node = workspaces.Node.objects.create(id=f"n{number}", name=HOSTILE, key_fingerprint=secret)
    project = workspaces.Project.objects.create(
        name=text[:100],
        key=f"P{number}",
        repository=text,
        is_clone=False,
        node=node,
        base_branch="main",
        encrypted_token=crypto.encrypt(secret),
    )
    project.memberships.create(user=user)
    workspaces.ModelKey.objects.create(encrypted_key=secret, ending="<img", set_by=user)
    user.api_tokens.create(name=HOSTILE, digest=secret)
    project.invitations.create(
        digest=secret, user=user, note=HOSTILE, created_by=user, expires_at=timezone.now()
    )
    project.attachments.create(name=secret, format="png", data=secret.encode(), uploaded_by=user)
    parent = project.tasks.create(number=1, title=text, created_by=user)
    task = project.tasks.create(
        number=2, title=text, description=text, created_by=user, assignee=user, parent=parent
    )
    task.labels.add(project.labels.create(name=HOSTILE))
    task.activity.create(actor=user, icon="plus", text=text)
    user.notifications.create(task=task, kind="mention", title=secret, excerpt=secret, url=secret)
    workspaces.Presence.objects.create(channel=f"c{number}", task=task, user=user, node=node)
    workspaces.Workspace.objects.create(
        task=task, node=node, state="ready", branch=text, error=text, disk_bytes=2**20, requested=1
    )
    _add_plan(task, user, _add_turn(task, user, text, secret), text, secret)


def _add_turn(task, user, text, secret):
    session = task.sessions.create(workflow="plan", status="queued", started_by=user, error=text)
    turn = session.turns.create(token_digest=secret, activity=text, error=text)
    message = session.messages.create(
        turn=turn, role="user", author=user, text=text, details={"text": text}
    )
    asked = {"questions": [{"question": text}]}
    session.questions.create(message=message, input=asked, asked_of=user, answered_by=user)
    task.project.allow_rules.create(session=session, rule=text, created_by=user)
    workspaces.Scrollback.objects.create(session=session, data=secret.encode())
    turn.decisions.create(tool=HOSTILE, input=text, outcome="deny", reason=text)
    return turn


def _add_plan(task, user, turn, text, secret):
    plan = task.plans.create(owner=user, title=text, is_current=True)
    plan.sessions.add(turn.session)
    revision = plan.revisions.create(number=1, content=text, source="agent", author=user, turn=turn)
    plan.update(latest=revision, final=revision, on_disk=revision)
    signed = {"revision": revision, "author": user}
    plan.commits.create(**signed, message=text, error=text)
    plan.review_requests.create(reviewer=user, requested_by=user)
    feedback = plan.feedback.create(sent_by=user, message=turn.messages.get())
    review = plan.reviews.create(**signed, verdict="comment", body=text, feedback=feedback)
    plan.drafts.create(**signed, key="draft", body=secret, suggestion=secret)
    for is_pending, words in ((False, text), (True, secret)):
        thread = plan.threads.create(
            **signed, seen_revision=revision, is_pending=is_pending, quote=words
        )
        comment = thread.comments.create(author=user, body=words, suggestion=words, review=review)
        planning.Proof.objects.create(
            reply=comment, before=revision, after=revision, old_text=words
        )
    publication = plan.publications.create(
        revision=revision, confirmed_by=user, claimed_by=task.workspace.node_id, target=HOSTILE
    )
    place = {"tracker": "github", "target": HOSTILE}
    issue = task.project.issues.create(**place, number=1, title=text, body=text, card=task)
    task.project.watches.create(**place, error=text, due_at=timezone.now() + timedelta(days=1))
    plan.tickets.create(
        revision=revision, title=text, problem=text, publication=publication, card=task, issue=issue
    )
    task.pull_requests.create(repository=HOSTILE, number=2, url=text, state="closed")
    task.amendments.create(revision=revision, patch=text, seen_by=user)
    plan.readings.create(user=user, number=1)
    planning.Conversation.objects.create(plan=plan, key=HOSTILE, feedback=text)
    task.deliveries.create(requested_by=user, title=HOSTILE, error=text)
    for is_pending, words in ((False, text), (True, secret)):
        place = {"path": words, "start_line": 1, "end_line": 1}
        task.line_comments.create(**place, author=user, body=words, is_pending=is_pending)
