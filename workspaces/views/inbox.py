from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from workspaces import access, inbox
from workspaces.views.http import Request, done, number


@require_GET
def show(request: Request) -> HttpResponse:
    only_unread = "unread" in request.GET
    items = (inbox.unread_for if only_unread else inbox.items_for)(request.user)
    context = {
        "page": Paginator(items, 50).get_page(request.GET.get("page")),
        "only_unread": only_unread,
        "newest_unread": inbox.newest_unread(request.user),
    }
    name = "_items.html" if request.htmx else "page.html"
    return render(request, f"workspaces/inbox/{name}", context)


@require_GET
def count(request: Request) -> HttpResponse:
    return render(request, "workspaces/inbox/_count.html")


@require_GET
def open_item(request: Request, pk: int) -> HttpResponse:
    item = access.one(inbox.items_for(request.user), pk)
    inbox.mark_read(request.user.notifications.filter(pk=item.pk))
    return redirect(item.url)


@require_POST
def mark_read(request: Request) -> HttpResponse:
    """One item, or all up to the newest that the page showed."""
    if "item" in request.POST:
        items = request.user.notifications.filter(pk=number(request.POST, "item"))
    else:
        items = request.user.notifications.filter(pk__lte=number(request.POST, "up_to"))
    inbox.mark_read(items)
    return done(request, reverse("inbox"))
