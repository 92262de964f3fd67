"""The API's own description, as a page that needs no script."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from banto import manual
from banto.api import api

Json = dict[str, Any]


def page(request: HttpRequest) -> HttpResponse:
    described = api.get_openapi_schema()
    shapes = described["components"]["schemas"]
    routes = [
        _route(method, path, operation, shapes)
        for path, operations in described["paths"].items()
        for method, operation in operations.items()
    ]
    routes.sort(key=lambda route: route["tag"])
    groups = {tag: list(found) for tag, found in groupby(routes, lambda route: route["tag"])}
    context = {
        "name": "routes",
        "title": "API routes",
        "titles": manual.titles(manual.read()),
        "groups": groups,
    }
    return render(request, "banto/routes.html", context)


def _route(method: str, path: str, operation: Json, shapes: Json) -> Json:
    status, response = next(iter(operation["responses"].items()))
    query = [one for one in operation.get("parameters", []) if one["in"] == "query"]
    parts = {
        "Query": [_field(one["name"], one["schema"], one["required"], shapes) for one in query],
        "Sends": _fields(_body(operation.get("requestBody", {})), shapes),
        f"Gets {status}": _fields(_body(response), shapes, all_there=True),
    }
    return {
        "tag": operation["tags"][0],
        "method": method.upper(),
        "path": path,
        "summary": operation["summary"],
        "parts": parts,
    }


def _body(part: Json) -> Json:
    return dict(next((one["schema"] for one in part.get("content", {}).values()), {}))


def _fields(schema: Json, shapes: Json, *, all_there: bool = False, prefix: str = "") -> list[Json]:
    """Those of an object inside it follow, as `items.id`."""
    schema, found = _resolve(schema, shapes), []
    for name, part in schema.get("properties", {}).items():
        found.append(
            _field(prefix + name, part, all_there or name in schema.get("required", []), shapes)
        )
        for inner in part.get("anyOf") or [part.get("items", part)]:
            found += _fields(inner, shapes, all_there=all_there, prefix=f"{prefix}{name}.")
    return found


def _field(name: str, schema: Json, is_required: bool, shapes: Json) -> Json:
    return {"name": name, "type": _type(schema, shapes), "is_required": is_required}


def _type(schema: Json, shapes: Json) -> str:
    schema = _resolve(schema, shapes)
    if options := schema.get("anyOf") or schema.get("allOf"):
        return " or ".join(_type(one, shapes) for one in options)
    if "enum" in schema:
        return " | ".join(f'"{value}"' for value in schema["enum"])
    if "items" in schema:
        return f"list of {_type(schema['items'], shapes)}"
    return str(schema.get("format") or schema.get("type", "any"))


def _resolve(schema: Json, shapes: Json) -> Json:
    return dict(shapes[schema["$ref"].rpartition("/")[2]]) if "$ref" in schema else schema
