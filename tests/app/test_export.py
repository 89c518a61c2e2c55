import contextlib
import os
import subprocess
import tempfile
from argparse import Namespace
from pathlib import Path

import psutil
import pytest

import app.site.export
from app.cli import export
from tests.serving import COURTYARD, ROOT, wait_until

NOBODY = 65534


@contextlib.contextmanager
def without_privileges():
    """Root may write anywhere."""
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("read-only/new.html", "Permission denied"),
        ("read-only/open.html", "Permission denied"),
        ("locked.html", "Permission denied"),
        ("missing/new.html", "No such file or directory"),
        ("read-only", "Is a directory"),
    ],
)
def test_a_file_that_cannot_be_written_is_refused_before_the_work(name, cause, monkeypatch):
    monkeypatch.setattr(app.site.export, "offline_copy", lambda *_: pytest.fail("work began"))
    with tempfile.TemporaryDirectory() as home:
        (folder := Path(home, "read-only")).mkdir()
        for path, mode in ((folder / "open.html", 0o666), (Path(home, "locked.html"), 0o444)):
            path.write_text("kept")
            path.chmod(mode)
        folder.chmod(0o555)
        Path(home).chmod(0o777)
        file = Path(home, name)
        with without_privileges(), pytest.raises(OSError) as refusal:
            export.run(Namespace(file=file, goal=[]))
        assert (refusal.value.filename, refusal.value.strerror) == (str(file), cause)
        assert (folder / "open.html").read_text() == "kept"


@contextlib.contextmanager
def exporting(file):
    """A running export, and its workers once they are at work."""
    command = [*COURTYARD, "export", str(file)]
    with psutil.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: any(child.num_threads() > 1 for child in process.children(True)))
            yield process, [child for child in process.children(True) if child.num_threads() > 1]
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


@pytest.mark.slow
def test_a_killed_worker_ends_the_export_with_one_line(tmp_path):
    with exporting(tmp_path / "lesson.html") as (process, workers):
        workers[0].kill()
        [line] = process.communicate(timeout=60)[1].splitlines()
        assert line.startswith("courtyard: a worker was killed") and process.returncode == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_killed_export_leaves_no_worker_behind(tmp_path):
    with exporting(tmp_path / "lesson.html") as (process, _):
        process.kill()
        process.communicate(timeout=60)  # its pipe closes only once every worker has gone
        assert process.returncode != 0
