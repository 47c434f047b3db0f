"""What the emitter is asked to write. Equal plans give equal bytes."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from codegen.config import Docs
from codegen.model.schema import Schema
from codegen.protocol.extensions import Entry
from codegen.protocol.lifecycle import Records


@dataclass(frozen=True, slots=True)
class Module:
    """A schema, and the deprecations to mark in it."""

    schema: Schema
    records: Records


@dataclass(frozen=True, slots=True)
class RevisionPlan:
    """One revision's sub-package."""

    module: Module
    docs: Docs
    extensions: tuple[tuple[Entry, Module], ...] = ()


@dataclass(frozen=True, slots=True)
class RootPlan:
    """The files at the top of the package."""

    revisions: tuple[str, ...]
    latest: str
    base_class: str | None = None
    user_warnings: bool = False
    warn_on_validation: bool = True
    no_warn_in: tuple[str, ...] = ()
    send_unknown_keys: bool = True
    extension_revisions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The revisions that each extension is for, by its identifier."""
    extensions_in_core: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The revisions whose core has taken in each extension."""
