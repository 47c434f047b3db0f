"""`generate` and `diff`, against other generators and against the released commit."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import released
from benchmarks.measure import Cost, Row, alternate, faster, memory, processes, within
from codegen.sources import pins
from scripts.snapshots import upstream

TOOL = Path(sys.executable).with_name("mcp-typegen")
_CONVERTER = released.ROOT / "node_modules/.bin/typescript-json-schema"
_SCHEMAS = {name: upstream(pins.pins()[name]) for name in pins.revision_names()}
_MOST_MEGABYTES = 300
_MOST_SLOWDOWN = 1.1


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


def _run_from(tree: Path, arguments: Sequence[object], *, remove: Path | None) -> Cost:
    """Time the tool that a folder holds, after removing an earlier run's output."""
    if remove:
        shutil.rmtree(remove, ignore_errors=True)
    allowed = (0, 1) if arguments[0] == "diff" else (0,)
    return processes([*released.tool_of(tree), *arguments], allowed=allowed)


def _against_release(rounds: int, folder: Path, old: Path, new: Path) -> Iterator[Row]:
    """Run each command with the same arguments and libraries, from this tree and the release's."""
    out = folder / "compared"
    trees = {"ours": released.ROOT, "released": released.checkout(folder)}
    for work, sources, is_cold in (
        ("One revision, cold", [new], True),
        ("Rerun with nothing changed", [new], False),
        ("All six revisions, cold", list(_SCHEMAS.values()), True),
    ):
        runs = []
        for name, tree in trees.items():
            arguments = ["generate", *sources, "--out", out / name]
            runs.append(partial(_run_from, tree, arguments, remove=out / name if is_cold else None))
        ours, other = alternate(rounds, *runs)
        yield within(f"{work}, against {released.COMMIT}", ours, other, _MOST_SLOWDOWN)
    diffs = (partial(_run_from, tree, ["diff", old, new], remove=None) for tree in trees.values())
    ours, other = alternate(rounds, *diffs)
    yield within(f"Diff of two revisions, against {released.COMMIT}", ours, other, _MOST_SLOWDOWN)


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
    yield faster("One revision, cold, with docstrings", cold, peer, 3)
    yield faster("Rerun with nothing changed", rerun, peer, 10)
    six, peers = alternate(
        (rounds + 1) // 2, lambda: generate(every, folder / "all"), lambda: _peer(every, folder)
    )
    yield faster("All six revisions, cold", six, peers, 6)
    limit, fits = f"under {_MOST_MEGABYTES} MB", six.megabytes < _MOST_MEGABYTES
    yield memory("All six revisions, peak memory", six, peers, limit, reached=fits)
    yield faster("Diff of two revisions, against converting one", compared, converted, 3)
    yield from _against_release(rounds, folder, old, new)
