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


def merge(found: _Declarations, entries: _Entries) -> _Declarations:
    """Return the declarations without their duplicates."""
    return _merge_bundled_aliases(_merge_lookalikes(found, entries), entries)


def origins(found: _Declarations, entries: _Entries) -> dict[str, Origin]:
    """Say what to name each declaration after. Lookalikes that differ need their exact names."""
    chosen = {key: entries[key].origin for key in found}
    for group in _lookalikes(found, entries):
        chosen |= {key: entries[key].exact_origin or chosen[key] for key in group}
    return chosen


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


def _merge_bundled_aliases(found: _Declarations, entries: _Entries) -> _Declarations:
    """Undo what a bundler does to avoid a clash: `type Part = Part$1` becomes `Part` itself."""

    def own_name(key: str) -> str:
        return re.sub(r"\$[0-9]+$", "", entries[key].origin.words[-1])

    for alias in [each for each in found.values() if each.exported]:
        while isinstance(body := found[alias.name].body, Ref) and body.name != alias.name:
            target = found[body.name]
            is_private = not target.exported and not target.inline and target.core_name is None
            if not is_private or own_name(target.name) != own_name(alias.name):
                break
            doc = alias.doc if _has_comment(alias.doc) else target.doc
            merged = replace(target, name=alias.name, exported=True, doc=doc)
            found = _redirect({**found, alias.name: merged}, {target.name: alias.name})
    return found


def _has_comment(doc: Doc) -> bool:
    return doc != Doc(doc.file, doc.line)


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
