"""What the views of every app share."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event
from django_htmx.middleware import HtmxDetails

from workspaces.errors import Refused
from workspaces.models import User

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


class Request(HttpRequest):
    """A request that has passed the middleware, and so has a signed-in person."""

    user: User
    htmx: HtmxDetails


def done(request: Request, url: str) -> HttpResponse:
    """The end of an action that stays on its page, whose live regions then catch up."""
    if request.htmx:
        return trigger_client_event(HttpResponse(status=204), "banto:refresh")
    return redirect(url)


def saved(request: Request, message: str) -> HttpResponse:
    """The end of an action that would otherwise leave no sign of having worked."""
    if request.htmx:
        return trigger_client_event(HttpResponse(status=204), "banto:saved", {"message": message})
    return redirect("home")


def go_to(request: Request, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)


def optional_number(values: QueryDict, name: str) -> int | None:
    return number(values, name) if values.get(name) else None


def number(values: QueryDict, name: str) -> int:
    return _number(values.get(name, ""), name)


def numbers(values: QueryDict, name: str) -> list[int]:
    return [_number(value, name) for value in values.getlist(name)]


def _number(value: str, name: str) -> int:
    if not value.isdecimal() or len(value) > 18:
        raise Refused(f"{name} must be a number. Reload the page and try again.")
    return int(value)
