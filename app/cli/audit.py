"""`courtyard audit`: does a cheap metric rank your models as the real outcome does?"""

import sys
import warnings
from argparse import Namespace
from pathlib import Path
from typing import Any

import courtyard
from app.audit.formats import CHARTS, FORMATS
from app.cli import Commands
from app.cli._options import Once, add_table_options, gap, table_options
from courtyard.checks import InputError
from courtyard.files import write_whole
from courtyard.formatting import listed

_SEVERAL = {
    "model": "names a model; repeat it if several columns do so together",
    "higher": "a proxy that is better when higher; repeatable",
    "lower": "a proxy that is better when lower; repeatable",
    "by": "groups, such as tasks, to audit one by one and overall; two are crossed",
    "task": "in place of --real, a column that holds one task's outcomes; repeatable",
}
_SINGLE = {
    "real": "the real outcome: a value, a list of trials or, with --trials, a rate",
    "successes": "in place of --real, the count of successes out of --trials",
    "trials": "counts the real trials behind each outcome; or give one number for all",
    "trial_id": "names each trial, in a table with one row per trial",
    "run": "tells a model's runs apart, such as the seed",
    "step": "numbers a run's checkpoints",
    "simulated": "each trial's simulated outcome, also where none was run for real",
}
_OTHERS = ("counts", "series", "join", "gap")


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser(
        "audit", help="find your best model, and whether a cheap metric would have found it"
    )
    add_table_options(parser)
    columns = parser.add_argument_group("columns")
    for name, text in _SEVERAL.items():
        columns.add_argument(f"--{name}", metavar="COL", action="append", default=[], help=text)
    for name, text in _SINGLE.items():
        option = f"--{name.replace('_', '-')}"  # "run" alone already names the command's function
        columns.add_argument(option, dest=f"{name}_column", metavar="COL", action=Once, help=text)
    columns.add_argument("--counts", action="store_true", help="the outcomes count successes")
    columns.add_argument(
        "--series",
        metavar="trials|ends",
        action=Once,
        help="lists or wide columns hold trials, or learning curves whose ends count",
    )
    columns.add_argument(
        "--join", metavar="FILE", nargs="+", action=Once, help="more tables, which hold proxies"
    )
    output = parser.add_argument_group("output")
    output.add_argument("--gap", type=gap, action=Once, help="the gap to plan for (rates: 0.1)")
    output.add_argument("--figure", metavar="FILE", type=Path, help="also save a PDF, SVG or PNG")
    output.add_argument("--chart", choices=CHARTS, action=Once, help="what --figure shows")
    output.add_argument("--proxy", metavar="COL", action=Once, help="the proxy of --chart scatter")
    forms = output.add_mutually_exclusive_group()
    for name, form in FORMATS.items():
        takes: dict[str, Any] = {"action": "store_true"}
        if form.choices:
            takes = {"choices": list(form.choices)}
            takes |= {} if form.needs_choice else {"nargs": "?", "const": True}
        forms.add_argument(f"--{name}", help=form.help, **takes)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    if (arguments.chart or arguments.proxy) and not arguments.figure:
        raise InputError("--chart and --proxy choose what --figure shows, so give that too.")
    options = {name: getattr(arguments, name) for name in (*_SEVERAL, *_OTHERS)}
    options |= {name: getattr(arguments, f"{name}_column") for name in _SINGLE}
    answer = courtyard.audit(arguments.files, **options, **table_options(arguments))
    name = next((name for name in FORMATS if getattr(arguments, name)), None)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        if arguments.figure:
            chart = arguments.chart or (arguments.proxy and "scatter")
            content = courtyard.audit_figure(
                answer, arguments.figure.suffix, chart, arguments.proxy
            )
            write_whole(arguments.figure, content)
        if name:
            source = listed([Path(one).name for one in [*arguments.files, *(arguments.join or ())]])
            choice = getattr(arguments, name)
            text = FORMATS[name].write(answer, None if choice is True else choice, source)
        else:
            text = answer.to_text() + "\n"
    sys.stdout.write(text)
    notes: list[str] = []
    if name and not FORMATS[name].shows_notes:
        print(answer.understood, file=sys.stderr)
        notes += answer.notes
    for note in dict.fromkeys([*notes, *(str(warning.message) for warning in caught)]):
        print(f"Note: {note}", file=sys.stderr)
