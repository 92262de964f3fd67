"""The admin panel's front door: who gets in, and the pages that belong to no model."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.decorators import method_decorator

from banto import status
from workspaces import access


class Site(admin.AdminSite):
    site_header = site_title = "banto admin"
    index_title = "Admin"

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        self.disable_action("delete_selected")  # It cascades. See workspaces/admin/writing.py.

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        """Django sends someone who is not an admin to sign in, which would send them back."""
        guarded = super().admin_view(view, cacheable)

        @wraps(guarded)
        def for_admins(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            _refuse_other_people(request)
            return guarded(request, *args, **kwargs)

        return for_admins

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        _refuse_other_people(request)
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("profile")

    def get_urls(self) -> list[Any]:
        return [
            path("status/", self.admin_view(status.page), name="status"),
            path("status/measure/", self.admin_view(status.measure), name="measure"),
            *super().get_urls(),
        ]


def _refuse_other_people(request: HttpRequest) -> None:
    if request.user.is_authenticated:
        access.require_admin(request.user)
