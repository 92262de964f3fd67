"""The view-only admin that every model's admin starts from."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

from django.contrib import admin, messages
from django.db import models
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator

from workspaces.errors import Refused
from workspaces.models import User

# By name, so that a new field of these kinds is hidden without anyone remembering to.
SECRET = re.compile("digest|encrypted|fingerprint|password|secret")
FILTER_LOOKUPS = ("", "__exact", "__id__exact", "__isnull", "__isempty", "__gte", "__lt")
COLUMN_LENGTH = 80


def actor(request: HttpRequest) -> User:
    return cast(User, request.user)


class RowAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Shows rows and changes none: their rules live in plain functions, which actions may call.

    A subclass gives `list_display` (the columns after the row's name), `list_filter` and
    `search_fields`. Related rows are joined by themselves.
    """

    # The relations that the model's __str__ follows.
    named_by: Sequence[str] = ()
    # Large fields, left unloaded in lists and wherever another row links to this one.
    heavy: Sequence[str] = ()

    list_display: Any = ()
    list_per_page = 50
    ordering = ["-pk"]

    def __init__(self, model: type[Model], admin_site: admin.AdminSite) -> None:
        super().__init__(model, admin_site)
        name = _column("name", model._meta.verbose_name, self.name_of)
        self.list_display = [name, *map(self._shortened, self.list_display)]

    def name_of(self, row: Any) -> str:
        return str(row).strip() or f"{self.opts.verbose_name} {row.pk}".capitalize()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        joined, deferred = [], list(self.heavy)
        for field in self.opts.fields:
            if isinstance(field, models.ForeignKey):
                other = cast(RowAdmin, self.admin_site.get_model_admin(field.related_model))
                joined += [field.name, *(f"{field.name}__{name}" for name in other.named_by)]
                deferred += [f"{field.name}__{name}" for name in other.heavy]
        return super().get_queryset(request).select_related(*joined).defer(*deferred)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.fields or [
            field.name
            for field in [*self.opts.fields, *self.opts.many_to_many]
            if not SECRET.search(field.name) and not isinstance(field, models.BinaryField)
        ]

    def get_view_on_site_url(self, obj: Any = None) -> str | None:
        """Django's own goes through a redirect that guesses the scheme, wrongly behind a proxy."""
        has_page = self.view_on_site and hasattr(obj, "get_absolute_url")
        return obj.get_absolute_url() if has_page else None

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Only the filters on offer. Django allows `?digest__startswith=`, which spells one out."""
        paths = [one[0] if isinstance(one, tuple) else one for one in self.list_filter]
        return any(lookup == f"{path}{end}" for path in paths for end in FILTER_LOOKUPS)

    def apply(
        self, request: HttpRequest, rows: Iterable[Any], act: Callable[[Any], object], done: str
    ) -> None:
        """Call `act` on each row. One that is refused says why, and the rest go on."""
        count = 0
        for row in rows:
            try:
                act(row)
            except Refused as refused:
                self.report(request, row, refused)
            else:
                self.log_change(request, row, f"{done}.")
                count += 1
        if count:
            self.message_user(request, f"{done}: {self.counted(count)}.", messages.SUCCESS)

    def report(self, request: HttpRequest, row: Any, refused: Refused) -> None:
        name = Truncator(self.name_of(row)).chars(COLUMN_LENGTH)
        self.message_user(request, f"“{name}”: {refused}", messages.ERROR)

    def counted(self, count: int) -> str:
        return f"{count} {self.opts.verbose_name if count == 1 else self.opts.verbose_name_plural}"

    def _shortened(self, name: Any) -> Any:
        """A column that can hold long text shows its start, and a cost four decimals."""
        field = next((field for field in self.opts.fields if field.name == name), None)
        if field and (field.is_relation or isinstance(field, models.TextField)):
            return _column(name, field.verbose_name, lambda row: getattr(row, name), ordering=name)
        if isinstance(field, models.FloatField):
            return _column(
                name,
                field.verbose_name,
                lambda row: round(getattr(row, name) or 0, 4),
                ordering=name,
            )
        return name


class PrivateRowAdmin(RowAdmin):
    """For rows whose text is for one person: only the columns show, and none names a row."""

    # The field that the model's __str__ reads.
    private_name: str
    view_on_site = False

    def name_of(self, row: Any) -> str:
        return f"{self.opts.verbose_name} {row.pk}".capitalize()

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return type(self).list_display

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        """Django puts str(row) in titles and breadcrumbs. This copy is never saved."""
        if row := super().get_object(request, object_id, from_field):
            setattr(row, self.private_name, self.name_of(row))
        return row


def _column(name: str, heading: Any, read: Callable[[Any], object], **options: Any) -> Any:
    def column(row: Any) -> str | None:
        value = read(row)
        return Truncator(str(value)).chars(COLUMN_LENGTH) if value else None

    column.__name__ = name
    return admin.display(column, description=heading, **options)
