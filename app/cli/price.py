"""`courtyard price`, `clean` and `judge`: the three calculators of the price of knowing."""

import json
import math
from argparse import ArgumentParser, Namespace
from decimal import Decimal
from typing import Any

from app.cli import Commands


def add_commands(commands: Commands) -> None:
    price = commands.add_parser("price", help="launches needed to tell two success rates apart")
    _add_two_rates(price)
    price.add_argument("--alpha", type=share, default=0.05, help="two-sided level (default: 0.05)")
    price.add_argument(
        "--power", type=share, default=0.8, help="chance of finding the gap (default: 0.8)"
    )
    price.set_defaults(run=run_price)

    clean = commands.add_parser("clean", help="what a run of launches without a failure proves")
    asked = clean.add_mutually_exclusive_group(required=True)
    asked.add_argument("launches", nargs="?", type=int, help="launches that all succeeded")
    asked.add_argument("--below", type=share, metavar="RATE", help="a failure rate to rule out")
    clean.add_argument("--alpha", type=share, default=0.05, help="one-sided level (default: 0.05)")
    clean.set_defaults(run=run_clean)

    judge = commands.add_parser("judge", help="episodes to rank two policies by an imperfect judge")
    _add_two_rates(judge)
    judge.add_argument(
        "--accuracy", type=share, required=True, help="how often the judge is right, such as 0.7"
    )
    judge.add_argument(
        "--confidence", type=share, default=0.9, help="chance of the right order (default: 0.9)"
    )
    judge.set_defaults(run=run_judge)

    for parser in (price, clean, judge):
        parser.add_argument("--json", action="store_true", help="print the answer as JSON")


def run_price(arguments: Namespace) -> None:
    from zoo.stats.price import launches_to_tell

    p1, p2 = arguments.p1, arguments.p2
    launches = launches_to_tell(p1, p2, arguments.alpha, arguments.power)
    if launches is None:
        reason = "The rates are equal, so no number of launches tells them apart."
        return _answer(arguments, reason, launches=None, reason=reason)
    sentence = (
        f"Telling {_percent(p1)} from {_percent(p2)} takes {_launches(launches)} per policy "
        f"(two-sided level {arguments.alpha:g}, power {_percent(arguments.power)})."
    )
    _answer(arguments, sentence, launches=launches)


def run_clean(arguments: Namespace) -> None:
    from zoo.stats.price import clean_launches, failure_bound

    launches, bound = arguments.launches, arguments.below
    if launches is None:
        launches = clean_launches(bound, arguments.alpha)
    else:
        bound = failure_bound(launches, arguments.alpha)
    if launches is None:
        reason = "No number of clean launches shows that a policy never fails."
        return _answer(arguments, reason, launches=None, failure_rate=bound, reason=reason)
    sentence = (
        f"After {_launches(launches)} without a failure, the failure rate is below "
        f"{100 * bound:.3g} % (one-sided level {arguments.alpha:g})."
    )
    _answer(arguments, sentence, launches=launches, failure_rate=bound)


def run_judge(arguments: Namespace) -> None:
    from zoo.stats.price import judged_episodes, seen_rate

    p1, p2, accuracy = arguments.p1, arguments.p2, arguments.accuracy
    episodes = judged_episodes(p1, p2, accuracy, arguments.confidence)
    seen = [seen_rate(p1, accuracy), seen_rate(p2, accuracy)]
    if episodes is None:
        cause = "The judge is no better than a coin" if accuracy <= 0.5 else "The rates are equal"
        reason = f"{cause}, so no number of episodes ranks the pair rightly."
        return _answer(arguments, reason, episodes=None, seen=seen, reason=reason)
    sentence = (
        f"The judge sees {_percent(p1)} and {_percent(p2)} as {_percent(seen[0])} and "
        f"{_percent(seen[1])}. Judged episodes per policy to rank them rightly "
        f"{_percent(arguments.confidence)} of the time: about {episodes:,.0f}."
    )
    _answer(arguments, sentence, episodes=episodes, seen=seen)


def share(text: str) -> float | str:
    """The number in "0.55", "0,55" or "55%", or else the text, to be refused with its range."""
    try:
        number = Decimal(text.replace(",", ".").strip().removesuffix("%"))
        value = float(number / 100 if "%" in text else number)
    except (ArithmeticError, ValueError):
        return text
    return value if math.isfinite(value) else text


def _add_two_rates(parser: ArgumentParser) -> None:
    parser.add_argument("p1", type=share, help="one policy's success rate, such as 0.55 or 55%%")
    parser.add_argument("p2", type=share, help="the other's")


def _answer(arguments: Namespace, sentence: str, **fields: Any) -> None:
    print(json.dumps(fields) if arguments.json else sentence)


def _percent(rate: float) -> str:
    return f"{100 * rate:g} %"


def _launches(count: int) -> str:
    return "1 launch" if count == 1 else f"{count:,} launches"
