"""Every form in which an audit can be saved. An entry here is an option of the command and a button
on the page. The module stays light, since every command imports it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import courtyard

if TYPE_CHECKING:
    from courtyard.results.audit import Audit

Has = Callable[["Audit"], object]


def _proxies(answer: "Audit") -> object:
    return answer.headline


def _trials(answer: "Audit") -> object:
    return any(group.trials for group in answer.groups)


def _tasks(answer: "Audit") -> object:
    return answer.across


@dataclass(frozen=True)
class Format:
    """`write` takes the answer, one of `choices` or None, and the name of the table's source."""

    label: str
    suffix: str
    help: str
    write: Callable[["Audit", str | None, str], str]
    choices: Mapping[str, Has] = field(default_factory=dict)  # each with whether an audit has it
    needs_choice: bool = False
    shows_notes: bool = True  # if not, the command also says on stderr how it read the table


FORMATS = {
    "html": Format(
        "Report (HTML)",
        "html",
        "print a one-file report",
        lambda answer, _, source: courtyard.audit_report(answer, source),
    ),
    "details": Format(
        "Details (text)",
        "txt",
        "also print every group and pair",
        lambda answer, *_: answer.to_text(details=True) + "\n",
    ),
    "json": Format(
        "Everything (JSON)",
        "json",
        "print everything, unrounded, as JSON",
        lambda answer, *_: answer.to_json() + "\n",
    ),
    "methods": Format(
        "Methods (text)",
        "txt",
        "print a paragraph of methods",
        lambda answer, *_: answer.methods() + "\n",
    ),
    "latex": Format(
        "Table (LaTeX)",
        "tex",
        "print a table for a paper",
        lambda answer, table, _: answer.to_latex(table),
        {
            "proxies": _proxies,
            "tasks": _tasks,
            "models": _trials,
            "groups": lambda answer: answer.overall,
        },
        shows_notes=False,
    ),
    "csv": Format(
        "Numbers (CSV)",
        "csv",
        "print one of the tables as CSV",
        lambda answer, table, _: answer.to_csv(table or ""),
        {
            "proxies": _proxies,
            "overall": lambda answer: answer.overall,
            "comparisons": lambda answer: answer.comparisons,
            "across": _tasks,
            "models": _trials,
            "pairs": lambda answer: _trials(answer) or _tasks(answer),
        },
        needs_choice=True,
        shows_notes=False,
    ),
}

# The first that an audit has is its usual figure.
CHARTS: dict[str, Has] = {
    "proxies": _proxies,
    "tasks": lambda answer: answer.across and len(answer.groups) > 1,
    "models": lambda answer: len(answer.groups) == 1 and _trials(answer),
    "scatter": _proxies,
}
FIGURE_TYPES = ("pdf", "svg", "png")


def available(choices: Mapping[str, Has], answer: "Audit") -> list[str]:
    return [name for name, has in choices.items() if has(answer)]
