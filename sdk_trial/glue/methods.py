"""The SDK's method tables and its checks for each version, from the generated package."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from types import MappingProxyType
from typing import Any, Literal, TypeAlias, TypeGuard, get_args

from pydantic import TypeAdapter, ValidationError
from pydantic_core import PydanticCustomError

from . import _types, _wire
from ._wire import unified

_Key: TypeAlias = tuple[str, str]
_Table: TypeAlias = Mapping[_Key, Any]
_Json: TypeAlias = Mapping[str, Any]
_LAST_WITH_HANDSHAKE = "2025-11-25"
_TOLERATED = frozenset(["inputSchema", "outputSchema", _types.SERVER_INFO_META_KEY])
# The SDK leaves the methods of core tasks to its users' own handlers.
_METHODS = {name: each for name, each in unified.METHODS.items() if "tasks/" not in name}


class _Rows(Mapping[_Key, Any]):
    """A release's own class for each method and version. It is imported when it is asked for."""

    def __init__(self, sender: str, kind: str, part: str) -> None:
        self._part = part
        self._keys = {
            (name, version): None
            for name, method in _METHODS.items()
            for version in method.revisions
            if method.kind == kind
            and method.is_sent_in(version)
            and sender in method.senders_in(version)
        }

    def __getitem__(self, key: _Key) -> Any:
        if key not in self._keys:
            raise KeyError(key)
        # The SDK has one set of classes for all versions with a handshake.
        release = _wire.revision(max(key[1], _LAST_WITH_HANDSHAKE))
        return getattr(release.METHODS[key[0]], self._part)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[_Key]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


CLIENT_REQUESTS: _Table = MappingProxyType(_Rows("client", "request", "message"))
CLIENT_NOTIFICATIONS: _Table = MappingProxyType(_Rows("client", "notification", "message"))
CLIENT_RESULTS: _Table = MappingProxyType(_Rows("server", "request", "result"))
SERVER_REQUESTS: _Table = MappingProxyType(_Rows("server", "request", "message"))
SERVER_NOTIFICATIONS: _Table = MappingProxyType(_Rows("server", "notification", "message"))
SERVER_RESULTS: _Table = MappingProxyType(_Rows("client", "request", "result"))
SPEC_CLIENT_METHODS = frozenset(name for name, _ in CLIENT_REQUESTS)
SPEC_CLIENT_NOTIFICATION_METHODS = frozenset(name for name, _ in CLIENT_NOTIFICATIONS)

_REQUESTS = {name: each for name, each in _METHODS.items() if each.results}
MONOLITH_REQUESTS: Mapping[str, Any] = MappingProxyType(
    {name: each.message for name, each in _REQUESTS.items()}
)
MONOLITH_NOTIFICATIONS: Mapping[str, Any] = MappingProxyType(
    {name: each.message for name, each in _METHODS.items() if not each.results}
)
MONOLITH_RESULTS: Mapping[str, Any] = MappingProxyType(
    {
        n: _types.EmptyResult if m.result is unified.Result else m.result
        for n, m in _REQUESTS.items()
    }
)
INPUT_REQUIRED_METHODS = frozenset(n for n, m in _REQUESTS.items() if "input_required" in m.results)
CacheableMethod = Literal[
    "prompts/list",
    "resources/list",
    "resources/read",
    "resources/templates/list",
    "server/discover",
    "tools/list",
]
CACHEABLE_METHODS: frozenset[str] = frozenset(get_args(CacheableMethod))


def is_input_required(result: Any) -> TypeGuard[_types.InputRequiredResult | dict[str, Any]]:
    tag = result.get("resultType") if isinstance(result, Mapping) else None
    return tag == "input_required" or isinstance(result, unified.InputRequiredResult)


@cache
def _adapter(row: Any) -> TypeAdapter[Any]:
    return TypeAdapter(row)


def _check_method(method: str, version: str, surface: _Table) -> None:
    if version not in unified.REVISIONS:
        raise ValueError(f"{version!r} is no known protocol version")
    if (method, version) not in surface:
        raise KeyError((method, version))


def _validate(row: Any, value: Any, parse: Callable[[], Any]) -> None:
    """The row's class decides, and raises the errors that the SDK's callers catch.

    The SDK takes a boolean as a property's schema, and a malformed `serverInfo`. So does our
    parser, which therefore decides if the row has refused nothing else.
    """
    try:
        _adapter(row).validate_python(value, by_name=False)
    except ValidationError as error:
        if any(_TOLERATED.isdisjoint(each["loc"]) for each in error.errors()):
            raise
        try:
            parse()
        except unified.ProtocolError:
            raise error from None


