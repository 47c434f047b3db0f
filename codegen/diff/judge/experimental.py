"""What the old side marked `@experimental` was never promised, so a break to it is for review."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codegen.align.paths import enclosing
from codegen.diff.changes import Change, Severity
from codegen.diff.side import Side
from codegen.model.schema import Doc


def lower(old: Side, changes: Sequence[Change]) -> list[Change]:
    """Lower the breaks to what was experimental, and the breaks that follow from those."""
    breaking = [made for made in changes if made.is_breaking]
    excused = {made.as_cause for made in breaking if _is_experimental(old, made)}
    judged = []
    for made in changes:
        is_excused = made.as_cause in excused or made.cause in excused
        if made.is_breaking and is_excused:
            message = f"{made.message} (it was experimental)"
            made = replace(made, severity=Severity.REVIEW, message=message)
        judged.append(made)
    return judged


def _is_experimental(old: Side, made: Change) -> bool:
    docs = list(_enclosing_docs(old, made.path))
    if made.place.old:
        docs.append(made.place.old.doc)
        if holder := old.declarations.get(made.place.old.declaration or ""):
            docs += _enclosing_docs(old, holder.path)
    messages = [old.methods[name].messages[0] for name in made.reach.methods if name in old.methods]
    is_only_in_experimental_methods = bool(messages) and all(
        old.declarations[name].doc.experimental for name in messages
    )
    return is_only_in_experimental_methods or any(doc.experimental for doc in docs)


def _enclosing_docs(old: Side, path: str) -> Iterator[Doc]:
    """Yield the comments of the declarations and fields along a wire path."""
    for outer in map(old.by_path.get, enclosing(path)):
        if outer:
            yield outer.doc
            for field in old.schema.members(outer.name).fields:
                if f"{path}.".startswith(f"{outer.path}.{field.name}."):
                    yield field.doc
