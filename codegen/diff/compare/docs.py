"""Compares what doc comments say: their MUST, SHOULD and MAY sentences, and their defaults."""

import json
from collections import Counter
from collections.abc import Iterator

from codegen.align.alignment import Alignment
from codegen.align.positions import Position
from codegen.align.walk import is_same_declaration
from codegen.diff.compare.occurrences import Occurrence
from codegen.diff.edits.fields import DefaultChanged, RequirementsChanged
from codegen.diff.side import Side
from codegen.model.schema import Doc, Object, Schema


def _count_sentences(schema: Schema) -> Counter[str]:
    """Count each sentence's hash once for every place where it was written."""
    written: set[tuple[str, str]] = set()
    for declaration in schema.own():
        written.update((declaration.path, each) for each in declaration.doc.requirements)
        for field in declaration.body.fields if isinstance(declaration.body, Object) else ():
            written.update((field.path, each) for each in field.doc.requirements)
    return Counter(digest for _, digest in written)


class Comments:
    """Compares comments. A sentence that only moved to another comment has not changed."""

    def __init__(self, old: Side, new: Side, alignment: Alignment) -> None:
        self._old, self._new, self._alignment = old, new, alignment
        old_counts, new_counts = _count_sentences(old.schema), _count_sentences(new.schema)
        self._rarer, self._commoner = old_counts - new_counts, new_counts - old_counts

    def of_declarations(self) -> Iterator[Occurrence]:
        """Compare the comments on the declarations that both sides have."""
        for pair in self._alignment.positions:
            before, after = self._old.declaration(pair.old), self._new.declaration(pair.new)
            if before and after and is_same_declaration(self._old, self._new, pair.old, pair.new):
                yield from self.compare(before.doc, after.doc, Position(pair, pair.path))

    def compare(self, old: Doc, new: Doc, at: Position) -> Iterator[Occurrence]:
        """Compare two comments on the same thing."""
        gone = [d for d in old.requirements if d not in new.requirements and d in self._rarer]
        fresh = [d for d in new.requirements if d not in old.requirements and d in self._commoner]
        if gone or fresh:
            yield Occurrence(RequirementsChanged(tuple(gone), tuple(fresh)), at)
        if old.default and new.default and json.loads(old.default) != json.loads(new.default):
            yield Occurrence(DefaultChanged(old.default, new.default), at)
