"""The link that creates the first admin. It works only while there is no account."""

from django.urls import reverse
from django.utils.crypto import constant_time_compare

from workspaces import crypto
from workspaces.models import User


def setup_path() -> str | None:
    return None if User.objects.exists() else reverse("setup", args=[_setup_token()])


def is_setup_token(token: str) -> bool:
    return constant_time_compare(token, _setup_token())


def _setup_token() -> str:
    return crypto.derive("first-admin").hex()[:32]
