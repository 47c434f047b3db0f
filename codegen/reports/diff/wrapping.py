"""Breaks styled lines so that they fit a terminal."""

import re
from collections.abc import Iterator
from typing import TypeAlias

Line: TypeAlias = list[tuple[str, str]]
"""Pieces of text, each with the name of its style."""

_HANGING_INDENT = 2


def _slice(line: Line, start: int, end: int) -> Line:
    """Return the characters of a line from `start` up to `end`, with their styles."""
    found, offset = [], 0
    for text, style in line:
        if piece := text[max(start - offset, 0) : max(end - offset, 0)]:
            found.append((piece, style))
        offset += len(text)
    return found


def _break_after(text: str, room: int) -> int:
    """Return how much of a text to put in a row: whole words, or else whole parts of a name."""
    if len(text) <= room:
        return len(text)
    for pattern in (r".*\S(?= )", r".*[./#-](?=.)"):
        if match := re.match(pattern, text[: room + 1]):
            return match.end()
    return room


def fitted(line: Line, columns: int) -> Iterator[Line]:
    """Yield a line as rows of at most so many columns. The later rows are indented a little."""
    text = "".join(piece for piece, _ in line)
    if len(text) <= columns:
        yield line
        return
    start = len(text) - len(text.lstrip(" "))
    indent = min(start, columns // 4)
    margin = indent
    while start < len(text):
        room = max(columns - margin, 1)
        end = start + _break_after(text[start : start + room + 1], room)
        yield [(" " * margin, ""), *_slice(line, start, end)]
        start, margin = end, indent + _HANGING_INDENT
        while text[start : start + 1] == " ":
            start += 1
