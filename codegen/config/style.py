"""The settings in `[tool.mcp-typegen.models]`, which shape the unified classes to an SDK."""

import keyword
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from codegen.errors import Span
from codegen.model.types import Scalar
from codegen.toml_reader import Table

_IMPORT_PATH = re.compile(r"(\.*(?!\d)\w+(\.(?!\d)\w+)*[.:]|\.+:?)(?!\d)\w+")


@dataclass(frozen=True, slots=True)
class ClassSetting:
    """A new name for a type, or the import path of a mixin for a class."""

    name: str
    value: str
    span: Span = field(compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class FieldSetting:
    """A setting for the wire key `key` of the class `owner`, which is `*` for every class."""

    owner: str
    key: str
    span: Span = field(compare=False, repr=False)
    value: Scalar | None = None

    @property
    def path(self) -> str:
        """The field as the configuration spells it."""
        return f"{self.owner}.{self.key}"


@dataclass(frozen=True, slots=True)
class Style:
    """How an SDK wants its unified classes."""

    names: tuple[ClassSetting, ...] = ()
    mixins: tuple[ClassSetting, ...] = ()
    as_dict: tuple[FieldSetting, ...] = ()
    defaults: tuple[FieldSetting, ...] = ()
    send_unknown_keys: bool = True
    """Whether the writers send keys that no release or extension declares."""
    span: Span | None = field(default=None, compare=False, repr=False)
    """Where the first setting is."""

    @property
    def settings(self) -> tuple[ClassSetting | FieldSetting, ...]:
        """Every setting that names a class or a field."""
        return (*self.names, *self.mixins, *self.as_dict, *self.defaults)

    def as_json(self) -> dict[str, object]:
        """Return the settings in the form in which they were written."""
        return {
            "names": {each.name: each.value for each in self.names},
            "mixins": {each.name: each.value for each in self.mixins},
            "as-dict": [each.path for each in self.as_dict],
            "defaults": {each.path: each.value for each in self.defaults},
            "send-unknown-keys": self.send_unknown_keys,
        }


def import_path(table: Table, key: str) -> str | None:
    """Read where to import something from. Leading dots start at the generated package."""
    path = table.get(key, str)
    if path is not None and not _IMPORT_PATH.fullmatch(path):
        table.complain(key, f"{key!r} must look like 'package.module.Name' or '..module.Name'")
        return None
    return path


def packages(table: Table, key: str) -> tuple[str, ...]:
    """Read a list of the names of Python packages."""
    names = table.strings(key)
    for name in names:
        if not all(part.isidentifier() for part in name.split(".")):
            table.complain(key, f"{name!r} is not a name that Python can import", item=name)
    return names


def read(table: Table) -> Style:
    """Read the table. Problems are left with it."""
    table.allow("names", "mixins", "as-dict", "defaults", "send-unknown-keys")
    return Style(
        tuple(_names(table.table("names"))),
        tuple(_mixins(table.table("mixins"))),
        tuple(_as_dict(table)),
        tuple(_defaults(table.table("defaults"))),
        send_unknown_keys=table.get("send-unknown-keys", bool) is not False,
        span=next(map(table.span, table.data), None),
    )


def _names(table: Table) -> Iterator[ClassSetting]:
    for name in table.data:
        new = table.get(name, str)
        if new is None:
            continue
        if new.isidentifier() and new.isascii() and new[0] != "_" and not keyword.iskeyword(new):
            yield ClassSetting(name, new, table.span(name))
        else:
            table.complain(name, f"{new!r} cannot be the public name of a Python class")


def _mixins(table: Table) -> Iterator[ClassSetting]:
    for name in table.data:
        if path := import_path(table, name):
            yield ClassSetting(name, path, table.span(name))


def _as_dict(table: Table) -> Iterator[FieldSetting]:
    for path in table.strings("as-dict"):
        owner, _, key = path.partition(".")
        if owner and key:
            yield FieldSetting(owner, key, table.span("as-dict", item=path))
        else:
            table.complain("as-dict", f"{path!r} must look like 'Class.key' or '*.key'", item=path)


def _defaults(table: Table) -> Iterator[FieldSetting]:
    for path, value in table.data.items():
        owner, _, key = path.partition(".")
        if not (owner and key):
            table.complain(path, f'{path!r} must look like "Class.key" or "*.key", in quotes')
        elif isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
            yield FieldSetting(owner, key, table.span(path), value)
        else:
            # A default is never stored, so a change to a list or a dict would be lost.
            table.complain(path, f"the default of {path!r} must be a string, a number or a boolean")
