"""Every route, against the least role that may use it."""

import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from banto.api import api as ninja
from planning.models import Comment, Conversation, Plan
from tests.support.chat import Chat
from tests.support.images import PNG
from tests.support.reviews import Reader
from tickets.models import LineComment
from workspaces import attachments, links
from workspaces.models import User

ROLES = ["outsider", "reviewer", "developer", "trusted", "admin"]
OPEN = {
    "/favicon.ico",
    "/diagram/",
    "/healthz",
    "/login/",
    "/link/{token}",
    "/setup/{token}",
    "/hooks/terminal",
    "/hooks/pre-tool-use",
    "/hooks/user-prompt-submit",
}
ROUTES = {
    "outsider": """
        GET /  GET /manual/  GET /manual/security.md  POST /logout/
        GET /api/projects  GET /api/tasks  GET /search/  GET /api/search  GET /api/needs
        GET /account/  POST /account/  POST /account/password/  POST /account/tokens/
        POST /account/tokens/{token}/revoke/  GET /api/me  PATCH /api/me
        GET /api/me/tokens  POST /api/me/tokens  DELETE /api/me/tokens/{token}
        GET /inbox/  GET /inbox/count/  POST /inbox/read/  GET /api/inbox  POST /api/inbox/read
        GET /api/credential  GET /manual/routes/
    """,
    "reviewer": """
        GET /projects/{project}/  GET /tasks/{task}/  GET /tasks/{task}/frame/
        GET /tasks/{task}/here/
        GET /tasks/{task}/activity/  GET /api/tasks/{task}/activity  GET /inbox/{item}/
        GET /attachments/{image}  POST /api/projects/{project}/attachments
        GET /api/projects/{project}/members  GET /plans/{plan}/quick-review/
        POST /sessions/{session}/hand-over/  POST /api/sessions/{session}/hand-over
        GET /tasks/{task}/start/  GET /tasks/{task}/plan/  GET /tasks/{task}/plan/panel/
        GET /tasks/{task}/tickets/  GET /plans/{plan}/revisions/1/
        GET /plans/{plan}/tickets/{ticket}/  GET /plans/{plan}/tickets/export.{kind}
        GET /api/tasks/{task}/tickets/export  GET /api/tasks/{task}/tickets/sections
        GET /api/tasks/{task}/amendments  GET /sessions/{session}/work/
        GET /api/sessions/{session}/plan
        GET /tasks/{task}/changes/  GET /api/tasks/{task}/changes
        POST /tasks/{task}/changes/comments/  POST /tasks/{task}/changes/comments/submit/
        POST /tasks/{task}/changes/comments/{remark}/delete/  GET /api/tasks/{task}/pull-request
        GET /api/tasks/{task}/changes/comments  POST /api/tasks/{task}/changes/comments
        DELETE /api/tasks/{task}/changes/comments/{remark}
        POST /api/tasks/{task}/changes/comments/submit
        GET /sessions/{session}/  GET /sessions/{session}/chat/  GET /sessions/{session}/guard/
        POST /sessions/{session}/send/  POST /sessions/{session}/answer/
        POST /sessions/{session}/retry/
        GET /plans/{plan}/revisions/1/text/  POST /plans/{plan}/reviews/  POST /plans/{plan}/drafts/
        POST /plans/{plan}/threads/  POST /plans/{plan}/threads/{thread}/reply/
        POST /plans/{plan}/threads/{thread}/resolve/  POST /plans/{plan}/threads/{thread}/reopen/
        POST /plans/{plan}/comments/{own}/edit/  POST /plans/{plan}/comments/{own}/delete/
        POST /plans/{plan}/send-again/  POST /api/tasks/{task}/plan/feedback/again
        GET /api/tasks/{task}/plan/revisions  GET /api/tasks/{task}/plan/revisions/1
        GET /api/tasks/{task}/plan/changes  GET /api/tasks/{task}/plan/checks
        GET /api/tasks/{task}/plan/threads  POST /api/tasks/{task}/plan/threads
        PATCH /api/tasks/{task}/plan/threads/{thread}  GET /api/tasks/{task}/plan/reviewers
        POST /api/tasks/{task}/plan/threads/{thread}/replies
        PATCH /api/tasks/{task}/plan/comments/{own}  DELETE /api/tasks/{task}/plan/comments/{own}
        GET /api/tasks/{task}/plan/reviews  POST /api/tasks/{task}/plan/reviews
        GET /api/projects/{project}  GET /api/tasks/{task}  GET /api/tasks/{task}/sessions
        GET /api/tasks/{task}/plan  GET /api/tasks/{task}/plans  GET /api/tasks/{task}/tickets
        GET /api/sessions/{session}  GET /api/sessions/{session}/messages
        GET /api/sessions/{session}/decisions  POST /api/sessions/{session}/messages
        POST /api/sessions/{session}/answer  POST /api/sessions/{session}/retry
    """,
    "developer": """
        POST /api/tasks/{task}/plan/editor  PUT /api/projects/{project}/conversations/plan
        POST /api/projects/{project}/conversations/verdict
        GET /projects/{project}/deleted/  GET /projects/{project}/branches/
        GET /projects/{project}/tasks/new/  POST /projects/{project}/tasks/new/
        GET /tasks/{task}/edit/  POST /tasks/{task}/edit/  POST /tasks/{task}/move/
        POST /tasks/{task}/delete/  POST /tasks/{task}/restore/  POST /tasks/{task}/push/
        POST /tasks/{task}/worktree/retry/  POST /tasks/{task}/start/
        GET /tasks/{task}/plan/choices/  POST /projects/{project}/tasks/add/
        POST /tasks/{task}/assign/  GET /api/tasks/{task}/finish-preview
        POST /sessions/{session}/stop/  POST /sessions/{session}/archive/
        POST /plans/{plan}/finalize/  POST /plans/{plan}/restore-file/
        POST /plans/{plan}/tickets/outline/  POST /plans/{plan}/tickets/add/
        POST /plans/{plan}/tickets/publish/  POST /plans/{plan}/tickets/{ticket}/change/
        GET /tasks/{task}/plan/import/  POST /tasks/{task}/plan/import/
        POST /plans/{plan}/revisions/1/restore/  POST /plans/{plan}/make-current/
        GET /plans/{plan}/reviewers/  POST /plans/{plan}/reviewers/
        GET /plans/{plan}/send/  POST /plans/{plan}/send/  POST /plans/{plan}/comments/{own}/apply/
        POST /api/tasks/{task}/plans  POST /api/tasks/{task}/plans/upload
        POST /api/tasks/{task}/plan/make-current  POST /api/tasks/{task}/plan/restore
        PUT /api/tasks/{task}/plan/reviewers  POST /api/tasks/{task}/plan/feedback
        POST /api/tasks/{task}/plan/comments/{own}/apply
        POST /api/tasks  PATCH /api/tasks/{task}  DELETE /api/tasks/{task}
        POST /api/tasks/{task}/restore  POST /api/tasks/{task}/push
        POST /api/tasks/{task}/worktree/retry  POST /api/tasks/{task}/sessions
        POST /api/sessions/{session}/stop  POST /api/sessions/{session}/archive
        PUT /api/tasks/{task}/plan  POST /api/tasks/{task}/plan/finalize
        POST /api/tasks/{task}/plan/restore-file  POST /api/tasks/{task}/tickets
        POST /api/tasks/{task}/tickets/outline  POST /api/tasks/{task}/tickets/publish
        PATCH /api/tasks/{task}/tickets/{ticket}  POST /api/tasks/{task}/tickets/stop
        GET /plans/{plan}/tickets/pick/  POST /plans/{plan}/tickets/stop/
        POST /plans/{plan}/tickets/{ticket}/merge/  POST /api/tasks/{task}/tickets/{ticket}/merge
        POST /plans/{plan}/tickets/{ticket}/close/  POST /api/tasks/{task}/tickets/{ticket}/close
        POST /plans/{plan}/tickets/{ticket}/resolve/
        POST /api/tasks/{task}/tickets/{ticket}/resolve
        POST /tasks/{task}/amendments/seen/  POST /api/tasks/{task}/amendments/seen
        GET /projects/{project}/issues/  POST /projects/{project}/issues/
        POST /projects/{project}/issues/sync/  GET /api/projects/{project}/issues
        POST /api/projects/{project}/issues/import  POST /api/projects/{project}/issues/sync
    """,
    "trusted": """
        GET /projects/{project}/commands/  POST /projects/{project}/commands/
        POST /projects/{project}/commands/variables/  POST /projects/{project}/commands/rules/
        GET /api/projects/{project}/commands  PATCH /api/projects/{project}/commands
        POST /api/projects/{project}/allow-rules  DELETE /api/projects/{project}/allow-rules/{rule}
        POST /sessions/{session}/permission/  POST /api/tasks/{task}/plan/start
        POST /tasks/{task}/changes/comments/send/  POST /api/tasks/{task}/changes/comments/send
        POST /tasks/{task}/changes/deliver/  POST /api/tasks/{task}/pull-request
        POST /tasks/{task}/changes/update/  POST /api/tasks/{task}/update-from-base
        GET /tasks/{task}/changes/feedback/  POST /tasks/{task}/changes/feedback/
        POST /api/tasks/{task}/pull-request/address
    """,
    "admin": """
        GET /credential/  POST /credential/  PUT /api/credential  DELETE /api/credential
        GET /projects/new/  POST /projects/new/  GET /projects/{project}/settings/
        POST /projects/{project}/settings/  POST /api/projects  PATCH /api/projects/{project}
        POST /projects/{project}/tracker/check/  POST /api/projects/{project}/tracker/check
        GET /projects/{project}/members/  POST /projects/{project}/members/
        POST /projects/{project}/members/{user}/remove/
        POST /projects/{project}/members/{user}/reset/  POST /api/users/{person}/password-reset
        POST /projects/{project}/members/invitations/
        POST /projects/{project}/members/invitations/{link}/revoke/
        POST /api/projects/{project}/members  DELETE /api/projects/{project}/members/{user}
        GET /api/projects/{project}/invitations  POST /api/projects/{project}/invitations
        DELETE /api/projects/{project}/invitations/{link}
    """,
}
TABLE = [
    (role, method, path)
    for role, text in ROUTES.items()
    for method, path in re.findall(r"([A-Z]+) (\S+)", text)
]


