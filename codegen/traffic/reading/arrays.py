"""Reads a log that is one JSON array, an item at a time."""

import json
import re
from collections.abc import Iterator
from typing import IO

from codegen.errors import InputError, Problem, Span
from codegen.traffic.reading import entries
from codegen.traffic.reading.entries import Entry

_CHUNK = 1 << 16
_SPACE = re.compile(r"[ \t\n]*")
# It only finds where an item ends. Whether the item is strict JSON is decided afterwards.
_DECODER = json.JSONDecoder(strict=False, parse_int=str)


class _Cursor:
    """A position in a text that is read in chunks."""

    def __init__(self, start: str, rest: IO[str], line: int, file: str) -> None:
        self.line = line
        self._text, self._at = start, 0
        self._rest, self._file = rest, file

    def peek(self) -> str:
        """Skip white space, and return the next character, or nothing at the end of the file."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self.take(len(space[0]) if space else 0)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def take(self, count: int) -> str:
        """Move past so many characters, and return them."""
        taken = self._text[self._at : self._at + count]
        self._at += count
        self.line += taken.count("\n")
        return taken

    def take_value(self) -> str:
        """Move past one JSON value, and return its text."""
        while True:
            try:
                _, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise self.error("an item is nested too deeply") from None
            except json.JSONDecodeError as error:
                # A value that the chunk cuts short fails at the cut, or where its last string began.
                is_cut = error.pos > len(self._text) - 10 or error.msg.startswith("Unterminated")
                offset = error.pos - self._at
                if not (is_cut and self._read_more()):
                    self.take(offset)
                    raise self.error(error.msg.removesuffix(" starting at").lower()) from None
            else:
                return self.take(end - self._at)

    def error(self, cause: str) -> InputError:
        """Make the error for a fault at this position."""
        message = f"the log starts as a JSON array, but is not one: {cause}"
        rest_of_line = self._text[self._at : self._at + _CHUNK].partition("\n")[0]
        return InputError(Problem(message, Span(self._file, self.line, 1, rest_of_line)))

    def _read_more(self) -> bool:
        unread = self._text[self._at :]
        if len(unread) > entries.LONGEST_MESSAGE:
            raise entries.too_long(self._file, self.line)
        # Doubling keeps the work on a large item in proportion to its size.
        more = self._rest.read(max(_CHUNK, len(unread)))
        self._text, self._at = unread + more, 0
        return bool(more)


def read(start: str, rest: IO[str], first_line: int, file: str) -> Iterator[Entry]:
    """Yield an entry for each item. `start` is the text that was already read, from the `[`."""
    cursor = _Cursor(start, rest, first_line, file)
    cursor.take(1)
    index = 0
    while cursor.peek() != "]":
        if index > 0:
            if cursor.peek() != ",":
                raise cursor.error("expecting ',' or ']'")
            cursor.take(1)
            cursor.peek()
        line = cursor.line
        entry = entries.parse(cursor.take_value(), line)
        yield entry._replace(position=index) if line == first_line else entry
        index += 1
    cursor.take(1)
    if cursor.peek():
        raise cursor.error("more text follows its end")
