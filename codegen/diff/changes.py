"""What a diff reports."""

from dataclasses import dataclass
from typing import NamedTuple

from codegen.diff.edits import Edit
from codegen.model.schema import Doc, Schema
from codegen.model.types import Json


@dataclass(frozen=True, slots=True)
class Witness:
    """A value that one side accepts as `type`, and the other rejects."""

    type: str
    value: Json
    valid_in: str


@dataclass(frozen=True, slots=True)
class Site:
    """Where a change shows on one side."""

    declaration: str | None
    doc: Doc


class Holder(NamedTuple):
    """A declaration in which an edit shows, by its name on each side. A map has no name."""

    old: str | None
    new: str | None


class Cause(NamedTuple):
    """Names a change of the same report."""

    rule: str
    path: str


@dataclass(frozen=True, slots=True)
class Change:
    """One edit, with its verdict."""

    rule: str
    path: str
    scope: str
    severity: str
    message: str
    breaks: tuple[str, ...] = ()
    who: tuple[str, ...] = ()
    """`breaks` in words: as clients and servers, where the message unions tell."""
    methods: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    reach: int = 0
    """How many methods it reaches. A change to the envelope reaches all."""
    old: Site | None = None
    new: Site | None = None
    witness: Witness | None = None
    cause: Cause | None = None
    """The change that this one merely follows from. Reports fold it under that one."""
    details: tuple[str, ...] = ()
    accepted: str | None = None
    """The reason in the accept file."""
    edit: Edit | None = None
    """What happened. Only a change that sums up other changes has none."""
    holders: tuple[Holder, ...] = ()
    """Each declaration in which the edit shows, heirs included."""
    heirs: tuple[str, ...] = ()
    """For an edit to a base, the exported types on the wire that inherit it."""
    parts: "tuple[Change, ...]" = ()
    """The smaller changes that this one stands for. An accept file may name them instead."""

    @property
    def under(self) -> str | None:
        """The path of the change that this one merely follows from."""
        return self.cause.path if self.cause else None


@dataclass(frozen=True, slots=True)
class Acceptance:
    """An entry of the accept file."""

    rule: str
    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class Report:
    """The changes between two schemas."""

    old: Schema
    new: Schema
    changes: tuple[Change, ...]
    unmatched: tuple[Acceptance, ...] = ()
    extension_id: str | None = None

    def failures(self, scopes: tuple[str, ...]) -> list[Change]:
        """Return the breaking changes in these scopes that nobody accepted."""
        breaking = (c for c in self.changes if c.severity == "breaking" and not c.accepted)
        return [change for change in breaking if change.scope in scopes]
