"""A line in the log for each attempt to sign in."""

import logging
from typing import Any

from django.contrib.auth.signals import user_logged_in, user_login_failed
from django.dispatch import receiver
from django.http import HttpRequest

from banto.proxy import client_address
from workspaces.models import User

logger = logging.getLogger(__name__)


@receiver(user_logged_in)
def signed_in(request: HttpRequest, user: User, **kwargs: Any) -> None:
    logger.info("%s signed in from %s", user.username, client_address(request))


@receiver(user_login_failed)
def failed(credentials: dict[str, Any], request: HttpRequest | None = None, **kwargs: Any) -> None:
    # A name that is nobody's is often a password, typed into the wrong field.
    known = User.objects.filter(username=credentials.get("username")).first()
    logger.warning(
        "A sign-in as %s from %s failed%s",
        known.username if known else "an unknown name",
        client_address(request) if request else None,
        ": too many wrong passwords" if getattr(request, "axes_locked_out", False) else "",
    )
