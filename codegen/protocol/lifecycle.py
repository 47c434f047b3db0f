"""The feature lifecycle of SEP-2596: since when a feature is deprecated, and until when it stays."""

import calendar
import datetime
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from codegen.model.schema import DeprecatedTag, Doc, Object, Schema
from codegen.model.types import Array, Literal, Ref, Scalar, Type
from codegen.protocol import conventions, deprecated_features

SHORTEST_NOTICE_DAYS = 90
"""Not even a removal that is expedited for security may come sooner after its deprecation."""


class Subject(NamedTuple):
    """A declaration or a constant, or one of a declaration's fields."""

    name: str
    field: str | None = None


@dataclass(frozen=True, slots=True)
class Deprecation:
    """A feature that is on its way out."""

    feature: str
    subject: Subject
    since: str | None = None
    sep: str | None = None
    earliest_removal: str | None = None
    values: tuple[Scalar, ...] = ()
    advice: str | None = None
    scheduled: bool = False
    url: str | None = None
    opened: str | None = None
    """The day from which its window counts."""
    migration: str | None = None
    """What to use instead, in our own words. `advice` has the words of the tag."""

    def covers(self, values: Sequence[Scalar]) -> bool:
        """Tell whether it deprecates all of these values. No values means the whole feature."""
        if not self.values:
            return True
        return bool(values) and set(values) <= set(self.values)

    @property
    def status(self) -> str:
        """What is deprecated, since when and until when, without the feature's name."""
        text = "scheduled for deprecation" if self.scheduled else "deprecated"
        text += f" for {' and '.join(map(repr, self.values))}" if self.values else ""
        text += f" since {self.since}" if self.since and not self.scheduled else ""
        text += f" ({self.sep})" if self.sep else ""
        text += f" and may be removed from {self.earliest_removal}" if self.earliest_removal else ""
        return text

    @property
    def what_to_do(self) -> str:
        """The migration path, or else the words of the tag, and then a link. It may be empty."""
        words = self.migration or " ".join((self.advice or "").split())
        return f"{words} See {self.url}".strip() if self.url else words

    @property
    def message(self) -> str:
        """What a warning and a type checker say."""
        return f"{self.feature} is {self.status}. {self.what_to_do}".strip()


Records = Mapping[str, Deprecation]
"""Deprecations by wire path."""

Follow = Callable[[Subject, Schema, Schema], Subject | None]
"""Given a subject of one schema, returns what another schema calls it, if that has it."""


def by_name(subject: Subject, source: Schema, target: Schema) -> Subject | None:
    """Follow a subject by its name alone, so that a renamed one is lost."""
    return subject if subject_type(target, subject) else None


def add_months(date: str, months: int) -> str:
    """Return the date so many months later, or that month's last day."""
    year, month, day = map(int, date.split("-"))
    year, month_index = divmod(year * 12 + month - 1 + months, 12)
    month = month_index + 1
    _, last_day = calendar.monthrange(year, month)
    return f"{year:04}-{month:02}-{min(day, last_day):02}"


def shortest_notice(opened: str) -> str:
    """Return the first day on which an expedited removal is allowed."""
    # `add_months` brings a day such as February 30, which a name may give, into the calendar.
    day = datetime.date.fromisoformat(add_months(opened, 0))
    return str(day + datetime.timedelta(days=SHORTEST_NOTICE_DAYS))


def early_removal(tag: DeprecatedTag, opened: str) -> str | None:
    """Return the day of removal that a tag gives, if that is within the twelve months."""
    day = latest(tag.until, add_months(opened, tag.months) if tag.months else None)
    return day if day and day < add_months(opened, conventions.DEPRECATION_MONTHS) else None


def latest(*dates: str | None) -> str | None:
    """Return the latest of the dates that are known."""
    return max((date for date in dates if date), default=None)


def tagged(schema: Schema) -> Iterator[tuple[str, Subject, Doc]]:
    """Yield each deprecated feature. An inherited field counts where it was written."""
    declared = {declaration.path for declaration in schema.declarations.values()}
    for declaration in schema.own():
        if declaration.doc.deprecated:
            yield declaration.path, Subject(declaration.name), declaration.doc
        for field in declaration.body.fields if isinstance(declaration.body, Object) else ():
            is_inherited = field.owner != declaration.path and field.owner in declared
            if field.doc.deprecated and not is_inherited:
                yield field.path, Subject(declaration.name, field.name), field.doc
    for constant in schema.constants:
        if constant.doc.deprecated:
            yield constant.name, Subject(constant.name), constant.doc


def continued(old: Schema, known: Records, new: Schema, follow: Follow) -> dict[str, Deprecation]:
    """For each tagged feature of `new`, find the record that it had among those of `old`."""
    features = {subject: feature for feature, subject, _ in tagged(new)}
    found = {feature: known[feature] for feature in features.values() if feature in known}
    if len(found) < len(features):
        for record in known.values():
            if record.feature not in found:
                subject = follow(record.subject, old, new)
                if subject in features:
                    found.setdefault(features[subject], record)
    return found


