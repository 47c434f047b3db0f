"""Judges a call, a result or an error by one revision and its extensions."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from codegen.errors import InputError
from codegen.model.schema import Object, Schema
from codegen.model.types import UNKNOWN, Json, Ref
from codegen.protocol import conventions, extensions, marks
from codegen.protocol.contract import error_types
from codegen.protocol.lifecycle import Deprecation, Records
from codegen.protocol.methods import Method
from codegen.traffic.checks.catalogue import Addition, Revision
from codegen.traffic.checks.error_codes import ErrorCodes
from codegen.traffic.checks.refinements import ProtocolRefinements
from codegen.traffic.checks.releases import Releases
from codegen.traffic.checks.scalars import Check, mismatch
from codegen.traffic.checks.shapes import Shape, Shapes
from codegen.traffic.checks.whole_messages import with_optional_tag, with_whole_messages
from codegen.traffic.findings import Remarks, Rule, either, show, under
from codegen.traffic.members import JsonObject, text_at


@dataclass(frozen=True, slots=True)
class MethodRules:
    """The shapes of a method's message and of its results."""

    method: Method
    message: Shape
    results: Mapping[str, Shape]
    """By the value of the result tag."""

    @property
    def sender(self) -> str | None:
        """The side that sends it, if only one does."""
        return self.method.senders[0] if len(self.method.senders) == 1 else None


