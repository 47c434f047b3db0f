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
from codegen.impact.source.scopes import Scope, last_name

_TELLING_WORDS = 3
"""A member with a name this long, such as `send_log_message`, speaks for itself."""
_NAMES_FOR_ANYTHING = frozenset(["message", "request", "response", "result"])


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

    def of(self, node: ast.expr, scope: Scope, member: str, *, is_awaited: bool) -> Receiver:
        """Return what a member is taken from."""
        own = self.evaluator.value(node, scope)
        values = members.with_ancestors(self.evaluator, own)
        known = tuple(each for each in values if isinstance(each, Model | SdkObject))
        if known or not self.may_guess:
            return Receiver(known, is_proved=Unrelated() not in values)
        # `db_session` and `redis_client` are not the SDK's, but `mcp_client` is.
        name = last_name(node).lower().strip("_").removeprefix("mcp_")
        guessed: list[Model | SdkObject] = [*self._models(name, member, is_unknown=not own)]
        if is_awaited and all(map(_could_be_anything, own)):
            guessed += self._sdk_objects(name, member, is_unknown=not own)
        return Receiver(tuple(guessed), is_proved=False)

    def _sdk_objects(self, name: str, member: str, *, is_unknown: bool) -> Iterator[SdkObject]:
        """Guess from the names. Every helper that sends is a coroutine, unlike `logger.info`."""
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


def _could_be_anything(value: Value) -> bool:
    """Tell another library's object, or a `typing.Protocol`, from what the project itself made."""
    if isinstance(value, Instance):
        return any(last_name(base) == "Protocol" for base in value.body.bases)
    return isinstance(value, Unrelated | TypeVariable)
