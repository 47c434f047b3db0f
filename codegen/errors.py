"""Bad input: what is wrong, where, and the line itself."""

import difflib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

_SHOWN_WIDTH = 100
_Item = TypeVar("_Item")
_Made = TypeVar("_Made")


def printable(text: str) -> str:
    """Escape control characters, so that input cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


@dataclass(frozen=True, slots=True)
class Span:
    """A position in a file. Lines and columns count from 1, in characters."""

    file: str
    line: int = 1
    column: int = 1
    text: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def excerpt(self) -> str:
        """Return the line, cut to the part around the column, above a caret."""
        start = max(0, self.column - _SHOWN_WIDTH)
        text = self.text.replace("\t", " ")
        before = printable(text[start : self.column - 1])
        after = printable(text[self.column - 1 : self.column + _SHOWN_WIDTH])
        return f"    {before}{after}\n    {' ' * len(before)}^"


@dataclass(frozen=True, slots=True)
class Problem:
    """One cause of a refusal."""

    message: str
    span: Span | None = None

    def __str__(self) -> str:
        message = printable(self.message)
        if self.span is None:
            return f"error: {message}"
        excerpt = f"\n{self.span.excerpt()}" if self.span.text.strip() else ""
        return f"{printable(str(self.span))}: error: {message}{excerpt}"


class InputError(Exception):
    """The input cannot be used. Holds every problem that the run found."""

    def __init__(self, *problems: Problem | str) -> None:
        found = (Problem(p) if isinstance(p, str) else p for p in problems)
        self.problems = tuple(dict.fromkeys(found))
        super().__init__(*self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def each(work: Callable[[_Item], _Made], items: Iterable[_Item]) -> list[_Made]:
    """Work through all the items, and only then raise the problems of those that failed."""
    made, problems = [], list[Problem]()
    for item in items:
        try:
            made.append(work(item))
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*problems)
    return made


def suggest(name: str, known: Iterable[str]) -> str:
    """Return a question to append to a message, if a known name is near."""
    near = difflib.get_close_matches(name[:200], sorted(known), 1)
    return f"; did you mean {near[0]!r}?" if near else ""
