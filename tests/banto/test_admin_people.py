import re

import pytest

from tests.support.admin import Panel, said, url_of
from workspaces import events, links, people
from workspaces.errors import Conflict
from workspaces.models import AccessLink, ApiToken, Membership, User


@pytest.fixture
def panel(admin):
    return Panel(admin)


def test_deactivating_shuts_every_way_in(panel, admin, developer, api, monkeypatch):
    browser, rechecked = Panel(developer), []
    links.reset(developer, by=admin)
    monkeypatch.setattr(events, "_send_on_commit", lambda *sent: rechecked.append(sent))
    page = panel.act("deactivate", developer, admin)

    assert said(page, "success") == "Deactivated: 1 user."
    assert "cannot deactivate or demote yourself" in said(page, "error")
    assert rechecked == [(events.person_group(developer.pk), {"type": "recheck"})]
    api.get("/me", expect=401)
    assert browser.get("/").status_code == 302
    panel.act("activate", developer)
    assert api.get("/me")["username"] == "tomas"
    assert not AccessLink.objects.exists()


def test_an_admin_stays(panel, admin, outsider):
    assert "demote yourself" in panel.change(admin, is_superuser=False).text
    assert "your own account" in said(panel.remove(admin), "error")
    panel.change(outsider, is_superuser=True)
    outsider.refresh_from_db()
    assert Panel(outsider).get("/admin/").status_code == 200

    panel.change(outsider, is_superuser=False)
    with pytest.raises(Conflict, match="last active admin"):  # a request that was under way
        people.set_active(admin, by=outsider, active=False)
    assert User.objects.get(is_staff=True, is_superuser=True, is_active=True) == admin


def test_a_reset_link_shows_once_and_works(panel, outsider, client):
    link = re.search(r"http://banto.test([^<]+)", panel.act("make_reset_link", outsider).text)[1]
    assert link not in panel.get(url_of(User)).text
    client.post(link, dict.fromkeys(["new_password1", "new_password2"], "a fresh passphrase"))
    outsider.refresh_from_db()
    assert outsider.check_password("a fresh passphrase")

    panel.act("deactivate", outsider)
    assert "has been deactivated" in said(panel.act("make_reset_link", outsider), "error")


def test_a_person_is_added_and_renamed_under_a_free_name(panel):
    passwords = dict.fromkeys(["password1", "password2"], "a fresh passphrase")
    assert "is taken" in panel.post(url_of(User, "add"), {"username": "MEI", **passwords}).text
    panel.post(url_of(User, "add"), {"username": "noor", **passwords})
    noor = User.objects.get(username="noor")
    assert noor.check_password("a fresh passphrase")
    assert "is taken" in panel.change(noor, username="MEI").text


def test_only_a_person_with_no_history_can_be_deleted(panel, task, developer, outsider):
    page = panel.act("delete_selected", developer, outsider)
    assert page.context["going"] == [outsider]
    page = panel.act("delete_selected", developer, outsider, post="yes")
    assert "Deactivate them instead" in said(page, "error")
    assert sorted(User.objects.values_list("username", flat=True)) == ["mei", "tomas"]


def test_roles_are_given_changed_and_taken(panel, project, task, outsider):
    add, fields = url_of(Membership, "add"), {"project": project.pk, "role": "reviewer"}
    assert (
        "no active account named nobody" in panel.post(add, {**fields, "username": "nobody"}).text
    )
    panel.post(add, {**fields, "username": "ravi"})
    panel.change(outsider.memberships.get(role="reviewer"), role="developer")
    panel.change(task, assignee=outsider.pk)
    assert project.tasks.get().assignee == outsider
    panel.remove(outsider.memberships.get(role="developer"))
    assert (outsider.memberships.count(), project.tasks.get().assignee) == (0, None)


def test_tokens_and_links_can_be_withdrawn(panel, api, project, admin):
    panel.remove(ApiToken.objects.get())
    api.get("/me", expect=401)
    panel.remove(links.invite(project, by=admin, role="reviewer")[0])
    assert not links.open_invitations(project)
