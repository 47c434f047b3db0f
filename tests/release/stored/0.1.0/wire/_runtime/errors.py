"""JSON-RPC errors that stay short however large the bad message is."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from pydantic import ValidationError

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
MISSING_CAPABILITY = -32021

_TITLES = {
    PARSE_ERROR: "Parse error",
    INVALID_REQUEST: "Invalid message",
    METHOD_NOT_FOUND: "Method not found",
    INVALID_PARAMS: "Invalid value",
}
_ERRORS_READ = 60
_VIOLATIONS_KEPT = 10
_Steps = tuple[str | int, ...]


class Violation(NamedTuple):
    """One fault of a message, and its JSON path."""

    path: str
    reason: str


class ProtocolError(ValueError):
    """A message broke the protocol. `code`, `message` and `data` are JSON-RPC's."""

    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(code, message, data)
        self.code = code
        self.message = message
        self.data = data
        self.violations: tuple[Violation, ...] = ()
        """The first few faults."""
        self.request_id: str | int | float | None = None
        """The id to answer under, if the message was a request with a valid one."""
        self.response_id: str | int | float | None = None
        """The id of the call that has failed, if the message was a response."""

    def __str__(self) -> str:
        return self.message


def clip(text: str, longest: int = 160) -> str:
    """Cut the middle out of a long text."""
    half = longest // 2
    return text if len(text) <= longest else f"{text[:half]}...{text[-half:]}"


def _path(steps: _Steps) -> str:
    def step(part: str | int) -> str:
        if isinstance(part, str) and re.fullmatch(r"[A-Za-z_$][\w$]{0,59}", part):
            return f".{part}"
        return f"[{json.dumps(clip(part, 60) if isinstance(part, str) else part)}]"

    return clip("$" + "".join(map(step, steps)))


def refusal(code: int, faults: Sequence[tuple[_Steps, str]]) -> ProtocolError:
    """Make the error for a message's faults. Its text names the first."""
    kept = faults[:_VIOLATIONS_KEPT]
    violations = tuple(Violation(_path(steps), clip(why)) for steps, why in kept)
    first, more = violations[0], " (and more)" * (len(faults) > 1)
    error = ProtocolError(
        code, f"{_TITLES[code]} at {first.path}: {first.reason}{more}"
    )
    error.violations = violations
    return error


def _locate(data: object, location: _Steps, culprit: object) -> _Steps:
    """Drop the names of union arms, which Pydantic mixes into a location."""
    pending: list[tuple[Any, int, _Steps]] = [(data, 0, ())]
    seen: set[tuple[int, int]] = set()
    longest: _Steps = ()
    while pending:
        value, at, steps = pending.pop()
        longest = max(longest, steps, key=len)
        if at == len(location):
            if value is culprit:
                return steps
        elif (id(value), at) not in seen:
            seen.add((id(value), at))
            part = location[at]
            pending.append((value, at + 1, steps))
            is_item = isinstance(value, list) and part in range(len(cast(Any, value)))
            if is_item or (isinstance(value, dict) and part in value):
                pending.append((cast(Any, value)[part], at + 1, (*steps, part)))
    return longest


def faults_of(
    error: ValidationError, data: object, prefix: _Steps = ()
) -> list[tuple[_Steps, str]]:
    """List a validation's faults by their place in the data, one for each place."""
    reasons: dict[_Steps, list[str]] = {}
    for fault in error.errors(include_url=False, include_context=False)[:_ERRORS_READ]:
        location, missing = fault["loc"], fault["type"] == "missing"
        steps = _locate(data, location[:-1] if missing else location, fault["input"])
        reason = (
            "Nested too deeply" if fault["type"] == "recursion_loop" else fault["msg"]
        )
        reason = re.sub(
            r"valid dictionary( or instance of \w+| or object to .*)?",
            "valid object",
            reason,
        )
        reasons.setdefault((*prefix, *steps, *location[-1:] * missing), []).append(
            reason
        )
    found: list[tuple[_Steps, str]] = []
    for steps, (first, *others) in reasons.items():
        # The arms of a union that did not even have the right kind say nothing useful.
        if not any(other[: len(steps)] == steps != other for other in reasons):
            rest = (other.removeprefix("Input should be ") for other in others)
            found.append((steps, ", or ".join(dict.fromkeys([first, *rest]))))
    return found
