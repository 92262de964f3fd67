"""axe-core's findings on a page."""

from tests.support.sandbox import ROOT

# To preload, axe would copy the stylesheets into inline ones, which the pages' policy forbids.
SERIOUS = """async () => (await axe.run({preload: false, resultTypes: ["violations"]})).violations
    .filter(({impact}) => impact === "serious" || impact === "critical")
    .flatMap(({id, nodes}) => nodes.map((node) => `${id}: ${node.html.slice(0, 140)}`))"""


def serious_faults(page, themes=("dark", "light")):
    """In each theme. The script is evaluated, since the pages' policy allows no inline one."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
    found = []
    for theme in themes:
        page.emulate_media(color_scheme=theme)
        found += [f"{theme}: {fault}" for fault in page.evaluate(SERIOUS)]
    return found
