"""The table that a visitor brought, and the part that each column plays.

It lives in this visit's memory, and none of it in the link.
"""

import contextlib
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

import zoo
from app.audit.report import ROLES
from app.pages.tools.audit_files import Files, table_in, unpacked
from app.views.fields import Choice, Field, Private, Switch
from app.views.page import Page, Upload, action, derived
from courtyard import checks
from courtyard.checks import InputError
from courtyard.results.tables import SERVER, Columns, read_table, turned

PAGE_ROLES = {
    "skip": "not used",
    **ROLES,
    "outcomes": "one model’s outcomes",
    "task": "one task’s outcomes",
}
JOINED_ROLES = {role: PAGE_ROLES[role] for role in ("skip", "higher", "lower")}
REPEATABLE = ("skip", "model", "higher", "lower", "by", "outcomes", "task")


@functools.cache
def example_csv() -> bytes:
    return zoo.train().grade().to_frame().to_csv(index=False, float_format="%.4g").encode()


@functools.cache
def _example() -> pd.DataFrame:
    return read_table(example_csv())


def _example_roles() -> dict[str, str]:
    ways = (exam.better if isinstance(exam.better, str) else "lower" for exam in zoo.EXAMS)
    return dict(zip(_example().columns, ("model", *ways, "real", "trials"), strict=True))


@dataclass(frozen=True)
class Assignment:
    """Roles go by a column's name, so they follow it to another place, sheet or file."""

    roles: Mapping[str, str] = field(default_factory=dict)
    columns: tuple[str, ...] = ()  # those on the screen

    def __iter__(self) -> Any:
        return (self.roles.get(column, "skip") for column in self.columns)

    def having(self, role: str) -> tuple[str, ...]:
        return tuple(column for column in self.columns if self.roles.get(column) == role)


class Words(Field):
    """A few typed characters, which the audit checks."""

    def parse(self, text: str, page: Page) -> str:
        if len(text) > 40:
            raise InputError(f"{self.label} may have 40 characters at most")
        return text.strip()


class Roles(Field):
    """As text they stand in the columns' order, so that the browser stores no column's name."""

    def parse(self, text: str, page: Any) -> Assignment:
        roles = [checks.one_of("a role", role, PAGE_ROLES) for role in text.split()]
        now = self.settled(page.roles if roles else Assignment(), page)
        given = dict(zip(now.columns, [*roles, *["skip"] * len(now.columns)], strict=False))
        return replace(now, roles={**now.roles, **given}) if roles else now

    def serialise(self, value: Assignment) -> str:
        return " ".join(value)

    def settled(self, value: Assignment, page: Any) -> Assignment:
        if isinstance(page.table, str):  # the roles wait until it can be read again
            return value
        roles = value.roles or ({} if page.files else _example_roles())
        return Assignment(roles, (*page.table.columns, *page.joined_columns))


class TableState(Page):
    from_upload = ("had_upload",)

    files = Private(None)
    had_upload = Switch(False, "A reload took the table away", linked=False)  # set by memory.js
    sheet = Choice("", "Sheet", lambda page: page.sheet_options(), linked=False)
    header = Words("", "Header row", "such as 3, or 1,2", linked=False)
    turned = Switch(False, "Models run across, and measures down", linked=False)
    roles = Roles(Assignment(), "Roles", linked=False)
    real_lower = Switch(False, "A lower outcome is better", linked=False)
    gap = Words("", "Gap to detect", "in points, or the outcome’s units", linked=False)

    @property
    def source(self) -> str:
        return self.files.name if self.files else "the zoo’s scorecard"

    @derived
    def table(self) -> pd.DataFrame | str:
        """The table, or what stands in its way."""
        if not self.files:
            gone = (
                "Your table has gone, since a reload empties the page’s memory and it is stored "
                "nowhere else. Choose the file again."
            )
            return gone if self.had_upload else _example()
        try:
            table = self._as_found
            if self.header or self.sheet:
                table = table_in(self.files.outcomes, self.header, self.sheet)
            return turned(table, SERVER) if self.turned and not isinstance(table, str) else table
        except InputError as problem:
            return str(problem)

    @derived
    def joined_columns(self) -> tuple[str, ...]:
        """The second file's columns of numbers that the first does not have."""
        if not self.files or self.files.proxies is None or isinstance(self.table, str):
            return ()
        first, second, found = Columns(self.table), Columns(self.files.proxies), []
        for name in (name for name in second.headers if not first.has(name)):
            with contextlib.suppress(InputError):
                second.numbers(name)
                found.append(name)
        return tuple(found)

    @action
    def upload(self, file: Upload) -> None:
        """A mended file keeps the choices made. An unrelated one starts with none."""
        outcomes, used = unpacked(file), set()
        if self.files:
            used = {
                name for name in self.roles.columns if self.roles.roles.get(name, "skip") != "skip"
            }
        choices = {"sheet": self.sheet, "header": self.header, "turned": self.turned}
        self.files = replace(self.files or Files(()), outcomes=outcomes)
        self.had_upload = False
        for layout in (choices, {"sheet": "", "header": "", "turned": False}):
            self.restore(layout)
            table = self.table
            columns = () if isinstance(table, str) else (*table.columns, *self.joined_columns)
            if len(used) > 1 and used <= set(columns):
                return
        if columns or not used:
            self.restore({"roles": Assignment(dict.fromkeys(columns[:1], "model"))})
            self.real_lower, self.gap = False, ""

    @action
    def join(self, file: Upload) -> None:
        if not self.files or isinstance(self.table, str):
            raise InputError("upload the table of real outcomes first")
        before = self.files
        self.files = replace(before, proxies=table_in((file,)), proxies_name=file.name)
        if not self.joined_columns:
            self.files = before
            raise InputError(f"{file.name} has no column of numbers that the first table lacks")

    @action
    def example(self, _: str) -> None:
        self.files = None
        self.reset()

    @action
    def assign(self, choice: str) -> None:
        """`choice` is a column's number and its new role, which leaves any other holder."""
        number, _, role = choice.partition(" ")
        columns = self.roles.columns
        place = checks.whole_number("the column", checks.parsed(number), 0, len(columns) - 1)
        is_unique = checks.one_of("a role", role, PAGE_ROLES) not in REPEATABLE
        roles = {
            name: "skip" if is_unique and old == role else old
            for name, old in self.roles.roles.items()
        }
        self.roles = Assignment(roles | {columns[place]: role}, columns)

    def sheet_options(self) -> dict[str, str]:
        table = self._as_found if self.files else ""
        names = [] if isinstance(table, str) else table.attrs["sheets"]
        return {"": "the first with a table", **{name: name for name in names}}

    @derived
    def _as_found(self) -> pd.DataFrame | str:
        try:
            return table_in(self.files.outcomes)
        except InputError as problem:
            return str(problem)
