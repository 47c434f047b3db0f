"""The revisions and the extensions that a log can be judged by."""

from collections.abc import Callable
from dataclasses import dataclass

from codegen.model.schema import Schema
from codegen.protocol.extensions import Entry
from codegen.protocol.lifecycle import Records
from codegen.traffic.checks.releases import Releases


@dataclass(frozen=True, slots=True)
class Addition:
    """An extension of one revision."""

    entry: Entry
    load: Callable[[], tuple[Entry, Schema]]
    """Returns the whole entry and the schema. Most logs use no extension, so it waits till then."""
    is_on: bool
    """Whether the user asked for it. Otherwise it applies once a client declares it."""


@dataclass(frozen=True, slots=True)
class Revision:
    """A revision that messages can be judged by."""

    schema: Schema
    deprecations: Records
    additions: tuple[Addition, ...] = ()


@dataclass(frozen=True, slots=True)
class Catalogue:
    """All that is known before a log is read."""

    revisions: tuple[Revision, ...]
    """Oldest first."""
    releases: Releases
    source: str | None
    """The revision that the user wants all of the log judged by."""
