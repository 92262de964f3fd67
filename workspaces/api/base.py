"""What the routes of every app share: camelCase keys, and lists as `{items, count}`."""

from collections.abc import Callable, Container
from typing import Annotated, Any, Generic, TypeVar

from django.db.models import QuerySet
from ninja import Router
from pydantic import BaseModel, ConfigDict, Field, GetJsonSchemaHandler
from pydantic.alias_generators import to_camel

T = TypeVar("T")
RowId = Annotated[int, Field(ge=1, lt=2**63)]


class Schema(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, validate_by_alias=True
    )

    @classmethod
    def __get_pydantic_json_schema__(cls, core: Any, handler: GetJsonSchemaHandler) -> Any:
        """Choices are spelled out in place: every model's `Status` would share one name."""
        described = handler(core)
        for field in handler.resolve_ref_schema(described)["properties"].values():
            for option in field.get("anyOf", [field]):
                if "$ref" in option and (choices := handler.resolve_ref_schema(option).get("enum")):
                    del option["$ref"]
                    option |= {"type": "string", "enum": choices}
        return described

    def changes(self, *, nullable: Container[str] = ()) -> dict[str, Any]:
        """What a PATCH sent. Null clears a `nullable` field, and leaves any other alone."""
        sent = self.model_dump(exclude_unset=True)
        return {
            name: value for name, value in sent.items() if value is not None or name in nullable
        }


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
