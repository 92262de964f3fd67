"""History, inboxes and presence."""

from django.contrib import admin

from workspaces.admin.base import PrivateRowAdmin, RowAdmin
from workspaces.models import Activity, Notification, Presence


@admin.register(Activity)
class ActivityAdmin(RowAdmin):
    list_display = ["actor", "task", "created_at"]
    list_filter = ["task__project", "created_at"]
    search_fields = ["text", "actor__username", "task__title"]


@admin.register(Notification)
class NotificationAdmin(PrivateRowAdmin):
    list_display = ["user", "kind", "task", "created_at", "read_at"]
    list_filter = ["kind", ("read_at", admin.EmptyFieldListFilter), "created_at"]
    search_fields = ["user__username", "task__title"]
    heavy = ["title", "excerpt"]
    private_name = "title"


@admin.register(Presence)
class PresenceAdmin(RowAdmin):
    list_display = ["user", "task", "node"]
    list_filter = ["task__project", "node"]
    search_fields = ["user__username", "task__title"]
