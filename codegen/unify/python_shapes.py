"""Gives some of the merged fields the type that Python code expects, whatever the schemas say.

Only the printed classes change. The parsers and the writers still go by each release's schema.
"""

import re
from collections.abc import Collection
from dataclasses import replace

from codegen.model.schema import Declaration, Field, Object, Schema
from codegen.model.types import Map, Ref, Type
from codegen.protocol import conventions
from codegen.unify.fitting import takes_any_object


def with_plain_dicts(schema: Schema, free_form: Collection[str]) -> Schema:
    """Make each field of a class in `free_form` a `dict[str, Any]`. The classes stay."""
    declarations = dict(schema.declarations)
    for name, declaration in schema.declarations.items():
        if isinstance(shape := declaration.body, Object):
            fields = tuple(
                replace(field, type=Map()) if _is_among(field.type, free_form) else field
                for field in shape.fields
            )
            declarations[name] = replace(declaration, body=replace(shape, fields=fields))
    return replace(schema, declarations=declarations)


def _is_among(type_: Type, names: Collection[str]) -> bool:
    return isinstance(type_, Ref) and type_.name in names


def with_capability_classes(schema: Schema) -> Schema:
    """Give a class to each capability that has no keys, because an empty dict is false."""
    declarations = dict(schema.declarations)

    def with_class(field: Field, holder: Declaration) -> Field:
        is_open_object = takes_any_object(schema, field.type) and all(
            isinstance(arm, Map) for arm in schema.arms(field.type)
        )
        if not is_open_object or field.name in conventions.MAPS_OF_CAPABILITIES:
            return field
        owner = schema.declarations.get(field.owner, holder)
        words = re.findall(r"[A-Za-z0-9]+", field.name)
        name = owner.name + "".join(word[0].upper() + word[1:] for word in words)
        while name in schema.declarations:
            name += "_"
        declarations[name] = Declaration(name, Object(), f"{owner.path}.{field.name}", inline=True)
        return replace(field, type=Ref(name))

    roots = [name for name in schema.declarations if name.endswith(conventions.CAPABILITIES_SUFFIX)]
    for name in sorted(schema.reach(roots)):
        holder = schema.declarations[name]
        if isinstance(shape := holder.body, Object):
            fields = tuple(with_class(field, holder) for field in shape.fields)
            declarations[name] = replace(holder, body=replace(shape, fields=fields))
    return replace(schema, declarations=declarations)
