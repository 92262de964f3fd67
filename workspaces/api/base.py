"""What the routes of every app share: camelCase keys, and lists as `{items, count}`."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from ninja import Router
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

T = TypeVar("T")


class Schema(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, validate_by_alias=True
    )


class Page(Schema, Generic[T]):
    items: list[T]
    count: int


class Paging(Schema):
    limit: int = Field(250, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=2**31)

    def of(
        self, rows: "QuerySet[Any] | list[Any]", show: Callable[[Any], object]
    ) -> dict[str, Any]:
        wanted = rows[self.offset : self.offset + self.limit]
        count = len(rows) if isinstance(rows, list) else rows.count()
        return {"items": [show(row) for row in wanted], "count": count}


def new_router(tag: str) -> Router:
    return Router(tags=[tag], by_alias=True)
