"""`generate` and `diff`, against other generators."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.measure import Cost, Row, alternate, faster, memory, processes
from codegen.sources import pins
from scripts.snapshots import upstream

TOOL = Path(sys.executable).with_name("mcp-typegen")
_CONVERTER = Path(__file__).resolve().parent.parent / "node_modules/.bin/typescript-json-schema"
_SCHEMAS = {name: upstream(pins.pins()[name]) for name in pins.revision_names()}


def generate(sources: Sequence[Path], out: Path, *, cold: bool = True) -> Cost:
    """Time one run of the tool."""
    if cold:
        shutil.rmtree(out, ignore_errors=True)
    return processes([TOOL, "generate", *sources, "--out", out])


def diff(old: Path, new: Path) -> Cost:
    """Time one diff."""
    return processes([TOOL, "diff", old, new], allowed=(0, 1))


def _convert(source: Path, folder: Path) -> list[object]:
    options = ["--defaultNumberType", "integer", "--required", "--skipLibCheck"]
    return [_CONVERTER, *options, source, "*", "--out", folder / "schema.json"]


def _peer(sources: Sequence[Path], folder: Path) -> Cost:
    render = [
        TOOL.with_name("datamodel-codegen"),
        *("--input", folder / "schema.json", "--input-file-type", "jsonschema"),
        *("--output", folder / "models.py", "--output-model-type", "pydantic_v2.BaseModel"),
        *("--use-schema-description", "--use-field-description", "--formatters", "black"),
    ]
    return processes(*(step for each in sources for step in (_convert(each, folder), render)))


def rows(rounds: int, folder: Path) -> Iterator[Row]:
    """Measure the commands on the real revisions."""
    every = list(_SCHEMAS.values())
    if not all(path.is_file() for path in every):
        raise SystemExit("the benchmark needs the real schemas: run `make fetch`, or set MCP_SPEC")
    old, new = _SCHEMAS["2025-11-25"], _SCHEMAS["2026-07-28"]
    cold, peer, rerun, compared, converted = alternate(
        rounds,
        lambda: generate([new], folder / "one"),
        lambda: _peer([new], folder),
        lambda: generate([new], folder / "one", cold=False),
        lambda: diff(old, new),
        lambda: processes(_convert(new, folder)),
    )
    yield faster("One revision, cold, with docstrings", cold, peer)
    yield faster("Rerun with nothing changed", rerun, peer)
    six, peers = alternate(
        (rounds + 1) // 2, lambda: generate(every, folder / "all"), lambda: _peer(every, folder)
    )
    yield faster("All six revisions, cold", six, peers)
    yield memory("All six revisions, peak memory", six, peers)
    yield faster("Diff of two revisions, against converting one", compared, converted)
