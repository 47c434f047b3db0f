"""A file's text, and positions in it."""

import bisect
import re
from functools import cached_property
from typing import NamedTuple

from codegen.errors import InputError, Problem, Span


class Source:
    """The text of one TypeScript file."""

    def __init__(self, text: str, shown: str, relative: str = "") -> None:
        self.data = text.encode(errors="replace")
        self.shown = shown
        self.relative = relative

    @cached_property
    def line_starts(self) -> list[int]:
        """The byte offset of each line."""
        return [0, *(match.end() for match in re.finditer(b"\n", self.data))]


class At(NamedTuple):
    """A byte offset in a source."""

    source: Source
    offset: int = 0

    @property
    def line(self) -> int:
        """The line number, from 1."""
        return bisect.bisect_right(self.source.line_starts, self.offset)

    def span(self) -> Span:
        """Return the position as an error shows it."""
        data, start = self.source.data, self.source.line_starts[self.line - 1]
        end = data.find(b"\n", start)
        text = data[start : end if end >= 0 else None].decode()
        column = len(data[start : self.offset].decode(errors="ignore")) + 1
        return Span(self.source.shown, self.line, column, text)

    def problem(self, message: str) -> Problem:
        """Return a problem at this position."""
        return Problem(message, self.span())

    def error(self, message: str) -> InputError:
        """Return an error at this position, to raise."""
        return InputError(self.problem(message))
