"""People, and their ways in."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.html import format_html_join

from workspaces import accounts, links, people
from workspaces.admin.base import RowAdmin, actor
from workspaces.admin.writing import DeletableAdmin, EditableAdmin
from workspaces.errors import Refused
from workspaces.forms import NewAccountForm
from workspaces.models import AccessLink, ApiToken, ModelKey, User


class PersonForm(forms.ModelForm):  # type: ignore[type-arg]
    is_superuser = forms.BooleanField(
        label="Admin", required=False, help_text="May do everything, in every project and here."
    )


@admin.register(User)
class PersonAdmin(EditableAdmin, DeletableAdmin):
    list_display = ["email", "is_active", "may_run_commands", "is_admin", "last_login"]
    list_filter = ["is_active", "may_run_commands", "is_superuser"]
    search_fields = ["username", "first_name", "last_name", "email"]
    ordering = ["username"]
    form = PersonForm
    fieldsets = [
        (None, {"fields": ["username", "first_name", "last_name", "email"]}),
        ("Rights", {"fields": ["is_active", "may_run_commands", "is_superuser", "roles"]}),
        ("Dates", {"fields": ["date_joined", "last_login"]}),
    ]
    readonly_fields = ["roles", "date_joined", "last_login"]
    actions = ["deactivate", "activate", "make_reset_link", "delete_selected"]
    deletion_means = ["The account goes for good, with its roles, tokens, links and inbox."]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return True

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        new = [(None, {"fields": ["username", "email", "password1", "password2"]})]
        return self.fieldsets if obj else new

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        kwargs["form"] = PersonForm if obj else NewAccountForm
        return super().get_form(request, obj, change, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if change:
            people.save(obj, by=actor(request), fields=form.changed_data)
        else:
            obj.save()

    def check_removal(self, row: User, by: User) -> None:
        people.check_removal(row, by=by)

    def remove(self, row: User, by: User) -> None:
        people.remove(row, by=by)

    @admin.display(description="Admin", boolean=True, ordering="is_superuser")
    def is_admin(self, user: User) -> bool:
        return user.is_superuser

    def roles(self, user: User) -> str:
        held = user.memberships.select_related("project")
        parts = ((one.project.get_absolute_url(), one.project, one.role) for one in held)
        return format_html_join(", ", '<a href="{}">{}</a> ({})', parts) or "None"

    @admin.action(description="Deactivate selected people")
    def deactivate(self, request: HttpRequest, rows: QuerySet[User]) -> None:
        by = actor(request)
        self.apply(
            request, rows, lambda user: people.set_active(user, by=by, active=False), "Deactivated"
        )

    @admin.action(description="Activate selected people")
    def activate(self, request: HttpRequest, rows: QuerySet[User]) -> None:
        by = actor(request)
        self.apply(
            request, rows, lambda user: people.set_active(user, by=by, active=True), "Activated"
        )

    @admin.action(description="Make a password reset link")
    def make_reset_link(self, request: HttpRequest, rows: QuerySet[User]) -> HttpResponse | None:
        """On a page of its own, since a message would put the link in a cookie."""
        made = []
        for user in rows:
            try:
                made.append(links.reset(user, by=actor(request)))
            except Refused as refused:
                self.report(request, user, refused)
            else:
                self.log_change(request, user, "Made a password reset link.")
        context = {
            **self.admin_site.each_context(request),
            "title": "Password reset links",
            "opts": self.opts,
            "made": made,
        }
        return TemplateResponse(request, "admin/reset_links.html", context) if made else None


@admin.register(ApiToken)
class ApiTokenAdmin(DeletableAdmin):
    list_display = ["user", "created_at", "used_on"]
    list_filter = ["created_at", "used_on"]
    search_fields = ["name", "user__username"]
    deletion_means = ["The token stops working at once."]

    def remove(self, row: ApiToken, by: User) -> None:
        accounts.revoke_token(row.user, row.pk)


@admin.register(AccessLink)
class AccessLinkAdmin(DeletableAdmin):
    list_display = ["project", "role", "user", "note", "created_by", "expires_at", "used_at"]
    list_filter = ["project", ("used_at", admin.EmptyFieldListFilter)]
    search_fields = ["note", "user__username", "project__name"]
    deletion_means = ["The link stops working. Whoever has already used it keeps their account."]

    def remove(self, row: AccessLink, by: User) -> None:
        row.delete()


@admin.register(ModelKey)
class ModelKeyAdmin(RowAdmin):
    list_display = ["set_by", "set_at"]
    list_filter = ["set_at"]
    search_fields = ["ending", "set_by__username"]
