"""Runs the diff: aligns two schemas, finds the edits, and judges them."""

from codegen.align.alignment import Alignment, align_views
from codegen.diff import extension_sides
from codegen.diff.changes import Report
from codegen.diff.compare import methods as method_tables
from codegen.diff.compare import shapes
from codegen.diff.judge import (
    deprecations,
    experimental,
    fingerprints,
    identifiers,
    methods,
    order,
    policy,
    python,
    roles,
)
from codegen.diff.judge.findings import Finding
from codegen.diff.judge.timeline import Releases, Timeline
from codegen.diff.judge.wire import WireJudge
from codegen.diff.side import Side
from codegen.model.schema import Schema
from codegen.protocol.extensions import ExtensionVersions, is_official


def _findings(old: Side, new: Side, alignment: Alignment, *, is_extension: bool) -> list[Finding]:
    """Judge the edits on the wire and in Python."""
    found = [methods.judge(old, new, edit) for edit in method_tables.compare(old, new)]
    found += WireJudge(old, new, alignment).findings(shapes.compare(old, new, alignment))
    found += python.findings(alignment, found, is_extension=is_extension)
    return found


def diff(
    old_schema: Schema,
    new_schema: Schema,
    *,
    release_date: str | None = None,
    extension: ExtensionVersions | None = None,
    releases: Releases | None = None,
) -> Report:
    """Compare two schemas. Other `releases` tell when a deprecation's tag first shipped."""
    if extension is None:
        old, new = Side("old", old_schema), Side("new", new_schema)
    else:
        old, new = extension_sides.of(extension, old_schema, new_schema)
    alignment = align_views(old, new)
    found = _findings(old, new, alignment, is_extension=extension is not None)

    timeline = Timeline(alignment, releases or {}, release_date)
    if extension and extension.has_new_identifier:
        changes = [finding.change for finding in found]
    else:
        changes = policy.judge(found, timeline, is_extension=extension is not None)
    needs_sep = extension is None or is_official(extension.new.identifier)
    changes += deprecations.judge(old, new, alignment, timeline, needs_sep=needs_sep)
    changes = roles.assign(experimental.lower(old, changes))
    changes = [fingerprints.stamped(change, old.schema, new.schema) for change in changes]
    if extension:
        changes = identifiers.judge(changes, extension)
    ordered = order.by_importance(changes)
    return Report(old.schema, new.schema, ordered, old.methods, new.methods, extension)
