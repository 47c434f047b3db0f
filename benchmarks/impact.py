"""`impact` on the published source of FastMCP, against `mcp-migrate check`, and on SymPy."""

import shutil
import sys
import venv
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.commands import TOOL
from benchmarks.measure import Cost, Row, alternate, faster, processes

_SOURCE = "fastmcp==2.14.0"
_OTHER_CODE = "sympy==1.13.3"
_PEER = "mcp-migrate==0.21.0"
_PIP = (sys.executable, "-m", "pip", "--quiet")


def _download(requirement: str, folder: Path) -> Path:
    """Unpack the wheel, which is only read."""
    wheels, source = folder / "wheels", folder / "source"
    processes(
        [*_PIP, "download", "--no-deps", "--only-binary=:all:", "--dest", wheels, requirement]
    )
    with zipfile.ZipFile(next(wheels.glob("*.whl"))) as wheel:
        wheel.extractall(source)
    return source


def _install_peer(folder: Path) -> Path:
    venv.create(folder)
    processes([*_PIP, "--python", folder / "bin" / "python", "install", _PEER])
    return folder / "bin" / "mcp-migrate"


def _impact(source: Path, exit_code: int) -> Cost:
    return processes([TOOL, "impact", "2025-11-25", "2026-07-28", source], allowed=(exit_code,))


def _without_mcp(folder: Path) -> Path:
    """Make a project whose every module imports a word with `mcp` in it."""
    source = _download(_OTHER_CODE, folder)
    with (source / "sympy" / "core" / "basic.py").open("a", encoding="utf-8") as core:
        core.write("# memcpy\n")
    project = folder / "project"
    for copy in ("first", "second"):
        shutil.copytree(source, project / copy)
    return project


def rows(rounds: int, folder: Path) -> Iterator[Row]:
    """Measure a project that is full of MCP, and a large one that has none."""
    source, peer = _download(_SOURCE, folder / "small"), _install_peer(folder / "peer")
    ours, theirs = alternate(
        (rounds + 1) // 2,
        # Exit 1 shows that it found something.
        lambda: _impact(source, 1),
        lambda: processes([peer, "check", source], allowed=(0, 1)),
    )
    yield faster("`impact` on FastMCP 2.14.0, against `mcp-migrate check`", ours, theirs)
    # The peer needs minutes and more than a gigabyte for this, so it is left out.
    peak = _impact(_without_mcp(folder / "large"), 0).megabytes
    work = "`impact` on 1.5 million lines without MCP, memory"
    yield Row(work, f"{peak:.0f} MB", "", "")
