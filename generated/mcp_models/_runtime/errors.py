"""JSON-RPC errors that stay short however large the bad message is."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from pydantic import ValidationError
from pydantic_core import ErrorDetails

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
MISSING_CAPABILITY = -32021
TOO_DEEP = "Nested too deeply"

_TITLES = {
    PARSE_ERROR: "Parse error",
    INVALID_REQUEST: "Invalid message",
    METHOD_NOT_FOUND: "Method not found",
    INVALID_PARAMS: "Invalid value",
}
_ERRORS_READ = 60
_VIOLATIONS_KEPT = 10
_LEVELS_MENDED = 16
_NOWHERE = object()
_PLAIN_KEY = re.compile(r"[A-Za-z_$][\w$]{0,59}")
# These are the types of all errors that a generated field gives.
_SHAPE_ERRORS = frozenset(
    [
        "bool_type",
        "dict_type",
        "float_type",
        "int_from_float",
        "int_type",
        "integer_type",
        "invalid_key",
        "list_type",
        "literal_error",
        "missing",
        "model_type",
        "never",
        "none_required",
        "number_type",
        "recursion_loop",
        "string_pattern_mismatch",
        "string_too_long",
        "string_too_short",
        "string_type",
        "string_unicode",
        "too_long",
        "too_short",
        "tuple_type",
        "union_arm",
    ]
)
_NO_OBJECT = "Input should be a valid object"
# Pydantic words these errors in Python's terms.
_REASONS = {
    "dict_type": _NO_OBJECT,
    "model_attributes_type": _NO_OBJECT,
    "model_type": _NO_OBJECT,
    "recursion_loop": TOO_DEEP,
}

Steps: TypeAlias = tuple[str | int, ...]
"""The keys and indexes that lead to a place in a JSON value."""


class Violation(NamedTuple):
    """One fault of a message, and its JSON path."""

    path: str
    reason: str


class ProtocolError(ValueError):
    """A message broke the protocol. `code`, `message` and `data` are JSON-RPC's."""

    violations: tuple[Violation, ...] = ()
    """The first few faults."""
    needs_response = True
    """Whether to answer. JSON-RPC never answers a notification or a response."""
    request_id: str | int | float | None = None
    """The id to answer under, if the message was a request with a valid one."""
    response_id: str | int | float | None = None
    """If the message was a response, the id of the request that it answered."""

    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(code, message, data)
        self.code = code
        self.message = message
        self.data = data

    def __str__(self) -> str:
        return self.message


def encodable(value: Any, levels: int = _LEVELS_MENDED) -> Any:
    """Write each half of a surrogate pair as its escape, since UTF-8 has no bytes for it."""
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if isinstance(value, dict) and levels:
        return {
            encodable(key, 0): encodable(held, levels - 1)
            for key, held in value.items()
        }
    if isinstance(value, (list, tuple)) and levels:
        return [encodable(held, levels - 1) for held in value]
    return value


def error_object(error: ProtocolError) -> dict[str, Any]:
    """Return the `error` of a response."""
    made = {"code": error.code, "message": error.message}
    if error.data is not None:
        made["data"] = error.data
    return made


def clip(text: str, longest: int = 160) -> str:
    """Cut the middle out of a long text."""
    half = longest // 2
    return text if len(text) <= longest else f"{text[:half]}...{text[-half:]}"


def json_path(steps: Steps) -> str:
    """Spell a place in a JSON value, such as `$.content[0].text`."""
    path = "$"
    for step in steps:
        if isinstance(step, str) and _PLAIN_KEY.fullmatch(step):
            path += f".{step}"
        else:
            path += f"[{json.dumps(clip(step, 60) if isinstance(step, str) else step)}]"
    return clip(path)


def refusal(code: int, faults: Sequence[tuple[Steps, str]]) -> ProtocolError:
    """Make the error for a message's faults. Its text names the first."""
    violations = []
    for steps, reason in faults[:_VIOLATIONS_KEPT]:
        violations.append(Violation(json_path(steps), clip(reason)))
    path, reason = violations[0]
    more = " (and more)" if len(violations) > 1 else ""
    error = ProtocolError(code, f"{_TITLES[code]} at {path}: {reason}{more}")
    error.violations = tuple(violations)
    return error


def fault(code: int, reason: str, *steps: str | int) -> ProtocolError:
    """Make the error for a single fault."""
    return refusal(code, [(steps, reason)])


def has_wrong_shape(errors: Sequence[ErrorDetails]) -> bool:
    """Tell whether a value fails the schema. If not, only the user's validators refused it."""
    return any(each["type"] in _SHAPE_ERRORS for each in errors)


def _has(value: object, step: str | int) -> bool:
    if isinstance(value, dict):
        return step in value
    return isinstance(value, list) and step in range(len(value))


def _locate(data: object, location: Steps, culprit: object) -> Steps:
    """Drop the labels of union arms, which Pydantic mixes into a location.

    A label can look like a key, so unless all the steps reach the culprit, this searches
    for those that do.
    """
    value: Any = data
    for step in location:
        value = value[step] if _has(value, step) else _NOWHERE
    if value is culprit:
        return location
    pending: list[tuple[Any, int, Steps]] = [(data, 0, ())]
    seen: set[tuple[int, int]] = set()
    longest: Steps = ()
    while pending:
        value, at, steps = pending.pop()
        for step in location[at:]:
            at += 1
            if _has(value, step):
                if (id(value), at) in seen:
                    break
                seen.add((id(value), at))
                pending.append((value, at, steps))
                value, steps = value[step], (*steps, step)
        else:
            if value is culprit:
                return steps
        longest = steps if len(steps) > len(longest) else longest
    return longest


def faults_of(
    error: ValidationError, data: object, prefix: Steps = ()
) -> list[tuple[Steps, str]]:
    """List a validation's faults by their place in the data, one for each place."""
    reasons: dict[Steps, list[str]] = {}
    for each in error.errors(include_url=False, include_context=False)[:_ERRORS_READ]:
        kind, location = each["type"], each["loc"]
        if kind == "missing":
            steps = _locate(data, location[:-1], each["input"]) + location[-1:]
        else:
            steps = _locate(data, location, each["input"])
        reason = _REASONS.get(kind, each["msg"])
        said = reasons.setdefault(prefix + steps, [])
        said.append(reason.removeprefix("Input should be ") if said else reason)
    # A union's arm that failed further in says more than one that had the wrong kind.
    for steps in list(reasons):
        for length in range(len(steps)):
            reasons.pop(steps[:length], None)
    return [(at, ", or ".join(dict.fromkeys(said))) for at, said in reasons.items()]
