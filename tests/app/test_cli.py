"""What every command has in common."""

import importlib.metadata
import os
import signal
import subprocess
import sys

import pytest

from tests.serving import COURTYARD, ROOT

posix = pytest.mark.skipif(os.name == "nt", reason="It needs POSIX signals and pipes.")
TABLE = "model,error,real\n模型,1,0.9\nb,2,0.5\nc,3,0.6\nd,4,0.1\n"


@pytest.fixture
def audit(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text(TABLE, "utf-8")
    return ["audit", str(table), "--model", "model", "--lower", "error", "--real", "real"]


def test_the_version_is_the_installed_packages():
    printed = subprocess.check_output([*COURTYARD, "--version"], cwd=ROOT, text=True)
    assert printed == f"courtyard {importlib.metadata.version('courtyard')}\n"


@pytest.mark.slow
def test_redirected_output_is_utf8_whatever_the_code_page(audit):
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "模型" in subprocess.check_output([*COURTYARD, *audit], cwd=ROOT, env=env).decode()


@pytest.mark.slow
def test_commands_that_need_no_yard_load_neither_numba_nor_bokeh(audit):
    script = (
        "import sys; from app.cli import main\n"
        f"main({audit}); main(['price', '55%', '40%'])\n"
        "print(sorted({'numba', 'bokeh', 'panel'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).endswith(
        f"[]{os.linesep}".encode()
    )


@posix
@pytest.mark.parametrize("buffered", ["", "1"])
@pytest.mark.slow
def test_a_closed_pipe_is_quiet(buffered):
    reader, writer = os.pipe()
    os.close(reader)
    env, output = os.environ | {"PYTHONUNBUFFERED": buffered}, {"stderr": subprocess.PIPE}
    command = [*COURTYARD, "price", "55%", "40%"]
    result = subprocess.run(command, cwd=ROOT, env=env, stdout=writer, **output)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@posix
@pytest.mark.slow
def test_ctrl_c_is_quiet_even_while_the_kernels_compile(tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COURTYARD, "compile"], cwd=ROOT, env=env, **output) as process:
        assert process.stdout.readline().startswith(b"Compiling")
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=5) == (b"", b"")
    assert process.returncode == -signal.SIGINT
