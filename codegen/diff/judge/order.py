"""Puts changes in the order in which a reader should meet them."""

from collections.abc import Iterable

from codegen.diff.changes import Change, Scope
from codegen.diff.edits.methods import MethodAdded, MethodNowEmbedded, MethodRemoved, SenderRemoved

_LEADING = (MethodRemoved, MethodAdded, MethodNowEmbedded, SenderRemoved)


def _rank(change: Change) -> tuple[object, ...]:
    severity, scope = change.severity.rank, list(Scope).index(change.scope)
    leads = change.scope is Scope.WIRE and isinstance(change.edit, _LEADING)
    lead = _LEADING.index(type(change.edit)) if leads else len(_LEADING)
    is_unproved = change.harm.witness is None
    return severity, lead, scope, -change.reach.width, is_unproved, change.path, change.rule


def by_importance(changes: Iterable[Change]) -> tuple[Change, ...]:
    """Sort by severity; then what happened to whole methods; then by reach.

    At equal reach, what a peer now refuses comes before what it merely ignores.
    """
    return tuple(sorted(changes, key=_rank))
