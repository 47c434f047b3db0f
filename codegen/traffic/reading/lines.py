"""Reads JSON Lines, and server-sent events. HTTP responses may mix the two, between headers.

A server may print anything on standard output, also a line that looks like a field of an event or
like the start of a response. So such a line is held back until later ones show what it is.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from codegen.traffic.findings import Rule
from codegen.traffic.reading import entries
from codegen.traffic.reading.entries import Entry

# Files that were joined with `cat` have a byte order mark at the start of each part.
PADDING = " \t\n\ufeff"

# A body may have no line end, so the next response that is appended starts on its line.
_STATUS_LINE = re.compile(r"HTTP/[\d.]+ (\d{3})[\w '-]*$")
_HEADER = re.compile(r"([\w.-]+):(.*)")
_FIELD = re.compile(r"(data|event|id|retry|):(.*)")
_EVENT_STREAM = "text/event-stream"
_MOST_HELD_LINES = 1000
_OUTSIDE_DATA = Rule.TEXT.violation("in an event stream, a client reads only what follows data:")


@dataclass(slots=True)
class _Event:
    """The fields of the server-sent event that is being read."""

    type: str | None = None
    data: list[str] = field(default_factory=list)
    line: int = 0
    size: int = 0
    whole: Entry | None = None
    """Its first line of data, if that is a message by itself."""


@dataclass(slots=True)
class _Response:
    """The HTTP response that is being read."""

    status: str
    content_type: str = ""
    is_in_body: bool = False
    has_message: bool = False

    @property
    def may_hold_other_text(self) -> bool:
        """Whether text in its body is no fault: `Accepted`, a page of HTML, an unknown field."""
        is_json = not self.content_type or "json" in self.content_type
        return self.status != "200" or not is_json


class _Reader:
    """What the lines so far have shown about the next."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._held: list[tuple[str, int]] = []
        self._event: _Event | None = None
        self._response: _Response | None = None
        self._has_seen_http = False

    def read(self, text: str, line: int) -> Iterator[Entry]:
        """Take a line that is not blank."""
        response = self._response
        if text.startswith(("{", "[")):
            yield from self._read_json(text, line)
        elif response and not response.is_in_body and (header := _HEADER.match(text)):
            if header[1].lower() == "content-type":
                response.content_type = header[2].lower()
            yield from self._hold(text, line)
        elif named := _FIELD.match(text):
            yield from self._read_field(named[1], named[2].strip(), text, line)
        elif status := (_STATUS_LINE.search if response else _STATUS_LINE.match)(text):
            yield from self.end()
            self._response = _Response(status[1])
            yield from self._hold(text, line)
        elif not (response and response.is_in_body and response.may_hold_other_text):
            yield from self.end()
            yield entries.parse(text, line, is_event=self._has_seen_http)

    def read_blank(self) -> Iterator[Entry]:
        """Take a blank line, which ends an event or the headers of a response."""
        if self._response and not self._response.is_in_body:
            self._response.is_in_body = True
            self._confirm()
        elif self._event and self._event.type is None:
            # A stream is kept alive with comments.
            self._held.clear()
        yield from self.end()

    def end(self) -> Iterator[Entry]:
        """Finish what was begun. Lines that are still held were part of nothing."""
        event, self._event = self._event, None
        if self._response and not self._response.is_in_body:
            if self._response.content_type or (self._has_seen_http and len(self._held) > 1):
                self._confirm()
            self._response = None
        yield from (entries.parse(text, line) for text, line in self._held)
        self._held.clear()
        if event and event.data and event.type in (None, "", "message"):
            if self._response:
                self._response.has_message = True
            yield event.whole or entries.parse("\n".join(event.data), event.line, is_event=True)

    def _confirm(self) -> None:
        self._has_seen_http = True
        self._held.clear()

    def _hold(self, text: str, line: int) -> Iterator[Entry]:
        self._held.append((text, line))
        if len(self._held) > _MOST_HELD_LINES:
            yield from self.end()

    def _read_field(self, name: str, value: str, text: str, line: int) -> Iterator[Entry]:
        whole = None
        if name == "data" and value.startswith("{"):
            entry = entries.parse(value, line, is_event=True)
            whole = entry if isinstance(entry.value, dict) and "jsonrpc" in entry.value else None
        # The blank line between two events may be missing, since `grep` drops those.
        if (event := self._event) and event.data:
            is_next_data = name == "data" and value and (whole or event.whole)
            if is_next_data or (name == "event" and event.type is not None):
                yield from self.end()
        event = self._event = self._event or _Event()
        if name == "event":
            event.type = value
        if name == "data":
            self._confirm()
            if value:
                event.data.append(value)
                event.line, event.whole = event.line or line, whole
                event.size += len(value)
            if event.size > entries.LONGEST_MESSAGE:
                raise entries.too_long(self._file, event.line)
        elif not self._has_seen_http:
            yield from self._hold(text, line)

    def _read_json(self, text: str, line: int) -> Iterable[Entry]:
        if not (self._has_seen_http or self._event or self._response):
            return (entries.parse(text, line),)
        lacks_data = self._event is not None and not self._event.data
        found = list(self.end())
        status = _STATUS_LINE.search(text) if self._response else None
        body = text[: status.start()] if status else text
        entry = entries.parse(body, line, is_event=self._has_seen_http)
        if self._response and _EVENT_STREAM in self._response.content_type:
            # Any other JSON may be the client's, which the log has between the server's events.
            is_answer = isinstance(entry.value, dict) and "method" not in entry.value
            if lacks_data or (is_answer and not self._response.has_message):
                entry = entry._replace(fault=_OUTSIDE_DATA)
        self._response = None
        return [*found, entry, *(self.read(status[0], line) if status else ())]


def read(lines: Iterable[str], first_line: int, file: str) -> Iterator[Entry]:
    """Yield an entry for each line of JSON, for each event, and for any other text."""
    reader = _Reader(file)
    for number, line in enumerate(lines, first_line):
        if len(line) > entries.LONGEST_MESSAGE:
            raise entries.too_long(file, number)
        text = line.strip(PADDING)
        yield from reader.read(text, number) if text else reader.read_blank()
    yield from reader.end()
