"""Runs the diff: by position from the methods, then by name, then by structure."""

from collections.abc import Mapping

from codegen.diff.changes import Change, Report
from codegen.diff.compare import Comparison
from codegen.diff.judge import methods, policy, python, wire
from codegen.diff.side import Side
from codegen.model.schema import Schema
from codegen.model.types import Ref
from codegen.protocol import conventions
from codegen.protocol.lifecycle import Records
from codegen.protocol.methods import response

_SEVERITIES = ("breaking", "review", "compatible")
_SCOPES = ("wire", "policy", "python")
_LEADING = ("method-removed", "method-added", "method-now-embedded", "sender-removed")


def _walk(comparison: Comparison) -> None:
    old, new = comparison.old, comparison.new
    for name, before in old.methods.items():
        if after := new.methods.get(name):
            comparison.root(before.message, after.message, name)
            whole = response(old.schema, before)
            if isinstance(whole, Ref) and whole == response(new.schema, after):
                comparison.root(whole, whole, whole.name)
            elif before.results and after.results:
                comparison.root(before.result, after.result, f"{name}.result", name)
    common = [each.name for each in new.schema.own() if each.name in old.declarations]
    if conventions.ANY_MESSAGE in common:
        comparison.root(
            Ref(conventions.ANY_MESSAGE), Ref(conventions.ANY_MESSAGE), conventions.ANY_MESSAGE
        )
    settled = old.visited & new.visited
    if old.methods or new.methods:
        # The method table speaks for the message unions, and their heirs for mere bases.
        settled |= {*conventions.MESSAGE_UNIONS, *conventions.RESULT_UNIONS}
        bases = [
            {b for name in side.visited for b in side.schema.ancestors(name)} for side in (old, new)
        ]
        settled |= bases[0] & bases[1] - old.usage.keys() - new.usage.keys()
    for name in common:
        if (
            name not in settled
            and old.declarations[name].exported
            and new.declarations[name].exported
        ):
            comparison.root(Ref(name), Ref(name), new.declarations[name].path)
    for gone, fresh in python.alike(old, new):
        comparison.root(Ref(gone), Ref(fresh), new.declarations[fresh].path)


def _rank(change: Change) -> tuple[object, ...]:
    """Sort by severity; then what happened to whole methods; then by reach.

    At equal reach, what a peer now refuses comes before what it merely ignores.
    """
    severity, scope = _SEVERITIES.index(change.severity), _SCOPES.index(change.scope)
    lead = _LEADING.index(change.rule) if change.rule in _LEADING else len(_LEADING)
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
    old, new = (
        Side(label, schema, (history or {}).get(schema.name), extension=extension_id is not None)
        for label, schema in (("old", old_schema), ("new", new_schema))
    )
    comparison = Comparison(old, new)
    _walk(comparison)
    found = [
        *methods.compare(old, new),
        *wire.from_differences(old, new, comparison.differences),
    ]
    found += [*python.types(comparison, found), *python.constants(old, new)]
    changes = [*(finding.change for finding in found), *policy.deprecations(old, new)]
    if extension_id is None:
        changes += policy.removals(old, found, release_date or new_schema.date)
    else:
        changes = policy.for_extension(old, changes, extension_id)
    return Report(old_schema, new_schema, tuple(sorted(changes, key=_rank)), (), extension_id)
