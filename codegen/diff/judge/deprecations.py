"""Judges the `@deprecated` tags that came, went or changed (SEP-2596)."""

from collections.abc import Iterator
from dataclasses import replace

from codegen.align import subjects
from codegen.align.alignment import Alignment
from codegen.diff.changes import Change, Reach, Site
from codegen.diff.edits.lifecycle import Deprecated, Restored
from codegen.diff.judge.findings import change
from codegen.diff.judge.timeline import Timeline
from codegen.diff.side import Side
from codegen.model.schema import DeprecatedTag
from codegen.protocol import conventions, lifecycle
from codegen.protocol.lifecycle import Deprecation, Subject


def _site(side: Side, subject: Subject | None) -> Site | None:
    if subject is None:
        return None
    if subject.name not in side.declarations:
        constants = (c for c in side.schema.constants if c.name == subject.name)
        return next((Site(None, constant.doc) for constant in constants), None)
    member = side.schema.members(subject.name).get(subject.field or "")
    return Site(subject.name, member.doc) if member else side.site(subject.name)


def _tag(site: Site | None) -> DeprecatedTag:
    return (site.doc.deprecated if site else None) or DeprecatedTag()


def _is_news(record: Deprecation, tag: DeprecatedTag, earlier: Deprecation | None) -> bool:
    """Tell whether a deprecation is new, covers more than it did, or starts anew."""
    if earlier is None or not earlier.covers(record.values):
        return True
    return bool(tag.since and earlier.since and tag.since > earlier.since)


def _claimed_removal(tag: DeprecatedTag, timeline: Timeline) -> str | None:
    """Return the first day of removal that a reader would take from a tag's own words."""
    dates = [tag.until]
    start = tag.since or timeline.date
    if start and (tag.months or not tag.until):
        dates.append(lifecycle.add_months(start, tag.months or conventions.DEPRECATION_MONTHS))
    if tag.removed_with:
        dates.append(lifecycle.removal_of(tag.removed_with, timeline.new_records))
    return lifecycle.latest(*dates)


def _shortening(record: Deprecation, tag: DeprecatedTag, timeline: Timeline) -> str | None:
    """Say how a tag tries to shorten its window, if it does."""
    claimed = _claimed_removal(tag, timeline)
    if claimed is None or not timeline.is_under_policy:
        return None
    lead = f"its tag would allow removal from {claimed}, but"
    if record.earliest_removal and claimed < record.earliest_removal:
        return (
            f"{lead} it must stay until {record.earliest_removal}: the twelve months count from "
            "the first release that carries the tag"
        )
    last_without = timeline.last_release_without(record)
    if last_without and claimed <= lifecycle.add_months(
        last_without, conventions.DEPRECATION_MONTHS
    ):
        return f"{lead} the twelve months count from a release after {last_without}"
    return None


def _lacks(tag: DeprecatedTag, *, needs_sep: bool) -> str | None:
    """Say what a new tag should have named."""
    missing = []
    if needs_sep and not tag.sep:
        missing.append("SEP")
    if not tag.since:
        missing.append("revision" if needs_sep else "date")
    return f"its tag names no {' and no '.join(missing)}" if missing else None


def judge(
    old: Side, new: Side, alignment: Alignment, timeline: Timeline, *, needs_sep: bool
) -> Iterator[Change]:
    """Yield the features that were deprecated or restored, and what is wrong with their tags."""

    def follow(subject: Subject, *_: object) -> Subject | None:
        return subjects.forward(alignment, subject)

    earlier = lifecycle.continued(old.schema, old.records, new.schema, follow)
    for feature, record in timeline.new_records.items():
        before = _site(old, subjects.backward(alignment, record.subject))
        after = _site(new, record.subject)
        tag, last = _tag(after), earlier.get(feature)
        methods = tuple(sorted({use.method for use in new.usage.get(record.subject.name, ())}))
        said = {}
        if _is_news(record, tag, last):
            said["deprecated"] = record.status
            if lacks := _lacks(tag, needs_sep=needs_sep):
                said["deprecation-incomplete"] = lacks
        is_edited = last is None or tag != _tag(_site(old, last.subject))
        if is_edited and (shortening := _shortening(record, tag, timeline)):
            said["deprecation-backdated"] = shortening
        for rule, message in said.items():
            made = change(rule, feature, message, before, after, edit=Deprecated(record))
            yield replace(made, reach=Reach(methods))

    still_tagged = {record.feature for record in earlier.values()}
    for feature, record in old.records.items():
        if feature not in still_tagged:
            kept = lifecycle.carried_over(record, old.schema, new.schema, follow)
            if kept and not _tag_is_inherited(new, kept):
                sites = _site(old, record.subject), _site(new, kept.subject)
                yield change(
                    "restored", feature, "no longer deprecated", *sites, edit=Restored(record)
                )


def _tag_is_inherited(new: Side, record: Deprecation) -> bool:
    """Tell whether a field still has its tag, because the field moved to a base with it."""
    site = _site(new, record.subject)
    return site is not None and site.doc.deprecated is not None
