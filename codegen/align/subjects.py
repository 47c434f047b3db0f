"""Follows what a deprecation stands on from one revision to another, through renames."""

import itertools
from collections.abc import Sequence

from codegen.align.alignment import Alignment, align
from codegen.model.schema import Schema
from codegen.protocol import lifecycle
from codegen.protocol.lifecycle import Subject


def forward(alignment: Alignment, subject: Subject) -> Subject | None:
    """Return what the new schema calls a subject of the old one, if it still has it."""
    name = alignment.renames.get(subject.name) or alignment.successors.get(subject.name)
    if name is None:
        return lifecycle.by_name(subject, alignment.old, alignment.new)
    if subject.field is None:
        return Subject(name)
    field = alignment.field(subject.name, name, subject.field)
    return Subject(name, field) if field else None


def backward(alignment: Alignment, subject: Subject) -> Subject | None:
    """Return what the old schema called a subject of the new one, if it already had it."""
    renamed = (before for before, after in alignment.renames.items() if after == subject.name)
    for name in (subject.name, *renamed):
        old_names = alignment.renamed_fields.get((name, subject.name), {})
        fields = (before for before, after in old_names.items() if after == subject.field)
        earlier = Subject(name, next(fields, subject.field))
        was_there = lifecycle.subject_type(alignment.old, earlier) is not None
        if was_there and forward(alignment, earlier) == subject:
            return earlier
    return None


class Follower:
    """Follows subjects along a series of revisions, as a `lifecycle.Follow`.

    Aligning takes time, so two neighbours are aligned only once a subject has to pass them.
    """

    def __init__(self, schemas: Sequence[Schema]) -> None:
        self._schemas = {schema.name: schema for schema in lifecycle.in_order(schemas)}
        self._alignments: dict[tuple[str, str], Alignment] = {}

    def _alignment(self, old: str, new: str) -> Alignment:
        if (old, new) not in self._alignments:
            self._alignments[old, new] = align(self._schemas[old], self._schemas[new])
        return self._alignments[old, new]

    def _step_by_step(self, subject: Subject, source: Schema, target: Schema) -> Subject | None:
        # A release leads straight to any undated schema, and never through another such.
        ends = (source.name, target.name)
        names = [name for name, schema in self._schemas.items() if schema.date or name in ends]
        start, end = names.index(source.name), names.index(target.name)
        steps = list(itertools.pairwise(names[min(start, end) : max(start, end) + 1]))
        step = forward if start < end else backward
        for old, new in steps if start < end else reversed(steps):
            found = step(self._alignment(old, new), subject)
            if found is None:
                return None
            subject = found
        return subject

    def __call__(self, subject: Subject, source: Schema, target: Schema) -> Subject | None:
        """Return what `target` calls a subject of `source`, if it has it."""
        if found := self._step_by_step(subject, source, target):
            return found
        # A feature may be missing from the revisions in between, and return under its name.
        namesake = lifecycle.by_name(subject, source, target)
        if namesake and self._step_by_step(namesake, target, source) is None:
            return namesake
        return None
