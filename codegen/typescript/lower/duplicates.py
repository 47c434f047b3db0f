"""Merges declarations that are two names for one type, where nobody asked for both."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeAlias

from codegen.model.schema import Body, Declaration, Doc, Object, map_body
from codegen.model.types import Ref, Type, Union, parts, rename, union, with_parts
from codegen.typescript.evaluate.origins import Origin
from codegen.typescript.evaluate.store import Entry

_Declarations: TypeAlias = Mapping[str, Declaration]
_Entries: TypeAlias = Mapping[str, Entry]
_Origins: TypeAlias = dict[str, Origin]


def merge(found: _Declarations, entries: _Entries) -> tuple[_Declarations, _Origins]:
    """Return the declarations without their duplicates, and what to name each one after."""
    found = _merge_lookalikes(found, entries)
    origins = {key: entries[key].origin for key in found}
    # Lookalikes that are still apart have come out differently, and need names that say how.
    for group in _lookalikes(found, entries):
        origins |= {key: entries[key].exact_origin or origins[key] for key in group}
    for alias in [key for key in found if found[key].exported]:
        while target := _bundled_target(found, origins, alias):
            origins = _move_inline_types(found, origins, target, alias)
            found = _absorb(found, alias, target)
    return found, origins


def _lookalikes(found: _Declarations, entries: _Entries) -> list[list[str]]:
    """Group the instances of a generic that are like `Box<any>` and `Box<unknown>`."""
    groups: dict[str, list[str]] = {}
    for key in sorted(found, key=lambda key: not found[key].exported):
        groups.setdefault(entries[key].lookalike_of or key, []).append(key)
    return [group for group in groups.values() if len(group) > 1]


def _merge_lookalikes(found: _Declarations, entries: _Entries) -> _Declarations:
    """Make one class of `Box<any>` and `Box<unknown>`, unless they have come out differently."""
    for group in _lookalikes(found, entries):
        for position, kept in enumerate(group):
            for other in group[position + 1 :]:
                if kept in found and other in found:
                    found = _redirect(found, _counterparts(found, entries, kept, other))
    return found


def _counterparts(found: _Declarations, entries: _Entries, kept: str, other: str) -> dict[str, str]:
    """Map a declaration and those inside it to their equals in another. Empty if any differs."""
    counterparts: dict[str, str] = {}
    pending = [(kept, other)]
    while pending:
        a, b = pending.pop()
        if a == b or counterparts.get(b) == a:
            continue
        is_same_name = entries[a].origin.words == entries[b].origin.words
        is_same_shape = _without_names(found[a].body) == _without_names(found[b].body)
        is_paired = a in counterparts or b in counterparts or b in counterparts.values()
        if not is_same_name or not is_same_shape or is_paired or found[b].exported:
            return {}
        counterparts[b] = a
        pending += zip(_mentioned(found[a]), _mentioned(found[b]), strict=False)
    return counterparts


def _without_names(body: Body) -> Body:
    return map_body(body, lambda type_: rename(type_, lambda _: Ref("")))


def _mentioned(declaration: Declaration) -> list[str]:
    bases = declaration.body.bases if isinstance(declaration.body, Object) else ()
    return [*declaration.references(), *bases]


def _bundled_target(found: _Declarations, origins: _Origins, alias: str) -> str | None:
    """Find the `Part$1` of `type Part = Part$1`, which a bundler writes to avoid a clash."""

    def own_name(key: str) -> str:
        return re.sub(r"\$[0-9]+$", "", origins[key].words[-1])

    body = found[alias].body
    if not isinstance(body, Ref):
        return None
    target = found[body.name]
    is_private = not target.exported and not target.inline and target.core_name is None
    return target.name if is_private and own_name(target.name) == own_name(alias) else None


def _move_inline_types(
    found: _Declarations, origins: _Origins, target: str, alias: str
) -> _Origins:
    """Name the types that were written inside a target after its alias."""
    old, new = origins[target].words, origins[alias].words
    moved = dict(origins)
    for key in found:
        words = origins[key].words
        if found[key].inline and words[: len(old)] == old:
            moved[key] = replace(origins[key], words=new + words[len(old) :])
    return moved


def _absorb(found: _Declarations, alias: str, target: str) -> _Declarations:
    """Give an alias the definition of its target, and remove the target."""
    own_doc = found[alias].doc
    has_comment = own_doc != Doc(own_doc.file, own_doc.line)
    doc = own_doc if has_comment else found[target].doc
    merged = replace(found[target], name=alias, exported=True, doc=doc)
    return _redirect({**found, alias: merged}, {target: alias})


def _redirect(found: _Declarations, replacements: Mapping[str, str]) -> _Declarations:
    """Remove some declarations, and point what referred to each at its replacement."""
    if not replacements:
        return found

    def redirected(type_: Type) -> Type:
        if isinstance(type_, Ref):
            return Ref(replacements.get(type_.name, type_.name))
        inner = [redirected(part) for part in parts(type_)]
        return union(inner) if isinstance(type_, Union) else with_parts(type_, inner)

    def changed(declaration: Declaration) -> Declaration:
        if replacements.keys().isdisjoint(_mentioned(declaration)):
            return declaration
        body = map_body(declaration.body, redirected)
        if isinstance(body, Object):
            bases = dict.fromkeys(replacements.get(base, base) for base in body.bases)
            body = replace(body, bases=tuple(bases))
        return replace(declaration, body=body)

    return {key: changed(each) for key, each in found.items() if key not in replacements}
