"""`impact` on the published source of FastMCP, against `mcp-migrate check`."""

import shutil
import sys
import venv
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.commands import TOOL
from benchmarks.measure import Cost, Row, alternate, faster, processes, within

_SOURCE = "fastmcp==2.14.0"
_PEER = "mcp-migrate==0.21.0"
_PIP = (sys.executable, "-m", "pip", "--quiet")
_COPIES = 10


def _download(folder: Path) -> Path:
    """Unpack the wheel, which is only read."""
    wheels, source = folder / "wheels", folder / "source"
    processes([*_PIP, "download", "--no-deps", "--only-binary=:all:", "--dest", wheels, _SOURCE])
    with zipfile.ZipFile(next(wheels.glob("*.whl"))) as wheel:
        wheel.extractall(source)
    return source


def _install_peer(folder: Path) -> Path:
    venv.create(folder)
    processes([*_PIP, "--python", folder / "bin" / "python", "install", _PEER])
    return folder / "bin" / "mcp-migrate"


def _impact(source: Path) -> Cost:
    # Exit 1 shows that it found something.
    return processes([TOOL, "impact", "2025-11-25", "2026-07-28", source], allowed=(1,))


def rows(rounds: int, folder: Path) -> Iterator[Row]:
    """Measure one copy of the source, and ten."""
    source, peer = _download(folder), _install_peer(folder / "peer")
    for number in range(_COPIES):
        shutil.copytree(source, folder / "copies" / str(number))
    ours, theirs, tenfold = alternate(
        (rounds + 1) // 2,
        lambda: _impact(source),
        lambda: processes([peer, "check", source], allowed=(0, 1)),
        lambda: _impact(folder / "copies"),
    )
    yield faster("`impact` on FastMCP 2.14.0, against `mcp-migrate check`", ours, theirs, 2)
    yield within("`impact` on ten times the code, against once", tenfold, ours, 12)
