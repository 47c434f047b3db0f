"""What changes for code that imports the models: names that came, went or moved."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from codegen.align.alignment import Alignment
from codegen.diff.changes import Cause, Site
from codegen.diff.edits import python as edits
from codegen.diff.judge.findings import Finding, Removal, change
from codegen.diff.side import Side
from codegen.model.schema import Object
from codegen.model.types import Map, Ref, Type, references
from codegen.protocol import conventions


def _folds(side: Side, causes: Iterable[tuple[Cause, Type]], names: set[str]) -> dict[str, Cause]:
    """Map each type that came or went to the first wire change that brought or took it."""
    found: dict[str, Cause] = {}
    kept = (name for name in side.declarations if name not in names)
    names = names - {base for name in kept for base in (side.schema.object(name) or Object()).bases}
    for cause, subject in causes:
        pending = list(references(subject))
        for name in pending:
            if name in names and name not in found:
                found[name] = cause
                pending += [*side.declarations[name].references(), *side.schema.ancestors(name)]
    return found


def types(old: Side, new: Side, alignment: Alignment, wire: Sequence[Finding]) -> Iterator[Finding]:
    """Yield the classes and aliases that came, went or changed their name or kind."""
    renames = alignment.renames
    before, after = ({each.name: each for each in side.schema.own()} for side in (old, new))
    for name, successor in renames.items():
        reused = f"; {name} now names another type" if name in after else ""
        message = f"renamed to {successor}{reused}"
        sites = old.site(name), new.site(successor)
        renamed = edits.TypeRenamed(name, successor)
        yield Finding(change("type-renamed", name, message, *sites, edit=renamed))
    gone = before.keys() - after.keys() - renames.keys()
    fresh = after.keys() - before.keys() - {*renames.values()}
    causes = _folds(old, ((each.as_cause, each.took) for each in wire), gone)
    causes |= _folds(new, ((each.as_cause, each.brought) for each in wire), fresh)
    bases = {base for name in before.keys() - gone for base in old.schema.ancestors(name)}
    unions = {*conventions.MESSAGE_UNIONS, *conventions.RESULT_UNIONS}
    # A type that was written in place, or whose heirs keep its fields, was no feature.
    no_features = causes.keys() | alignment.old_reached | bases | unions
    for name in sorted(gone):
        removed = edits.TypeRemoved(name)
        made = change("type-removed", name, "type removed", old.site(name), edit=removed)
        is_feature = before[name].exported and name not in no_features
        removals = (Removal((before[name].path,)),) if is_feature else ()
        yield Finding(replace(made, cause=causes.get(name)), removals)
    for name in sorted(fresh):
        added = edits.TypeAdded(name)
        made = change("type-added", name, "new type", None, new.site(name), edit=added)
        yield Finding(replace(made, cause=causes.get(name)))
    for name in sorted((before.keys() & after.keys()) - renames.keys()):
        was, now = (side.schema.follow(Ref(name)) for side in (old, new))
        if isinstance(was, Ref) != isinstance(now, Ref) and isinstance(was, Ref | Map):
            edit = edits.TypeKindChanged(name, is_now_class=isinstance(now, Ref))
            message = "was a dict, now a class" if edit.is_now_class else "no longer a class"
            sites = old.site(name), new.site(name)
            yield Finding(change("type-kind-changed", name, message, *sites, edit=edit))


def constants(old: Side, new: Side) -> Iterator[Finding]:
    """Yield the constants that came, went or changed."""
    before, after = ({each.name: each for each in side.schema.constants} for side in (old, new))
    for name in sorted(before.keys() | after.keys()):
        both = before.get(name), after.get(name)
        was, now = (json.dumps(each.value, sort_keys=True) if each else None for each in both)
        edit: edits.PythonEdit
        if now is None:
            edit = edits.ConstantRemoved(before[name])
            rule, message = "constant-removed", f"constant removed ({was:.80})"
        elif was is None:
            edit = edits.ConstantAdded(after[name])
            rule, message = "constant-added", f"new constant ({now:.80})"
        elif was != now and name != conventions.VERSION_CONSTANT:
            edit = edits.ConstantChanged(before[name], after[name])
            rule, message = "constant-changed", f"was {was:.80}, now {now:.80}"
        else:
            continue
        sites = (Site(None, each.doc) if each else None for each in both)
        yield Finding(change(rule, name, message, *sites, edit=edit))
