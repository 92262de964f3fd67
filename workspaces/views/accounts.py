"""Getting in: signing in, the first admin, invitations and password resets."""

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from workspaces import accounts, links
from workspaces.errors import NotFound
from workspaces.forms import NewAccountForm, NewPasswordForm
from workspaces.models import AccessLink, User

sign_in = LoginView.as_view(
    template_name="workspaces/accounts/login.html",
    redirect_authenticated_user=True,
    extra_context={"has_accounts": lambda: User.objects.exists()},
)


def locked_out(request: HttpRequest, *args: object) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    message = (
        f"There have been too many wrong passwords for this name. Try again in {seconds // 60} "
        "minutes, or ask an admin for a reset link."
    )
    response = render(request, "banto/error.html", {"message": message}, status=429)
    response["Retry-After"] = seconds
    return response


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if User.objects.exists():
        raise NotFound("This link has been used: banto has its first admin. Sign in instead.")
    if not accounts.is_setup_token(token):
        raise NotFound("This is not the set-up link. Use the one that `banto serve` printed.")
    admin = User(is_superuser=True, may_run_commands=True)
    form = NewAccountForm(request.POST if request.method == "POST" else None, instance=admin)
    if form.is_valid():
        _sign_in(request, form.save())
        return redirect("home")
    return render(request, "workspaces/accounts/setup.html", {"form": form})


@login_not_required
@transaction.atomic
def follow_link(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST spends it, since chat programs fetch a link to preview it."""
    link = links.find(token)
    posted = request.POST if request.method == "POST" else None
    if link.project and isinstance(request.user, User):
        if posted is not None:
            return _spend(link, request.user)
        return render(request, "workspaces/accounts/link.html", {"link": link})
    form = NewPasswordForm(link.user, posted) if link.user else NewAccountForm(posted)
    if form.is_valid():
        user = form.save()
        response = _spend(link, user)
        _sign_in(request, user)
        return response
    return render(request, "workspaces/accounts/link.html", {"link": link, "form": form})


def _spend(link: AccessLink, user: User) -> HttpResponse:
    links.use(link, user)
    return redirect(link.project or "home")


def _sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
