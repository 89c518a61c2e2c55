"""Audit your own results."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import courtyard
from app.audit.formats import CHARTS, FIGURE_TYPES, FORMATS, available
from app.audit.report import ROLES
from app.charts.audit.marks import Cloud, Intervals
from app.charts.common.rows import rows_chart, rows_frame
from app.charts.common.scatter import ranking_frame
from app.pages.tools.audit_files import reserved
from app.pages.tools.audit_memory import AnswerMemory, download_bytes
from app.pages.tools.audit_table import (
    JOINED_ROLES,
    PAGE_ROLES,
    REPEATABLE,
    TableState,
    example_csv,
)
from app.pages.tools.tally_fields import setup_link
from app.site.uploads import DOWNLOADS, Reservation
from app.views.fields import Choice
from app.views.frames import Download, Frame, data
from app.views.page import action, derived, part
from courtyard import checks
from courtyard.checks import InputError
from courtyard.formatting import listed
from courtyard.results.audit import LEADERS, Audit, Auditor, Group, Size, sentences, tables
from courtyard.results.tables import SERVER, Layout, Question, label, parse_where, read, with_notes

_PREVIEW_ROWS = 3
_MOST_ROWS_DRAWN = 100
_TAU_DETAILS = ("τ", "95 % interval from", "to", "Ceiling")


class PartOfAnswer(Choice):
    """One of the answer's groups or proxies. A choice of one may arrive with the change that takes
    them all away, and is then no mistake."""

    def parse(self, text: str, page: Any) -> Any:
        return super().parse(text, page) if self.options(page) else ""


class AuditPage(TableState):
    key, title, order, section = "audit", "Audit", 140, "Tools"
    description = (
        "Bring a table of results: which model is the best, and would a cheap metric have found it?"
    )
    needs_server = True

    group = PartOfAnswer("", "Group", lambda page: page.group_options(), linked=False)
    proxy = PartOfAnswer("", "Proxy", lambda page: page.proxy_options(), linked=False)

    @action
    def download(self, what: str) -> Download:
        """`what` is a format or a figure's file type, and then any table or chart to choose."""
        if what == "template":
            return Download("template.csv", example_csv())
        if isinstance(answer := self._answer, str):
            raise InputError(answer)
        size = Size.of([group.results for group in answer.groups], answer.question.proxies)
        reservation = Reservation(DOWNLOADS, download_bytes(size))
        try:
            return self._saved(answer, what)
        finally:
            reservation.release()

    def _saved(self, answer: Audit, what: str) -> Download:
        kind, _, choice = what.partition(" ")
        name = "-".join(filter(None, ["audit", choice]))
        if checks.one_of("the format", kind, [*FORMATS, *FIGURE_TYPES]) in FIGURE_TYPES:
            proxy = self._proxy if choice == "scatter" else None
            return Download(f"{name}.{kind}", courtyard.audit_figure(answer, kind, choice, proxy))
        form = FORMATS[kind]
        text = form.write(answer, choice or None, self.source)
        encoding = "utf-8-sig" if form.suffix == "csv" else "utf-8"  # as Excel needs
        name = name if form.suffix != "txt" else f"audit-{kind}"
        return Download(f"{name}.{form.suffix}", text.encode(encoding, errors="replace"))

    @part
    def preview(self) -> Frame:
        table, is_own = self.table, bool(self.files or self.had_upload)
        if isinstance(table, str):
            return {"preview": ""}
        grids = [(table.columns, _first_rows(table), 0, PAGE_ROLES)]
        if self.joined_columns:
            joined = self.files.proxies[[*self.joined_columns]]
            grids.append((joined.columns, _first_rows(joined), len(table.columns), JOINED_ROLES))
        return {
            "preview": self.passage("preview", self.source, table, grids, [*self.roles], is_own)
        }

    @part
    def layout(self) -> Frame:
        """How the table is read. A rare choice appears only where it could matter."""
        if not self.files:
            return {"layout": self.passage("layout", [], "", 0) if self.had_upload else ""}
        answer = self._answer
        messages = answer if isinstance(answer, str) else " ".join(answer.notes)
        is_offered = {
            "sheet": len(self.sheet_options()) > 2,
            **dict.fromkeys(["header", "where", "turned"], True),
            "series": self.series or "--series" in messages or self.roles.having("step"),
            "counts": self.counts or "--counts" in messages,
            "all_rows": self.all_rows or "summary" in messages,
        }
        controls = [self.control(name) for name, offered in is_offered.items() if offered]
        return {"layout": self.passage("layout", controls, self.second_name, SERVER.file_bytes)}

    @part
    def outline(self) -> Frame:
        if isinstance(answer := self._answer, str):
            notes = () if isinstance(self.table, str) else self.table.attrs["notes"]
            return {
                "answer": self.passage("problem", answer),
                "notes": self.passage("notes", notes),
            }
        saves = [(name, form, available(form.choices, answer)) for name, form in FORMATS.items()]
        return {
            "answer": self.passage(
                "answer",
                len(answer.headline),
                len(answer.groups),
                tables.group_noun(answer),
                len(Intervals.of_models(answer).names) if self._has_leaders else 0,
                any(group.trials for group in answer.groups),
            ),
            "notes": self.passage("notes", with_notes(answer.understood, answer.notes)),
            "findings": self.passage("findings", answer.findings, _race_link(answer)),
            "saves": self.passage("saves", saves, available(CHARTS, answer), FIGURE_TYPES),
        }

    @part
    def overview(self) -> Frame:
        if isinstance(answer := self._answer, str):
            return {}
        frame: dict[str, Any] = {}
        if self._has_leaders:
            frame |= _intervals("leaders", Intervals.of_models(answer), self._model_details)
            frame["leaders.key"] = self.passage("leaders_key", answer, tables)
        if len(answer.groups) > 1:
            frame["groups"] = self.passage("groups", answer, tables, LEADERS)
        if not answer.headline:
            return frame
        return {
            **frame,
            **_intervals("taus", Intervals.of_proxies(answer), ("Proxy", *_TAU_DETAILS)),
            "taus.key": self.passage("tau_key", answer, tables),
            "verdicts": self.passage("verdicts", answer, tables, sentences),
            "choose-proxy": self.control("proxy") if len(answer.headline) > 1 else "",
        }

    @part
    def each_group(self) -> Frame:
        if isinstance(answer := self._answer, str) or len(answer.groups) < 2:
            return {}
        frame = {"choose-group": self.control("group")}
        if not answer.headline:
            return frame
        rows = Intervals.of_groups(answer, self._proxy)
        if len(rows.names) > _MOST_ROWS_DRAWN:
            rows = replace(rows, labels=[""] * len(rows.names))
        details = ("Run" if answer.question.step else "Group", *_TAU_DETAILS)
        return {**frame, **_intervals("by-group", rows, details), "proxy-name": self._proxy}

    @part
    def ranking(self) -> Frame:
        if not self.proxy_options():
            return {}
        group, cloud = self._group, Cloud.of(self._group, self._proxy)
        outcome = "Real outcome (%)" if group.results.real.is_rate else "Real outcome"
        details = {"Model": cloud.names, "Proxy": _plain(cloud.x), outcome: _plain(cloud.y)}
        dots = cloud.x, cloud.y, cloud.labels, details, cloud.winners
        bars = ~np.isnan(cloud.low)
        return {
            **ranking_frame("ranking", cloud.across, cloud.up, *dots),
            "ranking.bars": data(
                x=cloud.across.place(cloud.x)[bars], low=cloud.low[bars], high=cloud.high[bars]
            ),
            "ranking.key": self.passage("cloud_key", cloud),
            "on-proxy": self.passage("on_proxy", group, self._proxy, tables, sentences),
        }

    @part
    def rates(self) -> Frame:
        if isinstance(self._answer, str) or not any(g.trials for g in self._answer.groups):
            return {}
        answer, group = self._answer, self._group
        frame = {
            "on-trials": self.passage("on_trials", answer, group, tables, sentences),
            "pairs": self.passage("pairs", group.trials, answer.outcome.is_rate, tables),
        }
        if len(answer.groups) == 1:  # its chart stands beside the findings
            return frame
        rows = Intervals.of_models(answer, group)
        return {**frame, **_intervals("rates", rows, self._model_details)}

    def group_options(self) -> dict[str, str]:
        groups = () if isinstance(self._answer, str) else self._answer.groups
        return {str(number): group.name or "" for number, group in enumerate(groups)}

    def proxy_options(self) -> dict[str, str]:
        proxies = () if isinstance(self._answer, str) else self._answer.groups[0].proxies
        return {str(number): name for number, name in enumerate(proxies)}

    def facts(self) -> Mapping[str, Any]:
        return {"most_bytes": SERVER.file_bytes}

    @derived
    def _auditor(self) -> Auditor:
        """It outlives a change of roles, and so redoes only what that affects."""
        assert not isinstance(self.table, str)
        return Auditor(self.table, AnswerMemory)

    @derived
    def _asked(self) -> tuple[Auditor, Question]:
        if isinstance(table := self.table, str):
            raise InputError(table)
        asked: dict[str, Any] = {role: self.roles.having(role) for role in ROLES}
        for role in (role for role in ROLES if role not in REPEATABLE):
            if len(asked[role]) > 1:
                raise InputError(
                    f"Only one column can have the role “{ROLES[role]}”, and "
                    f"{listed([f'“{name}”' for name in asked[role]])} have it. If each is a task, "
                    "give them the role “one task’s outcomes”."
                )
            asked[role] = next(iter(asked[role]), None)
        tasks, models = self.roles.having("task"), self.roles.having("outcomes")
        outcome = asked["real"] or asked["successes"]
        if tasks and outcome:
            raise InputError(f"Make “{outcome}” one task’s outcomes too, or leave it unused.")
        if models and (other := [*asked["model"], *filter(None, [outcome]), *tasks]):
            raise InputError(
                f"With a column for each model, say whether “{other[0]}” names groups or trials. "
                "If it names the models, the others are each one task’s outcomes."
            )
        asked |= {
            "model": models or asked["model"],
            "real_lower": self.real_lower,
            "all_rows": self.all_rows,
        }
        layout = Layout(
            wide=bool(models),
            where=parse_where(one.strip(" '") for one in self.where.split(";") if one.strip()),
            tasks=tasks,
            counts=self.counts,
            series=self.series or None,
            join=self.files.proxies if self.is_joined else None,
        )
        if not self.files:  # the example has no controls for the rest
            layout = Layout(layout.wide, tasks=tasks)
        shaped, question = read(table, Question(**asked), layout, SERVER)
        if shaped is table:
            return self._auditor, question
        return Auditor(
            reserved(shaped) if len(shaped) > len(table) else shaped, AnswerMemory
        ), question

    @derived
    def _answer(self) -> Audit | str:
        """The audit, or what stands in its way."""
        try:
            auditor, question = self._asked
            if not self.gap:
                return auditor.ask(question)
            gap = checks.number(
                "The gap", checks.parsed_decimal(self.gap.rstrip(" %")), 0.0001, 1e15
            )
            if auditor.is_rate(question):
                gap = checks.number("The gap", gap, 0.01, 100, "points") / 100
            return auditor.ask(question, gap)
        except InputError as problem:
            return str(problem)

    @property
    def _has_leaders(self) -> bool:
        trials = None if isinstance(self._answer, str) else self._answer.standings
        return bool(trials and trials.winner)

    @property
    def _model_details(self) -> tuple[str, ...]:
        assert not isinstance(self._answer, str)
        outcome = "Outcome (%)" if self._answer.outcome.is_rate else "Outcome"
        return "Model", outcome, "95 % interval from", "to"

    @property
    def _group(self) -> Group:
        assert not isinstance(self._answer, str)
        return self._answer.groups[int(self.group)]

    @property
    def _proxy(self) -> str:
        return self.proxy_options()[self.proxy]


