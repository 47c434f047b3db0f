"""Compares everything that an alignment has matched."""

from codegen.align.alignment import Alignment
from codegen.align.positions import FieldMatch
from codegen.diff.compare import arms, fields
from codegen.diff.compare.docs import Comments
from codegen.diff.compare.occurrences import Occurrence
from codegen.diff.side import Side


def compare(old: Side, new: Side, alignment: Alignment) -> list[Occurrence]:
    """Return each edit to a field, a type or a comment, at each place where it shows."""
    comments = Comments(old, new, alignment)
    found = list(comments.of_declarations())
    for match in alignment.matches:
        if isinstance(match, FieldMatch):
            found += fields.compare(old, new, match, comments)
        else:
            found += arms.compare(old, new, match)
    return found
