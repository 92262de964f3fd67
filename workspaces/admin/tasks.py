"""Tasks, their worktrees, and what hangs on a card."""

import re
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat

from workspaces import access, tasks, tending
from workspaces.admin.base import PrivateRowAdmin, RowAdmin, actor
from workspaces.admin.writing import DeletableAdmin, EditableAdmin
from workspaces.errors import Conflict
from workspaces.models import Attachment, Label, Task, User, Workspace

CLEAN_UP = "Clean up worktrees (the work is saved first)"


@admin.register(Task)
class TaskAdmin(EditableAdmin, DeletableAdmin):
    list_display = ["project", "status", "assignee", "created_at", "deleted_at"]
    list_filter = ["status", "project", ("deleted_at", admin.EmptyFieldListFilter), "created_at"]
    search_fields = ["title", "description", "assignee__username"]
    named_by = ["project"]
    heavy = ["description"]
    readonly_fields = ["project", "parent", "labels", "created_by", "created_at", "deleted_at"]
    fields = ["title", "description", "status", "assignee", *readonly_fields]
    actions = ["clean_up", "restore", "delete_selected"]
    deletion_means = [
        "The task leaves the board, and its agent is stopped. Its chats and plans are kept.",
        "Its commits and uncommitted files are saved on a ref. Only then are its worktree and "
        "local branch removed.",
        "Ignored folders such as node_modules, and ignored files over 1 MiB, are not saved.",
        "Restoring the task, here or from the board, brings the saved work back.",
    ]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.deleted_at)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.deleted_at)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Task], search_term: str
    ) -> tuple[QuerySet[Task], bool]:
        found, has_twins = super().get_search_results(request, queryset, search_term)
        if key := re.fullmatch(r"(\w+)-([0-9]{1,9})", search_term.strip()):
            found |= queryset.filter(project__key__iexact=key[1], number=int(key[2]))
        return found, has_twins

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        if obj and (field := form.base_fields.get("assignee")):
            present = User.objects.filter(pk=obj.assignee_id)
            field.queryset = access.people_in(obj.project) | present
            field.widget = field.widget.widget  # without the buttons that add and edit people
            field.widget.choices = field.choices
        return form

    def save_model(self, request: HttpRequest, obj: Task, form: Any, change: bool) -> None:
        changes = {name: form.cleaned_data[name] for name in form.changed_data}
        if "assignee" in changes:
            changes["assignee"] = obj.assignee.username if obj.assignee else ""
        by = actor(request)
        tasks.update_task(access.get_task(by, obj.pk), by=by, **changes)

    def check_removal(self, row: Task, by: User) -> None:
        if row.deleted_at:
            raise Conflict("It is already deleted. Its rows stay, so that it can be restored.")

    def remove(self, row: Task, by: User) -> None:
        tasks.set_deleted(row, by=by, deleted=True)

    @admin.action(description="Restore selected tasks")
    def restore(self, request: HttpRequest, rows: QuerySet[Task]) -> None:
        def restore(task: Task) -> None:
            if not task.deleted_at:
                raise Conflict("It is not deleted.")
            tasks.set_deleted(task, by=actor(request), deleted=False)

        self.apply(request, rows, restore, "Restored")

    @admin.action(description=CLEAN_UP)
    def clean_up(self, request: HttpRequest, rows: QuerySet[Task]) -> None:
        by = actor(request)
        self.apply(request, rows, lambda task: tending.clean_up(task, by=by), "Clean-up started")


@admin.register(Workspace)
class WorkspaceAdmin(RowAdmin):
    list_display = ["task", "node", "state", "size", "error"]
    list_filter = [
        "state",
        "task__status",
        "task__project",
        "node",
        ("error", admin.EmptyFieldListFilter),
    ]
    search_fields = ["branch", "path", "saved_ref", "task__title"]
    actions = ["clean_up"]

    @admin.display(ordering="disk_bytes")
    def size(self, workspace: Workspace) -> str | None:
        return filesizeformat(workspace.disk_bytes) if workspace.disk_bytes else None

    @admin.action(description=CLEAN_UP)
    def clean_up(self, request: HttpRequest, rows: QuerySet[Workspace]) -> None:
        by = actor(request)
        self.apply(request, rows, lambda one: tending.clean_up(one.task, by=by), "Clean-up started")


@admin.register(Label)
class LabelAdmin(RowAdmin):
    list_display = ["project"]
    list_filter = ["project"]
    search_fields = ["name"]


@admin.register(Attachment)
class AttachmentAdmin(PrivateRowAdmin):
    """An image may belong to a pending comment, and whoever has its address can open it."""

    list_display = ["project", "format", "uploaded_by", "created_at"]
    list_filter = ["format", "project", "created_at"]
    search_fields = ["uploaded_by__username", "project__name"]
    heavy = ["data"]
    private_name = "name"
