"""banto behind a proxy, and without one."""

from ipaddress import ip_network

import httpx
import pytest

from banto.proxy import client_address
from tests.support import services
from tests.support.server import PASSWORD

PUBLIC = "https://banto.test"


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.9", "198.51.100.1", "192.0.2.9"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("10.0.0.1", "198.51.100.1", "198.51.100.1"),
        ("::ffff:10.0.0.1", "2001:db8::1", "2001:db8::1"),
        ("10.0.0.1", "203.0.113.66, 198.51.100.1, 10.0.0.2", "198.51.100.1"),
        ("10.0.0.1", "198.51.100.1, unknown", "10.0.0.1"),
        ("", "198.51.100.1", None),
    ],
)
def test_only_a_trusted_proxy_names_the_client(rf, settings, peer, forwarded, client):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/8")]
    request = rf.get("/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": forwarded})
    assert client_address(request) == client


@pytest.mark.parametrize(("proxies", "status"), [([ip_network("127.0.0.1")], 302), ([], 429)])
def test_wrong_passwords_count_against_the_client(client, admin, settings, proxies, status):
    def sign_in(password, address):
        form = {"username": "mei", "password": password}
        return client.post("/login/", form, headers={"X-Forwarded-For": address}).status_code

    settings.TRUSTED_PROXIES = proxies
    admin.set_password(PASSWORD)
    admin.save()
    for _ in range(settings.AXES_FAILURE_LIMIT):
        sign_in("wrong", "198.51.100.1")
    assert sign_in(PASSWORD, "198.51.100.1") == 429
    assert sign_in(PASSWORD, "198.51.100.2") == status


@pytest.fixture
def https(server):
    server.env["BANTO_URL"], server.port = PUBLIC, services.free_port()


def test_an_https_address_passes_the_deployment_checks(server, https, served_api):
    checked = server.command("check", "--deploy", "--fail-level", "WARNING")
    assert (checked.returncode, checked.stderr) == (0, "")

    def get(path, scheme=None):
        headers = {"Host": "banto.test"} | ({"X-Forwarded-Proto": scheme} if scheme else {})
        return httpx.get(server.url + path, headers=headers)

    secure = get("/login/", "https")
    assert secure.headers["Strict-Transport-Security"] == "max-age=15552000"
    assert "Secure" in secure.headers["Set-Cookie"]
    assert get("/login/?next=/a", "http").headers["Location"] == f"{PUBLIC}/login/?next=/a"
    assert get("/login/").status_code == 200
    assert httpx.get(f"{server.url}/healthz").status_code == 200
    assert "hookSpecificOutput" in httpx.post(f"{server.url}/hooks/pre-tool-use").json()


def test_plain_http_is_left_alone_without_an_https_address(client, admin):
    for scheme in ("http", "https"):
        response = client.get("/login/", headers={"X-Forwarded-Proto": scheme})
        assert response.status_code == 200
        assert "Strict-Transport-Security" not in response
        assert not response.cookies["csrftoken"]["secure"]