def shape(path):
    return re.sub(r"<.*?>|\{.*?\}|\d+|security", "*", path)


def page_routes(patterns, prefix="/"):
    for pattern in patterns:
        if not isinstance(pattern, URLResolver):
            yield prefix + str(pattern.pattern)
        elif pattern.namespace not in ("admin", "api"):
            yield from page_routes(pattern.url_patterns, prefix + str(pattern.pattern))


def test_the_table_has_every_route():
    pages = {shape(path) for path in page_routes(get_resolver().url_patterns)}
    listed = {(method, shape(path)) for _, method, path in TABLE}
    assert pages == {p for _, p in listed if not p.startswith("/api")} | set(map(shape, OPEN))
    paths = ninja.get_openapi_schema()["paths"]
    calls = {(method.upper(), shape(path)) for path in paths for method in paths[path]}
    assert calls == {(method, path) for method, path in listed if path.startswith("/api")}


@pytest.fixture
def ids(api, task, final_plan, admin, developer):
    chat = Chat(api, task.pk)
    chat.post("stop")
    ticket = api.post(f"/tasks/{task.pk}/tickets/outline")["items"][0]["id"]
    names = {"project": task.project_id, "task": task.pk, "plan": Plan.objects.get().pk}
    thread = Reader(api, task.pk).comment((1, 1))["id"]
    Reader(api, task.pk).submit("comment")
    image = attachments.upload(task.project, by=admin, name="a.png", file=io.BytesIO(PNG))
    link, _ = links.invite(task.project, by=admin, role="reviewer")
    names["rule"] = task.project.allow_rules.create(rule="Bash", created_by=admin).pk
    names |= {
        "image": image.uid,
        "link": link.pk,
        "user": developer.pk,
        "person": developer.pk,
        "kind": "csv",
    }
    return names | {"session": chat.id, "ticket": ticket, "thread": thread}


