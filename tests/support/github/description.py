"""Holding the requests that the fake accepted against GitHub's own OpenAPI description.

GITHUB_OPENAPI names a copy of it, whole or in part. Without one there is nothing to hold them to.
"""

import json
import os
import re
from functools import cache
from pathlib import Path

import jsonschema

# Routes that banto uses and that a partial description may lack.
OTHERS = re.compile(
    r"(GET|PATCH) /repos/octo/demo/issues/\d+|(GET|POST) /repos/octo/demo/milestones"
    r"|DELETE /repos/octo/demo/issues/\d+/dependencies/blocked_by/\d+|GET /repos/octo/demo"
    r"|(GET|PATCH) /repos/octo/demo/pulls/\d+(/reviews|/comments)?"
    r"|GET /repos/octo/demo/commits/\w+/(check-runs|status)"
    r"|POST /repositories/5/issues"
)


def check(requests):
    if path := os.environ.get("GITHUB_OPENAPI"):
        for request in {json.dumps(request, sort_keys=True) for request in requests}:
            _check(_load(path), *json.loads(request))


@cache
def _load(path):
    def allow_null(node):
        return {"anyOf": [{"type": "null"}, node]} if node.pop("nullable", None) is True else node

    return json.loads(Path(path).read_text(), object_hook=allow_null)


def _check(api, method, path, query, fields):
    routes = (
        one
        for name, one in api["paths"].items()
        if re.fullmatch(re.sub(r"\{.*?\}", "[^/]+", name), path)
    )
    operation = next(routes, {}).get(method.lower())
    if operation is None:
        assert OTHERS.fullmatch(f"{method} {path}"), f"GitHub has no route {method} {path}"
        return
    shared = api["components"]["parameters"]
    parameters = [
        shared[one["$ref"].split("/")[-1]] if "$ref" in one else one
        for one in operation["parameters"]
    ]
    known = {one["name"]: one["schema"] for one in parameters if one["in"] == "query"}
    typed = {name: int(value) if value.isdecimal() else value for name, value in query.items()}
    body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
    for value, schema in ((typed, {"properties": known}), (fields, body.get("schema", {}))):
        strict = {**schema, "additionalProperties": False, "components": api["components"]}
        jsonschema.Draft4Validator(strict).validate(value)
