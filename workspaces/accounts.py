"""A person's own account, and the link that creates the first one."""

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from workspaces import access, crypto, limits
from workspaces.errors import Refused
from workspaces.models import ApiToken, User


def update_profile(
    user: User,
    *,
    full_name: str | None = None,
    email: str | None = None,
    wants_email: bool | None = None,
    github_token: str | None = None,
) -> None:
    if full_name is not None:
        user.first_name = limits.one_line(full_name, "Your name", longest=150, required=False)
        user.last_name = ""
    if email is not None:
        user.email = _clean_email(email)
    if wants_email is not None:
        user.wants_email = wants_email
    if github_token is not None:
        user.encrypted_github_token = crypto.encrypt_token(github_token)
    user.save(
        update_fields=["first_name", "last_name", "email", "wants_email", "encrypted_github_token"]
    )


def issue_token(user: User, name: str) -> str:
    return ApiToken.issue(user, name=limits.one_line(name, "A token's name", longest=100))


def revoke_token(user: User, token_id: int) -> None:
    access.one(user.api_tokens.all(), token_id).delete()


def setup_path() -> str | None:
    """The link works only while there is no account."""
    return None if User.objects.exists() else reverse("setup", args=[_setup_token()])


def is_setup_token(token: str) -> bool:
    return constant_time_compare(token, _setup_token())


def _setup_token() -> str:
    return crypto.derive("first-admin").hex()[:32]


def _clean_email(email: str) -> str:
    if email := limits.one_line(email, "The e-mail address", longest=254, required=False):
        try:
            validate_email(email)
        except ValidationError:
            raise Refused("Write the e-mail address as name@example.com.") from None
    return email