def status_of(user, method, path, ids):
    """Each request is rolled back, so that it leaves the world as the next one expects it."""
    body = {"title": "T", "text": "T", "content": "T", "repository": "/", "workflow": "plan"}
    body |= {"revision": 1, "projectId": ids["project"], "base": 1, "from": 1, "key": "k"}
    body |= {"body": "T", "verdict": "approve", "resolved": True, "usernames": []}
    body |= {"name": "T", "username": "tomas", "role": "developer"}
    body |= {"other": ids["ticket"], "ticketId": ids["ticket"], "overwrite": True}
    body |= {
        "rule": "Bash",
        "keys": [],
        "apiKey": "k",
        "path": "app.py",
        "startLine": 1,
        "endLine": 1,
    }
    client = Client()
    is_json = path.startswith("/api") and method != "GET"
    if path.endswith(("/upload", "/attachments")):
        body, is_json = {"file": SimpleUploadedFile("plan.md", b"T")}, False
    with transaction.atomic():
        if user:
            client.force_login(user)
        owner = user or User.objects.first()
        own = {
            "own": Comment.objects.create(thread_id=ids["thread"], author=user, body="T").pk,
            "remark": LineComment.objects.create(
                task_id=ids["task"], author=owner, start_line=1, end_line=1
            ).pk,
            "token": owner.api_tokens.create(name="T", digest="T").pk,
            "item": owner.notifications.create(task_id=ids["task"], kind="task", url="/").pk,
        }
        if "/conversations/" in path:
            Conversation.objects.create(plan_id=ids["plan"], key="k")
            Plan.objects.update(owner=owner)
        options = {"content_type": "application/json"} if is_json else {}
        body = {"from": 1} if method == "GET" else body
        response = getattr(client, method.lower())(path.format(**ids, **own), body, **options)
        transaction.set_rollback(True)
    return (
        "sign in" if response.get("Location", "").startswith("/login/?") else response.status_code
    )


