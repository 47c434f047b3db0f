"""Runs the diff: aligns two schemas, finds the edits, and judges them."""

from codegen.align.alignment import Alignment, align_views
from codegen.diff import extension_sides
from codegen.diff.changes import Report
from codegen.diff.compare import contracts as prose
from codegen.diff.judge import (
    computed,
    contracts,
    deprecations,
    experimental,
    fingerprints,
    identifiers,
    order,
    peers,
    policy,
    python,
    roles,
)
from codegen.diff.judge.findings import Finding
from codegen.diff.judge.timeline import Releases, Timeline
from codegen.diff.side import Side
from codegen.model.schema import Schema
from codegen.protocol import features
from codegen.protocol.extensions import ExtensionVersions


def _findings(
    old: Side, new: Side, alignment: Alignment, *, is_extension: bool, witnesses: bool
) -> list[Finding]:
    """Judge the edits on the wire and in Python."""
    found = peers.findings(old, new, alignment, witnesses=witnesses)
    found += python.findings(alignment, found, is_extension=is_extension)
    return computed.fold(old, new, alignment, found)


def diff(
    old_schema: Schema,
    new_schema: Schema,
    *,
    release_date: str | None = None,
    extension: ExtensionVersions | None = None,
    releases: Releases | None = None,
    witnesses: bool = True,
) -> Report:
    """Compare two schemas. Other `releases` tell when a deprecation's tag first shipped.

    A caller that shows no `witnesses` can save the time that finding them takes.
    """
    if extension is None:
        old, new = Side("old", old_schema), Side("new", new_schema)
    else:
        old, new = extension_sides.of(extension, old_schema, new_schema)
    alignment = align_views(old, new)
    found = _findings(old, new, alignment, is_extension=extension is not None, witnesses=witnesses)

    timeline = Timeline(alignment, releases or {}, release_date)
    if extension and extension.has_new_identifier:
        changes = [finding.change for finding in found]
    else:
        changes = policy.judge(found, timeline, is_extension=extension is not None)
    identifier = extension.new.identifier if extension else None
    changes += deprecations.judge(old, new, alignment, timeline, identifier)
    if extension is None:
        changes += [contracts.judge(old, new, edit) for edit in prose.compare(old, new)]
    changes = contracts.fold_new_methods(experimental.lower(old, changes))
    changes = roles.assign(changes, features.upgrade(old.schema, new.schema))
    changes = [fingerprints.stamped(change, old.schema, new.schema) for change in changes]
    if extension:
        changes = identifiers.judge(changes, extension)
    ordered = order.by_importance(changes)
    return Report(old.schema, new.schema, ordered, old.methods, new.methods, extension)
