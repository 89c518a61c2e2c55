"""An answer, and the forms that it can take."""

import io
import json
from typing import Any

import pandas as pd

from courtyard.results.audit.analyse.answer import Answer
from courtyard.results.audit.output import data, latex, text
from courtyard.results.audit.words.findings import Finding, findings
from courtyard.results.audit.words.methods import methods
from courtyard.results.tables import safe_csv


class Audit(Answer):
    """What `audit` returns. `understood` and `notes` say how the table was read."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Whether to trust the proxies, which model to take, and what to measure next."""
        return findings(self)

    def to_dict(self) -> dict[str, Any]:
        """Everything, unrounded, in types that JSON can hold."""
        return data.as_dict(self)

    def to_json(self) -> str:
        text = io.StringIO()  # `dumps` would first list every token, at four times the memory
        json.dump(self.to_dict(), text, indent=2, allow_nan=False)
        return text.getvalue()

    def to_frame(self, table: str = "proxies") -> pd.DataFrame:
        """One table: "proxies", "models", "pairs", "across", "overall" or "comparisons".

        The notes are in its `attrs`.
        """
        return data.as_frame(self, table)

    def to_csv(self, table: str = "proxies") -> str:
        """The same table, with no cell that a spreadsheet would run as a formula.

        Any notes are in the first row of a last column.
        """
        frame = self.to_frame(table)
        if self.notes and len(frame):
            frame["notes"] = [" ".join(self.notes), *[""] * (len(frame) - 1)]
        return safe_csv(frame)

    def to_latex(self, table: str | None = None) -> str:
        """One table for a paper: the first of "proxies", "tasks" and "models" that there is, or
        the one named, which may also be "groups"."""
        return latex.as_latex(self, table)

    def to_text(self, details: bool = False) -> str:
        return text.as_text(self, details)

    def methods(self) -> str:
        """A paragraph for a paper's methods, which can be pasted into LaTeX or anything else."""
        return latex.pastable(methods(self))

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return text.as_notebook_html(self)
