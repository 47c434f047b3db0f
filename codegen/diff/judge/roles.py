"""Says whose work a change is: the author of a client's, of a server's, or nobody's."""

from collections.abc import Sequence
from dataclasses import replace

from codegen.diff.changes import Cause, Change, Report, Severity
from codegen.diff.edits.fields import FieldAdded, FieldRemoved, FieldRenamed, FieldsMoved
from codegen.diff.edits.lifecycle import Deprecated
from codegen.diff.edits.methods import (
    ErrorAdded,
    MethodAdded,
    MethodKindChanged,
    MethodNoLongerEmbedded,
    MethodNowEmbedded,
    MethodRemoved,
    SenderAdded,
    SenderRemoved,
)
from codegen.diff.edits.types import ArmAdded
from codegen.diff.features import described_by
from codegen.diff.side import answerers
from codegen.protocol.conventions import ACKNOWLEDGED, LISTEN, SENDERS
from codegen.protocol.features import Upgrade

_FOR_BOTH_SIDES = (
    MethodRemoved,
    SenderRemoved,
    MethodKindChanged,
    MethodNowEmbedded,
    MethodNoLongerEmbedded,
    FieldRemoved,
    FieldRenamed,
    FieldsMoved,
)
"""One side has to stop sending something as it did, and the other to stop waiting for it."""


def _is_new_way_to_answer(change: Change) -> bool:
    return isinstance(change.edit, ArmAdded) and change.path.endswith(".result")


def _must_be_sent_and_read(change: Change) -> bool:
    """Tell whether one side has to send something new, which the other then has to read."""
    match change.edit:
        case FieldAdded(field):
            return field.required
        case MethodAdded(method):
            return method.name in (LISTEN, ACKNOWLEDGED)
    return isinstance(change.edit, ErrorAdded) or _is_new_way_to_answer(change)


def _own_roles(change: Change) -> tuple[str, ...]:
    if isinstance(change.edit, _FOR_BOTH_SIDES) or _must_be_sent_and_read(change):
        return SENDERS
    if change.roles:
        return change.roles
    match change.edit:
        case MethodAdded(method):
            return tuple(side for side in SENDERS if side in answerers(method))
        case SenderAdded(_, sender) if sender in SENDERS:
            return tuple(side for side in SENDERS if side != sender)
        case Deprecated():
            return SENDERS
    return () if change.severity is Severity.COMPATIBLE else SENDERS


def assign(changes: Sequence[Change], upgrade: Upgrade | None) -> list[Change]:
    """Give each change its roles. A wire break already has those whose old peers it breaks.

    A new method is work for the side that may now receive it. A change goes with the one that it
    is folded under. Whatever else needs attention needs it from both sides. A change that
    breaks nobody is also for the sides that its feature gives work to.
    """
    of_causes: dict[Cause, set[str]] = {}
    for change in changes:
        own = of_causes.setdefault(change.as_cause, set())
        own.update(_own_roles(change))
        if upgrade and not change.is_breaking:
            if feature := described_by(upgrade.features, change):
                own.update(feature.sides)
    assigned = []
    for change in changes:
        inherited = of_causes.get(change.cause) if change.cause else None
        own = set(_own_roles(change)) if change.is_breaking else of_causes[change.as_cause]
        assigned.append(replace(change, roles=tuple(sorted(inherited or own))))
    return assigned


def select(report: Report, role: str | None) -> Report:
    """Keep the changes that the author of one side has to act on; all, for no role."""
    if role is None:
        return report
    kept = tuple(change for change in report.changes if role in change.roles)
    return replace(report, changes=kept, role=role)
