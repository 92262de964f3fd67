"""Admins that change or delete rows, always through the functions that hold the rules."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from workspaces.admin.base import RowAdmin, actor
from workspaces.errors import Refused
from workspaces.models import User

REFUSAL = "banto.refusal"
# The confirmation posts a field for each row, and Django takes a thousand fields at most.
MOST_DELETED = 500


class EditableAdmin(RowAdmin):
    """A subclass's `save_model` may raise `Refused`, which then shows on the form as typed."""

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except Refused as refused:
            # The save has been rolled back. The second pass fails validation, and so only renders.
            request.META[REFUSAL] = str(refused)
            return super().changeform_view(request, *args, **kwargs)

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        if REFUSAL not in request.META:
            return form

        def clean(form: object) -> None:
            raise ValidationError(request.META[REFUSAL])

        return type(form.__name__, (form,), {"clean": clean})


class DeletableAdmin(RowAdmin):
    """Deletes by `remove` alone. Django's own way would cascade, and say so on its page."""

    # What the confirmation page says will happen.
    deletion_means: Sequence[str]

    actions: Any = ["delete_selected"]

    def check_removal(self, row: Any, by: User) -> None:
        """Raise the `Refused` that `remove` would, so that the confirmation page can show it."""

    def remove(self, row: Any, by: User) -> None:
        raise NotImplementedError

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        row = self.get_object(request, unquote(object_id))
        if row is None:
            raise Http404
        return self._delete(request, [row]) or redirect(
            f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist"
        )

    @admin.action(description="Delete selected %(verbose_name_plural)s")
    def delete_selected(self, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse | None:
        if rows.count() > MOST_DELETED:
            self.message_user(request, f"Delete at most {MOST_DELETED} at once.", messages.ERROR)
            return None
        return self._delete(request, list(rows))

    def _delete(self, request: HttpRequest, rows: list[Any]) -> HttpResponse | None:
        if not request.POST.get("post"):
            return self._confirmation(request, rows)
        count = 0
        for row in rows:
            try:
                with transaction.atomic():
                    self.log_deletions(request, [row])  # type: ignore[arg-type]
                    self.remove(row, actor(request))
            except Refused as refused:
                self.report(request, row, refused)
            else:
                count += 1
        if count:
            self.message_user(request, f"Deleted: {self.counted(count)}.", messages.SUCCESS)
        return None

    def _confirmation(self, request: HttpRequest, rows: list[Any]) -> HttpResponse:
        going, kept = [], []
        for row in rows:
            try:
                self.check_removal(row, actor(request))
            except Refused as refused:
                kept.append((row, str(refused)))
            else:
                going.append(row)
        context = {
            **self.admin_site.each_context(request),
            "title": f"Delete {self.counted(len(going))}?" if going else "Nothing can be deleted",
            "opts": self.opts,
            "going": going,
            "kept": kept,
            "deletion_means": self.deletion_means,
        }
        return TemplateResponse(request, "admin/confirm_deletion.html", context)
