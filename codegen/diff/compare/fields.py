"""Compares the fields of two objects."""

from collections.abc import Iterator

from codegen.align import paths
from codegen.align.positions import FieldMatch, Position
from codegen.align.walk import is_left_to_index
from codegen.diff.compare.docs import Comments
from codegen.diff.compare.occurrences import Occurrence, Proof
from codegen.diff.edits.fields import (
    FieldAdded,
    FieldLeftToIndex,
    FieldNowOptional,
    FieldNowRequired,
    FieldRemoved,
    FieldRenamed,
)
from codegen.diff.side import Label, Side
from codegen.model.schema import Field
from codegen.protocol.extensions import is_extensions_field


def compare(old: Side, new: Side, match: FieldMatch, comments: Comments) -> Iterator[Occurrence]:
    """Yield the fields that came, went, or changed in anything but their type."""
    for at in match.fields:
        before, after = at.old_field, at.new_field
        if before and after:
            yield from _kept(old, new, before, after, at)
            yield from comments.compare(before.doc, after.doc, at)
        elif before:
            shapes = old.members(match.old), new.members(match.new)
            if not is_left_to_index(before, *shapes):
                yield Occurrence(FieldRemoved(before), at, _missing_key(before, "new"))
            elif before.required:
                yield Occurrence(FieldLeftToIndex(before), at, _missing_key(before, "new"))
        elif after:
            holder = new.declaration(match.new)
            negotiates = holder is not None and is_extensions_field(new.schema, holder, after)
            added = FieldAdded(after, negotiates, comments.new_musts(after.doc))
            yield Occurrence(added, at, _missing_key(after, "old"))


def _kept(old: Side, new: Side, before: Field, after: Field, at: Position) -> Iterator[Occurrence]:
    if before.name != after.name:
        yield Occurrence(FieldRenamed(before, after), at, _missing_key(before, "new"))
    elif before.required != after.required:
        at = paths.at_field(old, new, at, lambda field: field.required)
        if after.required:
            yield Occurrence(FieldNowRequired(after), at, _missing_key(after, "old"))
        else:
            yield Occurrence(FieldNowOptional(after), at, _missing_key(before, "new"))


def _missing_key(field: Field, valid_in: Label) -> tuple[Proof, ...]:
    """Prove an edit by leaving a key out, which works only if one side requires it."""
    return (Proof(valid_in),) if field.required else ()
