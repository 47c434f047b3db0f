"""Writes the hint and the default of a field."""

from codegen.api.module import Attribute
from codegen.emit import hints
from codegen.emit.annotations import annotation
from codegen.emit.hints import Hint
from codegen.emit.namespace import Namespace
from codegen.model.types import NULL, UNKNOWN, Map, Type, references


def _as_dict(names: Namespace, type_: Type, exact: Hint, *, takes_none: bool) -> Hint:
    """Return the hint of a field that holds a plain dict, and is checked by the hint `exact`."""
    schema = names.api.schema
    if not any(map(schema.object, schema.reach(references(type_)))):
        return exact
    plain = annotation(names, Map())
    plain = hints.optional(plain) if takes_none else plain
    return names.annotated(plain, hints.call(names.helper("AsDict"), exact))


def hint_and_default(
    names: Namespace, attribute: Attribute
) -> tuple[Hint, list[Hint], Hint | None]:
    """Return a field's hint, the metadata for it, and what stands after the `=`."""
    wire = attribute.field
    arms = names.api.schema.arms(wire.type)
    nullable = NULL in arms or UNKNOWN in arms
    is_renamed = attribute.name != wire.name
    alias = [hints.value(wire.name)] if is_renamed else []
    hint, default, metadata = annotation(names, wire.type), None, []
    if not wire.required:
        if not nullable and (attribute.default is not None or attribute.is_never_none):
            hint = hints.subscript(names.wire("Defaulted"), hint)
        elif not nullable:
            hint = hints.optional(hint) if arms else annotation(names, NULL)
        maker = names.wire("optional_or_null" if nullable else "optional")
        default = hints.call(maker, *alias, reads_as=attribute.default)
    elif attribute.tag is not None:
        tag, was = hints.value(attribute.tag.value), attribute.earlier_tags or None
        default = hints.call(names.wire("tag"), tag, *alias, was=was)
    elif is_renamed:
        metadata.append(hints.call(names.helper("Field"), alias=wire.name))
    if attribute.as_dict:
        hint = _as_dict(names, wire.type, hint, takes_none=nullable or not wire.required)
    if attribute.holds_extensions:
        metadata.append(hints.call(names.wire("ExtensionKeys")))
    if attribute.deprecation:
        record = names.record(attribute.deprecation)
        metadata.append(hints.call(names.wire("Deprecated"), record, null=nullable or None))
    return hint, metadata, default
