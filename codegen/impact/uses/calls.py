"""Lists what a call uses: a constructor's keywords, a helper's, or a generated function's."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace

from codegen.impact.inference import calls, members
from codegen.impact.inference.values import (
    Definition,
    Helper,
    Instance,
    Library,
    Model,
    ProtocolFunction,
    ProtocolName,
    SdkObject,
    SdkType,
    Value,
)
from codegen.impact.sdk import SdkClass
from codegen.impact.source.scopes import Scope, last_name
from codegen.impact.uses.messages import MessageReader
from codegen.impact.uses.objects import Entry, ObjectReader, Written, dict_in, is_none, keywords_of
from codegen.impact.uses.use import Access, FieldUse, MethodUse, Role, Use, use_at
from codegen.protocol import conventions

_CONSTRUCTOR = "__init__"


def other_side(side: str) -> str:
    """Return `server` for `client`, and the reverse."""
    return next(each for each in conventions.SENDERS if each != side)


def _is_switched_off(node: ast.expr) -> bool:
    return is_none(node) or (isinstance(node, ast.Constant) and node.value is False)


@dataclass(frozen=True, slots=True)
class CallReader:
    """Reads the calls of one module."""

    objects: ObjectReader
    messages: MessageReader

    def read(self, call: ast.Call, scope: Scope) -> Iterator[Use]:
        """Yield the uses of a call's arguments."""
        evaluator = self.objects.evaluator
        keywords = keywords_of(call, scope)
        for function in evaluator.value(call.func, scope):
            yield from self._function(function, call, keywords)
        if isinstance(call.func, ast.Attribute):
            yield from self._method_of_a_model(call.func, call, keywords)
            if call.func.attr == "send_request" and not evaluator.value(call.func, scope):
                # Whatever is handed a request under this name is a session of one side.
                yield from self._carried(
                    call.args[0] if call.args else keywords.get("request"), scope, None
                )

    def _function(self, function: Value, call: ast.Call, keywords: Written) -> Iterator[Use]:
        evaluator = self.objects.evaluator
        match function:
            case ProtocolName():
                yield from self._construction(function, keywords)
            case SdkType(entry):
                yield from self._helper(entry, _CONSTRUCTOR, call, keywords)
            case Helper(entry, name):
                yield from self._helper(entry, name, call, keywords)
            case ProtocolFunction():
                yield from self._generated(function, call, keywords)
            case Definition(body) if body.kind == "class":
                # A subclass may give defaults of its own, so a missing keyword proves nothing.
                for base in members.with_ancestors(evaluator, (Instance(body),)):
                    if isinstance(base, Model):
                        yield from self.objects.read_some(
                            keywords, [base.declaration], base.library
                        )
                    elif isinstance(base, SdkObject):
                        yield from self._helper(base.entry, _CONSTRUCTOR, call, keywords)

    def _construction(self, name: ProtocolName, written: Written) -> Iterator[Use]:
        protocol = self.objects.protocol
        yield from self.objects.read(written, protocol.objects_at(name.path), name.library)
        if (method := protocol.method_of(name.path)) and written.get("id"):
            yield use_at(written.node, MethodUse(method, Role.SENDS, None, name.library))

    def _method_of_a_model(
        self, function: ast.Attribute, call: ast.Call, keywords: Written
    ) -> Iterator[Use]:
        evaluator, scope = self.objects.evaluator, keywords.scope
        if function.attr in members.MAKE_A_MODEL:
            written = dict_in(call.args[0], scope) if call.args else keywords
            for owner in evaluator.value(function.value, scope):
                if written and isinstance(owner, ProtocolName):
                    yield from self._construction(owner, written)
        elif function.attr == "model_copy" and (update := dict_in(keywords.get("update"), scope)):
            for owner in evaluator.value(function.value, scope):
                if isinstance(owner, Model):
                    yield from self.objects.read_some(update, [owner.declaration], owner.library)

    def _helper(
        self, entry: SdkClass, name: str, call: ast.Call, keywords: Written
    ) -> Iterator[Use]:
        protocol, project = self.objects.protocol, self.objects.evaluator.project
        given = [each for each in keywords.entries if not _is_switched_off(each.value)]
        for keyword in given:
            if name == _CONSTRUCTOR and (method := entry.callbacks.get(keyword.key)):
                yield use_at(keyword.place, MethodUse(method, Role.HANDLES, other_side(entry.side)))
            path = entry.fields.get(f"{name}.{keyword.key}")
            if path and not (entry.extension and project.spells(entry.extension)):
                for holder, field in protocol.along(path):
                    subject = FieldUse(holder, field.name, Library.SDK, Access.NAMES)
                    yield use_at(keyword.place, subject)
        if method := entry.sends.get(name):
            # The SDKs name a helper's keywords after the params that they fill.
            params = replace(keywords, entries=given)
            yield from self.objects.read_some(params, protocol.params_of(method), Library.SDK)
        if name in entry.carries:
            message = call.args[0] if call.args else keywords.get(name.rpartition("_")[2])
            yield from self._carried(message, keywords.scope, entry.side)

    def _carried(self, message: ast.expr | None, scope: Scope, side: str | None) -> Iterator[Use]:
        """Yield the method of a message that is handed to `send_request` or the like."""
        if message is None:
            return
        # `mcp` 1.x wants the message inside its union, as in `ServerRequest(PingRequest())`.
        if isinstance(message, ast.Call) and last_name(message.func) in conventions.MESSAGE_UNIONS:
            inner = [*message.args, *(each.value for each in message.keywords)]
            message = inner[0] if inner else message
        values = self.objects.evaluator.value(message, scope)
        if len(values) == 1 and isinstance(values[0], Model):
            if method := self.objects.protocol.method_of(values[0].declaration):
                yield use_at(message, MethodUse(method, Role.SENDS, side))

    def _generated(
        self, function: ProtocolFunction, call: ast.Call, keywords: Written
    ) -> Iterator[Use]:
        protocol, scope = self.objects.protocol, keywords.scope
        second = call.args[1] if call.args[1:] else None
        if function.name == "build_response":
            if written := dict_in(second or keywords.get("outcome"), scope):
                yield from self.messages.result(written, function.library, is_proved=True)
            return
        for method in calls.first_strings(self.objects.evaluator, call, scope):
            if method not in protocol.methods:
                continue
            self.messages.settled.add(call.args[0])
            if function.name == "build_message":
                yield use_at(call.args[0], MethodUse(method, Role.SENDS, None, function.library))
                params = second or keywords.get("params")
                entries = [Entry("params", params, params)] if params else []
                message = Written(call.func, scope, entries, is_complete=True)
                messages = protocol.methods[method].messages
                yield from self.objects.read(message, messages, function.library)
            elif function.name == "parse_result":
                yield use_at(
                    call.args[0], MethodUse(method, Role.PARSES_RESULT, None, function.library)
                )
