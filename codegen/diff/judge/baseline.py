"""Judges the changes between two drafts by what they do to the last release.

Breaking a draft hurts nobody, unless it breaks the release in a way that the draft did not.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

from codegen.diff.changes import Change, Excuses, Place, Report, Scope, Severity
from codegen.diff.edits.lifecycle import Deprecated, Restored
from codegen.diff.edits.types import TypeEdit
from codegen.diff.judge import identifiers, order


def _is_break(change: Change) -> bool:
    return change.is_breaking and change.scope is not Scope.POLICY


def _is_verdict_on_removal(change: Change) -> bool:
    is_about_tag = isinstance(change.edit, Deprecated | Restored)
    return change.scope is Scope.POLICY and change.edit is not None and not is_about_tag


def _is_backdating(change: Change) -> bool:
    return isinstance(change.edit, Deprecated) and change.is_breaking


def _effects(change: Change) -> set[Hashable]:
    """Split a change into what it does. One rule may cover several arms, and in several ways."""
    edit = change.edit
    if not isinstance(edit, TypeEdit) or not (edit.lost or edit.gained):
        return {change.fingerprint}
    place = change.scope, change.path, edit.inside
    lost: set[Hashable] = {(place, "lost", arm) for arm in edit.lost}
    return (
        lost if change.scope is Scope.POLICY else lost | {(place, "gained", a) for a in edit.gained}
    )


def _counterparts(released: Change, breaks: Mapping[str, Sequence[Change]]) -> list[Change]:
    """Find, among the drafts' breaks by path, those that a new break of the release comes from.

    A type may have been reshaped since the release, so that one edit has two paths. Then every
    break near it counts: a false alarm costs less than a missed break.
    """
    same_place = [each for each in breaks.get(released.path, ()) if each.scope == released.scope]
    if same_place or released.scope is not Scope.WIRE:
        return [each for each in same_place if _effects(each) & _effects(released)] or same_place
    around = {*released.reach.types, *released.reach.methods}
    on_wire = (each for group in breaks.values() for each in group if each.scope is Scope.WIRE)
    near = [each for each in on_wire if around & {*each.reach.types, *each.reach.methods}]
    return [each for each in near if each.place.key == released.place.key] or near


def _verdicts(fresh: Sequence[Change], origins: dict[str, Change]) -> Iterator[Change]:
    """Move the policy's verdicts on removals from the release onto the drafts' own changes."""
    for verdict in filter(_is_verdict_on_removal, fresh):
        if origin := origins.get(verdict.path):
            yield replace(verdict, path=origin.path, place=origin.place, edit=origin.edit)


def apply(report: Report, to_old: Report, to_new: Report) -> Report:
    """Lower the breaks that spare the release. The other reports lead from it to either side."""
    known = {effect for change in to_old.changes for effect in _effects(change)}
    fresh = [change for change in to_new.changes if not _effects(change) <= known]
    breaks: dict[str, list[Change]] = {}
    for change in filter(_is_break, report.changes):
        breaks.setdefault(change.path, []).append(change)
    excuses: dict[str, Excuses] = {}
    origins: dict[str, Change] = {}
    for released in filter(_is_break, fresh):
        for each in _counterparts(released, breaks):
            # Whether a removal was announced is for the release to say, not for the old draft.
            excuses[each.fingerprint] = released.excuses
            origins.setdefault(released.path, each)
    changes = []
    for change in report.changes:
        if change.fingerprint in excuses:
            changes.append(replace(change, excuses=excuses[change.fingerprint]))
        elif _is_break(change):
            changes.append(
                replace(change, severity=Severity.REVIEW, excuses=Excuses(unreleased=True))
            )
        elif not (_is_verdict_on_removal(change) or _is_backdating(change)):
            changes.append(change)
    changes += _verdicts(fresh, origins)
    changes += [
        replace(each, place=Place(new=each.place.new)) for each in fresh if _is_backdating(each)
    ]
    if report.extension:
        changes = identifiers.judge(changes, report.extension)
    return replace(report, changes=order.by_importance(changes), baseline=to_new.old.name)
