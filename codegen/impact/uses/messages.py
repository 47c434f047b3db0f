"""Recognises the dict literals that are plainly a message, or plainly a part of one."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from codegen.impact.inference.values import Library, Model, Values
from codegen.impact.protocol import Protocol
from codegen.impact.source.scopes import Scope
from codegen.impact.uses.objects import ObjectReader, Written, constants, dict_in
from codegen.impact.uses.strings import Belief, MethodStrings
from codegen.impact.uses.use import (
    Construction,
    MethodUse,
    NameUse,
    Role,
    Use,
    use_at,
)
from codegen.model.types import Ref
from codegen.protocol import conventions

_KEYS_THAT_IDENTIFY = 3
"""A dict outside any message is taken for an object only if it has this many required keys."""


def telling_keys(protocol: Protocol) -> set[str]:
    """Return the keys that can show a dict to be a part of a message."""
    required = map(protocol.required_keys, _parts_of_messages(protocol))
    enough = [keys for keys in required if len(keys) >= _KEYS_THAT_IDENTIFY]
    return {key for keys in enough for key in keys if not key.islower()}


def _parts_of_messages(protocol: Protocol) -> list[str]:
    return [name for method in protocol.old.methods for name in protocol.parts_of(method)]


def _has_telling_keys(written: Written) -> bool:
    """`protocolVersion` with `serverInfo` is telling. Any chat has `role`, `content` and `model`."""
    return len([key for key in written.keys if not key.islower()]) > 1


def believed(uses: Iterable[Use], belief: Belief) -> Iterator[Use]:
    """Keep uses, mark them as merely likely, or drop them."""
    for use in uses if belief else ():
        yield replace(use, is_proved=use.is_proved and belief is Belief.PROVED)


@dataclass
class MessageReader:
    """Reads the dicts of one module."""

    objects: ObjectReader
    strings: MethodStrings
    text: str
    settled: set[ast.AST] = field(default_factory=set)
    """The names of methods that were judged together with their message."""

    def read(self, node: ast.expr, scope: Scope) -> Iterator[Use]:
        """Yield the uses of a dict, if it is a message or a part of one."""
        written = dict_in(node, scope)
        if written is None:
            return
        if method := written.get("method"):
            yield from self._call(written, method)
        elif self.strings.is_another_protocol:
            return
        elif written.get("jsonrpc") and (result := written.get("result")):
            yield from self._response(result, scope)
        elif _has_telling_keys(written):
            if holder := self._identify(written, self._parts, _KEYS_THAT_IDENTIFY):
                yield use_at(node, NameUse(holder, Library.NONE))
                yield from self.objects.read_some(written, [holder], Library.NONE)

    def _call(self, written: Written, name: ast.expr) -> Iterator[Use]:
        protocol = self.objects.protocol
        is_whole = written.get("jsonrpc") is not None
        self.settled.add(name)
        for method in constants(self.objects.evaluator, name, written.scope):
            if isinstance(method, str) and method in protocol.methods:
                role = Role.SENDS if is_whole or written.get("id") else Role.DESCRIBES
                belief = self._belief(written, name, method)
                yield from believed([use_at(name, MethodUse(method, role))], belief)
                read = self.objects.read if is_whole else self.objects.read_some
                messages = protocol.methods[method].messages
                yield from believed(read(written, messages, Library.NONE), belief)

    def _belief(self, written: Written, name: ast.expr, method: str) -> Belief:
        """Judge a message. Other protocols have an `initialize` too, but with other params."""
        module = self.strings.module_belief()
        params = dict_in(written.get("params"), written.scope)
        holders = self.objects.protocol.params_of(method)
        keys = params.keys if params else set()
        declared = {key for key in keys if self._declares(holders, key)}
        if params and self._identify(params, holders, _KEYS_THAT_IDENTIFY):
            return Belief.PROVED
        if self.strings.is_another_protocol:
            return Belief.NO
        if len(declared) < len(keys - declared) and module is not Belief.PROVED:
            return Belief.NO
        if written.get("jsonrpc") is None:
            return Belief.PROVED if declared and "/" in method else self.strings.belief(name)
        if "/" in method:
            return Belief.PROVED
        # A bare word such as `ping` or `initialize` needs its own params, or the module's word.
        lacks_params = any(self.objects.protocol.required_keys(each) - keys for each in holders)
        if lacks_params and keys - declared:
            return Belief.NO
        return module if lacks_params else Belief.PROVED

    def _response(self, result: ast.expr, scope: Scope) -> Iterator[Use]:
        if written := dict_in(result, scope):
            yield from self.result(written, Library.NONE, is_proved=False)
        elif not any(isinstance(each, Model) for each in self._source_of(result, scope)):
            # What it holds cannot be seen, but a key that the module never spells is not there.
            for holder in self._any_result:
                fields = self.objects.protocol.new.schema.members(holder).fields
                keys = frozenset(each.name for each in fields if each.name in self.text)
                use = use_at(result, Construction(holder, keys, Library.NONE))
                yield from believed([use], min(self.strings.module_belief(), Belief.LIKELY))

    def _source_of(self, result: ast.expr, scope: Scope) -> Values:
        """Return what a result is, or what it is the dump of."""
        if isinstance(result, ast.Call) and isinstance(result.func, ast.Attribute):
            result = result.func.value
        return self.objects.evaluator.value(result, scope)

    def result(self, written: Written, library: Library, *, is_proved: bool) -> Iterator[Use]:
        """Yield the uses of a dict that stands where a result does."""
        if holder := self._identify(written, self._results, 1):
            yield use_at(written.node, NameUse(holder, Library.NONE))
            yield from self.objects.read(written, [holder], library)
        else:
            belief = Belief.PROVED if is_proved else self.strings.module_belief()
            yield from believed(self.objects.read(written, self._any_result, library), belief)

    @cached_property
    def _any_result(self) -> list[str]:
        return self.objects.protocol.objects(Ref(conventions.EMPTY_RESULTS[-1]))

    @cached_property
    def _results(self) -> list[str]:
        protocol = self.objects.protocol
        return [name for method in protocol.old.methods for name in protocol.results_of(method)]

    @cached_property
    def _parts(self) -> list[str]:
        return _parts_of_messages(self.objects.protocol)

    def _identify(self, written: Written, holders: Iterable[str], least: int) -> str | None:
        """Find the object that declares all of a dict's keys, and requires no others."""
        keys = written.keys
        for holder in holders:
            required = self.objects.protocol.required_keys(holder)
            if len(required) >= least and required <= keys:
                if all(self._declares([holder], key) for key in keys):
                    return holder
        return None

    def _declares(self, holders: Iterable[str], key: str) -> bool:
        found = (self.objects.protocol.attribute(holder, key) for holder in holders)
        return key == "_meta" or any(each and each[0].field.name == key for each in found)
