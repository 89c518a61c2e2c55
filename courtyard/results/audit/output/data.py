"""An answer as data: JSON, and tables."""

import dataclasses
import math
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from courtyard.checks import one_of
from courtyard.results.audit.analyse.across import Score
from courtyard.results.audit.analyse.answer import Answer, Group
from courtyard.results.audit.analyse.evidence import Assisted
from courtyard.results.audit.analyse.proxies import Comparison
from courtyard.results.audit.analyse.standing import Pair, Rate
from courtyard.results.audit.analyse.trials import Trials
from courtyard.results.audit.analyse.verdicts import Judgement
from courtyard.results.audit.words import sentences
from courtyard.results.audit.words.findings import findings


def _fields(kind: type, *without: str) -> list[str]:
    return [field.name for field in dataclasses.fields(kind) if field.name not in without]


TABLES = {
    "proxies": [
        *("group", "proxy", "n", "direction", "tau", "tau_low", "tau_high", "p_value", "p_method"),
        *("pearson", "mmrv", "regret", "reason", "winners", "real_winners", "sentence"),
        *("spearman", "regret_of_last", "ceiling"),
    ],
    "models": [
        "group",
        *_fields(Rate, "assisted", "letters"),
        *("could_be_best", "next_trials"),
        *(f"assisted_{name}" for name in _fields(Assisted)),
        "letters",
    ],
    "pairs": ["group", *_fields(Pair), "p_new_tasks"],
    "across": [*_fields(Score, "successes", "failure_bound", "assisted"), "could_be_best"],
    "overall": [
        *("proxy", "n", "direction", "tau", "tau_low", "tau_high", "p_value", "p_method", "regret"),
        *("regret_of_last", "reason", "groups", "sentence"),
    ],
    "comparisons": ["group", *_fields(Comparison)],
}


def as_dict(answer: Answer) -> dict[str, Any]:
    question = vars(answer.question) | {
        "by": answer.question.by[0] if len(answer.question.by) == 1 else answer.question.by or None
    }
    return _plain(
        {
            "understood": answer.understood,
            "notes": answer.notes,
            "question": question,
            "findings": findings(answer),
            "chance": sentences.on_chance(answer),
            "overall": None if answer.overall is None else _overall(answer),
            "across": answer.across,
            "race": answer.race,
            "next_race": answer.next_race,
            "comparisons": answer.comparisons,
            "groups": [
                {
                    "group": group.name,
                    "models": len(group.results.names),
                    "proxies": _proxies(group),
                    "ceiling": group.ceiling,
                    "comparisons": group.comparisons,
                    "trials": group.trials
                    and vars(group.trials) | {"sentences": sentences.on_trials(answer, group)},
                }
                for group in answer.groups
            ],
        }
    )


def as_frame(answer: Answer, table: str) -> pd.DataFrame:
    if one_of("the table", table, TABLES) == "overall":
        rows = [{"proxy": name, **one} for name, one in _overall(answer).items()]
    elif table == "across":
        rows = list(_models(answer.across)) if answer.across else []
    else:
        rows = [{"group": g.name, **row} for g in answer.groups for row in _rows(g, table)]
    if table == "comparisons" and answer.overall:  # those across groups have no group
        rows[:0] = map(vars, answer.comparisons)
    if table == "pairs" and answer.across and len(answer.groups) > 1:
        rows += map(vars, answer.across.pairs)
    frame = pd.DataFrame(rows, columns=TABLES[table])
    frame.attrs["notes"] = answer.notes
    return frame


def _proxies(group: Group) -> dict[str, dict[str, Any]]:
    return {
        name: _with_words(group, name, one, sentences.on_proxy(group, name))
        for name, one in group.proxies.items()
    }


def _overall(answer: Answer) -> dict[str, dict[str, Any]]:
    return {
        name: _with_words(answer.groups[0], name, one, sentences.on_overall(answer, name))
        for name, one in (answer.overall or {}).items()
    }


def _with_words(group: Group, proxy: str, verdict: Judgement, sentence: str) -> dict[str, Any]:
    """A verdict's values, with words in place of the code for what it lacks."""
    values = {key: value for key, value in vars(verdict).items() if key != "lacks"}
    return values | {"sentence": sentence, "reason": sentences.reason(group, proxy, verdict)}


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, str | int | None):
        return value
    if isinstance(value, tuple | list):
        return list(map(_plain, value))
    members = value if isinstance(value, Mapping) else vars(value)
    return {name: _plain(member) for name, member in members.items()}


def _rows(group: Group, table: str) -> Iterator[dict[str, Any]]:
    if table == "proxies":
        for name, verdict in _proxies(group).items():
            winners = {key: ", ".join(verdict[key]) for key in ("winners", "real_winners")}
            yield {**verdict, **winners, "proxy": name, "ceiling": group.ceiling}
    elif table == "comparisons":
        yield from map(vars, group.comparisons)
    elif group.trials and table == "pairs":
        yield from map(vars, group.trials.pairs)
    elif group.trials:
        yield from _models(group.trials)


def _models(trials: Trials) -> Iterator[dict[str, Any]]:
    kept = set(trials.could_be_best)
    for one in trials.models:
        helped = vars(one.assisted) if one.assisted else {}
        yield {
            **vars(one),
            "could_be_best": one.model in kept,
            "next_trials": (trials.next_trials or {}).get(one.model, 0),
            **{f"assisted_{name}": value for name, value in helped.items()},
        }
