"""A tally as the text of its link, and back.

All taps are one field, to which the browser adds each new one, and each undo. So a tap counts at
once, with or without a connection, and sending the field again can never count it twice.
"""

import re
import secrets
import string
import zlib
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

import numpy as np

from app.views.fields import Field
from courtyard import checks
from courtyard.checks import InputError
from courtyard.results.race import Log, Trial, parse_range
from courtyard.results.tables import label
from courtyard.stats.race import POLICIES, Rules
from courtyard.stats.stopping import ALPHAS

MOST_TASKS = 26
_LONGEST_NAME = 80
LONGEST_TEXT = 20_000  # characters, so that a link stays within what servers take
_STARTS = 2, 10_000
LINKED = "policies", "tasks", "scale", "lower", "starts", "limit", "alpha", "deal", "taps"
UNDO = "u"
_ENTRY = re.compile(rf"([a-lA-L])(-?\d+(?:\.\d+)?)?(?:_([1-9]\d?))?|{UNDO}", re.ASCII)


class Draft(Field):
    """A setting as it was typed. All are checked together, so a wrong one stays in view."""

    def parse(self, text: str, page: Any) -> str:
        if len(text) > LONGEST_TEXT:
            raise InputError(f"{self.label} can have {LONGEST_TEXT:,} characters at most")
        return text


class Taps(Field):
    """For each trial, its policy's letter, then any score, then "_2" if it is on the second task.
    With no scale, a capital letter is a success. A "u" undoes the last trial that stands."""

    def parse(self, text: str, page: Any) -> str:
        if len(text.rstrip(UNDO)) > LONGEST_TEXT:  # a full tally can still be corrected
            raise InputError(
                "this tally is full. Save it, and go on in that file with `courtyard compare`"
            )
        _standing(text)
        return text


class Deal(Field):
    """The seed of the order of play. It names the tally too, which has one once it has started."""

    def parse(self, text: str, page: Any) -> str:
        if not re.fullmatch(r"([0-9]{1,12}(-[0-9]{1,9})?)?", text):
            raise InputError("a tally’s deal is a number of up to twelve digits")
        return text


def new_deal() -> str:
    return str(secrets.randbelow(10**10))


def deal_of(fields: Mapping[str, str]) -> str:
    """A deal for a link or a file that has none. It is the same each time that one is opened."""
    return str(zlib.crc32(repr(sorted(fields.items())).encode()))


def seed_of(deal: str) -> int:
    """A copy that was set aside has a suffix, which renames it and leaves its starts alone."""
    return int(deal.partition("-")[0])


def dealt_starts(fields: Mapping[str, str], rounds: int) -> list[int]:
    """Each round's start, drawn with replacement, so that every round has the same expected gap."""
    if not (starts := _starts(fields)):
        return []
    stream = np.random.default_rng([seed_of(fields["deal"]), 0])  # the rounds' streams begin at 1
    return stream.integers(1, starts, size=rounds, endpoint=True).tolist()


def slot(policy: int, task: int) -> str:
    """A tap without its outcome."""
    return string.ascii_lowercase[policy] + (f"_{task + 1}" if task else "")


def plain(number: float) -> str:
    return np.format_float_positional(float(number), 12, fractional=False, trim="-")


def rules_of(fields: Mapping[str, str]) -> Rules:
    limit, scale = fields["limit"].strip(), fields["scale"].strip()
    alpha = checks.parsed(fields["alpha"].replace(",", ".").strip(" %"))
    alpha = checks.number("false alarms", alpha, 100 * ALPHAS[0], 100 * ALPHAS[1], "%")
    return Rules(
        round(alpha / 100, 12),
        checks.parsed(limit) if limit else None,
        parse_range(scale) if scale else None,
        fields["lower"] == "1",
    )


