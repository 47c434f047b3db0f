"""Puts changes in the order in which a reader should meet them."""

from collections.abc import Iterable

from codegen.diff.changes import Change
from codegen.diff.edits.methods import MethodAdded, MethodNowEmbedded, MethodRemoved, SenderRemoved
from codegen.diff.judge.findings import SEVERITIES

_SCOPES = ("wire", "policy", "python")
_LEADING = (MethodRemoved, MethodAdded, MethodNowEmbedded, SenderRemoved)


def _rank(change: Change) -> tuple[object, ...]:
    severity, scope = SEVERITIES.index(change.severity), _SCOPES.index(change.scope)
    leads = change.scope == "wire" and isinstance(change.edit, _LEADING)
    lead = _LEADING.index(type(change.edit)) if leads else len(_LEADING)
    return severity, lead, scope, -change.reach, change.witness is None, change.path, change.rule


def by_importance(changes: Iterable[Change]) -> tuple[Change, ...]:
    """Sort by severity; then what happened to whole methods; then by reach.

    At equal reach, what a peer now refuses comes before what it merely ignores.
    """
    return tuple(sorted(changes, key=_rank))
