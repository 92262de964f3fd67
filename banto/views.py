"""The pages that belong to no app: health and errors."""

import sys

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.templatetags.static import static

from workspaces import limits, outages


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return JsonResponse({"status": "ok", "node": settings.NODE_NAME})


@login_not_required
def icon(request: HttpRequest) -> HttpResponse:
    return redirect(static("banto/favicon.svg"))


def error_page(request: HttpRequest, message: str, *, status: int) -> HttpResponse:
    if request.headers.get("HX-Request") or request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    # Rendered without the request, which may be the very thing that is broken.
    return HttpResponse(render_to_string("banto/error.html", {"message": message}), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return error_page(request, limits.REQUEST.message, status=413)
    if isinstance(exception, TooManyFieldsSent):
        most = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        return error_page(request, f"A request can have at most {most:,} fields.", status=413)
    message = "banto could not read this request."
    if isinstance(exception, DisallowedHost):
        message = "banto does not know this address. Set BANTO_URL to it and restart banto."
    return error_page(request, message, status=400)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = (
        f"This form could not be verified. {reason} Reload the page and try again. "
        "Behind a proxy, BANTO_URL must be the address in your browser."
    )
    return error_page(request, message, status=403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, "There is nothing here, or you have no access to it.", status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    if outage := outages.explain(sys.exception()):
        return error_page(request, outage, status=503)
    message = "Something went wrong in banto. The server's log has the details."
    return error_page(request, message, status=500)