def log_of(fields: Mapping[str, str]) -> Log:
    """Raises for the first setting that is wrong."""
    policies, tasks = _names(fields["policies"]) or ("A", "B"), _names(fields["tasks"])
    if not POLICIES[0] <= len(policies) <= POLICIES[1]:
        raise InputError(f"name {POLICIES[0]} to {POLICIES[1]} policies, not {len(policies):,}")
    if len(tasks) > MOST_TASKS:
        raise InputError(f"a tally takes {MOST_TASKS} tasks at most, not {len(tasks):,}")
    rules = rules_of(fields)
    trials = [_trial(rules, *tap) for tap in _standing(fields["taps"])]
    if _starts(fields) and trials and not fields["deal"]:
        raise InputError("the loaded trials were not dealt their starts, so leave Starts empty")
    if any(trial.policy >= len(policies) or trial.task >= (len(tasks) or 1) for trial in trials):
        raise InputError("the trials so far belong to more policies or tasks than are named")
    return Log(policies, tasks, trials, rules)


def fields_of(log: Log) -> dict[str, str]:
    taps, rules = [], log.rules
    for policy, task, score in log.trials:
        place = slot(policy, task)
        letter = place[0].upper() if score and not rules.range else place[0]
        taps.append(letter + (plain(score) if rules.range else "") + place[1:])
    return {
        "policies": "\n".join(log.policies),
        "tasks": "\n".join(log.tasks if len(log.tasks) > 1 else ()),
        "scale": " to ".join(map(plain, rules.range or ())),
        "lower": str(int(rules.lower_is_better)),
        "limit": str(rules.limit or ""),
        "alpha": plain(100 * rules.alpha),
        "taps": "".join(taps),
    }


def link(fields: Mapping[str, str], names: Sequence[str] = LINKED) -> str:
    named = {name: fields[name] for name in names if fields[name]}
    return f"?{urlencode({'page': 'tally', **named})}"


def setup_link(
    policies: Sequence[str],
    tasks: Sequence[str] = (),
    scale: tuple[float, float] | None = None,
    lower_is_better: bool = False,
) -> str | None:
    """The link that opens the tally's set-up with these, or None if a tally cannot hold them."""
    try:
        rules = Rules(range=scale, lower_is_better=lower_is_better)
        fields = fields_of(Log(tuple(policies), tuple(tasks), [], rules))
        log_of(fields | {"starts": ""})
    except InputError:
        return None
    return link(fields, ("policies", "tasks", "scale", "lower"))


def _standing(taps: str) -> list[tuple[str, str, str]]:
    """The letter, score and task of each trial that has not been undone."""
    damaged = InputError("the trials in this link are damaged")
    if _ENTRY.sub("", taps):
        raise damaged
    trials = []
    for letter, score, task in _ENTRY.findall(taps):
        if letter:
            trials.append((letter, score, task))
        elif trials:
            trials.pop()
        else:
            raise damaged
    return trials


def _starts(fields: Mapping[str, str]) -> int | None:
    text = fields["starts"].strip()
    return checks.whole_number("starts", checks.parsed(text), *_STARTS) if text else None


def _names(text: str) -> tuple[str, ...]:
    """One to a line or, if there is only one line, between its commas."""
    lines = text.strip().split("\n")
    names = tuple(filter(None, map(label, lines if lines[1:] else re.split("[,;]", lines[0]))))
    seen = set()
    for name in names:
        if len(name) > _LONGEST_NAME:
            raise InputError(
                f"a name can have {_LONGEST_NAME} characters at most, and {checks.quoted(name)} "
                f"has {len(name):,}"
            )
        if name.casefold() in seen:
            raise InputError(f"the name {checks.quoted(name)} is there twice")
        seen.add(name.casefold())
    return names


def _trial(rules: Rules, letter: str, number: str, task: str) -> Trial:
    score, (low, high) = float(number or letter.isupper()), rules.ends
    if bool(number) != bool(rules.range) or not low <= score <= high:
        raise InputError("the trials so far were scored on another scale")
    return Trial(string.ascii_lowercase.index(letter.lower()), int(task or 1) - 1, score)
