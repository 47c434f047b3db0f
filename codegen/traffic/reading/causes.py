"""Says why a file holds no traffic that can be read, and how to get the messages out of it."""

import json
import re
import shlex
from collections.abc import Sequence

from codegen.errors import InputError, Problem, Span
from codegen.traffic.reading import entries
from codegen.traffic.reading.entries import Entry

_HAR = re.compile(r'\{\s*"log"\s*:\s*\{')
_HAR_BODIES = ".log.entries[] | .request.postData.text, .response.content.text | values"


def not_traffic(start: Sequence[Entry], file: str, *, is_array: bool) -> InputError:
    """Make the one error for a file whose first entries are these, and are no messages."""
    entry, cause = _cause(start, is_array=is_array)
    shown = entry.text.partition("\n")[0] if entries.is_utf8(entry.text) else ""
    return InputError(Problem(cause, Span(file, entry.line, 1, shown)))


def _cause(start: Sequence[Entry], *, is_array: bool) -> tuple[Entry, str]:
    first = start[0]
    if "\0" in first.text or not entries.is_utf8(first.text):
        return first, "not UTF-8 text; save the file as UTF-8, and uncompressed"
    if _HAR.match("".join(entry.text[:100] for entry in start[:3])):
        return first, _advise("this is a HAR file", "jq", "-r", f'{_HAR_BODIES} | . + "\\n"')
    if first.text == "{":
        return first, _advise("this is indented JSON", "jq", "-c", ".")
    for entry in start:
        if isinstance(entry.value, dict) and (key := entries.wrapping_key(entry.value)):
            select = f".{key}" if key.isascii() and key.isidentifier() else f".[{json.dumps(key)}]"
            program = f".[] | {select} | values" if is_array else f"{select} | values"
            return entry, _advise("each message is wrapped in another object", "jq", "-rc", program)
        braced = entry.text[entry.text.find("{") : entry.text.rfind("}") + 1]
        if entry.fault and not entry.text.startswith("{") and '"jsonrpc"' in braced:
            return entry, _prefix_cause(entries.parse(braced, entry.line))
    return first, (
        "this holds no JSON-RPC messages; "
        "a log is JSON Lines, a captured event stream or one JSON array"
    )


def _prefix_cause(braced: Entry) -> str:
    cause = "each message has a prefix or other text around it"
    if braced.fault:
        return f"{cause}; remove that text, so that a line holds only its message"
    return _advise(cause, "grep", "-o", '{.*"jsonrpc".*}')


def _advise(cause: str, *command: str) -> str:
    return (
        f"{cause}; to check its messages, run: {shlex.join(command)} FILE | mcp-typegen validate -"
    )
