from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from workspaces import accounts
from workspaces.errors import NotFound
from workspaces.forms import FirstAdminForm
from workspaces.models import User

sign_in = LoginView.as_view(
    template_name="workspaces/login.html",
    redirect_authenticated_user=True,
    extra_context={"has_accounts": lambda: User.objects.exists()},
)


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if User.objects.exists():
        raise NotFound("This link has been used: banto has its first admin. Sign in instead.")
    if not accounts.is_setup_token(token):
        raise NotFound("This is not the set-up link. Use the one that `banto serve` printed.")
    admin = User(is_superuser=True, may_run_commands=True)
    form = FirstAdminForm(request.POST if request.method == "POST" else None, instance=admin)
    if form.is_valid():
        login(request, form.save())
        return redirect("home")
    return render(request, "workspaces/setup.html", {"form": form})
