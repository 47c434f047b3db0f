"""What a diff reports."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from codegen.diff.edits import Edit
from codegen.model.schema import Doc, Schema
from codegen.model.types import Json
from codegen.protocol.extensions import ExtensionVersions
from codegen.protocol.methods import Method


class Severity(StrEnum):
    """How much attention a change needs, worst first."""

    BREAKING = "breaking"
    REVIEW = "review"
    COMPATIBLE = "compatible"

    @property
    def rank(self) -> int:
        """The worse the severity, the lower this is."""
        return list(Severity).index(self)


class Scope(StrEnum):
    """What a change can break, in the order in which reports tell of it."""

    WIRE = "wire"
    POLICY = "policy"
    PYTHON = "python"


@dataclass(frozen=True, slots=True)
class Witness:
    """A value that one side accepts as `type`, and the other rejects.

    Where no type spans both sides' results, `type` is the call that does: `parse_result("x")`.
    """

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
class Place:
    """Where a change is in the two schemas."""

    old: Site | None = None
    new: Site | None = None
    holders: tuple[Holder, ...] = ()
    """Each declaration in which the edit shows, heirs included."""
    key: str | None = None
    """The field of the holders that the edit is at or inside, by its old wire name if it has one."""
    heirs: tuple[str, ...] = ()
    """For an edit to a base, the exported types on the wire that inherit it."""


@dataclass(frozen=True, slots=True)
class Reach:
    """The methods and the types in which a change shows on the wire."""

    methods: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    width: int = 0
    """How many methods it reaches. A change to the envelope reaches all."""


@dataclass(frozen=True, slots=True)
class Harm:
    """Whom a change breaks, and the proof of it."""

    breaks: tuple[str, ...] = ()
    peers: tuple[str, ...] = ()
    """The old peers that it breaks: clients or servers if known, or else senders or readers."""
    witness: Witness | None = None


@dataclass(frozen=True, slots=True)
class Excuses:
    """What softens a change, or lets it ship."""

    notes: tuple[str, ...] = ()
    """Such as a deprecation's window having closed."""
    unreleased: bool = False
    """Whether it would be a break, but spares the baseline."""
    accepted: str | None = None
    """The reason in the accept file."""


@dataclass(frozen=True, slots=True)
class Change:
    """One edit, with its verdict."""

    rule: str
    path: str
    scope: Scope
    severity: Severity
    message: str
    edit: Edit | None
    """What happened. Only a change that sums up other changes has none."""
    place: Place
    harm: Harm
    reach: Reach = Reach()
    excuses: Excuses = Excuses()
    roles: tuple[str, ...] = ()
    """The sides whose authors have to act on it."""
    cause: Cause | None = None
    """The change that this one merely follows from. Reports fold it under that one."""
    parts: "tuple[Change, ...]" = ()
    """The smaller changes that this one stands for."""
    fingerprint: str = ""
    """Tells it from other edits of its rule at its path."""

    @property
    def as_cause(self) -> Cause:
        """What names this change in those that follow from it."""
        return Cause(self.rule, self.path)

    @property
    def is_breaking(self) -> bool:
        """Whether it is a break, accepted or not."""
        return self.severity is Severity.BREAKING


@dataclass(frozen=True, slots=True)
class Acceptance:
    """An entry of the accept file."""

    rule: str
    path: str
    reason: str
    fingerprint: str | None = None
    """If given, the entry accepts only the edit that has it."""


@dataclass(frozen=True, slots=True)
class Report:
    """The changes between two schemas."""

    old: Schema
    new: Schema
    changes: tuple[Change, ...]
    old_methods: Mapping[str, Method]
    new_methods: Mapping[str, Method]
    extension: ExtensionVersions | None = None
    unmatched: tuple[Acceptance, ...] = ()
    baseline: str | None = None
    """The name of the release that breaks were judged against."""
    role: str | None = None
    """The side for whose author the changes were selected."""
    labels: tuple[str, str] | None = None
    """What to call the sides, where their schemas have one name."""
    moved_into_core: Mapping[str, str] = field(default_factory=dict)
    """For each method of an extension with `core-since`, that extension's identifier."""

    def failures(self, scopes: Collection[str] = tuple(Scope)) -> list[Change]:
        """Return the breaking changes in these scopes that nobody accepted."""
        breaking = (c for c in self.changes if c.is_breaking and not c.excuses.accepted)
        return [change for change in breaking if change.scope in scopes]
