from workspaces import accounts
from workspaces.models import User

FORM = {"username": "mei", "password1": "a long passphrase", "password2": "a long passphrase"}


def test_the_link_makes_one_admin_and_leads_to_adding_a_project(client, db):
    link = accounts.setup_path()
    assert client.post(link, FORM, follow=True).redirect_chain[-1][0] == "/projects/new/"
    assert User.objects.get().is_superuser
    assert client.post(link, FORM | {"username": "ravi"}).status_code == 404
    assert (User.objects.count(), accounts.setup_path()) == (1, None)


def test_a_guessed_link_does_nothing(client, db):
    assert client.post("/setup/" + "0" * 32, FORM).status_code == 404
    assert not User.objects.exists()


def test_a_weak_password_keeps_the_rest_of_the_form(client, db):
    page = client.post(accounts.setup_path(), FORM | {"password1": "abc", "password2": "abc"}).text
    assert "too short" in page
    assert 'value="mei"' in page
