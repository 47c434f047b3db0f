"""Recognises a handler that is registered with an SDK, or is on its way to an SDK's constructor."""

import ast
from collections.abc import Iterator

from codegen.impact.inference.evaluate import Evaluator
from codegen.impact.inference.values import Constant, Helper, Model, ProtocolName, Unrelated
from codegen.impact.source.scopes import Place, last_name, string_in
from codegen.impact.uses.calls import other_side
from codegen.impact.uses.objects import Entry, is_none
from codegen.impact.uses.use import MethodUse, Role, Use, use_at


def _entries(place: Place) -> Iterator[Entry]:
    """Yield what `f(key=value)`, `{"key": value}` or `options["key"] = value` passes on."""
    match place.node:
        case ast.keyword(arg=str(key), value=value):
            yield Entry(key, value, place.node)
        case ast.Dict(keys=keys, values=values):
            for written, value in zip(keys, values, strict=True):
                if written and (text := string_in(written)):
                    yield Entry(text, value, written)
        case ast.Subscript(ctx=ast.Store(), slice=ast.Constant(value=str(key)) as written):
            if place.parent and isinstance(place.parent.node, ast.Assign):
                yield Entry(key, place.parent.node.value, written)


class HandlerReader:
    """Reads the keywords and the dicts of a module that has to do with the protocol."""

    NODES = (ast.keyword, ast.Dict, ast.Subscript, ast.Call)

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._libraries = evaluator, evaluator.libraries
        self._by_keyword = {
            keyword: MethodUse(method, Role.HANDLES, other_side(entry.side))
            for entry in self._libraries.sdk.classes
            for keyword, method in entry.callbacks.items()
        }
        self._registers = {name for each in self._libraries.sdk.classes for name in each.registers}

    def read(self, place: Place) -> Iterator[Use]:
        """Yield the use of each handler. Its type proves it, and its keyword may make it likely."""
        yield from self._registered(place)
        for key, value, node in _entries(place):
            subject = self._by_keyword.get(key)
            if subject is None or is_none(value):
                continue
            values = self._evaluator.value(value, place.scope)
            types = [each.declaration for each in values if isinstance(each, Model)]
            if subject.method in map(self._libraries.protocol.method_of, types):
                yield use_at(node, subject)
            elif key in self._libraries.sdk.telling_callbacks and Unrelated() not in values:
                yield use_at(node, subject, is_proved=False)

    def _registered(self, place: Place) -> Iterator[Use]:
        """Yield the use in `server.handlers[Message] = f` or `server.add_handler("method", f)`."""
        match place.node:
            case (
                ast.Subscript(value=member, slice=key, ctx=ast.Store())
                | ast.Call(func=member, args=[key, *_])
            ) if last_name(member) in self._registers:
                for helper in self._evaluator.value(member, place.scope):
                    if isinstance(helper, Helper) and helper.name in helper.entry.registers:
                        sender = other_side(helper.entry.side)
                        for method in self._methods(key, place):
                            yield use_at(key, MethodUse(method, Role.HANDLES, sender))

    def _methods(self, key: ast.expr, place: Place) -> Iterator[str]:
        for value in self._evaluator.value(key, place.scope):
            if isinstance(value, Constant):
                yield str(value.value)
            elif isinstance(value, ProtocolName):
                if method := self._libraries.protocol.method_of(value.path):
                    yield method
