"""Projects, their members, and the nodes that hold them."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from workspaces import members, plugins, projects, removals
from workspaces.admin.base import actor
from workspaces.admin.writing import DeletableAdmin, EditableAdmin
from workspaces.errors import Refused
from workspaces.models import Membership, Node, Project, User


class ProjectForm(forms.ModelForm):  # type: ignore[type-arg]
    tracker = forms.ChoiceField(
        choices=lambda: [(key, one.name) for key, one in plugins.trackers.items()]
    )
    token = forms.CharField(
        label="New token",
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="It is never shown again. Leave this empty to keep the stored one.",
    )
    forget_token = forms.BooleanField(label="Forget the stored token", required=False)


@admin.register(Project)
class ProjectAdmin(EditableAdmin, DeletableAdmin):
    list_display = ["key", "repository", "base_branch", "tracker", "has_token", "node"]
    list_filter = ["tracker", "is_clone", "node"]
    search_fields = ["name", "key", "repository", "github_repository"]
    ordering = ["name"]
    heavy = ["plan_instructions"]
    form = ProjectForm
    fieldsets = [
        (None, {"fields": ["name", "key", "repository", "node", "base_branch", "created_at"]}),
        ("Planning", {"fields": ["plan_folder", "model", "plan_instructions", "spending_cap"]}),
        ("Review", {"fields": ["required_approvals", "require_resolved_threads"]}),
        ("Tracker", {"fields": ["tracker", "github_repository"]}),
        ("Token", {"fields": ["has_token", "token", "forget_token"]}),
    ]
    readonly_fields = ["key", "repository", "node", "created_at", "has_token"]
    deletion_means = [
        "The project goes for good, with its tasks, images, roles, invitations and token.",
        "banto's own clone is removed. A repository added by its path is not touched.",
    ]

    @admin.display(boolean=True)
    def has_token(self, project: Project) -> bool:
        return bool(project.encrypted_token)

    def save_model(self, request: HttpRequest, obj: Project, form: Any, change: bool) -> None:
        changes = {name: form.cleaned_data[name] for name in form.changed_data}
        if changes.get("token") == "":  # only spaces were typed
            del changes["token"]
        if changes.pop("forget_token", False):
            if "token" in changes:
                raise Refused("Give a new token or forget the stored one, but not both.")
            changes["token"] = ""
        # The form has written on `obj`, and the rules compare with what was there before.
        projects.update_project(Project.objects.get(pk=obj.pk), by=actor(request), **changes)

    def check_removal(self, row: Project, by: User) -> None:
        removals.check_project(row)

    def remove(self, row: Project, by: User) -> None:
        removals.remove_project(row, by=by)


class MembershipForm(forms.ModelForm):  # type: ignore[type-arg]
    username = forms.CharField(max_length=150)


@admin.register(Membership)
class MembershipAdmin(EditableAdmin, DeletableAdmin):
    list_display = ["user", "project", "role"]
    list_filter = ["role", "project"]
    search_fields = ["user__username", "project__name"]
    named_by = ["user", "project"]
    deletion_means = [
        "The person loses the project, and their open tasks in it become unassigned.",
        "What they wrote stays, under their name.",
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return True

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["project", "user" if obj else "username", "role"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["project", "user"] if obj else []

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        kwargs["form"] = forms.ModelForm if obj else MembershipForm
        return super().get_form(request, obj, change, **kwargs)

    def save_model(self, request: HttpRequest, obj: Membership, form: Any, change: bool) -> None:
        name = obj.user.username if change else form.cleaned_data["username"]
        saved = members.set_role(obj.project, by=actor(request), username=name, role=obj.role)
        obj.pk, obj.user = saved.pk, saved.user

    def remove(self, row: Membership, by: User) -> None:
        members.remove(row.project, row.user_id, by=by)


@admin.register(Node)
class NodeAdmin(DeletableAdmin):
    list_display = ["is_up", "url", "max_agents", "seen_at"]
    list_filter = ["is_up"]
    search_fields = ["name", "id", "url"]
    ordering = ["name"]
    deletion_means = ["The node is forgotten. It comes back if its server is started again."]

    def check_removal(self, row: Node, by: User) -> None:
        removals.check_node(row)

    def remove(self, row: Node, by: User) -> None:
        removals.remove_node(row, by=by)
