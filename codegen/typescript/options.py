"""What a caller gives the resolver, and what it gets back. None of it needs the parser."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from codegen.model.schema import Schema
from codegen.typescript.source import Source

Reader: TypeAlias = Callable[[str], Source | None]
"""Reads a file by its path relative to one folder; None if there is no such file."""


class Package(NamedTuple):
    """The declarations of a package: its main file, and a reader for that file's folder."""

    main_file: str
    reader: Reader
    shown: str
    """The main file as the user knows it."""


@dataclass(frozen=True, slots=True)
class Options:
    """What changes a schema as it is resolved."""

    core: Schema | None = None
    """Supplies every imported name that it exports, whichever module the import names."""
    overrides: Mapping[str, str] = field(default_factory=dict)
    exclude: Collection[str] = ()
    packages: Mapping[str, Package] = field(default_factory=dict)
    """The packages that the schema may import, by name."""

    @property
    def adjusts(self) -> bool:
        """Whether a schema that is resolved already would change."""
        return self.core is not None or bool(self.overrides or self.exclude)


@dataclass(frozen=True, slots=True)
class Resolved:
    """A schema, what the user should know about it, and which adjustments matched."""

    schema: Schema
    notices: tuple[str, ...] = ()
    adjusted: frozenset[str] = frozenset()
