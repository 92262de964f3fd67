"""The manual, held against the code."""

import re

from banto.api import api
from tests.support.sandbox import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_every_variable_is_documented():
    source = (ROOT / "banto/settings.py").read_text() + (ROOT / "banto/environment.py").read_text()
    documented = re.findall(
        r"^\| `(BANTO_\w+)`", (ROOT / "docs/configuration.md").read_text(), re.M
    )
    assert set(documented) == set(re.findall(r'"(BANTO_\w+)"', source))


def test_every_route_is_documented():
    rows = re.findall(r"^\| `([A-Z, ]+) (/[^`?]*)", (ROOT / "docs/api.md").read_text(), re.M)
    documented = {(method, path) for methods, path in rows for method in methods.split(", ")}
    paths = api.get_openapi_schema(path_prefix="/")["paths"]
    assert documented == {(method.upper(), path) for path in paths for method in paths[path]}


def test_links_between_pages_lead_somewhere():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
