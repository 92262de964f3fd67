"""What banto believes of a proxy in front of it."""

from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils.deprecation import MiddlewareMixin


class HttpsOnly(MiddlewareMixin):
    """Redirects a request only when a proxy says that it came over plain HTTP.

    Django's own redirect takes silence for plain HTTP. That would turn away the agent's hook and
    health checks, and loop behind a proxy that sends no X-Forwarded-Proto.
    """

    def process_request(self, request: HttpRequest) -> HttpResponseBase | None:
        if request.headers.get("X-Forwarded-Proto", "").partition(",")[0].strip() != "http":
            return None
        address = settings.PUBLIC_URL + request.get_full_path()
        return HttpResponseRedirect(address, preserve_request=True)


def client_address(request: HttpRequest) -> str | None:
    """The nearest address that is not a trusted proxy's. Anything beyond it may be made up."""
    client = _address(request.META.get("REMOTE_ADDR", ""))
    for hop in reversed(request.headers.get("X-Forwarded-For", "").split(",")):
        is_proxy = client and any(client in network for network in settings.TRUSTED_PROXIES)
        if not (is_proxy and (earlier := _address(hop))):
            break
        client = earlier
    return str(client) if client else None


def _address(text: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        address = ip_address(text.strip().partition("%")[0])
        return getattr(address, "ipv4_mapped", None) or address
    return None
