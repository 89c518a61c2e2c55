"""The scorecard: every model's exams and decision, at one goal and budget."""

import functools
import html
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from courtyard.arrays import Bools, Floats
from courtyard.checks import one_of, whole_number
from courtyard.stats.ranks import kendall_taus
from courtyard.world.goals import Goal
from courtyard.world.task import BENCHMARK, BLOCK, candidates, in_blocks
from zoo.exams import Exam, Sitting

if TYPE_CHECKING:
    import pandas as pd

_UNDEFINED = "A tau is undefined when all models tie on the exam or on real success."


@dataclass(frozen=True)
class Shot:
    """One model's pick at one launch of the benchmark."""

    launch: int
    candidate: int
    imagined_ending: tuple[float, float]
    imagined_miss: float
    real_miss: float


@dataclass(frozen=True, eq=False, repr=False)
class Scorecard:
    """Arrays run over `names`. Where models share a lead, all of them are named."""

    seed: int
    goal: Goal
    k: int
    exams: Mapping[str, Exam]
    sittings: Mapping[str, Sitting]
    values: Mapping[str, Floats]  # by exam; NaN where it does not apply
    real: Floats
    exact_by_k: Floats  # the exact model's success at each budget up to K

    @classmethod
    def of(
        cls, seed: int, exams: Mapping[str, Exam], sittings: Mapping[str, Sitting], exact: Floats
    ) -> "Scorecard":
        values = {
            key: np.array([exam(sitting) for sitting in sittings.values()], dtype=float)
            for key, exam in exams.items()
        }
        real = np.array([sitting.plan.real[-1] for sitting in sittings.values()])
        first = next(iter(sittings.values()))
        return cls(seed, first.goal, first.k, exams, sittings, values, real, exact)

    def at(self, k: int) -> "Scorecard":
        """The scorecard at a smaller budget, with no new planning."""
        k = whole_number("K", k, 1, self.k)
        sittings = {
            name: Sitting(sitting.entrant, self.goal, k, sitting.plan)
            for name, sitting in self.sittings.items()
        }
        return self.of(self.seed, self.exams, sittings, self.exact_by_k[:k])

    @property
    def names(self) -> list[str]:
        return list(self.sittings)

    @property
    def exact(self) -> float:
        """The exact model's success."""
        return float(self.exact_by_k[-1])

    @functools.cached_property
    def taus(self) -> dict[str, float | None]:
        """Each exam against the decision, over the models it applies to; None where undefined."""
        taus = kendall_taus(np.array([self.merit(key) for key in self.exams]), self.real)
        return {key: _or_none(tau) for key, tau in zip(self.exams, taus, strict=True)}

    @property
    def best_deciders(self) -> list[str]:
        """The models with the highest real success."""
        return self._leaders(self.real)

    def winners(self, exam: str) -> list[str]:
        """The models with the exam's best mark; none if no model can sit it."""
        return self._leaders(self.merit(exam))

    def merit(self, exam: str) -> Floats:
        return self.exams[one_of("the exam", exam, self.exams)].merit(self.values[exam])

    def examined(self, exam: str) -> int:
        """The number of models that the exam applies to."""
        return int(np.isfinite(self.merit(exam)).sum())

    def picks(self, model: str) -> np.ndarray:
        """The candidate picked at each launch."""
        return self._sitting(model).plan.picks[self.k - 1]

    def hits(self, model: str) -> Bools:
        """Whether each launch really hits."""
        return self._sitting(model).plan.hits[self.k - 1]

    def shot(self, model: str, launch: int, candidate: int | None = None) -> Shot:
        """The model's pick at this launch, unless another candidate is named."""
        candidate = int(self.picks(model)[launch]) if candidate is None else candidate
        block, row = divmod(candidate, BLOCK)
        halves = self._sitting(model).entrant.imagined(block)[:2, :, row, launch]
        x, y = ((halves[0] + halves[1]) / 2).tolist()
        real, centre = BENCHMARK.endings(block)[:, row, launch], (self.goal.x, self.goal.y)
        return Shot(launch, candidate, (x, y), math.dist((x, y), centre), math.dist(real, centre))

    def endings(self, model: str) -> tuple[Floats, Floats]:
        """Where the pick of each launch is imagined to end, and where it does: [launch, xy]."""
        picked = np.arange(BENCHMARK.count), self.picks(model)
        imagined = self._sitting(model).entrant.imagined_endings(*picked)
        return imagined, in_blocks(BENCHMARK.endings, *picked)

    def beyond_log(self, model: str) -> Bools | None:
        """Whether each pick is longer than every nudge in the model's log."""
        support = self._sitting(model).entrant.support
        return None if support is None else np.hypot(*candidates()[self.picks(model)].T) > support

    def __getitem__(self, model: str) -> dict[str, Any]:
        """One model's row: each exam, real success, selection, and picks beyond the log."""
        beyond, index = self.beyond_log(model), self.names.index(model)
        real = float(self.real[index])
        return {
            **{key: _or_none(values[index]) for key, values in self.values.items()},
            "real": real,
            "selection": real / self.exact if self.exact else None,
            "beyond_log": None if beyond is None else float(beyond.mean()),
        }

    def to_dict(self) -> dict[str, Any]:
        """Unrounded, in metres and in shares from 0 to 1."""
        return {
            "zoo": self.seed,
            "k": self.k,
            "goal": {"x": self.goal.x, "y": self.goal.y, "radius": self.goal.radius},
            "reach": self.exact,
            "models": {name: self[name] for name in self.names},
            "tau": dict(self.taus),
            "tau_models": {key: self.examined(key) for key in self.exams},
        }

    def to_frame(self) -> "pd.DataFrame":
        """A results table for an audit. An exam with a target becomes the distance from it."""
        import pandas as pd  # slow to import, and most uses never need it

        columns: dict[str, Any] = {"model": self.names}
        for key, exam in self.exams.items():
            if isinstance(exam.better, str):
                columns[key] = self.values[key]
            else:
                columns[f"{key}_gap"] = -self.merit(key)
        return pd.DataFrame(columns | {"real": self.real, "trials": BENCHMARK.count})

    def trials(self) -> "pd.DataFrame":
        """One row per model and launch, with its "hit", so that an audit can pair the models."""
        models = self.to_frame().drop(columns=["real", "trials"])
        rows = models.loc[models.index.repeat(BENCHMARK.count)].reset_index(drop=True)
        rows.insert(1, "launch", np.tile(np.arange(BENCHMARK.count), len(models)))
        return rows.assign(hit=np.concatenate([self.hits(name) for name in self.names]))

    def __repr__(self) -> str:
        rows = self._rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
            for row in rows
        ]
        rule = "-" * len(lines[0])
        table = [self._title(), "", lines[0], rule, *lines[1:-2], rule, *lines[-2:]]
        return "\n".join(table + (["", _UNDEFINED] if None in self.taus.values() else []))

    def _repr_html_(self) -> str:
        def line(row: list[str], tag: str = "td") -> str:
            cells = "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row[1:])
            return f"<tr><th>{html.escape(row[0])}</th>{cells}</tr>"

        headings, *rows = self._rows()
        caption = self._title() + (f" {_UNDEFINED}" if None in self.taus.values() else "")
        return (
            f"<table><caption>{caption}</caption><thead>{line(headings, 'th')}</thead>"
            f"<tbody>{''.join(map(line, rows[:-2]))}</tbody>"
            f"<tfoot>{''.join(map(line, rows[-2:]))}</tfoot></table>"
        )

    def _title(self) -> str:
        goal = self.goal
        return (
            f"Zoo {self.seed}, K = {self.k}, goal ({goal.x:g}, {goal.y:g}) of radius "
            f"{goal.radius:g} m. The exact model hits {100 * self.exact:.0f} %."
        )

    def _rows(self) -> list[list[str]]:
        """The headings, a row for each model, and two rows on the taus."""
        rows = [["model", *(exam.name for exam in self.exams.values()), "real success"]]
        for name, real in zip(self.names, self.real, strict=True):
            marks = self[name]
            cells = [exam.show(marks[key]) for key, exam in self.exams.items()]
            rows.append([name, *cells, f"{100 * real:.0f} %"])
        taus = ["undefined" if tau is None else f"{tau:+.2f}" for tau in self.taus.values()]
        rows.append(["Kendall's tau", *taus, ""])
        rows.append(["over models", *(str(self.examined(key)) for key in self.exams), ""])
        return rows

    def _leaders(self, merit: Floats) -> list[str]:
        best = np.fmax.reduce(merit)
        return [name for name, value in zip(self.sittings, merit, strict=True) if value == best]

    def _sitting(self, model: str) -> Sitting:
        return self.sittings[one_of("the model", model, self.sittings)]


def _or_none(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
