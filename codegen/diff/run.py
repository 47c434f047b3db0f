"""Runs the diff: aligns two schemas, finds the edits, and judges them."""

from collections.abc import Mapping

from codegen.align.alignment import align_views
from codegen.diff.changes import Change, Report
from codegen.diff.compare import methods as method_tables
from codegen.diff.compare import shapes
from codegen.diff.edits.methods import MethodAdded, MethodNowEmbedded, MethodRemoved, SenderRemoved
from codegen.diff.judge import experimental, methods, policy, python
from codegen.diff.judge.findings import SEVERITIES
from codegen.diff.judge.wire import WireJudge
from codegen.diff.side import Side
from codegen.model.schema import Schema
from codegen.protocol.lifecycle import Records
from codegen.protocol.methods import methods as derived_methods

_SCOPES = ("wire", "policy", "python")
_LEADING = (MethodRemoved, MethodAdded, MethodNowEmbedded, SenderRemoved)


def _rank(change: Change) -> tuple[object, ...]:
    """Sort by severity; then what happened to whole methods; then by reach.

    At equal reach, what a peer now refuses comes before what it merely ignores.
    """
    severity, scope = SEVERITIES.index(change.severity), _SCOPES.index(change.scope)
    leads = change.scope == "wire" and isinstance(change.edit, _LEADING)
    lead = _LEADING.index(type(change.edit)) if leads else len(_LEADING)
    return severity, lead, scope, -change.reach, change.witness is None, change.path, change.rule


def diff(
    old_schema: Schema,
    new_schema: Schema,
    *,
    release_date: str | None = None,
    extension_id: str | None = None,
    history: Mapping[str, Records] | None = None,
) -> Report:
    """Compare two schemas. `history` dates the deprecations whose tags give no date."""
    history = history or {}
    is_extension = extension_id is not None
    old_methods = derived_methods(old_schema, extension=is_extension)
    new_methods = derived_methods(new_schema, extension=is_extension)
    old = Side("old", old_schema, history.get(old_schema.name), old_methods)
    new = Side("new", new_schema, history.get(new_schema.name), new_methods)
    alignment = align_views(old, new)

    found = [methods.judge(old, new, edit) for edit in method_tables.compare(old, new)]
    found += WireJudge(old, new, alignment).findings(shapes.compare(old, new, alignment))
    found += python.findings(alignment, found, is_extension=is_extension)
    changes = [*(finding.change for finding in found), *policy.deprecations(old, new)]
    if extension_id is None:
        changes += policy.removals(old, found, release_date or new_schema.date)
    changes = experimental.lower(old, changes)
    if extension_id is not None:
        changes = policy.for_extension(changes, extension_id)
    return Report(old_schema, new_schema, tuple(sorted(changes, key=_rank)), (), extension_id)
