"""The tally: a race between real policies, tapped in beside the robot."""

import math
import threading
from collections.abc import Mapping

import cachetools
import numpy as np

from app.pages.tools import old_tallies, tally_fields, tally_file
from app.pages.tools.tally_fields import Deal, Draft, Taps, plain, slot
from app.views.fields import Switch
from app.views.frames import Download, Frame
from app.views.page import Page, Upload, action, derived, part
from courtyard.checks import InputError
from courtyard.results.race import Comparison, Log
from courtyard.stats.stopping import Prospects, stopping_rule

_GAPS = (0.1, 0.2, 0.3, 0.5)  # for judging a limit
_DEALT_AHEAD = 240  # trials, which can then be tapped in without a connection
_MOST_STEPS = 12  # of a scale that has a button for each
_LONGEST_TAP = 40  # characters


class TallyPage(Page):
    key, title, order, section = "tally", "Tally", 135, "Tools"
    description = "Race your own policies from a phone beside the robot, and stop when it is safe."
    needs_server = True

    policies = Draft("", "Policies")
    tasks = Draft("", "Tasks")
    scale = Draft("", "Scale", doc="such as 1 to 5; empty for success or failure")
    lower = Switch(False, "A lower score is better")
    starts = Draft(
        "", "Starts", doc="how many you have numbered; each round is dealt one at random"
    )
    limit = Draft("", "Limit", doc="on rounds")
    alpha = Draft("5", "False alarms", doc="α, in %")
    blind = Switch(False, "Hide the names from whoever scores")
    deal = Deal("", "Deal")
    taps = Taps("", "Taps")

    def read(self, changes: Mapping[str, str]) -> list[str]:
        is_named = changes.get("policies", self.policies)
        return super().read(changes if is_named else old_tallies.upgraded_link(changes))

    @derived
    def log(self) -> Log:
        return tally_fields.log_of(self.state())

    @derived
    def problem(self) -> str:
        try:
            _ = self.log
        except InputError as problem:
            return str(problem)
        return ""

    @part
    def plan(self) -> Frame:
        if self.problem:
            return {"plan": self.passage("problem", self.problem)}
        if self.deal:
            return {"plan": ""}
        rules = self.log.rules
        prospects = (
            _prospects(rules.limit, rules.alpha) if rules.limit and self.log.is_exact else []
        )
        return {"plan": self.passage("plan", len(self.log.trials), prospects)}

    @part
    def race(self) -> Frame:
        if self.problem or not self.deal:
            return dict.fromkeys(("verdict", "pad", "standings"), "")
        log = self.log
        answer = Comparison.of(log)
        dealt = [slot(policy, task) for policy, task, _ in log.trials] + self._upcoming(answer)
        is_over = answer.decision != "go on"
        script = {
            "deal": self.deal,
            "policies": log.policies,
            "dealt": " ".join(dealt),
            "starts": tally_fields.dealt_starts(self.state(), answer.pairs + 1 + _DEALT_AHEAD),
            "room": tally_fields.LONGEST_TEXT - _LONGEST_TAP,
            "isOver": is_over,
            "headline": answer.headline,
        }
        return {
            "verdict": self.passage("verdict", answer, script),
            "pad": self.passage("pad", log, bool(self.starts.strip()), *_buttons(log.rules.range)),
            "standings": self.passage("standings", answer, log, self.blind and not is_over),
        }

    @action
    def start(self, _: str) -> None:
        self.read(tally_fields.fields_of(self.log) | {"deal": tally_fields.new_deal()})

    @action
    def clear(self, limit: str) -> None:
        """Back to the set-up. The browser keeps the tally that was open."""
        self.read({"taps": "", "deal": "", **({"limit": ""} if limit == "drop" else {})})

    @action
    def save(self, _: str) -> Download:
        if not self.log.trials:
            raise InputError("there are no trials to save yet")
        return tally_file.saved(self.state())

    @action
    def load(self, file: Upload) -> None:
        self.read(tally_file.loaded(file.content, self.state()))

    def _upcoming(self, answer: Comparison) -> list[str]:
        if answer.decision != "go on":
            return []
        still_in = [self.log.policies.index(name) for name in answer.still_in]
        last = answer.pairs + 1 + _DEALT_AHEAD // (len(still_in) * (len(answer.tasks) or 1))
        rounds = range(answer.pairs + 1, min(last, answer.limit or last) + 1)
        dealt = self.log.deal(tally_fields.seed_of(self.deal), rounds, still_in)
        return [slot(own, task) for _, task, own in dealt]


@cachetools.cached(cachetools.LRUCache(64), condition=threading.Condition())
def _prospects(limit: int, alpha: float) -> list[tuple[float, float, Prospects]]:
    rates = [((1 + gap) / 2, (1 - gap) / 2) for gap in _GAPS]
    return [(*pair, stopping_rule(limit, alpha).prospects(*pair)) for pair in rates]


def _buttons(scale: tuple[float, float] | None) -> tuple[list[str], bool]:
    """The scores that get a button, and whether those are all its whole numbers."""
    if scale is None:
        return [], True
    low, high = scale
    is_whole = low == math.floor(low) and high - low in range(2, _MOST_STEPS + 1)
    steps = int(high - low) if is_whole else 4 if high - low == 1 else 10
    return [plain(round(score, 10)) for score in np.linspace(low, high, steps + 1)], is_whole
