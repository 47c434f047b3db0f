"""Works out what type checkers see of a class's constructor, where its fields do not say enough.

Checkers make a constructor from a class's fields. That one cannot take a sequence for a list, or a
second keyword for a field, and it cannot mark one keyword as deprecated. So such a class gets an
`__init__` of its own under `TYPE_CHECKING`, which never runs.
"""

from collections.abc import Sequence
from typing import NamedTuple

from codegen.api.module import Attribute, Class
from codegen.emit import hints
from codegen.emit.annotations import annotation
from codegen.emit.hints import Hint
from codegen.emit.namespace import Namespace
from codegen.model.schema import Schema
from codegen.model.types import (
    NEVER,
    NULL,
    UNKNOWN,
    Array,
    Literal,
    Map,
    Number,
    Ref,
    String,
    Type,
    Union,
    union,
)
from codegen.protocol.conventions import META_KEY
from codegen.protocol.requirements import JSON_SCHEMA_FIELDS


class Keyword(NamedTuple):
    """A keyword of a constructor. Without a default it is required."""

    name: str
    hint: Hint
    default: Hint | None
    type: Type
    """The type whose names the hint uses."""


class Signature(NamedTuple):
    """One overload of a constructor."""

    keywords: Sequence[Keyword]
    deprecation: str | None = None
    """What type checkers say of a call that fits no earlier overload, but fits this one."""


class Split(NamedTuple):
    """The values of a deprecated field: those that are still fine, and those to flag."""

    fine: Type
    flagged: Type


_NO_VALUE = hints.name("...")


def split(schema: Schema, attribute: Attribute) -> Split | None:
    """Divide a deprecated field's type, unless no hint can tell the two parts from each other."""
    record, field = attribute.deprecation, attribute.field
    if record is None:
        return None
    arms = schema.arms(field.type)
    if not record.values:
        return Split(NEVER, field.type)
    deprecated = [Literal(value) for value in record.values]

    def fine(arms: Sequence[Type]) -> Type:
        return union(arm for arm in arms if arm not in deprecated and not _is_open(arm))

    if flagged := [arm for arm in arms if arm in deprecated]:
        return Split(fine(arms), union(flagged))
    match [arm for arm in arms if arm != NULL]:
        case [Array(item) as array] if not any(map(_is_open, schema.arms(item))):
            return Split(Array(fine(schema.arms(item))), array)
    return None


def _is_open(arm: Type) -> bool:
    """Tell whether an arm takes literals that it does not list."""
    return arm == UNKNOWN or isinstance(arm, String | Number)


def of_constructor(names: Namespace, owner: Class, *, is_unified: bool) -> list[Signature]:
    """Return the overloads of a class's constructor, or none if its fields say it all."""
    attributes = owner.attributes.values()
    if not is_unified and not any(each.deprecation for each in attributes):
        return []
    keywords = {each.name: keyword(names, each, is_unified=is_unified) for each in attributes}
    is_wider = any(keywords[each.name].hint != keyword(names, each).hint for each in attributes)
    for name, earlier in owner.earlier_names.items():
        later = keywords[owner.attributes[earlier.key].name]._replace(default=_NO_VALUE)
        keywords |= {later.name: later, name: later._replace(name=name)}
    if is_unified and (meta := owner.attributes.get(META_KEY)) and meta.name != META_KEY:
        either = keywords[meta.name]._replace(default=keywords[meta.name].default or _NO_VALUE)
        keywords |= {meta.name: either, META_KEY: either._replace(name=META_KEY)}
        is_wider = True
    overloads = _overloads(names, owner, keywords, is_unified=is_unified)
    return overloads or ([Signature([*keywords.values()])] if is_wider else [])


def _overloads(
    names: Namespace, owner: Class, keywords: dict[str, Keyword], *, is_unified: bool
) -> list[Signature]:
    """Return an overload without deprecated values, and then one for each deprecated field."""
    fine, flagged, leaves_gaps = dict(keywords), [], False
    for attribute in owner.attributes.values():
        if attribute.deprecation and (parts := split(names.api.schema, attribute)):
            name = attribute.name
            fine[name] = keyword(names, attribute, parts.fine, is_unified=is_unified)
            given = keywords[name]
            if attribute.deprecation.values:
                given = keyword(names, attribute, parts.flagged, is_unified=is_unified)
                leaves_gaps = True
            changed = keywords | {name: given._replace(default=None)}
            flagged.append(Signature([*changed.values()], attribute.deprecation.message))
    if not flagged:
        return []
    # A variable may hold a fine value or a deprecated one, and a plain `str` is not flagged.
    rest = [Signature([*keywords.values()])] if leaves_gaps else []
    return [Signature([*fine.values()]), *flagged, *rest]


def keyword(
    names: Namespace, attribute: Attribute, type_: Type | None = None, *, is_unified: bool = False
) -> Keyword:
    """Return a field's keyword. With `type_`, it takes only that part of the field's values."""
    schema, field = names.api.schema, attribute.field
    type_ = field.type if type_ is None else type_
    names = names.only_for_checkers()
    if type_ == NEVER:
        arms = []
    elif is_unified:
        arms = _what_unified_takes(names, attribute, type_)
    else:
        arms = [annotation(names, type_)]
    default = None if attribute.tag is None else hints.value(attribute.tag.value)
    if not field.required:
        is_nullable = not {NULL, UNKNOWN}.isdisjoint(schema.arms(field.type))
        default = _NO_VALUE if is_nullable and not is_unified else hints.name("None")
        if default != _NO_VALUE and {NULL, UNKNOWN}.isdisjoint(schema.arms(type_)):
            arms.append(default)
    hint = hints.union(arms) if arms else names.wire("Never")
    return Keyword(attribute.name, hint, default, union([type_, *_classes_for(schema, attribute)]))


def _what_unified_takes(names: Namespace, attribute: Attribute, type_: Type) -> list[Hint]:
    """Return the hints of all that a unified constructor takes for a field."""
    schema = names.api.schema
    written = type_.arms if isinstance(type_, Union) else (type_,)
    found = [annotation(names, type_)]
    if any(isinstance(schema.follow(arm), Array) for arm in written):
        found = [_with_sequence(names, arm) for arm in written]
    arms = schema.arms(type_)
    if any(isinstance(arm, String) and arm.format == "byte" for arm in arms):
        found.append(names.builtin("bytes"))
    classes = [arm for arm in arms if isinstance(arm, Ref)]
    has_no_fields = any(not schema.members(arm).fields for arm in classes)
    if classes and (attribute.as_dict or attribute.field.name == META_KEY or has_no_fields):
        found.append(annotation(names, Map()))
    return found + [annotation(names, each) for each in _classes_for(schema, attribute)]


def _with_sequence(names: Namespace, arm: Type) -> Hint:
    array = names.api.schema.follow(arm)
    if isinstance(array, Array):
        return hints.subscript(names.helper("Sequence"), annotation(names, array.item))
    return annotation(names, arm)


def _classes_for(schema: Schema, attribute: Attribute) -> list[Type]:
    """Return the class of a field that holds a plain dict, such as `ToolInputSchema`."""
    if not isinstance(attribute.field.type, Map) or attribute.field.name not in JSON_SCHEMA_FIELDS:
        return []
    path = attribute.field.path
    return [
        Ref(each.name) for each in schema.own() if each.path == path and schema.object(each.name)
    ]
