"""What holds for every page of the admin panel."""

import pytest
from django.contrib.admin import site
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from planning.models import Comment, Draft, GuardDecision, Proof, Revision, Thread
from tests.support import every_model
from tests.support.admin import Panel, url_of
from tests.support.every_model import HIDDEN, HOSTILE
from workspaces.models import ApiToken, Attachment, Membership, Node, Project, Task, User

MODELS = every_model.models()
OTHER_PAGES = ["/admin/", "/admin/status/", "/admin/planning/"]


@pytest.fixture
def panel(admin):
    every_model.add(1)
    return Panel(admin)


def queries_of(panel, url):
    with CaptureQueriesContext(connection) as queries:
        assert panel.get(url).status_code == 200, url
    return [query["sql"] for query in queries]


def test_every_model_can_be_searched_and_filtered():
    assert [model for model in MODELS if not site.is_registered(model)] == []
    admins = map(site.get_model_admin, MODELS)
    assert [one for one in admins if not (one.search_fields and one.list_filter)] == []


def test_no_list_makes_a_query_for_each_row(panel):
    urls = [*map(url_of, MODELS), "/admin/status/"]
    before = {url: len(queries_of(panel, url)) for url in urls}
    every_model.add(2)
    every_model.add(3)
    assert {url: len(queries_of(panel, url)) for url in urls} == before


def test_lists_load_no_image_and_no_plan_text(panel):
    sql = " ".join(query for model in MODELS for query in queries_of(panel, url_of(model)))
    image = url_of(Attachment, "change", Attachment.objects.get().pk)
    assert '"planning_revision"."content"' not in sql
    assert '"workspaces_attachment"."data"' not in sql + " ".join(queries_of(panel, image))


def test_every_page_opens_with_text_as_text_and_nothing_private(panel):
    pages = {url: panel.get(url) for url in OTHER_PAGES}
    for model in MODELS:
        listing = pages[url_of(model)] = panel.get(url_of(model))
        row = listing.context["cl"].result_list[0]
        names = ["change", "history"]
        if site.get_model_admin(model).has_delete_permission(None):
            names.append("delete")
        pages |= {url: panel.get(url) for url in (url_of(model, name, row.pk) for name in names)}
    secrets = [HIDDEN, Project.objects.get().encrypted_token, str(Attachment.objects.get().uid)]
    for url, page in pages.items():
        assert page.status_code == 200, url
        assert [text for text in [*secrets, HOSTILE] if text in page.text] == [], url


def test_every_filter_works(panel):
    every_model.add(2)
    for model in MODELS:
        listing = panel.get(url_of(model)).context["cl"]
        last = [list(spec.choices(listing))[-1]["query_string"] for spec in listing.filter_specs]
        query = "&".join(one.removeprefix("?") for one in last)
        assert panel.get(f"{url_of(model)}?{query}").status_code == 200, (model, query)


def test_search_finds_what_is_shown_and_nothing_private(panel):
    def count(model, words):
        return panel.get(url_of(model), {"q": words}).context["cl"].result_count

    assert [model for model in MODELS if count(model, HIDDEN)] == []
    assert [model for model in MODELS if not count(model, "onerror")] == []
    assert count(Task, "p1-2") == 1


def test_hidden_fields_cannot_be_guessed_through_the_address(panel):
    guesses = {
        ApiToken: "digest__startswith",
        Project: "encrypted_token__startswith",
        User: "password__startswith",
        Draft: "body__contains",
        Revision: "plan__threads__quote__contains",
    }
    for model, lookup in guesses.items():
        assert panel.get(url_of(model), {lookup: "h"}).status_code == 400


def test_a_pending_comment_is_not_there_at_all(panel):
    thread = Thread.objects.get(is_pending=True)
    for row in (thread, thread.comments.get(), thread.comments.get().proof):
        page = panel.get(url_of(row, "change", row.pk), follow=True)
        assert "doesn’t exist" in page.text
    for model in (Thread, Comment, Proof):
        assert panel.get(url_of(model)).context["cl"].full_result_count == 1
    field = {"app_label": "planning", "model_name": "proof", "field_name": "reply"}
    assert panel.get("/admin/autocomplete/", {**field, "term": HIDDEN}).json()["results"] == []


def test_only_a_few_models_can_be_written(panel):
    def allowing(what):
        admins = map(site.get_model_admin, MODELS)
        return {one.model for one in admins if getattr(one, f"has_{what}_permission")(None)}

    assert allowing("add") == {User, Membership}
    assert allowing("change") == {User, Membership, Project, Task}
    assert {one.__name__ for one in allowing("delete") - allowing("change")} == {
        "AccessLink",
        "ApiToken",
        "Node",
    }
    for row in (Revision.objects.get(), GuardDecision.objects.get()):
        for page in ("change", "delete"):
            assert panel.post(url_of(row, page, row.pk), {"post": "yes"}).status_code == 403
        panel.act("delete_selected", row, post="yes")
        assert type(row).objects.count() == 1


def test_every_address_is_for_admins_alone(outsider, reviewer, developer):
    def addresses(patterns, start):
        for one in patterns:
            path = start + str(one.pattern)
            if hasattr(one, "url_patterns"):
                yield from addresses(one.url_patterns, path)
            elif "(?P" not in path:
                yield "/".join("1" if "<" in part else part for part in path.split("/"))

    urls = [*addresses(site.get_urls(), "/admin/"), "/admin/planning/", "/admin/nothing/"]
    assert len(urls) > 5 * len(MODELS)
    for person in (outsider, reviewer, developer):
        panel = Panel(person)
        assert {panel.get(url).status_code for url in urls} == {403}
        assert "Only an admin" in panel.post("/admin/status/measure/").text
    visitor = Client()
    places = {visitor.get(url).url.partition("?")[0] for url in urls}
    assert places == {"/admin/login/", "/login/"}


def test_signing_in_happens_on_the_apps_own_page(client, admin):
    admin.set_password("correct horse")
    admin.save()
    account = {"username": "mei", "password": "correct horse"}
    client.post("/admin/login/", account)
    last = client.get("/admin/status/", follow=True).redirect_chain[-1][0]
    assert last == "/login/?next=/admin/status/"
    assert client.post(last, account).url == "/admin/status/"


def test_the_status_page_shows_nodes_agents_and_the_queue(panel):
    page = panel.get("/admin/status/")
    nodes = {
        node.pk: (node.is_up, agents, node.disk_bytes) for node, agents in page.context["nodes"]
    }
    assert nodes == {"n1": (False, 1, 2**20), Node.objects.exclude(pk="n1").get().pk: (True, 0, 0)}
    for text in ("Down", "Queued for", "To be updated", "Publishing", "3 in all", "1.0\xa0MB"):
        assert text in page.text
