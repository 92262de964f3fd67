"""Adding someone to a real server, the way that people are added."""

import httpx

from tests.support.api import RemoteApi
from tests.support.server import PASSWORD


def invite(api, project_id, name, role):
    """The new person's API."""
    url = api.post(f"/projects/{project_id}/invitations", {"role": role})["url"]
    with httpx.Client(base_url=api.server.url, timeout=60) as browser:
        form = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
        form["csrfmiddlewaretoken"] = browser.get(url).cookies["csrftoken"]
        assert browser.post(url, data=form).status_code == 302
        headers = {"X-CSRFToken": browser.cookies["csrftoken"]}
        token = browser.post("/api/me/tokens", json={"name": "test"}, headers=headers).json()
    return RemoteApi(api.server, token["token"])
