"""Reads JSON Lines, and server-sent events. HTTP responses may mix the two, between headers."""

import re
from collections.abc import Iterable, Iterator

from codegen.traffic.reading import entries
from codegen.traffic.reading.entries import Entry

# Files that were joined with `cat` have a byte order mark at the start of each part.
PADDING = " \t\n\ufeff"

_STATUS_LINE = r"HTTP/[\d.]+ \d{3}[\w ]*$"
_STARTS_EVENTS = re.compile(rf"data: *[{{\[]|event: *\w+$|{_STATUS_LINE}")
# A JSON body has no line end, so the next response that is appended starts on its line.
_NEXT_RESPONSE = re.compile(_STATUS_LINE)


class _Event:
    """The fields of the server-sent event that is being read."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._is_message = True
        self._data: list[str] = []
        self._first_line = 0
        self._size = 0

    def read(self, text: str, line: int) -> Iterator[Entry]:
        """Take a line. Comments, ids and HTTP headers say nothing about the messages."""
        field, _, value = text.partition(":")
        value = value.strip()
        if field == "event":
            self._is_message = value in ("message", "")
        elif field == "data" and value and self._is_message:
            yield from self._read_data(value, line)

    def end(self) -> Iterator[Entry]:
        """Finish the event, as a blank line does."""
        if self._is_message:
            yield from self._joined_data()
        self._is_message, self._data, self._size = True, [], 0

    def _read_data(self, text: str, line: int) -> Iterator[Entry]:
        # A whole message needs no blank line after it, since `grep ^data:` drops those.
        entry = entries.parse(text, line, is_event=True)
        if isinstance(entry.value, dict) and "jsonrpc" in entry.value:
            yield from self._joined_data()
            yield entry
            return
        if not self._data:
            self._first_line = line
        self._data.append(text)
        self._size += len(text)
        if self._size > entries.LONGEST_MESSAGE:
            raise entries.too_long(self._file, self._first_line)

    def _joined_data(self) -> Iterator[Entry]:
        if self._data:
            yield entries.parse("\n".join(self._data), self._first_line, is_event=True)
        self._data, self._size = [], 0


def read(lines: Iterable[str], first_line: int, file: str) -> Iterator[Entry]:
    """Yield an entry for each line of JSON, and for each event."""
    event: _Event | None = None
    for number, line in enumerate(lines, first_line):
        if len(line) > entries.LONGEST_MESSAGE:
            raise entries.too_long(file, number)
        text = line.strip(PADDING)
        is_bare_json = text.startswith(("{", "["))
        if event is None and not is_bare_json and _STARTS_EVENTS.match(text):
            event = _Event(file)
        if event is None:
            if text:
                yield entries.parse(text, number)
        elif text and not is_bare_json:
            yield from event.read(text, number)
        else:
            yield from event.end()
            if text:
                yield entries.parse(_NEXT_RESPONSE.sub("", text), number, is_event=True)
    if event is not None:
        yield from event.end()
