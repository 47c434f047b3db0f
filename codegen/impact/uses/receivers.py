"""Says what the receiver of an attribute is, and whether that is proved or only likely."""

import ast
from dataclasses import dataclass
from typing import NamedTuple

from codegen.api.names import snake_case
from codegen.impact.inference import members
from codegen.impact.inference.evaluate import Evaluator
from codegen.impact.inference.values import Library, Model, SdkObject, Unrelated
from codegen.impact.source.scopes import Scope, last_name

_ANY_RECEIVER_FROM_WORDS = 3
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
        values = members.with_ancestors(self.evaluator, self.evaluator.value(node, scope))
        known = tuple(each for each in values if isinstance(each, Model | SdkObject))
        if known or values or not self.may_guess:
            return Receiver(known, is_proved=Unrelated() not in values)
        guessed = self._sdk_objects(node, member) if is_awaited else ()
        return Receiver((*guessed, *self._models(node, member)), is_proved=False)

    def _sdk_objects(self, node: ast.expr, member: str) -> tuple[SdkObject, ...]:
        """Guess from the names. Every helper that sends is a coroutine, unlike `logger.info`."""
        # `db_session` and `redis_client` are not the SDK's, but `mcp_client` is.
        name = last_name(node).lower().strip("_").removeprefix("mcp_")
        is_distinctive = len(member.split("_")) >= _ANY_RECEIVER_FROM_WORDS
        found = []
        for entry in self.evaluator.libraries.sdk.classes:
            if member in entry.sends and entry.usual_names:
                if is_distinctive or name in entry.usual_names:
                    found.append(SdkObject(entry))
        return tuple(found)

    def _models(self, node: ast.expr, member: str) -> tuple[Model, ...]:
        """Guess that `tool` is a `Tool`, and `capabilities` a `ClientCapabilities`."""
        name = last_name(node).lower().strip("_")
        # `result.structuredContent` is telling, but every chat API has a `message.content`.
        if name in _NAMES_FOR_ANYTHING and "_" not in snake_case(member):
            return ()
        protocol = self.evaluator.libraries.protocol
        holders = protocol.holders_of(member)
        named = [each for each in holders if name and f"_{snake_case(each)}".endswith(f"_{name}")]
        return tuple(Model(each, Library.SDK) for each in named)
