"""Joining a page's styles, or its scripts, into one file: each request costs a browser dearly.

It is done on first use, so that changing a script needs no build. banto's own scripts are ES
modules that keep to `import { names } from`, a bare `import`, and `export` before a declaration.
"""

import hashlib
import posixpath
import re
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core import signing
from django.http import HttpResponse, HttpResponseNotFound

PREFIX = f"{settings.STATIC_URL}bundle/"
MODULES = "banto/js/"
IMPORT = re.compile(r'^import (?:(\{[\w, ]+\}) from )?"(\.[\w./-]+)";$', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:const|function|async function) (\w+))", re.MULTILINE)


@cache
def url_for(*names: str) -> str:
    """It is signed, so that a stranger cannot fill the memory with bundles of their own."""
    version = hashlib.sha256(content_of(*names)).hexdigest()[:12]
    return f"{PREFIX}{_signer().sign(','.join(names))}?v={version}"


def serve(path: str) -> HttpResponse:
    try:
        names = _signer().unsign(path.removeprefix(PREFIX)).split(",")
        content = content_of(*names)
    except (signing.BadSignature, FileNotFoundError):
        return HttpResponseNotFound()
    kind = "css" if names[0].endswith(".css") else "javascript"
    headers = {
        "Content-Type": f"text/{kind}; charset=utf-8",
        "Content-Length": len(content),
        "Cache-Control": "max-age=31536000, immutable",
    }
    return HttpResponse(content, headers=headers)


@cache
def content_of(*names: str) -> bytes:
    parts: dict[str, str] = {}
    for name in names:
        if name.startswith(MODULES):
            parts.setdefault(MODULES, "const modules = {};")
            _add_module(name, parts)
        else:
            parts[name] = _read(name)
    return ("\n" if names[0].endswith(".css") else "\n;").join(parts.values()).encode()


def _add_module(name: str, parts: dict[str, str]) -> None:
    """After those that it imports, and in a scope of its own."""

    def link(statement: re.Match[str]) -> str:
        other = posixpath.normpath(posixpath.join(posixpath.dirname(name), statement[2]))
        _add_module(other, parts)
        return f'const {statement[1]} = modules["{other}"];' if statement[1] else ""

    if name not in parts:
        source = IMPORT.sub(link, _read(name))
        exported = ", ".join(found[2] for found in EXPORT.finditer(source))
        body = EXPORT.sub(r"\1", source)
        parts[name] = (
            f'modules["{name}"] = (function () {{\n"use strict";\n'
            f"{body}return {{ {exported} }};\n}})()"
        )


def _read(name: str) -> str:
    if path := finders.find(name):
        return Path(path).read_text(encoding="utf-8")
    raise FileNotFoundError(f"There is no static file called {name}.")


def _signer() -> signing.Signer:
    return signing.Signer(salt="banto.bundles")
