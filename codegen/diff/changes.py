"""What a diff reports."""

from dataclasses import dataclass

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


@dataclass(frozen=True, slots=True)
class Change:
    """One edit."""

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
    under: str | None = None
    """The path of the change that this one merely follows from."""
    details: tuple[str, ...] = ()
    accepted: str | None = None
    """The reason in the accept file."""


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
