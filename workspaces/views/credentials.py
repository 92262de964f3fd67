from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from workspaces import access
from workspaces.agent import credentials
from workspaces.models import ModelKey
from workspaces.views.http import Request


@require_http_methods(["GET", "POST"])
def show(request: Request) -> HttpResponse:
    access.require_admin(request.user)
    if request.method == "GET":
        return render(request, "workspaces/credential.html", {"stored": ModelKey.objects.first()})
    if "forget" in request.POST:
        credentials.forget(by=request.user)
    else:
        credentials.store(request.POST.get("key", ""), by=request.user)
    return HttpResponseClientRefresh() if request.htmx else redirect("credential")
