"""Puts a resolved schema into a store, so that an extension or an override can refer to it."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from codegen.model.schema import Declaration, Field, Object, Schema, core_key, map_body
from codegen.model.types import Literal, Ref, rename
from codegen.typescript.binding.scopes import Scope, Symbol, Symbols
from codegen.typescript.evaluate.origins import Origin
from codegen.typescript.evaluate.store import Entry, Result, Store
from codegen.typescript.source import At


def add(
    store: Store, schema: Schema, at: At, *, as_core: bool, core: Schema | None = None
) -> Symbols:
    """Add a schema's own declarations to a store, and return its exports as symbols."""
    linker = _Linker(store, schema, at, as_core, core)
    symbols: Symbols = {}
    for declaration in schema.own():
        name, key = declaration.name, linker.key(declaration.name)
        store.entries[key] = Entry(
            Origin((name,), declaration.path, defines=key),
            at,
            partial(linker.body, declaration),
            declaration.doc,
            declared=True,
            inline=declaration.inline,
            core_name=name if as_core else None,
        )
        if declaration.exported:
            symbols["type", name] = Symbol((name,), Scope(), resolved=key)
    for constant in schema.constants:
        if isinstance(constant.value, str | int | float):
            origin = Origin((constant.name,), constant.name)
            ref = store.defer(origin, at, partial(Literal, constant.value))
            symbols["value", constant.name] = Symbol((constant.name,), Scope(), resolved=ref.name)
    return symbols


class _Linker(NamedTuple):
    """Turns a schema's references by name into references to entries of the store."""

    store: Store
    schema: Schema
    at: At
    as_core: bool
    core: Schema | None
    """The revision that the schema extends, if it is an extension."""

    def key(self, name: str) -> str:
        return core_key(name) if self.as_core else name

    def body(self, declaration: Declaration) -> Result:
        linked = map_body(declaration.body, lambda type_: rename(type_, self._link))
        if not isinstance(linked, Object) or not isinstance(declaration.body, Object):
            return linked
        stored = {field.name: field for field in declaration.body.fields}
        fields = {field.name: field for field in linked.fields}
        # Inherited fields are read from the bases again, so that an override reaches heirs.
        for base in reversed(linked.bases):
            adjusted_base = self.store.members(self._link(base))
            for field in self.schema.members(base).fields:
                if not _is_inherited(stored.get(field.name), field):
                    continue
                if adjusted := adjusted_base.get(field.name):
                    fields[field.name] = adjusted
                else:
                    fields.pop(field.name, None)
        bases = tuple(self.key(base) for base in linked.bases)
        return replace(linked, fields=tuple(fields.values()), bases=bases)

    def _link(self, name: str) -> Ref:
        if self.key(name) in self.store.entries:
            return Ref(self.key(name))
        missing = self.schema.declarations[name].written_name
        revision = f"the core revision {self.core.name}" if self.core else "its core revision"
        raise self.at.error(f"{self.schema.name} needs {missing}, which {revision} lacks")


def _is_inherited(in_heir: Field | None, in_base: Field) -> bool:
    return in_heir is not None and in_heir == in_base and in_heir.owner == in_base.owner
