"""The audit's report: one HTML file with no script and no outside part."""

import functools
from importlib.metadata import version

from app.charts.audit.marks import Cloud, Intervals
from app.views import text
from courtyard.results.audit import Audit, sentences, tables
from courtyard.results.tables import with_notes

ROLES = {  # each is a field of the audit's question
    "model": "model",
    "real": "real outcome",
    "higher": "proxy: higher is better",
    "lower": "proxy: lower is better",
    "successes": "successes",
    "trials": "trials",
    "by": "group (task)",
    "run": "run (seed)",
    "step": "step (checkpoint)",
    "trial_id": "trial id",
    "simulated": "simulated outcome",
}
PLOT = (64, 12, 500, 270)  # a cloud's left, top, width and height


def report(audit: Audit, source: str = "a table") -> str:
    """An audit as one HTML file. `source` names the table in its title."""
    asked = vars(audit.question)
    roles = {
        label: [asked[role]] if isinstance(asked[role], str) else asked[role]
        for role, label in ROLES.items()
        if asked[role]
    }
    return text.templates.get_template("templates/report.html").render(
        audit=audit,
        source=source,
        roles=roles,
        version=version("courtyard"),
        opening=with_notes(audit.understood, audit.notes),
        tables=tables,
        sentences=sentences,
        passage=functools.partial(text.macro, "audit"),
        Cloud=Cloud,
        Intervals=Intervals,
        PLOT=PLOT,
    )
