"""Each public function of `unified`, on a small and a large input, against the official SDK."""

import contextlib
import importlib
import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import mcp_types as sdk
from mcp_types import methods as sdk_methods
from pydantic import create_model

from benchmarks import messages, official
from benchmarks.measure import Row, calls, faster
from benchmarks.message_samples import CLIENT, NEWEST, TEXT, TOOLS

_PREVIOUS, _OLD = "2025-11-25", "2025-03-26"
_STAMP = {sdk.PROTOCOL_VERSION_META_KEY: NEWEST, **CLIENT}
_ICON = {"src": "https://example.com/kettle.png"}
_LINK = {"type": "resource_link", "uri": "file:///tea/green.md", "name": "green.md"}

Step = Callable[[], object]
Job = tuple[str, Step, Step]


class Size(NamedTuple):
    """The inputs of one size."""

    name: str
    method: str
    result_class: str
    result: dict[str, Any]
    arguments: dict[str, Any]
    """The arguments of a call, which are also the data of an error."""


_SIZES = [
    Size(
        "small",
        "tools/call",
        "CallToolResult",
        {"content": [{"type": "text", "text": TEXT}], "isError": False},
        {"celsius": 80},
    ),
    Size(
        "large",
        "tools/list",
        "ListToolsResult",
        {"tools": [{**tool, "title": "Boil", "icons": [_ICON]} for tool in TOOLS]},
        {"steps": [{"celsius": n, "tea": "green", "stir": True} for n in range(100)]},
    ),
]


def _refused(step: Step) -> Step:
    def refuse() -> None:
        with contextlib.suppress(ValueError):
            step()
            raise SystemExit("bad input was accepted, so its time says nothing")

    return refuse


def _writing_results(mcp: Any, size: Size) -> Iterator[Job]:
    method, given = size.method, size.result
    classes = getattr(mcp, size.result_class), getattr(sdk, size.result_class)
    own, theirs = (each.model_validate(given) for each in classes)
    heirs: list[Any] = [type("Heir", (each,), {}) for each in classes]
    own_heir, their_heir = (each.model_validate(given) for each in heirs)

    def built(result: Any, revision: str = _PREVIOUS) -> Step:
        return partial(official.response, method, 1, result, revision)

    def sent(result: Any, revision: str = _PREVIOUS) -> Step:
        return lambda: official.sent(official.response(method, 1, result, revision))

    encode = partial(mcp.encode_response, 1, revision=_PREVIOUS)
    yield "`encode_response`", partial(encode, own), sent(theirs)
    yield f"`encode_response` for {_OLD}", partial(encode, own, revision=_OLD), sent(theirs, _OLD)
    yield "`encode_response` with `on_change=`", partial(encode, own, on_change=id), sent(theirs)
    yield "`encode_response` of a subclass", partial(encode, own_heir), sent(their_heir)
    yield "`encode_response` of a dict", partial(encode, given), sent(given)
    yield "`build_response`", partial(mcp.build_response, 1, own, revision=_PREVIOUS), built(theirs)
    yield "`convert`", partial(mcp.convert, own, to=_PREVIOUS), built(theirs)
    key = next(iter(given))
    broken = {**given, key: [*given[key], {"type": "text", "name": 5}]}
    yield "Refuse a bad dict", _refused(partial(encode, broken)), _refused(sent(broken))
    parts = -32602, "That tea is unknown.", size.arguments
    yield (
        "`encode_response` of an error",
        lambda: encode(mcp.ProtocolError(*parts)),
        lambda: official.sent(official.error_response(1, *parts)),
    )


def _writing_items(mcp: Any, size: Size) -> Iterator[Job]:
    """Yield the jobs in which each item of a list needs more than a check."""
    count = 1 if size.name == "small" else len(TOOLS)

    def job(name: str, method: str, revision: str, make: Callable[[Any], Any]) -> Job:
        own, theirs = make(mcp), make(sdk)
        return (
            f"`encode_response` of {name}",
            lambda: mcp.encode_response(1, own, revision=revision),
            lambda: official.sent(official.response(method, 1, theirs, revision)),
        )

    def links(models: Any) -> Any:
        return models.CallToolResult.model_validate({"content": [_LINK] * count})

    def own_tools(models: Any) -> Any:
        heir = create_model("Heir", __base__=models.Tool, shelf=(str, "top"))
        return models.ListToolsResult(tools=[heir.model_validate(t) for t in TOOLS[:count]])

    yield job(f"links, which {_OLD} gets as text", "tools/call", _OLD, links)
    yield job("tools of a subclass with a field", "tools/list", _PREVIOUS, own_tools)


