"""Finds all that a generated module marks as deprecated, which is more than its own tags."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from codegen.model.schema import Schema
from codegen.protocol import deprecated_features
from codegen.protocol.lifecycle import (
    Deprecation,
    Follow,
    Records,
    Subject,
    by_name,
    carried_over,
    history,
    in_order,
    subject_type,
)


def with_forward(
    schema: Schema,
    schemas: Sequence[Schema],
    known: Mapping[str, Records],
    follow: Follow = by_name,
) -> Records:
    """Add to a release's own deprecations those that later releases make and do not take back."""
    coming: dict[Subject, Deprecation] = {}
    for later in in_order(schemas):
        if not (schema.date and later.date and later.date > schema.date):
            continue
        # What a later release still has, it either tags again or has restored.
        coming = {
            subject: record
            for subject, record in coming.items()
            if carried_over(record, schema, later, follow) is None
        }
        for record in known[later.name].values():
            if here := carried_over(record, later, schema, follow):
                coming[here.subject] = here
    forward = {record.feature: record for record in coming.values()}
    return forward | untagged(schema, forward) | dict(known[schema.name])


def _subject_at(schema: Schema, path: str) -> Subject | None:
    """Return the declaration or the field that a wire path leads to, if the schema has it."""
    if path in schema.declarations:
        return Subject(path)
    holder_path, _, key = path.rpartition(".")
    holders = (Subject(each.name, key) for each in schema.own() if each.path == holder_path)
    return next((each for each in holders if subject_type(schema, each)), None)


def untagged(schema: Schema, later: Records) -> dict[str, Deprecation]:
    """Return records for the parts of a deprecated feature that went before it got its tags.

    `later` are the records of those tags, which also give these their dates.
    """
    found = {}
    for feature in deprecated_features.features_of(schema):
        sibling = next((later[path] for path in feature.tagged if path in later), None)
        for path in feature.untagged:
            if sibling and (subject := _subject_at(schema, path)):
                found[path] = replace(sibling, feature=path, subject=subject, advice=None)
    return found


def of_extension(schema: Schema) -> Records:
    """Return an extension's records: those of its tags, and those of keys that no type declares."""
    found = dict(history([schema])[schema.name])
    for feature in deprecated_features.features_of(schema):
        for path in feature.undeclared:
            subject = Subject(*path.split(".", 1))
            found[path] = Deprecation(path, subject, sep=feature.sep, migration=feature.migration)
    return found
