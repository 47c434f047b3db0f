"""Sorts changes into features: those of a pinned release, or else groups made from the schema."""

from collections.abc import Sequence
from dataclasses import dataclass

from codegen.diff.changes import Change, Report, Scope
from codegen.diff.edits.contract import ContractEdit, NeedsSubscription
from codegen.diff.edits.lifecycle import Deprecated
from codegen.diff.edits.methods import MethodRemoved
from codegen.protocol import conventions, features
from codegen.protocol.features import Feature

_MOST_METHODS_IN_A_TITLE = 2


@dataclass(frozen=True, slots=True)
class Group:
    """A feature, with its changes in a report."""

    feature: Feature
    changes: Sequence[Change]
    is_described: bool
    """Whether the feature is a pinned release's. Any other has only a title."""


def described_by(known: Sequence[Feature], change: Change) -> Feature | None:
    """Return the feature that explains a change. One that is folded goes with its cause."""
    if isinstance(change.edit, Deprecated) and (sep := change.edit.record.sep):
        if feature := next((each for each in known if each.sep == sep), None):
            return feature
    path = (change.cause or change).path
    return next((each for each in known if path in each.paths), None)


def _category(report: Report, change: Change) -> str | None:
    """Return the `@category` of the type that a change was made in, or else shows in."""
    for schema, site in ((report.new, change.place.new), (report.old, change.place.old)):
        if site and (shown_in := schema.declarations.get(site.declaration or "")):
            for path in (change.path, shown_in.path):
                outermost = schema.declarations.get(path.partition(".")[0])
                if outermost and outermost.doc.category:
                    return outermost.doc.category
    return None


def _title(report: Report, change: Change) -> str:
    """Name the group of a change that no feature explains."""
    methods = change.reach.methods
    if change.scope is Scope.PYTHON:
        return "Names in the Python models"
    if change.edit is None:
        return "Policy"
    if isinstance(change.edit, MethodRemoved):
        if len(report.old_methods.keys() - report.new_methods.keys()) > _MOST_METHODS_IN_A_TITLE:
            return "Removed methods"
    if isinstance(change.edit, ContractEdit) and isinstance(change.edit.rule, NeedsSubscription):
        return conventions.LISTEN
    is_shared = len(methods) > _MOST_METHODS_IN_A_TITLE
    # A type that many methods share is filed under one of them, which would mislead here.
    if (category := _category(report, change)) and not (is_shared and category in methods):
        return category
    if methods and not is_shared:
        return " and ".join(methods)
    if isinstance(change.edit, ContractEdit):
        return "Rules that no type shows"
    return "Types that many methods share" if methods else change.path.partition(".")[0]


def groups(report: Report) -> list[Group]:
    """Put each change in one group. Under a role, keep the features that are that side's work."""
    upgrade = features.upgrade(report.old, report.new)
    known = upgrade.features if upgrade else ()
    described: dict[str, list[Change]] = {feature.title: [] for feature in known}
    others: dict[str, list[Change]] = {}
    causes = {change.as_cause: change for change in reversed(report.changes)}
    for change in report.changes:
        leader = causes.get(change.cause, change) if change.cause else change
        if feature := described_by(known, leader):
            described[feature.title].append(change)
        else:
            others.setdefault(_title(report, leader), []).append(change)

    found = []
    for feature in known:
        changes = described[feature.title]
        is_work = report.role in feature.sides if report.role else not feature.paths
        if changes or is_work:
            found.append(Group(feature, changes, is_described=True))
    for title, changes in others.items():
        found.append(Group(Feature(title), changes, is_described=False))
    return found
