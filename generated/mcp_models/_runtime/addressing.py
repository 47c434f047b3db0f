"""Works out what the receiver of a bad message should do: whether to answer, and under which id."""

import json
import re
from typing import Any

from .decoding import ENCODED, as_dict
from .errors import PARSE_ERROR, ProtocolError

_STRING_OR_BRACKET = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[\[\]{}]', re.DOTALL)


def address(error: ProtocolError, message: Any) -> None:
    """Record that on the error. `message` is a JSON value, or text that could not be decoded."""
    if error.code == PARSE_ERROR and isinstance(message, ENCODED):
        is_cut_short = "EOF while parsing" in error.message
        message = None if is_cut_short else _outline(message)
    elif type(message) is not dict:
        message = as_dict(message)
    if isinstance(message, list) and message:
        error.needs_response = any(map(_needs_response, message))
        return
    error.needs_response = _needs_response(message)
    if isinstance(message, dict) and _can_be_sent_back(id := message.get("id")):
        if _is_response(message):
            error.response_id = id
        else:
            error.request_id = id


def _is_response(message: dict[str, Any]) -> bool:
    return "method" not in message and ("result" in message or "error" in message)


def _needs_response(message: object) -> bool:
    """Tell whether JSON-RPC answers a bad message: all but notifications and responses."""
    if not isinstance(message, dict):
        return True
    is_call = isinstance(message.get("method"), str)
    return "id" in message if is_call else not _is_response(message)


def _can_be_sent_back(id: Any) -> bool:
    if type(id) is str:
        return id.encode(errors="replace").decode() == id
    return type(id) is int or (type(id) is float and id.is_integer())


def _outline(data: bytes | bytearray | str) -> Any:
    """Read the outer keys of a message, or of a batch's members, that could not be decoded.

    What lies deeper is left out, and with it most faults. Returns None if that does not help.
    """
    text = data if isinstance(data, str) else data.decode(errors="surrogateescape")
    outer_levels = 2 if text.lstrip().startswith("[") else 1
    pieces, start, depth = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[0] in ("[", "{"):
            depth += 1
            if depth == outer_levels + 1:
                pieces.append(text[start : token.start()])
        elif token[0] in ("]", "}"):
            depth -= 1
            if depth == outer_levels:
                start = token.end()
    try:
        return json.loads("{}".join([*pieces, text[start:]]), strict=False)
    except (ValueError, RecursionError):
        return None