def _is_scheduled(schema: Schema, since: str | None, *, is_new: bool) -> bool:
    """Tell whether a tag is only the draft's, so that its window has not opened."""
    if schema.name != conventions.DRAFT:
        return False
    last_release = conventions.declared_version(schema)
    return is_new or since is None or (last_release is not None and since > last_release)


def _window_end(opened: str, tag: DeprecatedTag, promised: str | None) -> str | None:
    """Return the day on which a window closes.

    That is after twelve months, or the more that the tag or an earlier one has promised, unless
    the removal is expedited.
    """
    if tag.expedited and (early := early_removal(tag, opened)):
        return latest(early, shortest_notice(opened))
    months = max(tag.months or 0, conventions.DEPRECATION_MONTHS)
    return latest(add_months(opened, months), promised, tag.until)


def records(schema: Schema, earlier: Records | None = None) -> Records:
    """Read a schema's tags. `earlier` has their records in the release before, if it is known."""
    found: dict[str, Deprecation] = {}
    removed_with = {}
    for feature, subject, doc in tagged(schema):
        tag = doc.deprecated
        if tag is None or feature in found:
            continue
        last = earlier.get(feature) if earlier else None
        url = conventions.specification_url(schema, "deprecated")
        if last and last.covers(tag.values):
            since = tag.since or last.since
            start = latest(since, last.opened)
            promised = last.earliest_removal
            # A later release that keeps the tag changes no line of the generated files.
            url = last.url if schema.date else url
        else:
            since = tag.since or schema.date
            start = since if earlier is None else latest(since, schema.date)
            promised = None
        scheduled = _is_scheduled(schema, since, is_new=earlier is not None and last is None)
        opened = None if scheduled else start
        end = _window_end(opened, tag, promised) if opened else latest(promised, tag.until)
        found[feature] = Deprecation(
            feature,
            subject,
            since=since,
            sep=tag.sep,
            earliest_removal=end,
            values=tag.values,
            advice=doc.prose.advice or None,
            scheduled=scheduled,
            url=url,
            opened=opened,
            migration=deprecated_features.migration_for(schema, feature),
        )
        if tag.removed_with:
            removed_with[feature] = tag.removed_with
    for feature, sep in removed_with.items():
        earliest = latest(found[feature].earliest_removal, removal_of(sep, found))
        found[feature] = replace(found[feature], earliest_removal=earliest)
    return found


def removal_of(sep: str, known: Records) -> str | None:
    """Return the first day on which all that a SEP deprecates may go."""
    return latest(*(record.earliest_removal for record in known.values() if record.sep == sep))


def history(schemas: Sequence[Schema], follow: Follow = by_name) -> dict[str, Records]:
    """Return each schema's own deprecations, by the schema's name.

    A window opens with the first release that carries the tag, whatever date the tag gives.
    Only for the oldest schema, where that release is unknown, does the tag's date stand.
    """
    found: dict[str, Records] = {}
    last_release: Schema | None = None
    for schema in in_order(schemas):
        earlier = None
        if last_release and (schema.date or schema.name == conventions.DRAFT):
            earlier = continued(last_release, found[last_release.name], schema, follow)
        found[schema.name] = records(schema, earlier)
        if schema.date:
            last_release = schema
    return found


def in_order(schemas: Sequence[Schema]) -> list[Schema]:
    """Sort releases by date, and put the rest after them."""
    return sorted(schemas, key=lambda schema: (schema.date is None, schema.name))


def newest(schemas: Sequence[Schema]) -> Schema:
    """Return the newest release, or the last schema if none has a date."""
    ordered = in_order(schemas)
    releases = [schema for schema in ordered if schema.date]
    return releases[-1] if releases else ordered[-1]


def subject_type(schema: Schema, subject: Subject) -> Type | None:
    """Return the type of a subject, if the schema has it."""
    if subject.field is not None:
        field = schema.members(subject.name).get(subject.field)
        return field.type if field else None
    if subject.name in schema.declarations:
        return Ref(subject.name)
    return next((Literal(c.name) for c in schema.constants if c.name == subject.name), None)


def _wire_path(schema: Schema, subject: Subject) -> str:
    declaration = schema.declarations.get(subject.name)
    path = declaration.path if declaration else subject.name
    return path if subject.field is None else f"{path}.{subject.field}"


def carried_over(
    record: Deprecation, source: Schema, target: Schema, follow: Follow = by_name
) -> Deprecation | None:
    """Return the part of a record that another schema has, under that schema's names.

    That is all of it, some of its values, or nothing.
    """
    subject = follow(record.subject, source, target)
    type_ = subject_type(target, subject) if subject else None
    if subject is None or type_ is None:
        return None
    if subject != record.subject:
        record = replace(record, feature=_wire_path(target, subject), subject=subject)
    if not record.values:
        return record
    arms = target.arms(type_)
    arms += [item for arm in arms if isinstance(arm, Array) for item in target.arms(arm.item)]
    values = tuple(value for value in record.values if Literal(value) in arms)
    return replace(record, values=values) if values else None
