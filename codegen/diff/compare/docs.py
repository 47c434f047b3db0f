"""Compares what doc comments say: their MUST, SHOULD and MAY sentences, and their defaults."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from codegen.align.alignment import Alignment
from codegen.align.positions import Position
from codegen.align.walk import is_same_declaration
from codegen.diff.compare.occurrences import Occurrence
from codegen.diff.edits.fields import DefaultChanged, RequirementsChanged
from codegen.diff.side import Side
from codegen.model.requirements import digest
from codegen.model.schema import Doc, Object, Schema

_NAME = re.compile(r"[\w$]+")


def _comments(schema: Schema) -> Iterator[tuple[str, Doc]]:
    """Yield each comment with the path at which it was written."""
    for declaration in schema.own():
        yield declaration.path, declaration.doc
        for field in declaration.body.fields if isinstance(declaration.body, Object) else ():
            yield field.path, field.doc


def _count_sentences(schema: Schema) -> Counter[str]:
    """Count each sentence's hash once for every place where it was written."""
    written = {(path, each) for path, doc in _comments(schema) for each in doc.requirements}
    return Counter(sentence for _, sentence in written)


def _reworded(schema: Schema, renames: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield the hash of each sentence that names a renamed type, before and after the rename."""
    for _, doc in _comments(schema) if renames else ():
        for sentence in doc.prose.requirements:
            renamed = _NAME.sub(lambda name: renames.get(name[0], name[0]), sentence)
            if renamed != sentence:
                yield digest(sentence), digest(renamed)


class Comments:
    """Compares comments.

    A sentence has not changed if it only moved to another comment, or follows a renamed type.
    """

    def __init__(self, old: Side, new: Side, alignment: Alignment) -> None:
        self._old, self._new, self._alignment = old, new, alignment
        old_counts, new_counts = _count_sentences(old.schema), _count_sentences(new.schema)
        self._rarer, self._commoner = set(old_counts - new_counts), set(new_counts - old_counts)
        # A snapshot has no sentences, so rename in whichever side has them.
        old_names = {after: before for before, after in alignment.renames.items()}
        same = set(_reworded(old.schema, alignment.renames))
        same |= {(before, after) for after, before in _reworded(new.schema, old_names)}
        for before, after in same:
            if before in old_counts and after in new_counts:
                self._rarer.discard(before)
                self._commoner.discard(after)

    def new_musts(self, doc: Doc) -> tuple[str, ...]:
        """Return the MUST sentences of a comment that did not just move there."""
        return tuple(each for each in doc.musts if each in self._commoner)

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
