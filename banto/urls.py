from django.contrib import admin
from django.urls import include, path

from banto import dashboard, manual, routes, search, views
from banto.api import api

urlpatterns = [
    path("", dashboard.show, name="home"),
    path("search/", search.page, name="search"),
    path("healthz", views.health, name="health"),
    path("manual/", manual.page, name="manual"),
    path("manual/routes/", routes.page, name="routes"),
    # Ending in .md lets the pages' relative links work here as they do in the repository.
    path("manual/<slug:name>.md", manual.page, name="manual"),
    # For responses that name no icon, such as an image opened by itself.
    path("favicon.ico", views.icon),
    path("admin/", admin.site.urls),
    path("api/", api.urls),
    path("", include("workspaces.urls")),
    path("", include("planning.urls")),
    path("", include("tickets.urls")),
]

handler400 = views.bad_request
handler404 = views.not_found
handler500 = views.server_error
