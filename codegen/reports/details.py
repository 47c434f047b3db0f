"""The lines that back a change up: the sentences that it is about, or the parts that it has."""

from collections.abc import Iterator, Sequence

from codegen.diff.changes import Change, Scope, Site
from codegen.diff.edits.fields import FieldAdded, FieldsMoved, RequirementsChanged
from codegen.diff.edits.methods import ResultEdit


def _quoted(site: Site | None, digests: Sequence[str], sign: str) -> Iterator[str]:
    """Quote requirements. A snapshot holds only their hashes."""
    if site is not None:
        sentences = dict(zip(site.doc.requirements, site.doc.prose.requirements, strict=False))
        yield from (f"{sign} {sentences[digest]}" for digest in digests if digest in sentences)


def of(change: Change) -> list[str]:
    """Return a change's details. The policy's verdict on a change does not repeat them."""
    edit, place = change.edit, change.place
    if change.scope is Scope.POLICY:
        return []
    if isinstance(edit, RequirementsChanged):
        return [*_quoted(place.old, edit.gone, "-"), *_quoted(place.new, edit.fresh, "+")]
    if isinstance(edit, FieldAdded):
        return list(_quoted(place.new, edit.musts, "+"))
    if isinstance(edit, FieldsMoved):
        return [line for part in change.parts for line in of(part)]
    if isinstance(edit, ResultEdit):
        return [f"{part.path}: {part.message}" for part in change.parts]
    return []
