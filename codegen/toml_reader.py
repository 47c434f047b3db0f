"""Checks the tables of a TOML file key by key, and points at what is wrong."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from codegen import text
from codegen.errors import InputError, Problem, Span, suggest

_Value = TypeVar("_Value")
_KINDS = {str: "a string", bool: "true or false", list: "a list", dict: "a table"}


@dataclass(frozen=True, slots=True)
class _File:
    """What all the tables of one file share."""

    name: str
    source: str
    problems: list[Problem] = field(default_factory=list)


class Table:
    """A table. Its problems are collected, and `finish` raises them together."""

    def __init__(self, data: dict[str, Any], file: _File, landmarks: tuple[str, ...] = ()) -> None:
        self.data = data
        self._file = file
        # tomllib gives no positions, so a key is found by looking for it after these earlier keys.
        self._landmarks = landmarks

    @classmethod
    def read(cls, path: Path) -> "Table":
        """Parse a file."""
        return cls.parse(text.read(path), str(path))

    @classmethod
    def parse(cls, source: str, file: str) -> "Table":
        """Parse a file's text."""
        return cls(text.parse_toml(source, file), _File(file, source))

    def span(self, key: str, item: str | None = None) -> Span:
        """Locate a key, or an item of its list."""
        needles = [key] if item is None else [key, item]
        return text.find(self._file.source, self._file.name, *self._landmarks, *needles)

    def complain(self, key: str, message: str, item: str | None = None) -> None:
        """Record a problem at a key, or at an item of its list."""
        self._file.problems.append(Problem(message, self.span(key, item)))

    def allow(self, *known: str) -> "Table":
        """Refuse every other key."""
        for key in self.data:
            if key not in known:
                hint = suggest(key, known) or f"; the keys are {', '.join(known)}"
                self.complain(key, f"unknown key {key!r}{hint}")
        return self

    def get(self, key: str, kind: type[_Value]) -> _Value | None:
        """Return a value, if it is there and of the right kind."""
        value = self.data.get(key)
        if value is None or isinstance(value, kind):
            return value
        self.complain(key, f"{key!r} must be {_KINDS[kind]}")
        return None

    def need(self, key: str) -> str:
        """Return a string that must be there."""
        value = self.get(key, str)
        is_blank = value is not None and not value.strip()
        if key not in self.data or is_blank:
            first_key = next(iter(self.data), key)
            self.complain(first_key, f"this entry needs a {key!r}")
        return value or ""

    def choice(self, key: str, choices: Collection[str]) -> str | None:
        """Return a string that must be one of a few."""
        value = self.get(key, str)
        if value is None or not self._check_choice(key, value, choices):
            return None
        return value

    def _check_choice(self, key: str, value: str, choices: Collection[str]) -> bool:
        """Tell whether a value is one of the choices, and complain if it is not."""
        if value not in choices:
            self.complain(key, f"{key!r} must be one of {', '.join(choices)}, not {value!r}")
        return value in choices

    def strings(self, key: str, choices: Collection[str] | None = None) -> tuple[str, ...]:
        """Return a list of strings."""
        values = self.get(key, list) or []
        if not all(isinstance(value, str) for value in values):
            self.complain(key, f"{key!r} must be a list of quoted strings")
            return ()
        if choices is None:
            return tuple(values)
        return tuple(value for value in values if self._check_choice(key, value, choices))

    def table(self, key: str) -> "Table":
        """Return a table inside this one; an empty one if it is missing."""
        return Table(self.get(key, dict) or {}, self._file, (*self._landmarks, key))

    def tables(self, key: str) -> Iterator["Table"]:
        """Yield the tables of a list."""
        landmarks = (*self._landmarks, key)
        for item in self.get(key, list) or []:
            if isinstance(item, dict):
                yield Table(item, self._file, landmarks)
                landmarks = (*landmarks, *item)
            else:
                self.complain(key, f"{key!r} must be a list of tables")

    def finish(self) -> None:
        """Raise what was wrong in the whole file."""
        if self._file.problems:
            raise InputError(*self._file.problems)
