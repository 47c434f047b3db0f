"""Decides each class's bases, the Python name of each field, and which fields it declares."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from codegen.api import names
from codegen.api.module import Attribute, Class, PythonApi
from codegen.model.schema import Declaration, Field, Object, Schema
from codegen.model.types import NULL, Array, Literal, Ref, Type, Union, references
from codegen.protocol.conventions import META_KEY
from codegen.protocol.extensions import is_extensions_field
from codegen.protocol.lifecycle import Deprecation, Subject


class _Inheritance(NamedTuple):
    bases: tuple[str, ...] = ()
    ancestors: tuple[str, ...] = ()
    attribute_names: Mapping[str, str] = {}
    """The Python names that the bases have chosen, by wire name."""


def _resolution_order(orders: Sequence[tuple[str, ...]]) -> tuple[str, ...] | None:
    """Merge the bases' orders as Python does (C3). None if they contradict each other."""
    merged: list[str] = []
    pending = [order for order in orders if order]
    while len(pending) > 1:
        must_wait = {name for order in pending for name in order[1:]}
        head = next((order[0] for order in pending if order[0] not in must_wait), None)
        if head is None:
            return None
        merged.append(head)
        rests = (order[1:] if order[0] == head else order for order in pending)
        pending = [rest for rest in rests if rest]
    return (*merged, *pending[0]) if pending else tuple(merged)


def _possible_bases(api: PythonApi, shape: Object) -> list[str]:
    """Leave out the bases that would add a field or an index, and those that others imply."""
    keys = {field.name for field in shape.fields}
    patterns = {index.pattern for index in shape.indexes}
    fitting = []
    for name in shape.bases:
        base = api.class_of(name)
        if base.attributes.keys() <= keys and all(i.pattern in patterns for i in base.indexes):
            fitting.append(name)
    implied = {ancestor for name in fitting for ancestor in api.lineage(name)[1:]}
    return [name for name in fitting if name not in implied]


def _inheritance(api: PythonApi, shape: Object) -> _Inheritance:
    """Keep the bases that agree on the order of their ancestors and on their attributes' names."""
    kept = _Inheritance()
    for base in _possible_bases(api, shape):
        bases = (*kept.bases, base)
        orders = [api.lineage(name) for name in bases]
        ancestors = _resolution_order([*orders, bases])
        offered = {key: each.name for key, each in api.class_of(base).attributes.items()}
        together = {**offered, **kept.attribute_names}
        names_agree = offered.items() <= together.items()
        names_are_distinct = len(set(together.values())) == len(together)
        if ancestors is not None and names_agree and names_are_distinct:
            kept = _Inheritance(bases, ancestors, together)
    return kept


def _deprecated_alias(api: PythonApi, type_: Type) -> Deprecation | None:
    """Find the deprecated alias that every value of a type is an instance of."""
    match type_:
        case Ref(name) if api.schema.object(name) is None:
            return api.deprecation_of(name)
        case Array(item):
            return _deprecated_alias(api, item)
        case Union(arms):
            found = {_deprecated_alias(api, arm) for arm in arms if arm != NULL}
            return found.pop() if len(found) == 1 else None
    return None


def _field_deprecation(api: PythonApi, field: Field, owners: Sequence[str]) -> Deprecation | None:
    """Find what deprecates a field. `owners` are its class and that class's ancestors."""
    if not api.records and api.core is None:
        return None
    if field.doc.deprecated:
        core_records = api.core.records if api.core else {}
        return api.records.get(field.path) or core_records.get(field.path)
    for owner in owners:
        home, name = api.home(owner)
        if record := home.deprecations.get(Subject(name, field.name)):
            return record
    record = _deprecated_alias(api, field.type)
    # A deprecated class warns already; its fields' types would only repeat that.
    return None if record and any(map(api.deprecation_of, owners)) else record


def _tag(schema: Schema, field: Field) -> Literal | None:
    arms = schema.arms(field.type) if field.required else []
    return arms[0] if len(arms) == 1 and isinstance(arms[0], Literal) else None


def _is_inherited(api: PythonApi, attribute: Attribute, bases: Sequence[str]) -> bool:
    """Tell whether a base has the attribute, and each base that has it has it just so."""
    key = attribute.field.name
    providers = [base for base in bases if key in api.class_of(base).attributes]
    for base in providers:
        theirs = api.class_of(base).attributes[key]
        # A core's class calls its fields' types by the core's names, so compare in this schema.
        their_field = api.schema.members(base).get(key)
        if (
            their_field != attribute.field
            or theirs.field.owner != attribute.field.owner
            or theirs.deprecation != attribute.deprecation
            or (attribute.holds_extensions and not theirs.holds_extensions)
        ):
            return False
    return bool(providers)


def keyed_classes(api: PythonApi) -> set[str]:
    """Return the classes that are also read as dicts: those of `_meta`, and of JSON Schemas."""
    found: set[str] = set()
    for owner in api.classes.values():
        for key, attribute in owner.attributes.items():
            if key == META_KEY:
                arms = api.schema.arms(attribute.field.type)
                found |= {arm.name for arm in arms if isinstance(arm, Ref)}
            elif key.endswith("Schema"):
                found |= api.schema.reach(references(attribute.field.type))
    # The unified `Tool` holds its schemas as dicts, so no field leads to their classes.
    declarations = api.schema.declarations.values()
    found |= {each.name for each in declarations if each.inline and each.path.endswith("Schema")}
    # A field of such a name would hide the method.
    having_get = [n for n, c in api.classes.items() if c.attribute("get") or c.attribute("keys")]
    return (found & api.classes.keys()).difference(*map(api.lineage, having_get))


def class_for(
    api: PythonApi, declaration: Declaration, shape: Object, type_names: Collection[str]
) -> Class:
    """Work out an object's class. `api` must hold the classes of its bases already."""
    bases, ancestors, inherited_names = _inheritance(api, shape)
    keys = [field.name for field in shape.fields]
    python_names = names.attribute_names(keys, inherited_names, type_names)
    attributes = {}
    for field in shape.fields:
        attributes[field.name] = Attribute(
            name=python_names[field.name],
            field=field,
            tag=_tag(api.schema, field),
            deprecation=_field_deprecation(api, field, (declaration.name, *ancestors)),
            holds_extensions=is_extensions_field(api.schema, declaration, field),
        )
    own_attributes = [each for each in attributes.values() if not _is_inherited(api, each, bases)]
    own_indexes = []
    for index in shape.indexes:
        in_bases = [index in api.schema.members(base).indexes for base in bases]
        if not bases or not all(in_bases):
            own_indexes.append(index)
    return Class(
        declaration=declaration.name,
        bases=bases,
        ancestors=ancestors,
        attributes=attributes,
        own_attributes=tuple(own_attributes),
        indexes=shape.indexes,
        own_indexes=tuple(own_indexes),
    )