def _first_rows(table: pd.DataFrame) -> list[list[str]]:
    return [[*map(label, row)] for row in table[:_PREVIEW_ROWS].to_numpy(object)]


def _race_link(answer: Audit) -> str | None:
    """The tally's set-up for the advised race, if a tally can keep it."""
    race = answer.next_race
    if not race:
        return None
    return setup_link(race.policies, race.tasks, race.scale, race.lower_is_better)


def _intervals(name: str, rows: Intervals, headings: tuple[str, ...]) -> Frame:
    y, is_tau = np.arange(len(rows.names)), len(headings) > len(_TAU_DETAILS)
    numbers = (rows.value, rows.low, rows.high, rows.ceiling)[: len(headings) - 1]
    details = [rows.names, *(_plain(column, 4 if is_tau else 6) for column in numbers)]
    return {
        name: rows_chart(name, headings),
        **rows_frame(name, rows.axis, rows.labels, rows.value, y, details),
        f"{name}.spans": data(low=rows.low, high=rows.high, y=y),
        f"{name}.marks": data(x=rows.ceiling, y=y),
        f"{name}.faint": data(x=rows.faint[0], y=rows.faint[1]),
        f"{name}.rule": data(x=[0] if is_tau else []),
    }


def _plain(values: np.ndarray, digits: int = 10) -> Sequence[str]:
    return ["" if np.isnan(value) else f"{value:.{digits}g}" for value in values.tolist()]
