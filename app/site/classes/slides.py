"""What the projector and the phones show of a class, from assets/templates/class.html."""

import functools
import itertools
import math
from collections import Counter
from typing import Any

import numpy as np
import segno

from app.site.classes.classroom import Classroom
from app.site.classes.questions import QUESTIONS
from app.site.classes.rounds import GAME, OPEN, RULE_PLAYS, Contest, Poll
from app.site.menu import PAGES
from app.views import palette
from app.views.text import templates
from courtyard.stats.rates import wilson
from zoo import EXAMS
from zoo.lab import game


@functools.cache
def _macros() -> Any:
    return templates.get_template("templates/class.html").module


def join_page(home: str, refusal: str) -> str:
    template = templates.get_template("templates/join.html")
    return template.render(home=home, refusal=refusal, palette=palette)


def invitation(code: str, address: str, is_local: bool, has_others: bool) -> str:
    link = f"{address}?class={code}"
    picture = segno.make_qr(link, error="m").svg_data_uri(border=3, light="white", omitsize=True)
    typed = f"{address.removeprefix('http://').rstrip('/')}/join"
    return _macros().invitation(code, link, typed, picture, is_local, has_others)


def questions(room: Classroom) -> str:
    """The rounds so far, and every question of the lesson."""
    by_page = itertools.groupby(QUESTIONS.values(), lambda question: PAGES[question.page].title)
    listed = {title: list(own) for title, own in by_page}
    return _macros().questions(room.rounds, listed, [GAME, *QUESTIONS])


def projected(room: Classroom) -> str:
    match now := room.current:
        case Poll():
            return _macros().poll(now, QUESTIONS.get(now.key))
        case Contest() if now.stage == OPEN:
            return _macros().game(game.BUDGET)
        case Contest():
            if not (outcomes := now.outcomes()):
                return _macros().no_picks()
            results = {"picks": _picks, "regrets": _regrets, "curse": _curse}
            return results[now.stage](now, outcomes)
    return ""


def in_hand(room: Classroom, voter: str) -> str:
    match now := room.current:
        case Poll() if now.stage == OPEN:
            return _macros().ballot(now, len(now.votes), now.votes[-1].get(voter))
        case Poll():
            return _macros().own_poll(now, now.votes[-1].get(voter))
        case Contest() if now.stage == OPEN:
            return _board(now, voter)
        case Contest():
            outcome = now.outcome(voter) if now.moves(voter).is_committed else None
            return _macros().own_result(now.dealt, outcome, now.stage)
    return ""


def _board(contest: Contest, voter: str) -> str:
    moves, own = contest.moves(voter), contest.dealt.with_luck(voter)
    spent = np.array(moves.spent)
    hits = own.successes(spent)
    exams = [exam for exam in EXAMS if exam.key in own.exams]
    rows = [
        {
            "marks": [exam.show(own.exams[exam.key][model]) for exam in exams],
            "hits": int(hits[model]),
            "spent": moves.spent[model],
            "interval": interval,
        }
        for model, interval in enumerate(zip(*wilson(hits, spent), strict=True))
    ]
    return _macros().board(exams, rows, moves.launches_left, moves)


def _picks(contest: Contest, outcomes: list[game.Outcome]) -> str:
    dealt, counts = contest.dealt, Counter(own.pick for own in outcomes)
    best_first = np.argsort(-dealt.truth, kind="stable").tolist()
    return _macros().picks(dealt, best_first, counts, sum(not own.regret for own in outcomes))


def _regrets(contest: Contest, outcomes: list[game.Outcome]) -> str:
    players = {"the room": np.array([own.regret for own in outcomes])} | contest.rule_regrets
    ticks = _ticks(0, max(regrets.max() for regrets in players.values()))
    rows = [
        {
            "name": name,
            "mean": regrets.mean(),
            "shares": [(value, count / len(regrets)) for value, count in Counter(regrets).items()],
        }
        for name, regrets in players.items()
    ]
    return _macros().regrets(rows, ticks, RULE_PLAYS)


def _curse(contest: Contest, outcomes: list[game.Outcome]) -> str:
    launched = [own for own in outcomes if own.measured is not None]
    if not launched:
        return _macros().no_launches()
    measured, true = np.array([(own.measured, own.true) for own in launched]).T
    ticks = _ticks(min(measured.min(), true.min()), max(measured.max(), true.max()))
    by_pick = itertools.groupby(launched, lambda own: own.pick)
    groups = [(contest.dealt.names[pick], list(own)) for pick, own in by_pick]
    flattered, unlaunched = int((measured > true).sum()), len(outcomes) - len(launched)
    means = measured.mean(), true.mean()
    return _macros().curse(groups, ticks, *means, flattered, len(launched), unlaunched)


def _ticks(low: float, high: float) -> list[float]:
    """Round shares that enclose these two."""
    step = 5 if high - low <= 0.3 else 10 if high - low <= 0.6 else 20
    first = math.floor(100 * low / step)
    last = max(math.ceil(100 * high / step), first + 1)
    return [step * tick / 100 for tick in range(first, last + 1)]
