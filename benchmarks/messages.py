"""One revision's own models, against those of the official SDK."""

import importlib.util
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from mcp_types import methods as theirs

from benchmarks.measure import Cost, Row, alternate, calls, faster, longer
from benchmarks.message_samples import COMMON, NEWEST, OTHERS, REQUEST, Sample

GENERATED = Path(__file__).resolve().parent.parent / "generated"

_FIRST_USE = """
import json, sys, time
from pydantic import BaseModel, Field, TypeAdapter
class Warm(BaseModel):
    n: int = Field(1)
TypeAdapter(Warm).validate_json("{{}}")
sys.path.insert(0, sys.argv[1])
sys.dont_write_bytecode = False
start = time.perf_counter()
{}
print(time.perf_counter() - start)
"""
_OURS_FIRST = "import mcp_models.v2026_07_28 as m; m.parse_message(sys.argv[2], sender='client')"
_THEIRS_FIRST = (
    "import mcp_types.methods as m; data = json.loads(sys.argv[2]); "
    f"m.parse_client_request(data['method'], {NEWEST!r}, data['params'])"
)


def encoded(sample: Sample) -> bytes:
    """Return a result's JSON, or that of a whole call."""
    if sample.sender is None:
        return json.dumps(sample.value).encode()
    call: dict[str, object] = {"jsonrpc": "2.0", "method": sample.method, "params": sample.value}
    if not sample.method.startswith("notifications/"):
        call["id"] = 1
    return json.dumps(call).encode()


def _first_use(statements: str) -> Cost:
    request = encoded(REQUEST).decode()
    command = [sys.executable, "-c", _FIRST_USE.format(statements), str(GENERATED), request]
    return Cost(float(subprocess.run(command, check=True, capture_output=True).stdout))


def first_use_row(work: str, rounds: int, ours: str, theirs: str = _THEIRS_FIRST) -> Row:
    """Compare statements that import a package and parse a request with those of `mcp_types`."""
    turns = (partial(_first_use, each) for each in (ours, theirs))
    return faster(work, *alternate(3 * rounds, *turns))


def imported(package: Path, name: str) -> ModuleType:
    """Import a generated package under a name, and return the revision that is measured."""
    spec = importlib.util.spec_from_file_location(name, package / "__init__.py")
    assert spec is not None and spec.loader is not None
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
    revision: ModuleType = sys.modules[name].revision(NEWEST)
    return revision


@cache
def unified() -> Any:
    """Import the unified models that the repository holds."""
    imported(GENERATED / "mcp_models", "unified_models")
    return importlib.import_module("unified_models.unified")


def _parser(models: ModuleType, sample: Sample) -> Callable[[], Any]:
    if sample.sender is None:
        return partial(models.parse_result, sample.method, encoded(sample))
    return partial(models.parse_message, encoded(sample), sender=sample.sender)


def _official_parser(sample: Sample) -> Callable[[], Any]:
    """Return the call that parses a sample's bytes with `mcp_types`."""
    data = encoded(sample)
    is_request = sample.sender == "client"
    parse_params = theirs.parse_client_request if is_request else theirs.parse_server_notification

    def result() -> Any:
        return theirs.parse_server_result(sample.method, NEWEST, json.loads(data))

    def call() -> Any:
        message = json.loads(data)
        return parse_params(message["method"], NEWEST, message["params"])

    return result if sample.sender is None else call


def _dump_row(rounds: int, models: ModuleType, sample: Sample) -> Row:
    own, official = _parser(models, sample)(), _official_parser(sample)()
    if sample.sender is not None:
        # The official request model has no envelope, so only the params are the same work.
        own, official = own.params, official.params
    dump = partial(official.model_dump_json, by_alias=True, exclude_none=True)
    if json.loads(own.model_dump_json()) != json.loads(dump()):
        raise SystemExit(f"the two dumps of {sample.name} differ, so their times say nothing")
    ours, other = calls(rounds, own.model_dump_json, dump)
    return longer(f"Dump {sample.name}", ours, other)


def rows(rounds: int, folder: Path) -> Iterator[Row]:
    """Measure the import, the parsing and the dumping."""
    yield first_use_row("Import and first message", rounds, _OURS_FIRST)
    models = imported(GENERATED / "mcp_models", "current_models")
    for sample in (*COMMON, *OTHERS):
        ours, other = calls(rounds, _parser(models, sample), _official_parser(sample))
        yield faster(f"Parse {sample.name}", ours, other)
    for sample in COMMON:
        yield _dump_row(rounds, models, sample)
