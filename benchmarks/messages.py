"""The generated models, against those of the official SDK."""

import importlib
import json
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from mcp_types import methods as theirs

from benchmarks.measure import Cost, Row, alternate, faster, within

_GENERATED = Path(__file__).resolve().parent.parent / "generated"
_REVISION = "2026-07-28"
_TEXT = {"type": "text", "text": "The kettle boiled at 100 degrees."}
_BLOCKS = [
    _TEXT,
    {**_TEXT, "annotations": {"audience": ["user"], "priority": 0.5}},
    {"type": "image", "data": "aGk=" * 64, "mimeType": "image/png"},
    {"type": "audio", "data": "aGk=" * 64, "mimeType": "audio/wav"},
    {"type": "resource_link", "uri": "file:///tea/green.md", "name": "green.md"},
    {"type": "resource", "resource": {"uri": "file:///tea/log.txt", "text": "boiled"}},
    _TEXT,
]
_TOOL = {
    "description": "Heats the water.",
    "inputSchema": {
        "type": "object",
        "properties": {"celsius": {"type": "number"}, "tea": {"type": "string"}},
        "required": ["celsius"],
    },
    "annotations": {"readOnlyHint": False},
}
_RESULTS: dict[str, tuple[str, dict[str, object], float]] = {
    "a tool result of one block": ("tools/call", {"content": [_TEXT], "isError": False}, 3),
    "a tool result of seven blocks": ("tools/call", {"content": _BLOCKS, "isError": False}, 3),
    "a list of 100 tools": (
        "tools/list",
        {
            "tools": [{"name": f"tool_{n}", **_TOOL} for n in range(100)],
            "ttlMs": 60_000,
            "cacheScope": "public",
        },
        1,
    ),
}
_META = {
    "io.modelcontextprotocol/protocolVersion": _REVISION,
    "io.modelcontextprotocol/clientInfo": {"name": "bench", "version": "1"},
    "io.modelcontextprotocol/clientCapabilities": {},
}
_PARAMS = {"_meta": _META, "name": "boil", "arguments": {"celsius": 80}}
_REQUEST = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": _PARAMS})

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
    f"m.parse_client_request(data['method'], {_REVISION!r}, data['params'])"
)


def _first_use(statements: str) -> Cost:
    command = [sys.executable, "-c", _FIRST_USE.format(statements), str(_GENERATED), _REQUEST]
    return Cost(float(subprocess.run(command, check=True, capture_output=True).stdout))


def _calls(rounds: int, *works: Callable[[], object]) -> list[Cost]:
    """Time calls in many short turns, so that a busy moment hits both sides."""

    def turn(work: Callable[[], object], number: int) -> Cost:
        return Cost(timeit.timeit(work, number=number) / number)

    works[0]()
    number = max(3, int(0.01 / turn(works[0], 10).seconds))
    return alternate(10 * rounds, *(partial(turn, work, number) for work in works))


def _their_result(method: str, data: bytes) -> Any:
    return theirs.parse_server_result(method, _REVISION, json.loads(data))


def _their_request(data: bytes) -> Any:
    message = json.loads(data)
    return theirs.parse_client_request(message["method"], _REVISION, message["params"])


def rows(rounds: int, folder: Path) -> Iterator[Row]:
    """Measure the import, the parsing and the dumping."""
    started = alternate(3 * rounds, *(partial(_first_use, s) for s in (_OURS_FIRST, _THEIRS_FIRST)))
    yield faster("Import and first message", started[0], started[1], 2)
    sys.path.insert(0, str(_GENERATED))
    ours = importlib.import_module("mcp_models").revision(_REVISION)
    pairs: dict[str, tuple[Callable[[], Any], Callable[[], Any], float]] = {}
    for name, (method, value, target) in _RESULTS.items():
        data = json.dumps({"resultType": "complete", **value}).encode()
        pairs[name] = (
            partial(ours.parse_result, method, data),
            partial(_their_result, method, data),
            target,
        )
    data = _REQUEST.encode()
    parse = partial(ours.parse_message, data, sender="client")
    pairs["a request"] = parse, partial(_their_request, data), 1
    for name, (parse_ours, parse_theirs, target) in pairs.items():
        own, other = _calls(rounds, parse_ours, parse_theirs)
        yield faster(f"Parse {name}", own, other, target)
    for name, (*parsers, _) in pairs.items():
        # The official request model has no envelope, so only the params are the same work.
        first, second = (getattr(made := parse(), "params", made) for parse in parsers)
        dump = partial(second.model_dump_json, by_alias=True, exclude_none=True)
        if json.loads(first.model_dump_json()) != json.loads(dump()):
            raise SystemExit(f"the two dumps of {name} differ, so their times say nothing")
        own, other = _calls(rounds, first.model_dump_json, dump)
        yield within(f"Dump {name}", own, other, 1.3)
