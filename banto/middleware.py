"""What holds for every request."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotFound
from django.utils.cache import patch_vary_headers
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh
from whitenoise.middleware import WhiteNoiseMiddleware

from banto import bundles
from banto.views import error_page
from workspaces import recent_events
from workspaces.errors import Deleted, Refused
from workspaces.views.http import POLICY

Handler = Callable[[HttpRequest], HttpResponseBase]


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def fragments_are_not_pages(get_response: Handler) -> Handler:
    """A page and its fragment may share an address, and Back must not show the fragment."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.headers.get("HX-Request"):
            response["Cache-Control"] = "no-store"
        patch_vary_headers(response, ["HX-Request"])
        return response

    return middleware


def note_the_last_event(get_response: Handler) -> Handler:
    """A page passes this to its socket, and is told what happened in between."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        vars(request)["last_event"] = recent_events.position()
        return get_response(request)

    return middleware


class StaticFiles(WhiteNoiseMiddleware):  # type: ignore[misc]
    """WhiteNoise, answering with whole bodies: under ASGI Django warns about its streams."""

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        """No static address goes further, since banto/handler.py asks from the event loop."""
        path = request.path_info
        if path.startswith(bundles.PREFIX):
            return bundles.serve(path)
        if not path.startswith(self.static_prefix):
            response: HttpResponseBase = self.get_response(request)
            return response
        return (
            self.serve(self.files[path], request) if path in self.files else HttpResponseNotFound()
        )

    @staticmethod
    def serve(static_file: Any, request: HttpRequest) -> HttpResponse:
        found = static_file.get_response(request.method, request.META)
        response = HttpResponse(status=int(found.status), headers=dict(found.headers))
        if found.file is not None:
            with found.file as file:
                response.content = file.read()
        return response


class LoginRequired(LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, *args: Any) -> HttpResponseBase | None:
        if request.resolver_match and request.resolver_match.namespace == "api":
            return None  # The API also takes tokens, and answers 401 by itself.
        redirect = super().process_view(request, *args)
        if redirect is not None and request.headers.get("HX-Request"):
            # A redirect would put the sign-in page inside a fragment.
            return HttpResponseClientRefresh()
        return redirect


class Refusals(MiddlewareMixin):
    """Shows a `Refused` from any view to the person, so that views need no try blocks."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Deleted) and request.headers.get("HX-Request"):
            return HttpResponseClientRedirect(error.board_url)
        if isinstance(error, Refused):
            return error_page(request, str(error), status=error.status)
        return None
