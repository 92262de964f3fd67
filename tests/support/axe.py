"""axe-core's findings on a page."""

from tests.support.sandbox import ROOT

SERIOUS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(({impact}) => impact === "serious" || impact === "critical")
    .flatMap(({id, nodes}) => nodes.map((node) => `${id}: ${node.html.slice(0, 140)}`))"""


def serious_faults(page):
    """In both themes. The script is evaluated, since the pages' policy allows no inline one."""
    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
    found = []
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        found += [f"{theme}: {fault}" for fault in page.evaluate(SERIOUS)]
    return found
