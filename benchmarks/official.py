"""The calls that the official SDK makes to read and to write a message."""

from typing import Any

import mcp_types as sdk
from mcp_types import methods

_CALL_PARSERS: dict[tuple[str, bool], Any] = {
    ("client", True): methods.parse_client_request,
    ("client", False): methods.parse_client_notification,
    ("server", True): methods.parse_server_request,
    ("server", False): methods.parse_server_notification,
}


def dumped(model: Any) -> Any:
    """Dump a model as the SDK's sessions do."""
    return model.model_dump(by_alias=True, mode="json", exclude_none=True)


def sent(message: Any) -> bytes:
    """Dump a message as the SDK's stdio transport does."""
    text: str = message.model_dump_json(by_alias=True, exclude_unset=True)
    return text.encode()


def envelope(line: bytes) -> Any:
    """Read a line as the SDK's transports do."""
    return sdk.jsonrpc_message_adapter.validate_json(line, by_name=False)


def read_call(line: bytes, revision: str, sender: str = "client") -> Any:
    """Return a typed request or notification."""
    message = envelope(line)
    parse = _CALL_PARSERS[sender, isinstance(message, sdk.JSONRPCRequest)]
    return parse(message.method, revision, message.params)


def read_response(method: str, line: bytes, revision: str) -> Any:
    """Return a server's typed result, or its error."""
    message = envelope(line)
    if isinstance(message, sdk.JSONRPCError):
        return message.error
    return methods.parse_server_result(method, revision, message.result)


def response(method: str, id: int, result: Any, revision: str) -> Any:
    """Return the response for a server's result, which is a model or a dict."""
    data = result if isinstance(result, dict) else dumped(result)
    data = methods.serialize_server_result(method, revision, data)
    return sdk.JSONRPCResponse(jsonrpc="2.0", id=id, result=data)


def error_response(id: int, code: int, message: str, data: object = None) -> Any:
    """Return the response for an error."""
    details = {} if data is None else {"data": data}
    error = sdk.ErrorData(code=code, message=message, **details)
    return sdk.JSONRPCError(jsonrpc="2.0", id=id, error=error)


def call(typed: Any, id: int | None, stamp: dict[str, Any] | None = None) -> Any:
    """Return the message for a typed call, or for its dict. `stamp` goes into its `_meta`."""
    data = dict(typed) if isinstance(typed, dict) else dumped(typed)
    if stamp:
        params = data["params"] = {**data.get("params", {})}
        params["_meta"] = {**params.get("_meta", {}), **stamp}
    if id is None:
        return sdk.JSONRPCNotification(jsonrpc="2.0", **data)
    return sdk.JSONRPCRequest(jsonrpc="2.0", id=id, **data)