def _writing_calls(mcp: Any, size: Size) -> Iterator[Job]:
    given = {"name": "boil", "arguments": size.arguments, "_meta": {"progressToken": 1}}
    own = mcp.CallToolRequestParams.model_validate(given)
    theirs = sdk.CallToolRequest.model_validate({"params": given})
    tasks = importlib.import_module(f"{mcp.__name__}.extensions.tasks")

    def sent(typed: Any, stamp: dict[str, Any] | None = None) -> Step:
        return lambda: official.sent(official.call(typed, 1, stamp))

    encode = partial(mcp.encode_message, "tools/call", id=1, revision=_PREVIOUS)
    newest = partial(encode, own, revision=NEWEST)
    yield "`encode_message` with a progress token", partial(encode, own), sent(theirs)
    yield (
        "`encode_message` with `fill=`, for 2026-07-28",
        partial(newest, fill=CLIENT),
        sent(theirs, _STAMP),
    )
    yield (
        "`encode_message` with `extensions=`, for 2026-07-28",
        partial(newest, extensions=[tasks]),
        sent(theirs, _STAMP),
    )
    as_dict = {"method": "tools/call", "params": given}
    yield "`encode_message` of a dict", partial(encode, given), sent(as_dict)
    build = partial(mcp.build_message, "tools/call", own, id=1, revision=_PREVIOUS)
    yield "`build_message`", build, partial(official.call, theirs, 1)
    if size.name == "small":
        ping = partial(mcp.encode_message, "ping", id=1, revision=_PREVIOUS)
        yield "`encode_message` without params", ping, sent(sdk.PingRequest())


def _line(**keys: object) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "id": 1, **keys}).encode()


def _reading(mcp: Any, size: Size) -> Iterator[Job]:
    method, params = size.method, {"name": "boil", "arguments": size.arguments}
    request = _line(method="tools/call", params=params)
    parse = partial(mcp.parse_message, default_revision=_PREVIOUS, sender="client")
    read = partial(official.read_call, revision=_PREVIOUS)
    yield "`parse_message`", partial(parse, request), partial(read, request)
    yield (
        "`parse_params`",
        partial(mcp.parse_params, "tools/call", params, revision=_PREVIOUS),
        partial(sdk_methods.parse_client_request, "tools/call", _PREVIOUS, params),
    )
    yield (
        "`parse_result`",
        partial(mcp.parse_result, method, size.result, revision=_PREVIOUS),
        partial(sdk_methods.parse_server_result, method, _PREVIOUS, size.result),
    )
    error = {"code": -32602, "message": "That tea is unknown.", "data": size.arguments}
    for name, line in (("", _line(result=size.result)), (" of an error", _line(error=error))):
        ours = partial(mcp.parse_response, method, line, revision=_PREVIOUS)
        yield (
            f"`parse_response`{name}",
            ours,
            partial(official.read_response, method, line, _PREVIOUS),
        )
    yield (
        "`revision_of` a line",
        partial(mcp.revision_of, request),
        partial(official.envelope, request),
    )
    bad = {"bad params": request.replace(b'"boil"', b"5"), "a line that is cut": request[:-9]}
    for name, line in bad.items():
        yield f"Refuse {name}", _refused(partial(parse, line)), _refused(partial(read, line))


def _using_models(mcp: Any, size: Size) -> Iterator[Job]:
    def steps(models: Any) -> dict[str, Step]:
        model = getattr(models, size.result_class)
        one, other = (model.model_validate(size.result) for _ in range(2))
        key = next(iter(size.result))
        keywords = [
            (type(item), {name: getattr(item, name) for name in item.model_fields_set})
            for item in getattr(one, key)
        ]
        return {
            "Construct by keywords": lambda: model(**{key: [kind(**k) for kind, k in keywords]}),
            "Assign a field": partial(setattr, one, key, getattr(other, key)),
            "`==`": lambda: one == other,
        }

    for (name, ours), theirs in zip(steps(mcp).items(), steps(sdk).values(), strict=True):
        yield name, ours, theirs


def rows(rounds: int, folder: Path) -> Iterator[Row]:
    """Measure each function on each size."""
    mcp = messages.unified()
    for jobs in (_writing_results, _writing_items, _writing_calls, _reading, _using_models):
        for size in _SIZES:
            for name, ours, theirs in jobs(mcp, size):
                yield faster(f"{name}, {size.name}", *calls(rounds, ours, theirs))
