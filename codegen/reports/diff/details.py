"""The lines that back a change up: the sentences that it is about, or the parts that it has."""

from collections.abc import Iterator, Sequence

from codegen.diff.changes import Change, Report, Scope, Site
from codegen.diff.edits.fields import FieldAdded, FieldsMoved, RequirementsChanged
from codegen.diff.edits.methods import ResultEdit
from codegen.emit.docstrings import link
from codegen.model.schema import Schema
from codegen.reports.phrases import Code, Phrase


def _quoted(site: Site | None, digests: Sequence[str], sign: str) -> list[Phrase]:
    """Quote requirements. A snapshot holds only their hashes, and so gives none."""
    if site is None:
        return []
    sentences = dict(zip(site.doc.requirements, site.doc.prose.requirements, strict=False))
    return [(f"{sign} {sentences[digest]}",) for digest in digests if digest in sentences]


def _where_to_read(schema: Schema, site: Site | None) -> Iterator[Phrase]:
    """Point at the specification's page for a comment, or else at its line."""
    if site is None or site.declaration is None:
        return
    url = link(schema, schema.declarations[site.declaration])
    if url and "#" in url:
        yield (f"Read {schema.name} at ", Code(url, url))
    else:
        file = site.doc.file or "its schema"
        yield (f"Read {schema.name} in the comment above line {site.doc.line} of {file}",)


def _requirements(
    report: Report, change: Change, gone: Sequence[str], fresh: Sequence[str]
) -> list[Phrase]:
    old, new = change.place.old, change.place.new
    said = _quoted(old, gone, "-") + _quoted(new, fresh, "+")
    if len(said) < len(gone) + len(fresh):
        if isinstance(change.edit, RequirementsChanged):
            said += _where_to_read(report.old, old)
        said += _where_to_read(report.new, new)
    return said


def of(report: Report, change: Change) -> list[Phrase]:
    """Return a change's details. The policy's verdict on a change does not repeat them."""
    edit = change.edit
    if change.scope is Scope.POLICY:
        return []
    if isinstance(edit, RequirementsChanged):
        return _requirements(report, change, edit.gone, edit.fresh)
    if isinstance(edit, FieldAdded):
        return _requirements(report, change, (), edit.musts)
    if isinstance(edit, FieldsMoved):
        return [line for part in change.parts for line in of(report, part)]
    if isinstance(edit, ResultEdit):
        return [(f"{part.path}: {part.message}",) for part in change.parts]
    return []
