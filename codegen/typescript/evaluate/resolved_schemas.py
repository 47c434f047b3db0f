"""Puts a resolved schema back into a store, so that new TypeScript can refer to it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from codegen.model.schema import Declaration, Object, Schema, core_key, map_body
from codegen.model.types import Literal, Ref, Type, rename
from codegen.typescript.binding.scopes import Meaning, Scope, Symbol
from codegen.typescript.evaluate.origins import Place
from codegen.typescript.evaluate.store import Entry, Result, Store
from codegen.typescript.source import At


def restore(
    store: Store, schema: Schema, at: At, *, as_core: bool
) -> Mapping[tuple[Meaning, str], Symbol]:
    """Add a schema's own declarations to a store. Returns its exports as symbols."""

    def key(name: str) -> str:
        return core_key(name) if as_core else name

    def link(name: str) -> Type:
        if key(name) in store.entries:
            return Ref(key(name))
        missing = schema.declarations[name].written_name
        raise at.error(f"{schema.name} needs {missing}, which its core revision lacks")

    def body(declaration: Declaration) -> Result:
        linked = map_body(declaration.body, lambda type_: rename(type_, link))
        if not isinstance(linked, Object):
            return linked
        # Inherited fields are read from the bases again, so that an override reaches heirs.
        bases = [store.shape(link(base)) or Object() for base in linked.bases]
        before = [schema.object(base) or Object() for base in linked.bases]
        original = {
            field.name: field for field in (schema.object(declaration.name) or linked).fields
        }
        fields = {field.name: field for field in linked.fields}
        for was, now in reversed(list(zip(before, bases, strict=True))):
            for field in was.fields:
                mine = original.get(field.name)
                if mine == field and mine.owner == field.owner:
                    if (inherited := now.get(field.name)) is not None:
                        fields[field.name] = inherited
                    else:
                        fields.pop(field.name, None)
        return replace(linked, fields=tuple(fields.values()), bases=tuple(map(key, linked.bases)))

    symbols: dict[tuple[Meaning, str], Symbol] = {}
    for declaration in schema.own():
        name = declaration.name
        place = Place((name,), declaration.path, key(name), in_core=as_core)
        store.entries[key(name)] = Entry(
            place,
            at,
            partial(body, declaration),
            declaration.doc,
            declared=True,
            exported=declaration.exported,
            inline=declaration.inline,
            core_name=name if as_core else None,
        )
        if declaration.exported:
            symbols["type", name] = Symbol((name,), Scope(), resolved=key(name))
    for constant in schema.constants:
        if isinstance(constant.value, str | int | float):
            place = Place((constant.name,), constant.name)
            ref = store.defer(place, at, partial(Literal, constant.value))
            symbols["value", constant.name] = Symbol((constant.name,), Scope(), resolved=ref.name)
    return symbols
