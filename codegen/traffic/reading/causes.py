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
_MESSAGE_PATTERN = '{.*"jsonrpc".*}'
# Node.js loggers add such as ` { metadata: undefined }`. None of these characters is special to sed.
_BRACED_SUFFIX = re.compile(r" \{[\w :,=-]*\}$", re.ASCII)
_MOST_SELECTORS = 10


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
        return first, _advise("this is a HAR file", ["jq", "-r", f'{_HAR_BODIES} | . + "\\n"'])
    if first.text == "{":
        return first, _advise("this is indented JSON", ["jq", "-c", "."])
    for entry in start:
        if any(entries.wrapped_messages(entry.value)):
            return entry, _wrapper_cause(start, is_array=is_array)
        if entry.fault and not entry.text.startswith("{") and '"jsonrpc"' in _braced(entry.text):
            return entry, _prefix_cause(entry)
    return first, (
        "this holds no JSON-RPC messages; "
        "a log is JSON Lines, a captured event stream or one JSON array"
    )


def _wrapper_cause(records: Sequence[Entry], *, is_array: bool) -> str:
    """Select every place that holds a message, since requests and answers may each have one."""
    places = [keys for record in records for keys in entries.wrapped_messages(record.value)]
    selectors = [_jq_selector(keys) for keys in dict.fromkeys(places)]
    program = f"{', '.join(selectors[:_MOST_SELECTORS])} | values"
    command = ["jq", "-rc", f".[] | {program}" if is_array else program]
    return _advise("each message is wrapped in another object", command)


def _jq_selector(keys: Sequence[str]) -> str:
    names = [key if key.isascii() and key.isidentifier() else json.dumps(key) for key in keys]
    return "." + " | objects | .".join(names)


def _braced(text: str) -> str:
    return text[text.find("{") : text.rfind("}") + 1]


def _prefix_cause(entry: Entry) -> str:
    cause = "each message has a prefix or other text around it"
    extract = ["grep", "-o", _MESSAGE_PATTERN]
    text = _braced(entry.text)
    if entries.parse(text, entry.line).fault is None:
        return _advise(cause, extract)
    suffix = _BRACED_SUFFIX.search(entry.text)
    if suffix and entries.parse(text.removesuffix(suffix[0]), entry.line).fault is None:
        return _advise(cause, ["sed", f"s/{suffix[0]}[[:space:]]*$//"], extract)
    return f"{cause}; remove that text, so that a line holds only its message"


def _advise(cause: str, first: Sequence[str], *further: Sequence[str]) -> str:
    steps = [f"{shlex.join(first)} FILE", *map(shlex.join, further), "mcp-typegen validate -"]
    return f"{cause}; to check its messages, run: {' | '.join(steps)}"
