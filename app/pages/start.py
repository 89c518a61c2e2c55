"""Start here: from one nudge to the zoo, in beats of one picture, one action and one idea."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from markupsafe import Markup

from app.charts.story import boards, marks, yard
from app.charts.story.marks import Scene
from app.views import about
from app.views.exam_names import NAMES
from app.views.fields import Choice, Field, IntegerField, Switch, doubling
from app.views.frames import Frame
from app.views.glossary import MEANINGS
from app.views.page import Page, part
from app.views.questions import Question
from courtyard import checks
from courtyard.checks import InputError
from courtyard.stats.ranks import pair_counts
from courtyard.world.task import BENCHMARK, CANDIDATE_REACH, candidates
from zoo import train
from zoo.lab.design import HELD_OUT
from zoo.lab.rolls import Roll, planned, roll
from zoo.scorecard import Scorecard
from zoo.studies import opening
from zoo.studies.rematch import MODELS

# Each is a method of the page, which draws it, and a macro of start.md, which tells it.
BEATS = (
    *("aim", "imagine", "plan", "launch", "wager", "race"),
    *("explain", "search", "compare", "count", "choose"),
)
THIRD = "tiny"  # ranked beside A and B when the reader first counts a pair
_NAMED = {name: side for side, name in MODELS.items()} | {THIRD: "ink"}  # with their colours
LAUNCH = 8  # left alone it misses, and a gentle nudge mends it
BUDGET = 64
_PREPARED = [(x / 10, y / 10) for x in (-6, -3, 0, 3, 6) for y in (-3, 3, 6, 9, 12)]
_PIECES = ("seen", "headline", "lead", "reply", "moves")

Nudge = tuple[float, float]
Beat = tuple[Scene, dict[str, Any]]  # a beat's picture, and the values that its words quote


def _better_bet() -> str:
    card = opening.run().card
    return max(MODELS, key=lambda side: card[MODELS[side]]["real"])


class NudgeField(Field):
    """The change of velocity along and across the yard, to the centimetre per second."""

    def checked(self, value: Any, page: Page) -> Nudge:
        if not isinstance(value, tuple) or len(value) != 2:
            raise InputError("the nudge must be two numbers, such as 0,0.5")
        x, y = (
            checks.number("each part of the nudge", part, -CANDIDATE_REACH, CANDIDATE_REACH, "m/s")
            for part in value
        )
        return round(x, 2), round(y, 2)

    def parse(self, text: str, page: Page) -> Nudge:
        return self.checked(tuple(map(checks.parsed, text.split(","))), page)

    def serialise(self, value: Nudge) -> str:
        return "{:zg},{:zg}".format(*value)

    def offered(self, page: Page) -> list[Nudge]:
        return _PREPARED


class StartPage(Page):
    key, title, order, minutes = "start", "Start here", 0, 8
    description = about.SUMMARY

    beat = IntegerField(1, "Step", (1, len(BEATS)), range(1, len(BEATS) + 1))
    done = Switch(False, "Done", "whether the reader has taken this step’s action")
    nudge = NudgeField((-0.3, 0.9), "Nudge")
    budget = IntegerField(1, "Nudges to imagine", (1, BUDGET), doubling(1, BUDGET, 2))
    bet = Choice("none", "Bet", {"none": "none", "a": "A", "b": "B"})
    pair = Choice("none", "Pair", {"none": "none", "agree": "agree", "cross": "cross"})
    exam = Choice("held_out", "Exam", NAMES)
    wager = Question(
        "Each model is tested on its own kind of data, and A has the smaller error. Which will hit"
        " the goal more often?",
        {side: f"Model {side.upper()}" for side in MODELS},
        _better_bet,
        evidence="picture",
        settings={"beat": str(BEATS.index("race") + 1), "done": "1"},
    )

    @part
    def story(self) -> Frame:
        name = BEATS[self.beat - 1]
        scene, values = getattr(self, f"_{name}")()
        pieces = self.passage(name, **values).split(Markup("<hr />"))
        texts = {slot: piece.strip() for slot, piece in zip(_PIECES, pieces, strict=True)}
        progress = self.passage("progress", self.beat, len(BEATS), self.minutes)
        return {"scene": marks.picture(scene), "progress": progress, **texts}

    def facts(self) -> Mapping[str, Any]:
        return {"width": marks.WIDTH, "height": marks.HEIGHT}

    def _aim(self) -> Beat:
        mine = self._own_roll
        scene = self._aiming(mine, yard.left_alone(roll(LAUNCH, (0, 0), self._card.goal)))
        scene += yard.key(("fact", "the ball"), ("arrow aim", "your nudge"))
        return scene, {"roll": mine if self.done else None}

    def _imagine(self) -> Beat:
        mine, model = self._own_roll, self._card.sittings[MODELS["b"]].entrant
        [ending] = model.model.predict(BENCHMARK.states()[[LAUNCH]], np.array([self.nudge]))
        scene = self._aiming(mine, yard.imagined(ending, "b"))
        scene += yard.error(mine, ending) if self.done else []
        scene += yard.key(
            ("fact", "the real ball"),
            ("ring b outside", "predicted beyond the wall")
            if yard.is_outside(ending)
            else ("ring b", "the predicted ending"),
        )
        gap = math.dist(ending, mine.ending)
        values = {"gap": gap, "recipe": model.recipe, "outside": yard.is_outside(ending)}
        return scene, {"roll": mine if self.done else None, **values}

    def _plan(self) -> Beat:
        card, model = self._card.at(self.budget), MODELS["b"]
        endings = card.sittings[model].entrant.imagined_endings(LAUNCH, np.arange(self.budget))
        pick, shot = planned(card, model, LAUNCH), card.shot(model, LAUNCH)
        scene = [
            *yard.ground(card.goal),
            *yard.candidates(pick, endings),
            *yard.nudge(pick, "b"),
            *yard.waiting(pick),
            *yard.imagined(shot.imagined_ending, "b"),
            *yard.key(
                ("ring faint b", "an imagined ending"),
                ("ring faint b outside", "one beyond the wall"),
                ("ring b", "the nearest to the goal"),
                ("arrow b", "the nudge for that one"),
            ),
        ]
        return scene, {"k": self.budget, "shot": shot, "most": BUDGET}

    def _launch(self) -> Beat:
        card, model = self._card, MODELS["b"]
        one, scene = planned(card, model, LAUNCH), yard.ground(card.goal)
        if self.done:
            rolls = self._every_launch(model)
            wait = yard.crowd_seconds(rolls)
            scene += yard.crowd(rolls, "b")
            scene += self._tally(0, "b", "Hits with this model", card[model]["real"], wait)
            scene += self._tally(1, "ink", "Hits with an exact model", card.exact, wait + 0.6)
        else:
            scene += [
                *yard.nudge(one, "b"),
                *yard.waiting(one, leaves=True),
                *yard.imagined(card.shot(model, LAUNCH).imagined_ending, "b"),
                *yard.played(one, "b", 0.4),
                *yard.key(("model b", "the real ball"), ("ring b", "the imagined ending")),
            ]
        return scene, {"done": self.done, "roll": one, "card": card, **self._rivals}

    def _wager(self) -> Beat:
        card, errors = self._card, {}
        for side, name in MODELS.items():
            predicted, real = HELD_OUT.endings(card.sittings[name].entrant)
            errors[side] = predicted - real
        farthest = max(np.hypot(*shots.T).max() for shots in errors.values())
        scene = boards.heading("Each dot is one test prediction. The centre is the truth.")
        for side, name in MODELS.items():
            score = card[name]["held_out"]
            scene += boards.target(side, errors[side], score, farthest, side == self.bet)
        return scene, {"bet": self.bet, **self._rivals}

    def _race(self) -> Beat:
        card, scene = self._card, yard.ground(self._card.goal)
        rolls = {side: planned(card, name, opening.LAUNCH) for side, name in MODELS.items()}
        if self.done:
            for row, (side, name) in enumerate(MODELS.items()):
                crowd = self._every_launch(name)
                title = f"Hits with {side.upper()}" + (" · your bet" if side == self.bet else "")
                scene += yard.crowd(crowd, side)
                scene += self._tally(
                    row, side, title, card[name]["real"], yard.crowd_seconds(crowd)
                )
        else:
            scene += yard.waiting(rolls["a"], leaves=True)
            for side, name in MODELS.items():
                hope = card.shot(name, opening.LAUNCH).imagined_ending
                scene += yard.nudge(rolls[side], side, 0.1) + yard.imagined(hope, side, delay=0.1)
                scene += yard.played(rolls[side], side, 1) + yard.named(rolls[side], side, 1)
            scene += yard.key(
                *((f"model {side}", f"{side.upper()}’s real ball") for side in MODELS),
                *((f"ring {side}", f"what {side.upper()} imagined") for side in MODELS),
            )
        return scene, {"done": self.done, "bet": self.bet, **self._rivals}

    def _explain(self) -> Beat:
        card = self._card
        picks = candidates()[card.picks(MODELS["a"])] if self.done else None
        gentle, wide = (train(card.seed).log(name).nudges for name in MODELS.values())
        scene = boards.heading("Each dot is the tip of one nudge’s arrow.")
        return scene + boards.logs(gentle, wide, picks), {"done": self.done, **self._rivals}

    def _search(self) -> Beat:
        card, model = self._card.at(self.budget), MODELS["b"]
        row = card[model]
        scene = [
            *yard.imagined_beside_real(card.goal, *card.endings(model)),
            *self._tally(0, "b", "Hits that the model imagines", row["imagined"]),
            *self._tally(1, "ink", "Real hits", row["real"]),
        ]
        return scene, {"k": self.budget, "row": row, "most": BUDGET, "launches": BENCHMARK.count}

    def _compare(self) -> Beat:
        names, asked = [*MODELS.values(), THIRD], [MODELS["a"], THIRD]
        counted = self.pair != "none"
        scene = boards.lists(
            self._card, "held_out", names, _NAMED, names if counted else asked, counted
        )
        truth = "agree" if self._pairs(asked)[0] else "cross"
        return scene, {"reply": self.pair, "truth": truth, "names": names}

    def _count(self) -> Beat:
        card = self._card
        counts = self._pairs(card.names)
        scene = boards.lists(card, "held_out", card.names, _NAMED, card.names, self.done)
        scene += boards.pairs(*counts) if self.done else []
        return scene, {"done": self.done, "card": card, "counts": counts}

    def _choose(self) -> Beat:
        card = self._card
        scene = boards.lists(card, self.exam, card.names, _NAMED, card.names, counted=True)
        values = {"card": card, "exam": self.exam, "terms": MEANINGS}
        return scene + boards.tau(card.taus[self.exam]), values

    @property
    def _card(self) -> Scorecard:
        return opening.run().card

    @property
    def _own_roll(self) -> Roll:
        return roll(LAUNCH, self.nudge, self._card.goal)

    @property
    def _rivals(self) -> dict[str, Any]:
        rows = {side: self._card[name] | {"name": name} for side, name in MODELS.items()}
        return rows | {"launches": BENCHMARK.count}

    def _aiming(self, mine: Roll, guides: Scene) -> Scene:
        return [
            *yard.ground(self._card.goal, named=True),
            *guides,
            *yard.aim(mine, _PREPARED),
            *yard.waiting(mine, leaves=self.done),
            *(yard.played(mine) if self.done else []),
        ]

    def _every_launch(self, model: str) -> list[Roll]:
        return [planned(self._card, model, launch) for launch in range(BENCHMARK.count)]

    def _tally(self, row: int, kind: str, name: str, share: float, delay: float = 0) -> Scene:
        return yard.tally(row, kind, name, round(share * BENCHMARK.count), BENCHMARK.count, delay)

    def _pairs(self, names: list[str]) -> tuple[int, int, int]:
        card = self._card
        chosen = [card.names.index(name) for name in names]
        return pair_counts(card.merit("held_out")[chosen], card.real[chosen])