@pytest.mark.parametrize("role", ROLES)
def test_each_role_gets_what_it_may_and_no_more(request, ids, role):
    user = request.getfixturevalue(role)
    for needed, method, path in TABLE:
        status = status_of(user, method, path, ids)
        if ROLES.index(role) >= ROLES.index(needed):
            assert status in (200, 201, 202, 204, 302, 409, 422), (method, path)
        elif role == "outsider" and (re.search("{(?!person)", path) or path == "/api/tasks"):
            assert status == 404, (method, path)
        else:
            assert status == 403, (method, path)


def test_nobody_gets_in_without_signing_in(ids):
    for _, method, path in TABLE:
        expected = 401 if path.startswith("/api") else "sign in"
        if path != "/logout/":
            assert status_of(None, method, path, ids) == expected, (method, path)


def test_lists_hold_only_ones_own_projects(ids, outsider, client):
    client.force_login(outsider)
    assert client.get("/api/projects").json()["count"] == 0
    assert client.get("/api/tasks").json()["count"] == 0
    assert "Billing" not in client.get("/").text


def test_a_browser_needs_its_csrf_token_for_the_api(task, developer):
    client = Client(enforce_csrf_checks=True)
    client.force_login(developer)
    assert client.get(f"/api/tasks/{task.pk}").status_code == 200
    assert client.delete(f"/api/tasks/{task.pk}").status_code == 403


def test_a_deactivated_persons_token_stops_working(api, developer):
    developer.is_active = False
    developer.save()
    api.get("/projects", expect=401)


def test_pages_allow_no_inline_script_and_no_other_origin(client, admin):
    assert client.get("/login/")["Content-Security-Policy"].startswith("default-src 'self';")
