"""`banto login` and `banto logout`."""

import os
import sys
from argparse import Namespace
from getpass import getpass

from banto.client import hook_settings, login, output
from banto.client.connection import Server


def sign_in(options: Namespace) -> None:
    url = login.clean_url(options.url)
    token = (os.environ.get("BANTO_TOKEN") or _ask(url)).strip()
    me = Server(url, token).get("/me")
    login.keep(url, token)
    said = f"Signed in to {url} as {me['username']}. The token is in {login.path()}"
    output.result(me, said, as_json=options.json)


def sign_out(options: Namespace) -> None:
    url = login.forget(options.url)
    print(f"Forgot the token for {url}. A copy of it works until you revoke it at {url}/account/")
    if notice := hook_settings.idle_notice():
        output.warn(notice)


def _ask(url: str) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline()
    try:
        return getpass(f"Make an API token at {url}/account/ and paste it here: ")
    except EOFError:
        return ""
