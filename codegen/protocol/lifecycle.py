"""The feature lifecycle of SEP-2596: since when a feature is deprecated, and until when it stays."""

import calendar
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from codegen.model.schema import Doc, Object, Schema
from codegen.model.types import Array, Literal, Ref, Scalar, Type
from codegen.protocol import conventions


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
    def message(self) -> str:
        """What a warning says."""
        return f"{self.feature} is {self.status}." + (f" See {self.url}" if self.url else "")


Records = Mapping[str, Deprecation]
"""Deprecations by wire path."""


def add_months(date: str, months: int) -> str:
    """Return the date so many months later, or that month's last day."""
    year, month, day = map(int, date.split("-"))
    year, month = divmod(year * 12 + month - 1 + months, 12)
    return f"{year:04}-{month + 1:02}-{min(day, calendar.monthrange(year, month + 1)[1]):02}"


def _tagged(schema: Schema) -> Iterator[tuple[str, Subject, Doc]]:
    homes = {declaration.path for declaration in schema.declarations.values()}
    for declaration in schema.own():
        if declaration.doc.deprecated:
            yield declaration.path, Subject(declaration.name), declaration.doc
        for field in declaration.body.fields if isinstance(declaration.body, Object) else ():
            if field.doc.deprecated and (
                field.owner == declaration.path or field.owner not in homes
            ):
                yield field.path, Subject(declaration.name, field.name), field.doc
    for constant in schema.constants:
        if constant.doc.deprecated:
            yield constant.name, Subject(constant.name), constant.doc


def _records(schema: Schema, before: Records | None) -> Records:
    """Read a schema's tags. `before` is the release before it, if that is known."""
    found: dict[str, Deprecation] = {}
    ties = {}
    for feature, subject, doc in _tagged(schema):
        tag = doc.deprecated
        assert tag is not None
        earlier = (before or {}).get(feature)
        since = tag.since or (earlier.since if earlier else schema.date)
        released = conventions.declared_version(schema) or ""
        is_new = before is not None and not earlier
        scheduled = schema.name == conventions.DRAFT and (
            is_new or not since or since > released > ""
        )
        months = max(tag.months or 0, conventions.DEPRECATION_MONTHS)
        dates = [add_months(since, months) if since and not scheduled else None, tag.until]
        earliest = max(filter(None, dates), default=None)
        url = conventions.specification_url(schema, "deprecated")
        advice = doc.prose.advice or None
        record = Deprecation(
            feature, subject, since, tag.sep, earliest, tag.values, advice, scheduled, url
        )
        found.setdefault(feature, record)
        ties[feature] = tag.removed_with
    for feature, sep in ties.items():
        tied = [r.earliest_removal for r in found.values() if r.sep == sep] if sep else []
        if any(tied):
            latest = max(filter(None, [*tied, found[feature].earliest_removal]))
            found[feature] = replace(found[feature], earliest_removal=latest)
    return found


def history(schemas: Sequence[Schema]) -> dict[str, Records]:
    """Return each schema's own deprecations. A tag without a date counts from its first release."""
    found: dict[str, Records] = {}
    before: Records | None = None
    for schema in in_order(schemas):
        follows = schema.date or schema.name == conventions.DRAFT
        found[schema.name] = _records(schema, before if follows else None)
        before = found[schema.name] if schema.date else before
    return found


def in_order(schemas: Sequence[Schema]) -> list[Schema]:
    """Sort releases by date, and put the rest after them."""
    return sorted(schemas, key=lambda schema: (schema.date is None, schema.name))


def newest(schemas: Sequence[Schema]) -> Schema:
    """Return the newest release, or the last schema if none has a date."""
    ordered = in_order(schemas)
    return ([schema for schema in ordered if schema.date] or ordered)[-1]


def subject_type(schema: Schema, subject: Subject) -> Type | None:
    """Return the type of a subject, if the schema has it."""
    if subject.field is not None:
        field = (schema.object(subject.name) or Object()).get(subject.field)
        return field.type if field else None
    if subject.name in schema.declarations:
        return Ref(subject.name)
    return next((Literal(c.name) for c in schema.constants if c.name == subject.name), None)


def present(schema: Schema, record: Deprecation) -> Deprecation | None:
    """Return the part of a deprecation that a schema has: all of it, some values, or nothing."""
    type_ = subject_type(schema, record.subject)
    if type_ is None or not record.values:
        return record if type_ else None
    arms = schema.arms(type_)
    arms += [item for arm in arms if isinstance(arm, Array) for item in schema.arms(arm.item)]
    values = tuple(value for value in record.values if Literal(value) in arms)
    return replace(record, values=values) if values else None


def with_forward(
    schema: Schema, schemas: Sequence[Schema], known: Mapping[str, Records]
) -> Records:
    """Add to a release's own deprecations those that later releases make."""
    coming: dict[str, Deprecation] = {}
    for later in in_order(schemas):
        if schema.date and later.date and later.date > schema.date:
            own = known[later.name]
            coming = {f: r for f, r in coming.items() if f in own or not present(later, r)}
            coming |= own
    forward = {f: part for f, r in coming.items() if (part := present(schema, r))}
    return {**forward, **known[schema.name]}
