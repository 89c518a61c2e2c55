"""`courtyard compare`: who has left the race, who is still in, and what to run next."""

import functools
from argparse import ArgumentTypeError, Namespace

from app.cli import Commands
from app.cli._options import Once
from app.cli.price import count, rate
from courtyard.checks import InputError, quoted
from courtyard.pacing import paced

_PASSED_ON = "model", "real", "trial_id", "by", "real_lower", "limit", "alpha", "header", "sheet"


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser(
        "compare",
        help="race 2 to 12 policies: who is still in? Ask after every trial, if you like",
        description="A round is one trial of each policy that is still in, on each task. Choose "
        "the policies, the tasks and the options before the first trial, and keep them.",
    )
    option = functools.partial(parser.add_argument, action=Once)
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="a table with one row per trial, in order, or one per policy; - reads a pipe",
    )
    for name, text in (
        ("--model", "names the policy"),
        ("--real", "holds the outcome: 1 or 0, yes or no, or a score"),
        ("--trial-id", "is the same for the trials of one round"),
    ):
        option(name, metavar="COL", required=True, help=f"the column that {text}")
    option("--by", metavar="COL", help="the column that names the task, if there are several")
    option("--range", metavar="LOW,HIGH", help="the lowest and highest score (default: 0,1)")
    parser.add_argument("--real-lower", action="store_true", help="a lower score is better")
    option(
        "--limit",
        metavar="N",
        type=count,
        help="the most rounds; two policies' successes then get a stronger rule (default: none)",
    )
    option("--alpha", type=rate, help="the chance of a false winner (default: 0.05)")
    parser.add_argument(
        "--where",
        metavar="COL=VALUE",
        type=_condition,
        action="append",
        default=[],
        help="read only these rows, such as one task's; repeat it for other columns",
    )
    option("--header", metavar="ROW", help="the header's row: 3, or 1,2")
    option("--sheet", metavar="NAME", help="the workbook's sheet")
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from tqdm import tqdm

    from courtyard.results.race import compare, parse_range

    where: dict[str, str] = {}
    for column, value in arguments.where:
        if where.setdefault(column, value) != value:
            raise InputError(
                f"--where names {quoted(column)} twice, and no row has two values there. Keep one, "
                "or race on all the tasks with --by"
            )
    options = {name: getattr(arguments, name) for name in _PASSED_ON}
    ends = None if arguments.range is None else parse_range(arguments.range)
    shown = {"leave": False, "disable": None, "delay": 1}
    with tqdm(desc="Working", total=arguments.limit, **shown) as bar, paced(bar.update):
        answer = compare(arguments.files, range=ends, where=where, **options)
    print(answer.to_json() if arguments.json else answer)


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write a column and a value, such as task=fold_towel")
    return column, value
