"""Checks the tables of a TOML file key by key, and points at what is wrong."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, TypeVar

from codegen import text
from codegen.errors import InputError, Problem, suggest

_Value = TypeVar("_Value")
_KINDS = {str: "a string", bool: "true or false", list: "a list", dict: "a table"}


class Table:
    """A table. Its problems are collected, and `finish` raises them together."""

    def __init__(
        self, data: dict[str, Any], keys: tuple[str, ...], parent: "Table | tuple[str, str]"
    ) -> None:
        self.data, self._keys = data, keys
        self._file: tuple[str, str] = parent._file if isinstance(parent, Table) else parent
        self._problems: list[Problem] = parent._problems if isinstance(parent, Table) else []

    @classmethod
    def read(cls, path: Path) -> "Table":
        """Parse a file."""
        return cls.parse(text.read(path), str(path))

    @classmethod
    def parse(cls, source: str, file: str) -> "Table":
        """Parse a file's text."""
        return cls(text.parse_toml(source, file), (), (source, file))

    def complain(self, key: str, message: str) -> None:
        """Record a problem at a key."""
        self._problems.append(Problem(message, text.find(*self._file, *self._keys, key)))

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
        if key not in self.data or (value is not None and not value.strip()):
            self.complain(next(iter(self.data), key), f"this entry needs a {key!r}")
        return value or ""

    def choice(self, key: str, choices: Collection[str]) -> str | None:
        """Return a string that must be one of a few."""
        value = self.get(key, str)
        return value if value is not None and self._among(key, value, choices) else None

    def _among(self, key: str, value: str, choices: Collection[str]) -> bool:
        if value not in choices:
            self.complain(key, f"{key!r} must be one of {', '.join(choices)}, not {value!r}")
        return value in choices

    def strings(self, key: str, choices: Collection[str] | None = None) -> tuple[str, ...]:
        """Return a list of strings."""
        values = self.get(key, list) or []
        if not all(isinstance(value, str) for value in values):
            self.complain(key, f"{key!r} must be a list of quoted strings")
            return ()
        return tuple(v for v in values if choices is None or self._among(key, v, choices))

    def table(self, key: str) -> "Table":
        """Return a table inside this one; an empty one if it is missing."""
        return Table(self.get(key, dict) or {}, (*self._keys, key), self)

    def tables(self, key: str) -> Iterator["Table"]:
        """Yield the tables of a list."""
        keys = (*self._keys, key)
        for item in self.get(key, list) or []:
            if isinstance(item, dict):
                yield Table(item, keys, self)
                keys = (*keys, *item)
            else:
                self.complain(key, f"{key!r} must be a list of tables")

    def finish(self) -> None:
        """Raise what was wrong in the whole file."""
        if self._problems:
            raise InputError(*self._problems)
