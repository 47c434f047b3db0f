"""Where the core's rules for `_meta` and result tags reach beyond a message's own type."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from codegen.model.schema import Field, Object, Schema
from codegen.model.types import Array, Ref, Type
from codegen.protocol import conventions, envelope
from codegen.protocol.methods import Method, params_arms


def _meta(schema: Schema, params: Type) -> Field | None:
    return schema.members(params).get(conventions.META_KEY)


def _base(schema: Schema, method: Method) -> tuple[Ref, Field] | None:
    """Find the params that declare nothing but `_meta`, which all others of a kind build on."""
    outer = envelope.roles(schema).get(method.kind)
    named = conventions.find(schema, conventions.BASE_PARAMS[method.kind])
    for arm in [*(params_arms(schema, outer) if outer else []), *([Ref(named)] if named else [])]:
        shape = schema.object(arm.name) if isinstance(arm, Ref) else None
        if isinstance(arm, Ref) and shape and len(shape.fields) == 1:
            if meta := _meta(schema, arm):
                return arm, meta
    return None


def _is_a_clients_request(schema: Schema, method: Method) -> bool:
    """A request that either side may send is taken for a client's if it builds on the core's."""
    outer = envelope.roles(schema).get(method.kind)
    builds_on_core = all(outer in schema.ancestors(name) for name in method.messages)
    return method.senders == ("client",) or ("client" in method.senders and builds_on_core)


def base_params(schema: Schema, method: Method) -> Ref | None:
    """Return the base that a method's params must also fit, if their own type says less.

    In TypeScript, a message that redeclares `params` loses `_meta`. On the wire it does not.
    """
    found = None if method.embedded or method.is_between_others else _base(schema, method)
    if found is None:
        return None
    base, wanted = found
    if wanted.required and not _is_a_clients_request(schema, method):
        return None
    for message in method.messages:
        arms = params_arms(schema, message)
        if not all(map(schema.shape, arms)):
            return None
        own = [_meta(schema, arm) for arm in arms]
        own.append(schema.members(message).get("params"))
        if any(each is None or (wanted.required and not each.required) for each in own):
            return base
    return None


def with_request_meta(schema: Schema, methods: Collection[Method]) -> Schema:
    """Give an extension's params the `_meta` that its core demands of every request.

    The field is optional, as it is in the extension's own types. The parsers demand it.
    """
    gains: dict[str, Field] = {}
    for method in methods:
        base = base_params(schema, method)
        meta = _meta(schema, base) if base else None
        if meta and meta.required:
            for message in method.messages:
                arms = (arm for arm in params_arms(schema, message) if isinstance(arm, Ref))
                gains |= {arm.name: replace(meta, required=False) for arm in arms}
    declarations = dict(schema.declarations)
    for declaration in schema.own():
        shape = declaration.body
        if isinstance(shape, Object) and not shape.get(conventions.META_KEY):
            family = (declaration.name, *schema.ancestors(declaration.name))
            if meta := next((gains[name] for name in family if name in gains), None):
                body = replace(shape, fields=(*shape.fields, meta))
                declarations[declaration.name] = replace(declaration, body=body)
    return replace(schema, declarations=declarations)


def declared_at(core: Schema) -> tuple[str, ...]:
    """Return the path in a request's params at which a client lists its extensions, if any."""
    params = conventions.find(core, conventions.BASE_PARAMS["request"])
    meta = _meta(core, Ref(params)) if params else None
    for member in core.members(meta.type).fields if meta else ():
        if core.members(member.type).get(conventions.EXTENSIONS_FIELD):
            return conventions.META_KEY, member.name, conventions.EXTENSIONS_FIELD
    return ()


def untagged(schema: Schema, method: Method) -> list[tuple[str, ...]]:
    """Return the paths at which a message between other parties holds a result of the core.

    Its type demands a tag, which only a client and a server owe each other.
    """

    def demands_tag(name: str) -> bool:
        tag = schema.members(name).get(conventions.RESULT_TAG)
        return tag is not None and tag.required and tag.owner in conventions.EMPTY_RESULTS

    def paths(type_: Type, path: tuple[str, ...], within: set[Type]) -> Iterator[tuple[str, ...]]:
        for arm in set(schema.arms(type_)) - within:
            if isinstance(arm, Array):
                yield from paths(arm.item, path, within | {arm})
            elif isinstance(arm, Ref) and demands_tag(arm.name):
                yield path
            elif isinstance(arm, Ref) and any(map(demands_tag, schema.reach([arm.name]))):
                for member in schema.members(arm.name).fields:
                    yield from paths(member.type, (*path, member.name), within | {arm})

    return sorted(set(paths(method.message, (), set()))) if method.is_between_others else []
