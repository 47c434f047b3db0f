"""Derives the method table from a schema: who sends what, and what comes back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from codegen.model.schema import Schema
from codegen.model.types import Map, Ref, Type, Union, union
from codegen.model.values import tags
from codegen.protocol import conventions
from codegen.protocol.conventions import Kind


@dataclass(frozen=True, slots=True)
class Method:
    """A request or a notification."""

    name: str
    kind: Kind
    messages: tuple[str, ...]
    """The declarations of its message; more than one only if that is a union."""
    senders: tuple[str, ...]
    results: Mapping[str, Type] = field(default_factory=dict)
    """A request's result for each value of the result tag."""
    embedded: bool = False

    @property
    def is_between_others(self) -> bool:
        """Whether neither a client nor a server sends it, so that the core's rules do not apply."""
        return set(self.senders).isdisjoint(conventions.SENDERS)

    @property
    def message(self) -> Type:
        """The type of the message."""
        return union(map(Ref, self.messages))

    @property
    def result(self) -> Type:
        """The type of a request's result."""
        return union(self.results.values())


def _messages(schema: Schema, name: str) -> Iterator[tuple[str, str]]:
    """Yield each method that a declaration's objects name, with that object."""
    for arm in schema.arms(Ref(name)):
        if isinstance(arm, Ref):
            literals = tags(schema, schema.members(arm.name)).get("method", ())
            for method in sorted(each.value for each in literals if isinstance(each.value, str)):
                yield method, arm.name


def by_tag(schema: Schema, result: Type) -> dict[str, Type]:
    """Sort a result's arms by the value of the result tag that selects them."""
    grouped: dict[str, list[Type]] = {}
    for arm in result.arms if isinstance(result, Union) else [result]:
        found = []
        for inner in schema.arms(arm):
            named = conventions.result_tag(schema, inner.name) if isinstance(inner, Ref) else None
            literals = tags(schema, schema.members(inner)).get(conventions.RESULT_TAG, ())
            values = [named] if named else sorted(str(each.value) for each in literals)
            found += [(value, inner) for value in values or [conventions.COMPLETE]]
        if len({value for value, _ in found}) == 1:
            found = [(found[0][0], arm)]
        for value, type_ in found:
            grouped.setdefault(value, []).append(type_)
    return {value: union(types) for value, types in grouped.items()}


def _named_after(request: str, suffix: str) -> str:
    return request.removesuffix(conventions.MESSAGE_SUFFIXES["request"]) + suffix


def _result(schema: Schema, message: str) -> Type:
    whole = schema.object(_named_after(message, conventions.RESPONSE_SUFFIX))
    if whole and (carried := whole.get("result")):
        return carried.type
    if (own := _named_after(message, conventions.RESULT_SUFFIX)) in schema.declarations:
        return Ref(own)
    empty = (conventions.find(schema, name) for name in conventions.EMPTY_RESULTS)
    return next((Ref(name) for name in empty if name), Map())


def response(schema: Schema, method: Method) -> Type:
    """Return the type that the schema has for a method's whole response; `never` if none."""
    names = (_named_after(name, conventions.RESPONSE_SUFFIX) for name in method.messages)
    return union(Ref(name) for name in names if schema.object(name))


def _listed(schema: Schema) -> dict[str, Method]:
    found: dict[str, Method] = {}
    for name, role in conventions.MESSAGE_UNIONS.items():
        for method, message in _messages(schema, name) if name in schema.declarations else ():
            known = found.get(method) or Method(method, role.kind, (), (), embedded=True)
            found[method] = replace(
                known,
                messages=tuple(dict.fromkeys([*known.messages, message])),
                senders=tuple(sorted({*known.senders, role.sender})),
                embedded=known.embedded and role.embedded,
                results=known.results or _results(schema, role.kind, message),
            )
    return found


def _results(schema: Schema, kind: Kind, message: str) -> dict[str, Type]:
    return by_tag(schema, _result(schema, message)) if kind == "request" else {}


def methods(schema: Schema, *, extension: bool = False) -> dict[str, Method]:
    """Return a schema's methods by name.

    An extension needs no message unions: its messages are known by their names' endings,
    and either side may send them until its configuration says otherwise.
    """
    found = _listed(schema)
    if extension and not found:
        for declaration in schema.own():
            for kind, suffix in conventions.MESSAGE_SUFFIXES.items():
                if declaration.exported and declaration.name.endswith(suffix):
                    for method, message in _messages(schema, declaration.name):
                        results = _results(schema, kind, declaration.name)
                        known = found.get(method) or Method(
                            method, kind, (), conventions.SENDERS, results
                        )
                        found[method] = replace(
                            known, messages=tuple(dict.fromkeys([*known.messages, message]))
                        )
    return dict(sorted(found.items()))


def tags_results(schema: Schema) -> bool:
    """Tell whether the schema's results say which type they have."""
    empty = (conventions.find(schema, name) for name in conventions.EMPTY_RESULTS)
    shapes = (schema.shape(schema.follow(Ref(name))) for name in empty if name)
    return any(shape and shape.get(conventions.RESULT_TAG) for shape in shapes)


def params_arms(schema: Schema, message: str) -> list[Type]:
    """Return the types that a message's params may have."""
    params = schema.members(message).get("params")
    return schema.arms(params.type) if params else []
