"""`courtyard export`: the lesson as one file that needs no server."""

import tempfile
from argparse import Namespace
from concurrent.futures import BrokenExecutor
from pathlib import Path

from app.cli import Commands
from courtyard.checks import InputError
from courtyard.files import write_whole

MOST_GOALS = 6  # each adds about a megabyte


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("export", help="write the lesson as one file that works offline")
    parser.add_argument("file", metavar="FILE", type=Path, help="such as lesson.html")
    parser.add_argument(
        "--goal",
        metavar="X,Y[,R]",
        action="append",
        default=[],
        help=f"a goal to offer beside the presets; repeatable, {MOST_GOALS} times at most",
    )
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    file = arguments.file
    _check_writable(file)

    from app.site.export import offline_copy
    from app.site.menu import PAGES
    from courtyard.world.goals import Goal

    goals = [Goal.parse(text) for text in arguments.goal]
    if len(goals) > MOST_GOALS:
        raise InputError(f"an export offers {MOST_GOALS} further goals at most, not {len(goals)}")
    pages = [page for page in PAGES.values() if not page.needs_server]
    try:
        content = offline_copy(pages, goals).encode()
    except BrokenExecutor:
        raise OSError("a worker was killed, perhaps for memory. Nothing was written") from None
    write_whole(file, content)
    print(f"Wrote {file} ({len(content) / 1e6:.1f} MB).")


def _check_writable(file: Path) -> None:
    """Fail as writing the file would, but before the work."""
    try:
        if file.is_file() or file.is_dir():
            file.open("ab").close()
        if file.is_file() or not file.exists():  # it is replaced by a draft from its folder
            tempfile.TemporaryFile(dir=file.resolve().parent).close()
    except OSError as problem:
        raise OSError(problem.errno, problem.strerror, str(file)) from None
