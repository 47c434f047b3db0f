"""Lists what an attribute uses: a field of a model, or a helper of an SDK."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from codegen.impact.inference import members
from codegen.impact.inference.evaluate import Evaluator
from codegen.impact.inference.values import Library, Model, SdkObject, Value
from codegen.impact.source.scopes import Place, Scope, last_name, string_in
from codegen.impact.uses.calls import other_side
from codegen.impact.uses.objects import constants
from codegen.impact.uses.receivers import Receivers
from codegen.impact.uses.use import Access, FieldUse, MethodUse, OneOf, Role, Subject, Use, use_at
from codegen.model.types import Json
from codegen.model.values import accepts

_NAME_AN_ATTRIBUTE = {"getattr": Access.READS, "hasattr": Access.NAMES, "setattr": Access.WRITES}

_TAKE_A_COROUTINE = frozenset(
    ["create_task", "ensure_future", "gather", "run_coroutine_threadsafe", "shield", "wait_for"]
)


@dataclass(frozen=True, slots=True)
class AttributeReader:
    """Reads the attributes of one module, if their names are `watched`."""

    evaluator: Evaluator
    receivers: Receivers
    watched: Collection[str]

    def read(self, node: ast.Attribute, place: Place) -> Iterator[Use]:
        """Yield the use in `receiver.name`."""
        assert place.parent
        around, outer = place.parent.node, place.parent.parent
        if node.attr == "method" and isinstance(around, ast.Compare):
            yield from self._compared_method(node, around, place.scope)
        if node.attr not in self.watched:
            return
        is_called = isinstance(around, ast.Call) and around.func is node
        is_awaited = is_called and outer is not None and _awaits(outer.node)
        receiver = self.receivers.of(
            node.value, place.scope, node.attr, is_awaited=is_awaited, is_called=is_called
        )
        owners = [each for each in receiver.objects if not is_called or isinstance(each, SdkObject)]
        if owners:
            subject = self._member(owners, node.attr, *self._access(node, around, place.scope))
            yield use_at(node, subject, is_proved=receiver.is_proved)
        elif is_awaited:
            yield from self._wrapper(node, around, place.scope)

    def _wrapper(self, node: ast.Attribute, call: ast.AST, scope: Scope) -> Iterator[Use]:
        """Yield the use of a user's own method that has a helper's name and its type of result."""
        libraries = self.evaluator.libraries
        values = self.evaluator.value(call, scope)
        returned = {each.declaration for each in values if isinstance(each, Model)}
        sends = [entry.sends for entry in libraries.sdk.classes if node.attr in entry.sends]
        for method in dict.fromkeys(each[node.attr] for each in sends):
            if not returned.isdisjoint(libraries.protocol.results_of(method)):
                yield use_at(node, MethodUse(method, Role.DESCRIBES))

    def by_name(self, call: ast.Call, scope: Scope) -> Iterator[Use]:
        """Yield the use in `getattr(receiver, "name")`, or in a function that works like it."""
        name = string_in(call.args[1]) if len(call.args) > 1 else None
        if name and name in self.watched:
            access = _NAME_AN_ATTRIBUTE.get(last_name(call.func))
            receiver = self.receivers.of(call.args[0], scope, name, is_awaited=bool(access))
            subject = self._member(receiver.objects, name, access or Access.READS)
            yield use_at(call.args[1], subject, is_proved=bool(access) and receiver.is_proved)

    def by_key(self, node: ast.Subscript | ast.Call, scope: Scope) -> Iterator[Use]:
        """Yield the use in `data["name"]` or `data.get("name")`."""
        match node:
            case (
                ast.Subscript(value=owner, slice=key, ctx=ast.Load())
                | ast.Call(func=ast.Attribute(value=owner, attr="get"), args=[key, *_])
            ) if (name := string_in(key)) and name in self.watched:
                receiver = self.receivers.of(owner, scope, name)
                # A tool's own arguments are often in a dict that is called `params`.
                is_telling = not name.islower() or last_name(owner).endswith("capabilities")
                if receiver.objects and (receiver.is_proved or is_telling):
                    subject = self._member(receiver.objects, name, Access.READS)
                    yield use_at(key, subject, is_proved=receiver.is_proved)
                elif held := self.receivers.held_in_a_field(owner, scope):
                    yield use_at(key, self._member(held, name, Access.READS), is_proved=False)

    def in_pattern(self, node: ast.MatchClass, scope: Scope) -> Iterator[Use]:
        """Yield the uses in `case Class(name=...)`."""
        owners = self.evaluator.annotation(node.cls, scope)
        for name, pattern in zip(node.kwd_attrs, node.kwd_patterns, strict=True):
            yield use_at(pattern, self._member(owners, name, Access.READS))

    def overridden(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef, owner: Scope
    ) -> Iterator[Use]:
        """Yield the use in a method that takes the place of an SDK's."""
        if node.name in self.watched:
            ancestors = members.ancestry(self.evaluator, owner)
            bases = [each for each in ancestors if isinstance(each, SdkObject)]
            yield use_at(node, self._member(bases, node.name, Access.NAMES))

    def _member(
        self, owners: Collection[Value], name: str, access: Access, values: tuple[Json, ...] = ()
    ) -> OneOf:
        """Say what a member is for each of the owners that have it."""
        protocol = self.evaluator.libraries.protocol
        choices: list[Subject] = []
        for owner in owners:
            match owner:
                case SdkObject(entry) if name in entry.sends:
                    choices.append(MethodUse(entry.sends[name], Role.SENDS, entry.side))
                # A comparison with `None` is how code asks which revision it is on.
                case SdkObject(entry) if name in entry.holds and access is Access.READS:
                    choices.append(MethodUse(entry.holds[name], Role.KEEPS_RESULT))
                case SdkObject(entry) if name in entry.handles:
                    sender = other_side(entry.side)
                    choices.append(MethodUse(entry.handles[name], Role.HANDLES, sender))
                case SdkObject(entry) if name in entry.fields:
                    for holder, field in protocol.along(entry.fields[name]):
                        choices.append(FieldUse(holder, field.name, Library.SDK, Access.NAMES))
                case Model(holder, library):
                    if found := protocol.attribute(holder, name):
                        field, schema = found[0].field, found[1]
                        # `block.type == "audio"` concerns only the arms that can have that tag.
                        fits = any(accepts(schema, field.type, each) for each in values)
                        if fits or not values or len(owners) == 1:
                            choices.append(FieldUse(holder, field.name, library, access, values))
        return OneOf(tuple(choices))

    def _compared_method(
        self, node: ast.Attribute, test: ast.Compare, scope: Scope
    ) -> Iterator[Use]:
        """Yield the methods in `request.method == "ping"`, if the request is the protocol's."""
        receiver = self.receivers.of(node.value, scope, node.attr)
        if receiver.objects and receiver.is_proved:
            for other in _compared_with(node, test):
                for value in constants(self.evaluator, other, scope):
                    if isinstance(value, str):
                        yield use_at(other, MethodUse(value, Role.NAMES))

    def _access(
        self, node: ast.Attribute, around: ast.AST, scope: Scope
    ) -> tuple[Access, tuple[Json, ...]]:
        """Say what the code does with an attribute, and with which values."""
        if isinstance(node.ctx, ast.Store):
            access = Access.WRITES
            given = [around.value] if isinstance(around, ast.Assign) else []
        elif isinstance(around, ast.Compare):
            access = Access.COMPARES
            given = _compared_with(node, around)
        elif isinstance(around, ast.Match):
            access = Access.READS
            patterns = [each for case in around.cases for each in ast.walk(case.pattern)]
            given = [each.value for each in patterns if isinstance(each, ast.MatchValue)]
        else:
            return Access.READS, ()
        found = [constants(self.evaluator, each, scope) for each in given]
        return access, tuple(value for values in found for value in values)


def _awaits(node: ast.AST) -> bool:
    """Tell whether what stands directly inside a node must be a coroutine."""
    if isinstance(node, ast.Call):
        return last_name(node.func) in _TAKE_A_COROUTINE
    return isinstance(node, ast.Await)


def _compared_with(node: ast.expr, test: ast.Compare) -> list[ast.expr]:
    other = test.comparators[0] if test.left is node else test.left
    return other.elts if isinstance(other, ast.Tuple | ast.List | ast.Set) else [other]
