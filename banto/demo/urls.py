from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.crypto import constant_time_compare

from banto import urls
from banto.demo import seed
from banto.urls import handler400, handler404, handler500  # noqa: F401
from workspaces import crypto
from workspaces.models import Project, User


def entrance() -> str:
    """A secret, since the visitor may run commands and this machine may have other users."""
    return crypto.derive("demo").hex()[:32]


@login_not_required
def enter(request: HttpRequest, token: str) -> HttpResponse:
    if not constant_time_compare(token, entrance()):
        raise Http404
    login(
        request,
        User.objects.get(username=seed.VISITOR),
        "django.contrib.auth.backends.ModelBackend",
    )
    return redirect(Project.objects.first() or "home")


urlpatterns = [path("demo/<str:token>", enter, name="demo"), *urls.urlpatterns]
