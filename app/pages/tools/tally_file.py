"""A tally as a CSV, and back. Its rows are the trials that stand, for `compare` to read.

One cell holds the tally's link, so that the file is known again as a copy of that tally.
"""

import itertools
import operator
import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import parse_qsl

from app.pages.tools import old_tallies, tally_fields
from app.views.frames import Download
from courtyard.checks import InputError
from courtyard.results.race import Log, Trial, read_log
from courtyard.results.tables import Columns, Question, read_table, safe_csv, tally_roles, tidy

_HIDDEN = "race_hidden"  # the column that marks the file of a tally whose names are hidden
_LINK = "tally_link"
_OPTION_ADVICE = re.compile(r"\. (?:(?!\. ).)*\s--[a-z].*", re.DOTALL)


def saved(fields: Mapping[str, str]) -> Download:
    log = tally_fields.log_of(fields)
    table = log.to_table()
    if starts := tally_fields.dealt_starts(fields, table["trial"].max()):
        table.insert(1, "start", [starts[number - 1] for number in table["trial"]])
    if fields["blind"] == "1":
        table[_HIDDEN] = 1
    table.loc[0, _LINK] = tally_fields.link(fields)
    names = re.sub(r"\W+", "-", " ".join(log.policies))[:60].strip("-")
    return Download(f"tally-{names}-{len(log.trials)}.csv", safe_csv(table).encode())


def loaded(content: bytes, setup: Mapping[str, str]) -> dict[str, str]:
    """A file that carries its rules goes straight on. Any other waits in the set-up."""
    columns = Columns(read_table(content))
    log = _log_in(columns, setup)
    fields = tally_fields.fields_of(log) | {"starts": ""}
    if log.carries_rules:
        fields = _continued(columns, log) or fields | {"deal": tally_fields.deal_of(fields)}
    else:
        fields["limit"] = fields["limit"] or old_tallies.implied_limit(log)
        fields["lower"] = "1" if log.rules.lower_is_better else setup["lower"]
        fields["deal"] = ""
    if len(fields["taps"].rstrip(tally_fields.UNDO)) > tally_fields.LONGEST_TEXT:
        raise InputError("this file is too long for a tally. Read it with `courtyard compare`")
    tally_fields.log_of(fields)  # a refusal must change nothing
    return fields | {"blind": "1" if columns.has(_HIDDEN) else setup["blind"]}


def _log_in(columns: Columns, setup: Mapping[str, str]) -> Log:
    question = tally_roles(columns, Question(all_rows=True))
    if not question.model:
        raise InputError("a tally’s file has the columns trial, policy, and success or score")
    given = {} if columns.has("race_alpha") else vars(tally_fields.rules_of(setup))
    try:
        log = read_log(tidy(columns, question), given)
    except InputError as problem:  # the page has none of the command's options
        is_about_scale = "--range" in str(problem) and given
        cure = ". Choose its scale above, and load it again" if is_about_scale else ""
        raise InputError(_OPTION_ADVICE.sub(cure, str(problem))) from None
    if not log.rules.range and any(trial.score not in (0, 1) for trial in log.trials):
        return replace(log, rules=replace(log.rules, range=log.rules.ends))
    return log


def _continued(columns: Columns, log: Log) -> dict[str, str] | None:
    """The tally that the file was saved from, with any edits of its rows as further entries.
    None if it has no link, or has been made into another race."""
    cells = columns.labels(_LINK).at(slice(None)).tolist() if columns.has(_LINK) else []
    query = next(filter(None, cells), "").partition("?")[2]
    fields = dict.fromkeys(tally_fields.LINKED, "") | dict(parse_qsl(query))
    try:
        linked = tally_fields.log_of(fields)
    except InputError:
        return None
    if _race(linked) != _race(log) or not fields["deal"]:
        return None
    policies = [linked.policies.index(name) for name in log.policies]
    tasks = [linked.tasks.index(name) for name in log.tasks] or [0]
    trials = tuple(Trial(policies[own], tasks[task], score) for own, task, score in log.trials)
    agreed = sum(itertools.takewhile(bool, map(operator.eq, linked.trials, trials)))
    undone = tally_fields.UNDO * (len(linked.trials) - agreed)
    added = tally_fields.fields_of(replace(linked, trials=trials[agreed:]))["taps"]
    return fields | {"taps": fields["taps"] + undone + added, "lower": fields["lower"] or "0"}


def _race(log: Log) -> object:
    return set(log.policies), set(log.tasks), log.rules
