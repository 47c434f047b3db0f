"""The JSON-RPC envelope, which always applied, even where the message types leave it out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from codegen.model.schema import Declaration, Field, Object, Schema
from codegen.model.types import UNKNOWN, Array, Literal, Map, Number, Ref, String, union
from codegen.protocol import conventions
from codegen.protocol.methods import Method

_VERSION = Field("jsonrpc", Literal("2.0"), True)
_ID = Field("id", union([String(), Number()]), True)
_CALL = (Field("method", String(), True), Field("params", Map()))
_JSON_RPC = {
    "request": (_VERSION, _ID, *_CALL),
    "notification": (_VERSION, *_CALL),
    "result": (_VERSION, _ID, Field("result", UNKNOWN, True)),
    "error": (_VERSION, replace(_ID, required=False), Field("error", Map(), True)),
}


@dataclass(frozen=True, slots=True)
class Envelopes:
    """A schema with a type for every whole message."""

    schema: Schema
    roles: Mapping[str, str]
    """The declaration for any request, notification, result and error."""
    whole_messages: Mapping[str, str]
    """For each message type that lacks the envelope, the added type that has it."""
    batches: bool


def roles(schema: Schema) -> dict[str, str]:
    """Find the schema's own envelope types."""
    found = {}
    for role, name in conventions.ENVELOPES.items():
        if (own := conventions.find(schema, name)) and schema.object(own):
            found[role] = own
    any_message = conventions.find(schema, conventions.ANY_MESSAGE)
    for arm in schema.arms(Ref(any_message)) if any_message else ():
        if isinstance(arm, Ref):
            keys = {field.name for field in schema.members(arm.name).fields}
            call = "request" if "id" in keys else "notification"
            for key, role in (("method", call), ("result", "result"), ("error", "error")):
                if key in keys:
                    found.setdefault(role, arm.name)
    return found


def enclose(message: Object, envelope: Object) -> Object:
    """Return a message with the fields that only its envelope declares."""
    added = [field for field in envelope.fields if message.get(field.name) is None]
    return replace(message, fields=(*message.fields, *added))


def envelopes(schema: Schema, methods: Iterable[Method]) -> Envelopes:
    """Add the envelope types that the schema leaves out."""
    declarations = dict(schema.declarations)

    def add(name: str, body: Object) -> str:
        while name in declarations:
            name += "_"
        declarations[name] = Declaration(name, body, name)
        return name

    found = roles(schema)
    for role, name in conventions.ENVELOPES.items():
        if role not in found:
            found[role] = add(name, Object(tuple(replace(f, owner=name) for f in _JSON_RPC[role])))
    whole_messages = {}
    for method in methods:
        envelope = declarations[found[method.kind]].body
        for name in () if method.embedded else method.messages:
            message = schema.object(name)
            if message and isinstance(envelope, Object) and name not in whole_messages:
                whole = enclose(message, envelope)
                if any(f.required and message.get(f.name) is None for f in envelope.fields):
                    bases = (name, found[method.kind])
                    whole_messages[name] = add(
                        f"{declarations[name].written_name}Message", replace(whole, bases=bases)
                    )
    any_message = conventions.find(schema, conventions.ANY_MESSAGE)
    arms = schema.arms(Ref(any_message)) if any_message else []
    batches = any(isinstance(arm, Array) for arm in arms)
    return Envelopes(replace(schema, declarations=declarations), found, whole_messages, batches)
