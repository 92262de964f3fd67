from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.utils import timezone

from tests.support.api import LocalApi
from tests.support.server import PASSWORD
from workspaces.models import AccessLink, User

NEW = "another long passphrase"
HTMX = {"HX-Request": "true"}


@pytest.fixture
def mei(admin):
    return LocalApi(admin)


@pytest.fixture
def invite(mei, project):
    def invite(role="reviewer"):
        return urlsplit(mei.post(f"/projects/{project.pk}/invitations", {"role": role})["url"]).path

    return invite


@pytest.fixture
def tomas(developer):
    developer.set_password(PASSWORD)
    developer.save()
    return developer


def join(path, name, password=PASSWORD):
    return Client().post(path, {"username": name, "password1": password, "password2": password})


def sign_in(password, client=None, **options):
    form = {"username": "tomas", "password": password}
    return (client or Client()).post("/login/", form, **options).status_code


def roles(project):
    return dict(project.memberships.values_list("user__username", "role"))


def test_an_invitation_works_once(invite, project, client):
    path = invite()
    assert "Billing service" in client.get(path).text
    assert join(path, "aiko", "short").status_code == 200
    assert "taken" in join(path, "MEI").text
    assert join(path, "aiko")["Location"] == project.get_absolute_url()
    assert roles(project) == {"aiko": "reviewer"}
    assert join(path, "ravi").status_code == 404
    assert not User.objects.filter(username="ravi").exists()
    assert path.split("/")[-1] not in str(AccessLink.objects.values().get())


def test_an_invitation_ends_with_its_time_its_withdrawal_or_its_makers_rights(
    invite, mei, admin, project
):
    late, withdrawn, orphaned = invite(), invite(), invite()
    first, second, _ = AccessLink.objects.all()
    AccessLink.objects.filter(pk=first.pk).update(expires_at=timezone.now())
    mei.delete(f"/projects/{project.pk}/invitations/{second.pk}")
    assert mei.get(f"/projects/{project.pk}/invitations")["count"] == 1
    assert [join(path, "aiko").status_code for path in (late, withdrawn)] == [404, 404]
    admin.is_superuser = False
    admin.save()
    assert join(orphaned, "aiko").status_code == 404


def test_someone_with_an_account_joins_with_it_and_is_never_demoted(
    invite, project, outsider, developer, client
):
    for user in (outsider, developer):
        client.force_login(user)
        client.post(invite())
    assert roles(project) == {"ravi": "reviewer", "tomas": "developer"}


def test_sign_in_is_throttled_for_a_while_and_only_from_that_address(tomas):
    assert [sign_in("wrong") for _ in range(8)] == [200] * 7 + [429]
    assert sign_in(PASSWORD) == 429
    assert sign_in(PASSWORD, REMOTE_ADDR="127.0.0.2") == 302
    assert "wrong" not in str(list(AccessAttempt.objects.values()))
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in(PASSWORD) == 302


def test_a_reset_link_sets_the_password_signs_others_out_and_lifts_the_throttle(tomas, mei, client):
    sign_in(PASSWORD, client)
    for _ in range(8):
        sign_in("wrong")
    replaced, path = (
        urlsplit(mei.post(f"/users/{tomas.pk}/password-reset")["url"]).path for _ in range(2)
    )
    form = {"new_password1": NEW, "new_password2": NEW}
    assert [Client().post(one, form).status_code for one in (replaced, path, path)] == [
        404,
        302,
        404,
    ]
    assert client.get("/api/me").status_code == 401
    assert (sign_in(PASSWORD), sign_in(NEW)) == (200, 302)


def test_changing_the_password_needs_the_old_one_and_keeps_this_browser(tomas, client):
    other = Client()
    for browser in (client, other):
        sign_in(PASSWORD, browser)
    form = {"old_password": "wrong", "new_password1": NEW, "new_password2": NEW}
    assert "old password" in client.post("/account/password/", form, headers=HTMX).json()["detail"]
    client.post("/account/password/", form | {"old_password": PASSWORD}, headers=HTMX)
    assert [browser.get("/api/me").status_code for browser in (client, other)] == [200, 401]


def test_a_token_is_shown_once_and_can_be_revoked_only_by_its_owner(api, mei, developer, client):
    made = api.post("/me/tokens", {"name": "Laptop"})
    laptop = Client(headers={"Authorization": f"Bearer {made['token']}"})
    assert laptop.get("/api/me").json()["username"] == "tomas"
    listed = api.get("/me/tokens")["items"][-1]
    assert (listed["token"], listed["usedOn"]) == (None, str(timezone.localdate()))
    client.force_login(developer)
    assert made["token"] not in client.get("/account/").text
    mei.delete(f"/me/tokens/{made['id']}", expect=404)
    api.delete(f"/me/tokens/{made['id']}")
    assert laptop.get("/api/me").status_code == 401


def test_a_profile_is_checked(api):
    assert "name@example.com" in api.patch("/me", {"email": "tomas"}, expect=422)["detail"]
    assert api.patch("/me", {"fullName": "Tomas L"})["email"] == "tomas@example.com"


def test_removing_a_member_frees_their_open_tasks(mei, api, task, developer, project):
    api.patch(f"/tasks/{task.pk}", {"assignee": "tomas"})
    mei.post(f"/projects/{project.pk}/members", {"username": "tomas", "role": "reviewer"})
    api.patch(f"/tasks/{task.pk}", {"title": "Mine"}, expect=403)
    mei.delete(f"/projects/{project.pk}/members/{developer.pk}")
    api.get(f"/tasks/{task.pk}", expect=404)
    assert mei.get(f"/tasks/{task.pk}")["assignee"] is None
