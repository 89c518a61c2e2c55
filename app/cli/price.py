"""`courtyard price`, `clean` and `judge`: the three calculators of the price of knowing."""

import json
import math
from argparse import ArgumentParser, Namespace
from typing import Any

from app.cli import Commands
from app.cli._options import count, rate
from courtyard.pacing import paced


def add_commands(commands: Commands) -> None:
    price = commands.add_parser("price", help="launches needed to tell two success rates apart")
    _add_two_rates(price)
    price.add_argument("--alpha", type=rate, default=0.05, help="two-sided level (default: 0.05)")
    price.add_argument(
        "--power", type=rate, default=0.8, help="chance of finding the gap (default: 0.8)"
    )
    price.add_argument(
        "--early", action="store_true", help="plan to stop early, with `courtyard compare`"
    )
    price.set_defaults(run=run_price)

    clean = commands.add_parser("clean", help="what a run of launches without a failure proves")
    asked = clean.add_mutually_exclusive_group(required=True)
    asked.add_argument("launches", nargs="?", type=count, help="launches that all succeeded")
    asked.add_argument("--below", type=rate, metavar="RATE", help="a failure rate to rule out")
    clean.add_argument("--alpha", type=rate, default=0.05, help="one-sided level (default: 0.05)")
    clean.set_defaults(run=run_clean)

    judge = commands.add_parser("judge", help="episodes to rank two policies by an imperfect judge")
    _add_two_rates(judge)
    judge.add_argument(
        "--accuracy", type=rate, required=True, help="how often the judge is right, such as 0.7"
    )
    judge.add_argument(
        "--confidence", type=rate, default=0.9, help="chance of the right order (default: 0.9)"
    )
    judge.set_defaults(run=run_judge)

    for parser in (price, clean, judge):
        parser.add_argument("--json", action="store_true", help="print the answer as JSON")


def run_price(arguments: Namespace) -> None:
    from courtyard.stats.price import is_exact, launches_to_tell

    asked = p1, p2, alpha, power = arguments.p1, arguments.p2, arguments.alpha, arguments.power
    launches = launches_to_tell(*asked)
    if launches is None:
        reason = "The rates are equal, so no number of launches tells them apart."
        early = dict.fromkeys(["limit", "mean_launches", "power"] if arguments.early else [])
        return _answer(arguments, reason, launches=None, **early, reason=reason)
    if arguments.early:
        return _price_early(arguments, launches)
    test = "exact test, " if is_exact(*asked) else ""
    sentence = (
        f"Telling {_percent(p1)} from {_percent(p2)} takes {_launches(launches)} per policy "
        f"({test}two-sided level {alpha:g}, power {_percent(power)})."
    )
    _answer(arguments, sentence, launches=launches)


def _price_early(arguments: Namespace, fixed: int) -> None:
    from tqdm import tqdm

    from courtyard.stats.disk_cache import saved_rule
    from courtyard.stats.stopping import Rule, limit_to_tell

    def build(limit: int, alpha: float) -> Rule:
        bar.set_description(f"Trying a limit of {limit:,}", refresh=False)
        bar.reset(2 * limit)  # a checkpoint for each pair to build the rule, and one to try it
        return saved_rule(limit, alpha)

    p1, p2, alpha = arguments.p1, arguments.p2, arguments.alpha
    with tqdm(leave=False, disable=None, unit="step") as bar, paced(bar.update):
        limit = limit_to_tell(p1, p2, alpha, arguments.power, build)
        assert limit  # the rates differ
        power, _, mean = build(limit, alpha).prospects(max(p1, p2), min(p1, p2))
    sentence = (
        f"To tell {_percent(p1)} from {_percent(p2)}, set a limit of {limit:,} launches per policy "
        f"and expect to stop after {mean:,.0f} on average (two-sided level {alpha:g}, power "
        f"{_percent(math.floor(1000 * power) / 1000)}). A test of fixed size takes {fixed:,}.\n"
        f"After each pair, run: courtyard compare FILE --model COL --real COL --trial-id COL "
        f"--limit {limit} --alpha {alpha:g}"
    )
    _answer(arguments, sentence, limit=limit, mean_launches=mean, power=power, launches=fixed)


def run_clean(arguments: Namespace) -> None:
    from courtyard.stats.price import clean_launches, failure_bound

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
        f"{_bound(bound)} (one-sided level {arguments.alpha:g})."
    )
    _answer(arguments, sentence, launches=launches, failure_rate=bound)


def run_judge(arguments: Namespace) -> None:
    from courtyard.stats.price import episodes_to_rank, judged_episodes, seen_rate

    p1, p2, accuracy = arguments.p1, arguments.p2, arguments.accuracy
    episodes = judged_episodes(p1, p2, accuracy, arguments.confidence)
    whole = episodes_to_rank(p1, p2, accuracy, arguments.confidence)
    seen = [seen_rate(p1, accuracy), seen_rate(p2, accuracy)]
    if episodes is None or whole is None:
        cause = "The judge is no better than a coin" if accuracy <= 0.5 else "The rates are equal"
        reason = f"{cause}, so no number of episodes ranks the pair rightly."
        return _answer(arguments, reason, episodes=None, enough=None, seen=seen, reason=reason)
    sentence = (
        f"The judge sees {_percent(p1)} and {_percent(p2)} as {_percent(seen[0])} and "
        f"{_percent(seen[1])}. Judged episodes per policy to rank them rightly "
        f"{_percent(arguments.confidence)} of the time: {whole:,}, if a coin settles a tie "
        f"(the formula gives about {episodes:,.{int(episodes < 100)}f})."
    )
    _answer(arguments, sentence, episodes=episodes, enough=whole, seen=seen)


def _add_two_rates(parser: ArgumentParser) -> None:
    parser.add_argument("p1", type=rate, help="one policy's success rate, such as 0.55 or 55%%")
    parser.add_argument("p2", type=rate, help="the other's")


def _answer(arguments: Namespace, sentence: str, **fields: Any) -> None:
    print(json.dumps(fields) if arguments.json else sentence)


def _percent(rate: float) -> str:
    return f"{100 * rate:.12g} %"


def _bound(rate: float) -> str:
    """Three digits, or as many as keep a rate below 1 from reading as 100 %."""
    return f"{100 * rate:.3g} %" if rate < 0.999 else _percent(rate)


def _launches(count: int) -> str:
    return "1 launch" if count == 1 else f"{count:,} launches"