def _body(method: str, params: _Json | None) -> dict[str, Any]:
    return {"method": method} if params is None else {"method": method, "params": params}


def _validate_call(method: str, version: str, params: _Json | None, *, surface: _Table) -> None:
    _check_method(method, version, surface)
    message = {"jsonrpc": "2.0", "id": 0, **_body(method, params)}
    parse = partial(unified.parse_params, method, params, revision=version)
    _validate(surface[method, version], message, parse)


def _validate_result(method: str, version: str, data: _Json, *, surface: _Table) -> None:
    _check_method(method, version, surface)
    parse = partial(unified.parse_result, method, data, revision=version)
    _validate(surface[method, version], data, parse)


def _as_monolith(method: str, value: _Json, monolith: Mapping[str, Any]) -> Any:
    if method not in monolith:
        raise RuntimeError(f"inconsistent extension maps: the monolith lacks {method!r}")
    return _adapter(monolith[method]).validate_python(value, by_name=False)


def _parse_call(
    method: str, version: str, params: _Json | None, *, surface: _Table, monolith: Mapping[str, Any]
) -> Any:
    _validate_call(method, version, params, surface=surface)
    return _as_monolith(method, _body(method, params), monolith)


def _parse_result(
    method: str, version: str, data: _Json, *, surface: _Table, monolith: Mapping[str, Any]
) -> Any:
    _validate_result(method, version, data, surface=surface)
    return _as_monolith(method, data, monolith)


def serialize_server_result(
    method: str, version: str, data: _Json, *, surface: _Table = SERVER_RESULTS
) -> dict[str, Any]:
    _check_method(method, version, surface)
    try:
        line = unified.encode_response(0, dict(data), revision=version, method=method)
    except unified.ProtocolError as error:
        fault = PydanticCustomError("protocol", "{text}", {"text": error.message})
        raise ValidationError.from_exception_data(
            method, [{"type": fault, "input": data}]
        ) from None
    result = json.loads(line)["result"]
    # The SDK sends every key of these two objects, to a peer of any version.
    for key in ("_meta", "capabilities"):
        if data.get(key) and (key == "_meta" or key in result):
            result[key] = {**data[key], **result.get(key, {})}
    return result


validate_client_request = partial(_validate_call, surface=CLIENT_REQUESTS)
validate_client_notification = partial(_validate_call, surface=CLIENT_NOTIFICATIONS)
validate_client_result = partial(_validate_result, surface=CLIENT_RESULTS)
validate_server_result = partial(_validate_result, surface=SERVER_RESULTS)
_parse_request = partial(_parse_call, monolith=MONOLITH_REQUESTS)
_parse_notification = partial(_parse_call, monolith=MONOLITH_NOTIFICATIONS)
parse_client_request = partial(_parse_request, surface=CLIENT_REQUESTS)
parse_server_request = partial(_parse_request, surface=SERVER_REQUESTS)
parse_client_notification = partial(_parse_notification, surface=CLIENT_NOTIFICATIONS)
parse_server_notification = partial(_parse_notification, surface=SERVER_NOTIFICATIONS)
parse_client_result = partial(_parse_result, surface=CLIENT_RESULTS, monolith=MONOLITH_RESULTS)
parse_server_result = partial(_parse_result, surface=SERVER_RESULTS, monolith=MONOLITH_RESULTS)

__all__ = [
    "CACHEABLE_METHODS",
    "CLIENT_NOTIFICATIONS",
    "CLIENT_REQUESTS",
    "CLIENT_RESULTS",
    "INPUT_REQUIRED_METHODS",
    "MONOLITH_NOTIFICATIONS",
    "MONOLITH_REQUESTS",
    "MONOLITH_RESULTS",
    "SERVER_NOTIFICATIONS",
    "SERVER_REQUESTS",
    "SERVER_RESULTS",
    "SPEC_CLIENT_METHODS",
    "SPEC_CLIENT_NOTIFICATION_METHODS",
    "CacheableMethod",
    "is_input_required",
    "parse_client_notification",
    "parse_client_request",
    "parse_client_result",
    "parse_server_notification",
    "parse_server_request",
    "parse_server_result",
    "serialize_server_result",
    "validate_client_notification",
    "validate_client_request",
    "validate_client_result",
    "validate_server_result",
]
