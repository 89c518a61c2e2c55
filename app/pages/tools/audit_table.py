"""The table that a visitor brought, and the part that each column plays.

It lives in this visit's memory, and none of it in the link.
"""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

import zoo
from app.audit.report import ROLES
from app.pages.tools.audit_files import Files, name_of, table_in, unpacked
from app.views.fields import Choice, Field, Private, Switch
from app.views.page import Page, Upload, action, derived
from courtyard import checks
from courtyard.checks import InputError
from courtyard.results.tables import (
    SERVER,
    Columns,
    Question,
    distinct,
    read_table,
    tally_roles,
    turned,
)

PAGE_ROLES = {
    "skip": "not used",
    **ROLES,
    "outcomes": "one model’s outcomes",
    "task": "one task’s outcomes",
}
JOINED_ROLES = {role: PAGE_ROLES[role] for role in ("skip", "higher", "lower")}
REPEATABLE = ("skip", "model", "higher", "lower", "by", "outcomes", "task")
_SERIES = {"": "not said", "trials": "trials", "ends": "a learning curve"}
_LAYOUT = ("sheet", "header", "turned")


@functools.cache
def example_csv() -> bytes:
    return zoo.train().grade().to_frame().to_csv(index=False, float_format="%.4g").encode()


@functools.cache
def _example() -> pd.DataFrame:
    return read_table(example_csv())


def _example_roles() -> dict[str, str]:
    proxies = (exam.better if isinstance(exam.better, str) else "lower" for exam in zoo.EXAMS)
    return dict(zip(_example().columns, ("model", *proxies, "real", "trials"), strict=True))


def _tally_roles(table: pd.DataFrame | str) -> dict[str, str]:
    """A tally's CSV sets its own."""
    if isinstance(table, str):
        return {}
    columns = Columns(table)
    asked = vars(tally_roles(columns, Question()))
    return {columns.header(name): role for role in ROLES for name in distinct(asked[role])}


@dataclass(frozen=True)
class Assignment:
    """Roles go by a column's name, so they follow it to another place, sheet or file."""

    roles: Mapping[str, str] = field(default_factory=dict)
    columns: tuple[str, ...] = ()  # those on the screen

    def __iter__(self) -> Any:
        return (self.roles.get(column, "skip") for column in self.columns)

    @property
    def used(self) -> set[str]:
        return {column for column in self.columns if self.roles.get(column, "skip") != "skip"}

    def having(self, role: str) -> tuple[str, ...]:
        return tuple(column for column in self.columns if self.roles.get(column) == role)


class Words(Field):
    """A few typed characters, which the audit checks."""

    def parse(self, text: str, page: Page) -> str:
        if len(text) > 200:
            raise InputError(f"{self.label} may have 200 characters at most")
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
            return value if page.files else Assignment()
        roles = value.roles or ({} if page.files else _example_roles())
        return Assignment(roles, (*page.table.columns, *page.joined_columns))


class TableState(Page):
    from_upload = ("had_upload",)

    files = Private(None)
    had_upload = Switch(False, "A reload took the table away", linked=False)  # set by memory.js
    # After a lost connection the browser sends every file again, also one that was removed.
    has_second = Switch(False, "A second file is attached", linked=False)
    sheet = Choice("", "Sheet", lambda page: page.sheet_options(), linked=False)
    header = Words("", "Header row", "such as 3, or 1,2", linked=False)
    turned = Switch(False, "Models run across, and measures down", linked=False)
    roles = Roles(Assignment(), "Roles", linked=False)
    real_lower = Switch(False, "A lower outcome is better", linked=False)
    where = Words("", "Only rows where", "such as task=cup; model!=Total", linked=False)
    series = Choice("", "A series holds", _SERIES, linked=False)
    counts = Switch(False, "Outcomes count successes", linked=False)
    all_rows = Switch(False, "No row is a summary", linked=False)
    gap = Words("", "Gap to detect", "in points, or the outcome’s units", linked=False)

    @property
    def source(self) -> str:
        """The second file counts only if a column of it has a role."""
        if not self.files:
            return "the zoo’s scorecard"
        second = f" and {self.second_name}" if self.is_joined else ""
        return name_of(self.files.outcomes) + second

    @property
    def second_name(self) -> str:
        return self.files.proxies_name if self.files and self.has_second else ""

    @property
    def is_joined(self) -> bool:
        return bool(self.roles.used & set(self.joined_columns))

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
        """The second file's columns that the first does not have."""
        if not self.second_name or isinstance(self.table, str):
            return ()
        has, headers = Columns(self.table).has, Columns(self.files.proxies).headers
        names = [*filter(has, headers)] or headers[:1]  # by which the rows are matched
        return tuple(name for name in headers if name not in names)

    @action
    def upload(self, file: Upload) -> None:
        """A mended file keeps the choices made, and under its old name the second file too. An
        unrelated one starts with neither."""
        outcomes, before = unpacked(file), self.files
        used, joined = self.roles.used if before else set(), set(self.joined_columns)
        self.files, self.had_upload = Files(outcomes), False
        self._memos.clear()  # the old answer's memory is given back before the new one asks for any
        if before and [one.name for one in before.outcomes] == [one.name for one in outcomes]:
            self.files = replace(before, outcomes=outcomes)
        else:
            used, self.has_second = used - joined, False
        fresh = {name: field.default for name, field in TableState.fields().items()}
        for layout in (self.snapshot(), fresh):
            self.restore({name: layout[name] for name in _LAYOUT})
            table = self.table
            columns = () if isinstance(table, str) else (*table.columns, *self.joined_columns)
            if len(used) > 1 and used <= set(columns) and not _tally_roles(table):
                return
        if columns or not used:
            roles = _tally_roles(table) or dict.fromkeys(columns[:1], "model")
            self.restore(fresh | {"files": Files(outcomes), "roles": Assignment(roles)})

    @action
    def join(self, file: Upload) -> None:
        if not self.files or isinstance(self.table, str):
            raise InputError("upload the table of real outcomes first")
        before, files = self.snapshot(), unpacked(file)
        self.files = replace(self.files, proxies=table_in(files), proxies_name=name_of(files))
        self.has_second = True
        if not self.joined_columns:
            self.restore(before)
            raise InputError(f"there is no column in “{name_of(files)}” that the first table lacks")

    @action
    def unjoin(self, _: str) -> None:
        self.files, self.has_second = self.files and Files(self.files.outcomes), False

    @action
    def example(self, _: str) -> None:
        self.close()

    @action
    def assign(self, choice: str) -> None:
        """`choice` is a column's number and its new role."""
        number, _, role = choice.partition(" ")
        columns = self.roles.columns
        place = checks.whole_number("the column", checks.parsed(number), 0, len(columns) - 1)
        chosen = {columns[place]: checks.one_of("a role", role, PAGE_ROLES)}
        self.roles = Assignment({**self.roles.roles, **chosen}, columns)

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