class Rulebook:
    """The rules of one revision."""

    def __init__(self, revision: Revision, releases: Releases) -> None:
        self.schema, self.name = revision.schema, revision.schema.name
        self._revision, self._releases = revision, releases
        self.contract = releases.contracts[self.name]
        own_methods = self.contract.methods
        self._typed_meta: dict[tuple[str, str], list[Shape]] = {
            place: [] for addition in revision.additions for place in addition.entry.meta
        }
        self._shapes = self._compile(with_whole_messages(self.schema, own_methods.values()))
        self.error_codes = ErrorCodes(self._shapes, self.contract.error_codes)
        self._envelopes: dict[str, Check] = {}
        self.methods = {name: _rules(self._shapes, each) for name, each in own_methods.items()}
        self.extensions: set[str] = set()
        """The identifiers of the extensions that apply."""
        self.extension_of_result: dict[tuple[str | None, str | None], str] = {}
        """By method and tag, the extension that adds such a result to a method of the core."""
        self.extensions_of_method: dict[str, set[str]] = {}
        """For each method that the core lacks, the extensions that have it."""
        self.extension_deprecations: dict[str, Deprecation] = {}
        self._declarable = {a.entry.identifier: a for a in revision.additions if not a.is_on}
        for addition in revision.additions:
            if addition.is_on:
                self._add(addition)

    def turn_on(self, identifier: str) -> None:
        """Apply an extension from now on, if its schema is at hand."""
        if addition := self._declarable.pop(identifier, None):
            # A user's own copy of the schema may lack a type that the extension imports.
            with contextlib.suppress(InputError):
                self._add(addition)

    def _compile(self, schema: Schema, of_extension: Records | None = None) -> Shapes:
        refinements = ProtocolRefinements(
            schema,
            self.schema,
            self._releases,
            self._revision.deprecations,
            self._typed_meta,
            of_extension,
        )
        return Shapes(schema, refinements)

    def _add(self, addition: Addition) -> None:
        entry, own = addition.load()
        deprecations = marks.of_extension(own)
        self.extension_deprecations |= deprecations
        schema = extensions.with_core(own, self.schema)
        extension = extensions.bind(entry, schema, self.schema)
        whole = with_whole_messages(schema, extension.methods.values())
        shapes = for_others = self._compile(whole, deprecations)
        if extension.parties and (tags := self.contract.result_tags):
            for_others = self._compile(with_optional_tag(whole, tags.key), deprecations)
        self.extensions.add(extension.identifier)
        self.error_codes.add_types(shapes, error_types(whole))
        for name, method in extension.methods.items():
            if name not in self.contract.methods:
                self.extensions_of_method.setdefault(name, set()).add(extension.identifier)
                self.methods[name] = _rules(
                    for_others if method.is_between_others else shapes, method
                )
        for place, type_ in extension.meta.items():
            self._typed_meta[place].append(Shape(shapes, type_))
        for name, results in extension.results.items():
            added = {tag: Shape(shapes, type_) for tag, type_ in results.items()}
            rules = self.methods[name]
            for tag in added.keys() - rules.results.keys():
                self.extension_of_result[name, tag] = extension.identifier
            self.methods[name] = replace(rules, results={**rules.results, **added})

    def check_call(self, message: JsonObject, rules: MethodRules | None) -> Remarks:
        """Judge a request or a notification. Without `rules`, only its envelope is judged."""
        kind = "request" if "id" in message else "notification"
        if rules is None:
            return self._envelope(kind)(message)
        name = rules.method.name
        if rules.method.embedded:
            return [
                Rule.SCHEMA.violation(
                    f"in {self.name}, {name} travels only inside a result", "method"
                )
            ]
        if rules.method.kind == kind:
            return rules.message.check(message)
        demand = "has no id" if kind == "request" else "needs an id"
        return [Rule.JSON_RPC.violation(f"{name} is a {rules.method.kind}, so it {demand}", "id")]

    def unknown_method(self, name: str) -> str:
        """Say that a method is not of this revision, and where it is."""
        reason = f"{self.name} has no method {show(name)}"
        for identifier, addition in self._declarable.items():
            if name in addition.entry.senders:
                return f"{reason}, and no client has declared {identifier}"
        where = self._releases.method_elsewhere(self.name, name)
        return f"{reason}; it {where}" if where else reason

    def is_of_another_release(self, method: str) -> bool:
        """Tell whether only other releases have a method."""
        return self._releases.method_elsewhere(self.name, method) is not None

    def check_result_envelope(self, message: JsonObject) -> Remarks:
        """Judge all of a response but its result."""
        return self._envelope("result", leave_out="result")(message)

    def result_shape(
        self, rules: MethodRules | None, result: Json, *, defers: bool
    ) -> Shape | None:
        """Choose the type of a result. Returns None if its tag is none of the method's.

        `defers` says whether the request asked to be run as a task.
        """
        if rules is None or not rules.results:
            return self.any_result
        if not isinstance(result, dict) or (
            rules.method.is_between_others and len(rules.results) == 1
        ):
            return next(iter(rules.results.values()))
        deferred = self.contract.deferred_result
        if defers and deferred and deferred.key in result:
            return Shape(self._shapes, Ref(deferred.result))
        if (tag := self.tag_of(result)) is not None:
            return rules.results.get(tag)
        return rules.results.get(conventions.COMPLETE) or next(iter(rules.results.values()))

    def tag_of(self, result: JsonObject) -> str | None:
        """Return the tag of a result, if it has one and the revision tags its results."""
        tags = self.contract.result_tags
        return text_at(result, tags.key) if tags else None

    def unknown_result_tag(self, rules: MethodRules, result: JsonObject) -> Remarks:
        """Report a result whose tag is none of its method's."""
        expected = either(show(tag) for tag in rules.results)
        return under(conventions.RESULT_TAG, mismatch(expected, result[conventions.RESULT_TAG]))

    def check_result(self, shape: Shape, result: JsonObject) -> Remarks:
        """Judge a result by the type that was chosen for it."""
        remarks, tags = shape.check(result), self.contract.result_tags
        if tags and (tag := self.tag_of(result)) and (needed := tags.needs_one_of.get(tag)):
            if result.keys().isdisjoint(needed):
                return [
                    *remarks,
                    Rule.SCHEMA.violation(f"a result of type {show(tag)} needs {either(needed)}"),
                ]
        return remarks

    def check_error_envelope(self, message: JsonObject) -> Remarks:
        """Judge an error response by what all of them share."""
        return self._envelope("error")(message)

    @cached_property
    def any_result(self) -> Shape:
        """The type that every result has."""
        field = self._envelope_object("result").get("result")
        return Shape(self._shapes, field.type if field else UNKNOWN)

    def _envelope_object(self, role: str) -> Object:
        return self._shapes.schema.members(self.contract.roles[role])

    def _envelope(self, role: str, leave_out: str | None = None) -> Check:
        if role not in self._envelopes:
            fields = tuple(f for f in self._envelope_object(role).fields if f.name != leave_out)
            self._envelopes[role] = self._shapes.check_of_object(Object(fields))
        return self._envelopes[role]


def _rules(shapes: Shapes, method: Method) -> MethodRules:
    results = {tag: Shape(shapes, type_) for tag, type_ in method.results.items()}
    return MethodRules(method, Shape(shapes, method.message), results)
