"""The SDK's method tables and its checks for each version, from the generated package."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal

from pydantic import ValidationError
from pydantic_core import PydanticCustomError

from . import _wire
from ._wire import unified

# The SDK leaves the methods of core tasks to its users' own handlers.
_METHODS = {name: each for name, each in unified.METHODS.items() if "tasks/" not in name}
MONOLITH_REQUESTS = {n: each.message for n, each in _METHODS.items() if each.results}
MONOLITH_NOTIFICATIONS = {n: each.message for n, each in _METHODS.items() if not each.results}
_SENT = {(n, r, by) for n, m in _METHODS.items() for r in m.revisions for by in m.senders_in(r)}
_BY_CLIENT = {name for name, _, sender in _SENT if sender == "client"}
SPEC_CLIENT_METHODS = frozenset(_BY_CLIENT & MONOLITH_REQUESTS.keys())
SPEC_CLIENT_NOTIFICATION_METHODS = frozenset(_BY_CLIENT & MONOLITH_NOTIFICATIONS.keys())
SERVER_NOTIFICATIONS = {(n, r) for n, r, by in _SENT if by == "server" and not _METHODS[n].results}
_RESULTS = {name: _METHODS[name].results for name in MONOLITH_REQUESTS}
INPUT_REQUIRED_METHODS = frozenset(n for n, types in _RESULTS.items() if "input_required" in types)
CACHEABLE_METHODS = frozenset(
    n for n, types in _RESULTS.items() if issubclass(types["complete"], unified.CacheableResult)
)
CacheableMethod = Literal[*sorted(CACHEABLE_METHODS)]


class _ResultsByVersion:
    def get(self, key: tuple[str, str]) -> Any:
        name, version = key
        is_sent = (name, version, "client") in _SENT
        return _wire.revision(version).METHODS[name].result if is_sent else None


SERVER_RESULTS = _ResultsByVersion()


def is_input_required(result: object) -> bool:
    tag = result.get("resultType") if isinstance(result, Mapping) else None
    return tag == "input_required" or isinstance(result, unified.InputRequiredResult)


def _checked(function: Callable[..., Any], sender: str, name: str, version: str, value: Any) -> Any:
    """Call one of our functions, and raise the errors that the SDK's callers catch."""
    if (name, version, sender) not in _SENT or version in _METHODS[name].embedded_in:
        raise KeyError((name, version))
    try:
        return function(name, value, revision=version)
    except unified.ProtocolError as error:
        fault = PydanticCustomError("protocol", "{text}", {"text": error.message})
        raise ValidationError.from_exception_data(name, [{"type": fault, "input": value}]) from None


def _message(name: str, params: Any, revision: str) -> Any:
    return _METHODS[name].message(params=unified.parse_params(name, params, revision=revision))


def _core_result(name: str, result: Any, revision: str) -> None:
    # The SDK's own extensions read the results that have other tags.
    is_core = result.get("resultType") in (None, "complete", "input_required")
    if is_core or revision < "2026-07-28":
        unified.parse_result(name, result, revision=revision)


def _result(name: str, result: Any, revision: str) -> Any:
    return json.loads(unified.encode_response(0, result, revision=revision, method=name))["result"]


validate_client_request = partial(_checked, unified.parse_params, "client")
validate_client_notification = validate_client_request
parse_server_request = parse_server_notification = partial(_checked, _message, "server")
validate_client_result = partial(_checked, unified.parse_result, "server")
validate_server_result = partial(_checked, _core_result, "client")
serialize_server_result = partial(_checked, _result, "client")
__all__ = [name for name in dir() if not name.startswith("_")]
