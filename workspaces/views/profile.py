"""A person's own page: name, e-mail, password and API tokens."""

from django.conf import settings
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_POST

from workspaces import accounts, links
from workspaces.errors import Refused
from workspaces.views.http import Request, saved


@require_http_methods(["GET", "POST"])
def show(request: Request) -> HttpResponse:
    if request.method == "GET":
        context = {"has_mail": bool(settings.EMAIL_HOST)}
        return render(request, "workspaces/accounts/profile.html", context)
    accounts.update_profile(
        request.user,
        full_name=request.POST.get("full_name"),
        email=request.POST.get("email"),
        wants_email="wants_email" in request.POST if settings.EMAIL_HOST else None,
        # The field is never filled in for the person, so an empty one means "keep".
        github_token=request.POST.get("github_token")
        or ("" if "forget_token" in request.POST else None),
    )
    return saved(request, "Saved.")


@require_POST
def change_password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST)
    if not form.is_valid():
        raise Refused(" ".join(str(error) for errors in form.errors.values() for error in errors))
    update_session_auth_hash(request, form.save())
    links.forget_resets(request.user)
    return saved(request, "Your password is changed, and your other browsers are signed out.")


@require_POST
def issue_token(request: Request) -> HttpResponse:
    token = accounts.issue_token(request.user, request.POST.get("name", ""))
    return render(request, "workspaces/accounts/_tokens.html", {"secret": token})


@require_POST
def revoke_token(request: Request, pk: int) -> HttpResponse:
    accounts.revoke_token(request.user, pk)
    return render(request, "workspaces/accounts/_tokens.html")
