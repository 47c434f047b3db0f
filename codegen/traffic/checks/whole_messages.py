"""Completes the message types with what always applied on the wire."""

from collections.abc import Iterable
from dataclasses import replace

from codegen.model.schema import Declaration, Field, Object, Schema
from codegen.model.types import Ref
from codegen.protocol import conventions, envelope, requirements
from codegen.protocol.methods import Method


def with_whole_messages(schema: Schema, methods: Iterable[Method]) -> Schema:
    """Give each method's message its envelope, and give its params the `_meta` of all params."""
    envelopes = envelope.envelopes(schema, ())
    schema = envelopes.schema
    declarations = dict(schema.declarations)
    for method in methods:
        if method.embedded:
            continue
        outer = schema.object(envelopes.roles[method.kind]) or Object()
        meta = _base_meta(schema, method)
        for name in method.messages:
            _add_fields(declarations, name, outer)
            params = (schema.object(name) or Object()).get("params")
            for arm in schema.arms(params.type) if params and meta else ():
                if isinstance(arm, Ref) and meta:
                    _add_fields(declarations, arm.name, Object((meta,)))
    return replace(schema, declarations=declarations)


def _base_meta(schema: Schema, method: Method) -> Field | None:
    name = conventions.find(schema, requirements.BASE_PARAMS[method.kind])
    base = schema.object(name) if name else None
    return base.get(requirements.META) if base else None


def _add_fields(declarations: dict[str, Declaration], name: str, more: Object) -> None:
    body = declarations[name].body
    if isinstance(body, Object):
        declarations[name] = replace(declarations[name], body=envelope.enclose(body, more))
