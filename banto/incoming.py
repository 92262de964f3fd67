"""Turning away a NUL character, which PostgreSQL can neither store nor search for."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from banto.views import error_page
from workspaces import limits
from workspaces.errors import Refused


class StorableText(MiddlewareMixin):
    """For addresses and forms, the admin panel's too. The API's parser checks JSON."""

    def process_request(self, request: HttpRequest) -> None:
        # A cookie can spell it as \000, and names a row before any view runs.
        if "\0" in request.COOKIES.get(settings.SESSION_COOKIE_NAME, ""):
            del request.COOKIES[settings.SESSION_COOKIE_NAME]

    def process_view(self, request: HttpRequest, view: Any, *args: Any) -> HttpResponse | None:
        # The API and the hooks take no form, and reading one would use up their body.
        form = [] if getattr(view, "csrf_exempt", False) else request.POST.lists()
        try:
            limits.storable(request.path, "The address")
            for name, values in [*request.GET.lists(), *form]:
                limits.storable("".join([name, *values]), f"The field {limits.clip(name, 100)}")
        except Refused as refused:
            return error_page(request, str(refused), status=refused.status)
        return None
