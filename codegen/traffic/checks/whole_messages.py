"""Completes the message types with what always applied on the wire."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from codegen.model.schema import Field, Object, Schema
from codegen.model.types import Ref
from codegen.protocol import conventions, envelope, rules
from codegen.protocol.methods import Method


def with_whole_messages(schema: Schema, methods: Iterable[Method]) -> Schema:
    """Give each method's message its envelope, and give its params the `_meta` of all params."""
    envelopes = envelope.envelopes(schema, ())
    declarations = dict(envelopes.schema.declarations)
    for method in methods:
        if method.embedded:
            continue
        outer = envelopes.schema.members(envelopes.roles[method.kind])
        base = rules.base_params(schema, method)
        for name in method.messages:
            message = envelope.enclose(schema.members(name), outer)
            bodies = dict(_with_meta(schema, name, message, base)) if base else {name: message}
            for changed, body in bodies.items():
                declarations[changed] = replace(declarations[changed], body=body)
    return replace(envelopes.schema, declarations=declarations)


def with_optional_tag(schema: Schema, key: str) -> Schema:
    """Let every result go without its tag, as it may between other parties than MCP's two."""
    declarations = dict(schema.declarations)
    for name, declaration in schema.declarations.items():
        if isinstance(body := declaration.body, Object) and (tag := body.get(key)):
            optional = _with_field(body, replace(tag, required=False))
            declarations[name] = replace(declaration, body=optional)
    return replace(schema, declarations=declarations)


def _with_meta(
    schema: Schema, name: str, message: Object, base: Ref
) -> Iterator[tuple[str, Object]]:
    """Yield the new bodies of a message and of its params, which take `_meta` from `base`."""
    (meta,) = schema.members(base.name).fields
    params = message.get("params") or Field("params", base)
    declared = [arm for arm in schema.arms(params.type) if isinstance(arm, Ref)]
    for arm in declared:
        shape = schema.members(arm.name)
        if meta.required or shape.get(conventions.META_KEY) is None:
            yield arm.name, _with_field(shape, meta)
    type_ = params.type if declared else base
    required = params.required or meta.required
    yield name, _with_field(message, replace(params, type=type_, required=required))


def _with_field(shape: Object, field: Field) -> Object:
    others = [each for each in shape.fields if each.name != field.name]
    return replace(shape, fields=(*others, field))
