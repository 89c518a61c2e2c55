"""`courtyard compare`: who has left the race, who is still in, and what to run next."""

import functools
from argparse import Namespace

from app.cli import Commands
from app.cli._options import Once, add_table_options, count, rate, table_options
from courtyard.pacing import paced

_PASSED_ON = "model", "real", "trial_id", "by", "limit", "alpha"


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser(
        "compare",
        help="race 2 to 12 policies: who is still in? Ask after every trial, if you like",
        description="A round is one trial of each policy that is still in, on each task. Choose "
        "the policies, the tasks and the options before the first trial, and keep them. A tally's "
        "CSV needs no options.",
    )
    option = functools.partial(parser.add_argument, action=Once)
    add_table_options(parser)
    parser.add_argument("--model", metavar="COL", action="append", help="names the policy")
    option("--real", metavar="COL", help="the outcome: 1 or 0, yes or no, or a score")
    option("--trial-id", metavar="COL", help="is the same for the trials of one round")
    parser.add_argument(
        "--by", metavar="COL", action="append", help="names the task, if there are several"
    )
    option("--range", metavar="LOW,HIGH", help="the lowest and highest score (default: 0,1)")
    option(
        "--limit",
        metavar="N",
        type=count,
        help="the most rounds; two policies' successes then get a stronger rule (default: none)",
    )
    option("--alpha", type=rate, help="the chance of a false winner (default: 0.05)")
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from tqdm import tqdm

    from courtyard.results.race import compare, parse_range

    options = {name: getattr(arguments, name) for name in _PASSED_ON}
    ends = None if arguments.range is None else parse_range(arguments.range)
    shown = {"leave": False, "disable": None, "delay": 1}
    with tqdm(desc="Working", total=arguments.limit, **shown) as bar, paced(bar.update):
        answer = compare(arguments.files, range=ends, **options, **table_options(arguments))
    print(answer.to_json() if arguments.json else answer)
