"""Says what the receiver of an attribute is, and whether that is proved or only likely."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from codegen.api.names import snake_case
from codegen.impact.inference import members
from codegen.impact.inference.evaluate import Evaluator
from codegen.impact.inference.values import (
    Instance,
    Library,
    Model,
    SdkObject,
    TypeVariable,
    Unrelated,
    Value,
)
from codegen.impact.source.scopes import Assigned, Narrowed, Scope, last_name, start_of, string_in

_TELLING_WORDS = 3
"""A member with a name this long, such as `send_log_message`, speaks for itself."""
_NAMES_FOR_ANYTHING = frozenset(["message", "request", "response", "result"])
_COPY_THEIR_ARGUMENT = frozenset(["copy", "deepcopy", "dict"])
_MOST_ASSIGNMENTS = 3


class Receiver(NamedTuple):
    """The models and the SDK's objects that an expression can be."""

    objects: tuple[Model | SdkObject, ...]
    is_proved: bool


@dataclass(frozen=True, slots=True)
class Receivers:
    """Judges the receivers of one module."""

    evaluator: Evaluator
    may_guess: bool
    """Whether the module has to do with the protocol, so that a name in it counts for something."""

    def of(
        self,
        node: ast.expr,
        scope: Scope,
        member: str,
        *,
        is_awaited: bool = False,
        is_called: bool = False,
    ) -> Receiver:
        """Return what a member is taken from."""
        own = self.evaluator.value(node, scope)
        values = members.with_ancestors(self.evaluator, own)
        known = tuple(each for each in values if isinstance(each, Model | SdkObject))
        if known or not self.may_guess:
            return Receiver(known, is_proved=Unrelated() not in values)
        # `db_session` and `redis_client` are not the SDK's, but `mcp_client` is.
        name = last_name(node).lower().strip("_").removeprefix("mcp_")
        guessed: list[Model | SdkObject] = [*self._models(name, member, is_unknown=not own)]
        # A coroutine may be handed on, or its `await` forgotten. Many a `client` is synchronous.
        is_plain_call = is_called and not own and "client" not in name
        if (is_awaited or is_plain_call) and all(map(_could_be_anything, own)):
            guessed += self._sdk_objects(name, member, is_unknown=not own)
        return Receiver(tuple(guessed), is_proved=False)

    def held_in_a_field(self, node: ast.expr, scope: Scope) -> list[Model]:
        """Guess that a dict which came from something called `input_schema` is that field's."""
        protocol = self.evaluator.libraries.protocol
        names = _names_of_sources(node, scope, _MOST_ASSIGNMENTS) if self.may_guess else ()
        # One word, such as `params`, would say too little.
        endings = ["_".join(snake_case(name).split("_")[-2:]) for name in names]
        return [
            Model(held, Library.SDK)
            for field in endings
            if "_" in field
            for holder in protocol.holders_of(field)
            for held in protocol.objects_at(f"{holder}.{field}")
        ]

    def _sdk_objects(self, name: str, member: str, *, is_unknown: bool) -> Iterator[SdkObject]:
        """Guess from the names of the receiver and of the member."""
        words = len(member.split("_"))
        for entry in self.evaluator.libraries.sdk.classes:
            if member in entry.sends and entry.usual_names:
                # Other libraries hand on the SDK's `session`, but their `client` is their own.
                is_usual = name in entry.usual_names and (is_unknown or name == "session")
                ends_so = words > 1 and name.rpartition("_")[2] in entry.usual_names
                if is_usual or (ends_so and "client" not in name) or words >= _TELLING_WORDS:
                    yield SdkObject(entry)

    def _models(self, name: str, member: str, *, is_unknown: bool) -> list[Model]:
        """Guess that `tool` is a `Tool`, and that only a result has `structuredContent`."""
        protocol = self.evaluator.libraries.protocol
        # Many things have a `status` or a `taskId`, so a type that is gone is seldom guessed at.
        holders = protocol.holders_of(member)
        kept = [each for each in holders if each in protocol.new.schema.declarations]
        if not member.islower():
            found = [each for each in holders if each in kept or each in protocol.handshake]
        elif "_" in member:
            found = kept if is_unknown else []
        elif is_unknown and name and name not in _NAMES_FOR_ANYTHING:
            found = [each for each in kept if f"_{snake_case(each)}".endswith(f"_{name}")]
        else:
            found = []
        return [Model(each, Library.SDK) for each in found]


def _names_of_sources(node: ast.expr, scope: Scope, assignments: int) -> Iterator[str]:
    """Yield the names of the variables, attributes and keys that a value was taken from."""
    yield last_name(node)
    sources: list[ast.expr] = []
    match node:
        case ast.IfExp(body=first, orelse=second):
            sources = [first, second]
        case ast.BoolOp(values=parts):
            sources = parts
        case ast.Call(func=ast.Name(id="getattr"), args=[_, name, *_]):
            yield string_in(name) or ""
        case ast.Call(func=function, args=[first]) if last_name(function) in _COPY_THEIR_ARGUMENT:
            sources = [first]
        case ast.Call(func=ast.Attribute(value=owner, attr="copy")):
            sources = [owner]
        case ast.Name(id=variable) if assignments:
            for binding in scope.visible(variable, start_of(node)):
                match binding.origin:
                    case Assigned(value=value, steps=()):
                        yield from _names_of_sources(value, binding.scope, assignments - 1)
                    case Narrowed(classes=test):
                        before = ast.copy_location(ast.Name(variable), test)
                        yield from _names_of_sources(before, binding.scope, assignments - 1)
    for source in sources:
        yield from _names_of_sources(source, scope, assignments)


def _could_be_anything(value: Value) -> bool:
    """Tell another library's object, or a `typing.Protocol`, from what the project itself made."""
    if isinstance(value, Instance):
        return any(last_name(base) == "Protocol" for base in value.body.bases)
    return isinstance(value, Unrelated | TypeVariable)
