"""One piece of a log: a JSON value, or text that should have been one."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pydantic_core import from_json

from codegen.errors import InputError
from codegen.model.types import Json
from codegen.traffic.findings import Remark, Rule, show

LONGEST_MESSAGE = 64 << 20
"""In characters."""

_STARTS_MESSAGE = re.compile(r"""\{\s*["']?(jsonrpc|id|method|result|error)\b""")
_ERROR_PLACE = re.compile(r"at line (\d+) column (\d+)$")
_QUOTED_BYTES = 20
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


class Entry(NamedTuple):
    """The text of what should be a message or a batch, and what it holds."""

    line: int
    text: str
    value: Json = None
    fault: Remark | None = None
    """Why the text could not be read as JSON."""
    position: int | None = None
    """Its place in an array that is written on one line."""
    is_event: bool = False
    """Whether it came in an event stream or in the body of an HTTP response."""

    @property
    def is_traffic(self) -> bool:
        """Whether it was meant as a message or a batch, however wrong it is."""
        if self.fault:
            return _STARTS_MESSAGE.match(self.text) is not None
        return _looks_like_traffic(self.value)

    @property
    def is_broken_request(self) -> bool:
        """Whether it cannot be read, but has the keys of a request."""
        return self.fault is not None and '"method"' in self.text and '"id"' in self.text


def parse(text: str, line: int, *, is_event: bool = False) -> Entry:
    """Read strict JSON, which has no NaN and no half of a surrogate pair."""
    try:
        return Entry(line, text, from_json(text, allow_inf_nan=False), None, None, is_event)
    except (ValueError, TypeError) as error:
        return Entry(line, text, fault=_fault(text, str(error)), is_event=is_event)


def is_utf8(text: str) -> bool:
    """Tell whether all the bytes of a text could be decoded."""
    return _UNDECODED_BYTE.search(text) is None


def _looks_like_traffic(value: Json) -> bool:
    if isinstance(value, list):
        return not value or any(
            isinstance(item, dict) and _looks_like_traffic(item) for item in value
        )
    if not isinstance(value, dict):
        return False
    if "jsonrpc" in value:
        return True
    is_response = "id" in value and ("result" in value or "error" in value)
    return (is_response or "method" in value) and not any(map(_is_held_message, value.values()))


def wrapped_messages(value: Json) -> Iterator[tuple[tuple[str | None, ...], Json]]:
    """Yield each message in a logger's record, with the keys that lead to it. None is any item."""
    members: Iterable[tuple[str | None, Json]] = ()
    if isinstance(value, dict):
        members = value.items()
    elif isinstance(value, list):
        members = ((None, item) for item in value)
    for key, held in members:
        if _is_held_message(held):
            yield (key,), held
        else:
            yield from (((key, *keys), message) for keys, message in wrapped_messages(held))


def _is_held_message(value: Json) -> bool:
    if isinstance(value, str):
        return value.startswith(("{", "event:", "data:", "id:")) and '"jsonrpc"' in value
    return isinstance(value, dict) and "jsonrpc" in value


def too_long(file: str, line: int) -> InputError:
    """Make the error for a message that is past the limit."""
    return InputError(
        f"line {line} of {file} is larger than the limit of {LONGEST_MESSAGE >> 20} MiB"
    )


def _fault(text: str, error: str) -> Remark:
    if not is_utf8(text):
        return Rule.TEXT.violation("this is not UTF-8, as every message must be")
    if error.startswith("recursion limit"):
        return Rule.TEXT.violation("this is nested too deeply for peers to read")
    if not text.startswith("{"):
        return Rule.TEXT.violation("this is not JSON", detail=f": {show(text)}")
    if text == "{":
        return Rule.TEXT.violation(
            "this is not JSON", detail=": a message must be written on one line"
        )
    if "surrogate" in error or "end of hex escape" in error:
        return Rule.TEXT.violation(
            "a string has half of a surrogate pair", detail=_place(text, error)
        )
    cause = error.partition(" at line ")[0]
    return Rule.TEXT.violation("this is not JSON", detail=f": {cause}{_place(text, error)}")


def _place(text: str, error: str) -> str:
    """Quote the text around the place that the parser names, since a line can be very long."""
    place = _ERROR_PLACE.search(error)
    if place is None:
        return ""
    line = text.split("\n")[int(place[1]) - 1].encode()
    column = int(place[2])
    around = line[max(column - _QUOTED_BYTES, 0) : column + _QUOTED_BYTES]
    return f" at column {column}, in: {around.decode(errors='ignore')}"
