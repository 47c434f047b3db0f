"""What every judge makes: a change with its rule's verdict, and what later judges ask of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from codegen.diff.changes import Cause, Change, Harm, Place, Site, Witness
from codegen.diff.compare.occurrences import Occurrence
from codegen.diff.edits import Edit
from codegen.diff.judge.rules import READERS, SENDERS, rules
from codegen.model.types import NEVER, Scalar, Type
from codegen.protocol import conventions

_PEERS = {SENDERS: "senders", READERS: "readers"}


@dataclass(frozen=True, slots=True)
class Removal:
    """Something that is gone, and the wire paths of which any one may have deprecated it."""

    paths: tuple[str, ...]
    value: Scalar | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    """A change, with what later judges need to know about it."""

    change: Change
    removals: tuple[Removal, ...] = ()
    took: Type = NEVER
    """The old side's types that went with it. What only they need is folded under it."""
    brought: Type = NEVER
    """The new side's types that came with it."""
    occurrences: tuple[Occurrence, ...] = ()

    @property
    def as_cause(self) -> Cause:
        """What names this finding in the changes that follow from it."""
        return self.change.as_cause


def change(
    rule: str,
    path: str,
    message: str,
    old: Site | None = None,
    new: Site | None = None,
    *,
    edit: Edit | None = None,
) -> Change:
    """Make a change with its rule's verdict."""
    record = rules()[rule]
    place, harm = Place(old, new), Harm(record.breaks)
    return Change(rule, path, record.scope, record.severity, message, edit, place, harm)


def sent_by(made: Change, writers: Iterable[str]) -> Change:
    """Say who breaks, given the sides that write the changed value."""
    writing = set(writers)
    if not writing <= set(conventions.SENDERS):
        # Among an extension's own parties, who reads what is unknown.
        writing.clear()
    broken = set()
    if SENDERS in made.harm.breaks:
        broken |= writing
    if READERS in made.harm.breaks:
        broken |= {side for side in conventions.SENDERS if writing - {side}}
    peers = [f"{side}s" for side in broken] or [_PEERS[each] for each in made.harm.breaks]
    harm = replace(made.harm, peers=tuple(sorted(peers)))
    return replace(made, harm=harm, roles=tuple(sorted(broken)))


def proved(made: Change, witness: Witness | None) -> Change:
    """Give a change its witness."""
    return replace(made, harm=replace(made.harm, witness=witness))
