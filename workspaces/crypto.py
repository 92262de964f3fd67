"""Tokens are stored hashed. Credentials that banto must send on are stored encrypted."""

import base64
import hashlib
import re
import secrets

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from workspaces.errors import Refused

# The credentials that this process has had in the clear, for the log to leave out.
handled: set[str] = set()


def new_token(prefix: str) -> str:
    return f"{prefix}_{secrets.token_urlsafe(32)}"


def digest(token: str) -> str:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def derive(purpose: str) -> bytes:
    """A key for one purpose, from the installation's secret key."""
    return salted_hmac(f"banto.{purpose}", "", algorithm="sha256").digest()


def encrypt(secret: str) -> str:
    return _fernet().encrypt(secret.encode()).decode() if secret else ""


def encrypt_token(token: str) -> str:
    if not re.fullmatch(r"[!-~]{0,500}", token.strip()):
        raise Refused("That token has spaces or unusual characters in it. Copy it again.")
    handled.add(token.strip())
    return encrypt(token.strip())


def decrypt(stored: str) -> str:
    try:
        secret = _fernet().decrypt(stored).decode() if stored else ""
    except InvalidToken:
        raise Refused(
            "The stored token cannot be read, because BANTO_SECRET_KEY has changed. "
            "Enter it again in the settings."
        ) from None
    handled.add(secret)
    return secret


def _fernet() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(derive("credentials")))
