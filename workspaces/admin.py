"""People and their roles, in Django's admin."""

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group

from workspaces.models import Membership, User

admin.site.site_header = admin.site.site_title = "banto"
admin.site.unregister(Group)


class MembershipInline(admin.TabularInline):  # type: ignore[type-arg]
    model = Membership
    extra = 1


@admin.register(User)
class PersonAdmin(UserAdmin):  # type: ignore[type-arg]
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "last_name", "email"]}),
        ("Rights", {"fields": ["is_active", "may_run_commands", "is_superuser"]}),
    ]
    list_display = ["username", "email", "is_active", "may_run_commands", "is_superuser"]
    list_filter = ["is_active", "may_run_commands", "is_superuser"]
    inlines = [MembershipInline]
