"""Courtyard away from its checkout. Its dependencies are those of the running tests."""

import asyncio
import importlib.metadata
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import grimp
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from benchmarks.visitor import Visitor
from tests.serving import ROOT, Server, fetch, free_port

pytestmark = pytest.mark.elsewhere

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
ALONE = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation"]


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def install(source, target):
    """The environment in which `courtyard` is the copy in `target`."""
    run(*PIP, "install", *ALONE, "--target", target, source)
    env = os.environ | {"PYTHONPATH": str(target)}
    env["PATH"] = f"{target / 'bin'}{os.pathsep}{env['PATH']}"
    assert run(
        sys.executable, "-c", "import app; print(app.__file__)", env=env, cwd=target.parent
    ).startswith(str(target))
    return env


def opening_page(url):
    async def visit():
        visitor = Visitor(url)
        answer = await visitor.arrive()
        visitor.leave()
        return answer["frame"]

    return asyncio.run(visit())


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(*PIP, "wheel", *ALONE, "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def from_git(needs, tmp_path_factory):
    """A copy that has only what is committed, and an empty kernel cache."""
    needs((ROOT / ".git").exists(), "a git checkout")
    home = tmp_path_factory.mktemp("git")
    return install(f"git+{ROOT.as_uri()}", home / "site") | {
        "NUMBA_CACHE_DIR": str(home / "kernels")
    }


def test_a_read_only_copy_answers_and_serves(wheel, tmp_path):
    target = tmp_path / "site"
    env = install(wheel, target)
    # Permissions do not stop root, but nobody can make a folder where a file stands.
    for cache in [*target.glob("courtyard/**/__pycache__"), *target.glob("zoo/**/__pycache__")]:
        shutil.rmtree(cache)
        cache.touch()
    env |= dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(wheel))
    command = [sys.executable, "-m", "app.cli"] if os.name == "nt" else ["courtyard"]
    assert json.loads(run(*command, "exams", "--json", env=env, cwd=tmp_path))["reach"] == 0.85
    port = free_port()
    with Server(
        command=[*command, "serve", "--port", str(port)], port=port, env=env, cwd=tmp_path
    ) as server:
        assert "Compiling the kernels" in server.output
        assert opening_page(server.url)["b.real"] == "45\N{NO-BREAK SPACE}%"


@pytest.mark.skipif(os.name == "nt", reason="The image is Linux.")
def test_the_dockerfiles_commands_compile_once_and_then_serve(from_git, tmp_path):
    dockerfile, port = (ROOT / "Dockerfile").read_text(), free_port()
    settings = {"COURTYARD_PORT": str(port), "COURTYARD_PREFIX": "/a/b"}
    assert all(f"{name}=" in dockerfile for name in (*settings, "NUMBA_CACHE_DIR"))
    how = {"env": from_git | settings, "cwd": tmp_path}
    build, health, start = (
        re.search(pattern, dockerfile, re.M)[1]
        for pattern in ("^RUN (courtyard.*)", "^HEALTHCHECK .* CMD (.*)", "^CMD (.*)")
    )

    def kernels():
        files = Path(from_git["NUMBA_CACHE_DIR"]).rglob("*.nb?")
        return {file: file.stat().st_mtime_ns for file in files}

    run(*shlex.split(build), **how)
    compiled = kernels()
    assert subprocess.run(shlex.split(health), capture_output=True, **how).returncode == 1
    with Server(command=json.loads(start), port=port, path="/a/b/", prepare=True, **how) as server:
        assert run(*shlex.split(health), **how).startswith("ok")
        assert "ranking" in opening_page(server.warmed().url)
    assert compiled == kernels() != {}  # no page needed a kernel that start-up had not compiled


def test_the_readmes_snippet_is_served_as_app_py(from_git, tmp_path):
    snippet = re.search("```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    (tmp_path / "app.py").write_text(f"{snippet}print('graded at', board.card.k, flush=True)")
    port = free_port()
    command = [sys.executable, "-m", "panel", "serve", "app.py", f"--port={port}"]
    how = {"port": port, "path": "/app", "env": from_git, "cwd": tmp_path}
    with Server(command=[*command, "--address=127.0.0.1"], **how) as server:
        fetch(server.url)  # a second session runs the script again
        assert server.output.count("graded at 128") == 2
        assert "Traceback" not in server.output


def test_every_import_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {canonicalize_name(Requirement(each).name) for each in project["dependencies"]}
    own = ("app", "courtyard", "zoo")
    graph = grimp.build_graph(*own, include_external_packages=True, cache_dir=None)
    imported = {name.split(".")[0] for name in graph.modules} - {*own, *sys.stdlib_module_names}
    providers = importlib.metadata.packages_distributions()
    undeclared = [n for n in imported if not declared & set(map(canonicalize_name, providers[n]))]
    assert undeclared == []


def test_the_citation_has_the_packages_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
