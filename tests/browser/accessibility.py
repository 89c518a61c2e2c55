"""What axe finds wrong with a page."""

from axe_playwright_python.sync_playwright import Axe

_SERIOUS = """async ([within, options]) => (await axe.run(within, options)).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .map(({ id, nodes }) => [id, nodes[0].html.slice(0, 200)])"""


def serious_violations(tab, within="html", only_colours=False):
    """Another theme changes nothing but colours."""
    if not tab.page.evaluate("'axe' in window"):
        tab.page.evaluate(Axe().axe_script)
    options = {"resultTypes": ["violations"]}  # the passes are slow to describe
    if only_colours:
        options["runOnly"] = ["color-contrast", "link-in-text-block"]
    return tab.page.evaluate(_SERIOUS, [within, options])
