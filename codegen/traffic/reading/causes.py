"""Says why a file holds no traffic that can be read, and how to get the messages out of it."""

import contextlib
import json
import os
import re
import shlex
from collections.abc import Sequence

from codegen.errors import InputError, Problem, Span
from codegen.model.types import Json
from codegen.traffic.reading import entries
from codegen.traffic.reading.entries import Entry

_HAR = re.compile(r'\{\s*"log"\s*:\s*\{')
# A browser also records pages and scripts, and may encode a body.
_HAR_BODIES = (
    ".log.entries[] | .request.postData, .response.content"
    ' | if .encoding == "base64" then .text // "" | @base64d else .text end | strings'
    r' | select(test("^\\s*([{[:]|event:|data:|id:|retry:)") and contains("\"jsonrpc\""))'
    r' | . + "\n"'
)
_MESSAGE_PATTERN = '{.*"jsonrpc".*}'
# Node.js loggers add such as ` { metadata: undefined }`. None of these characters is special to sed.
_BRACED_SUFFIX = re.compile(r" \{[\w :,=-]*\}$", re.ASCII)
_MOST_SELECTORS = 10
_KEYS_OF_RESULTS = frozenset(
    ["capabilities", "completion", "content", "contents", "messages", "prompts", "resources"]
    + ["resourceTemplates", "resultType", "tools"]
)
# In an event stream a result needs no request, and is judged by its keys.
_WRAP_RESULT = r'"data: \({jsonrpc: "2.0", id: 1, result: .} | tojson)\n"'
_NO_MESSAGES = (
    "this holds no JSON-RPC messages; "
    "a log is JSON Lines, a captured event stream or one JSON array"
)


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
        return first, _advise("this is a HAR file", ["jq", "-r", _HAR_BODIES])
    if first.text == "{":
        return first, _indented_cause(start)
    for entry in start:
        if any(entries.wrapped_messages(entry.value)):
            return entry, _wrapper_cause(start, is_array=is_array)
        if entry.fault and not entry.text.startswith("{") and '"jsonrpc"' in _braced(entry.text):
            return entry, _prefix_cause(entry)
    return first, _bare_cause(first.value)


def _indented_cause(lines: Sequence[Entry]) -> str:
    """Look at the first records, since they may be messages or only hold some."""
    text = "".join(entry.text for entry in lines)
    records: list[Entry] = []
    with contextlib.suppress(ValueError, RecursionError):
        while len(records) < _MOST_SELECTORS:
            value, end = json.JSONDecoder().raw_decode(text)
            records.append(Entry(0, text[:end], value))
            text = text[end:]
    if not records:
        # The first record is longer than what was read, so only its start can tell.
        records.append(entries.parse(text, 0))
    if records[0].is_traffic:
        return _advise("this is indented JSON", ["jq", "-c", "."])
    if any(entries.wrapped_messages(records[0].value)):
        return _wrapper_cause(records, is_array=False)
    return _bare_cause(records[0].value)


def _bare_cause(value: Json) -> str:
    if isinstance(value, dict) and not _KEYS_OF_RESULTS.isdisjoint(value):
        return _advise("this is a result without its JSON-RPC envelope", ["jq", "-r", _WRAP_RESULT])
    return _NO_MESSAGES


def _wrapper_cause(records: Sequence[Entry], *, is_array: bool) -> str:
    """Select every place that holds a message. Those of requests come before their answers'."""
    places = [place for record in records for place in entries.wrapped_messages(record.value)]
    places.sort(key=lambda place: not _is_call(place[1]))
    paths = [_jq_steps((None, *keys) if is_array else keys) for keys, _ in places]
    outer = [str(step) for step in os.path.commonprefix([path[:-1] for path in paths])]
    selectors = list(dict.fromkeys("." + "".join(path[len(outer) :]) for path in paths))
    program = f"{', '.join(selectors[:_MOST_SELECTORS])} | values"
    command = ["jq", "-rc", f".{''.join(outer)} | {program}" if outer else program]
    return _advise("each message is wrapped in another object", command)


def _is_call(message: Json) -> bool:
    return "method" in message if isinstance(message, dict) else '"method"' in str(message)


def _jq_steps(keys: Sequence[str | None]) -> tuple[str, ...]:
    return tuple("[]?" if key is None else f"[{json.dumps(key)}]?" for key in keys)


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
