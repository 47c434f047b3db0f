"""Compares the MUST, SHOULD and MAY sentences of two doc comments."""

from collections import Counter

from codegen.model.schema import Doc, Object, Schema


def _census(schema: Schema) -> Counter[str]:
    """Count each sentence once for every place where it was written."""
    written: set[tuple[str, str]] = set()
    for declaration in schema.own():
        written.update((declaration.path, each) for each in declaration.doc.requirements)
        for field in declaration.body.fields if isinstance(declaration.body, Object) else ():
            written.update((field.path, each) for each in field.doc.requirements)
    return Counter(digest for _, digest in written)


def _words(doc: Doc, digests: list[str], sign: str) -> list[str]:
    prose = dict(zip(doc.requirements, doc.prose.requirements, strict=False))
    return [f"{sign} {prose[digest]}" for digest in digests if digest in prose]


class Requirements:
    """Tells a sentence that changed from one that only moved to another comment."""

    def __init__(self, old: Schema, new: Schema) -> None:
        self._old, self._new = _census(old), _census(new)

    def compare(self, old: Doc, new: Doc) -> tuple[str, tuple[str, ...]] | None:
        """Return what changed, and the sentences themselves where the prose is at hand."""
        gone = [
            d for d in old.requirements if d not in new.requirements and self._new[d] < self._old[d]
        ]
        fresh = [
            d for d in new.requirements if d not in old.requirements and self._old[d] < self._new[d]
        ]
        if not gone and not fresh:
            return None
        counts = [
            f"{len(found)} {word}" for found, word in ((gone, "gone"), (fresh, "new")) if found
        ]
        details = (*_words(old, gone, "-"), *_words(new, fresh, "+"))
        return f"MUST/SHOULD/MAY sentences: {', '.join(counts)}", details
