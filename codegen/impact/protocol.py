"""Looks up names from the user's code in the Python APIs of the two revisions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from codegen.api.module import Attribute, Export, PythonApi
from codegen.model.schema import Field, Schema
from codegen.model.types import NEVER, Ref, Type
from codegen.protocol import conventions
from codegen.protocol.lifecycle import Subject
from codegen.protocol.methods import Method


@dataclass(frozen=True)
class Protocol:
    """The old revision and the new. Code may be written for either; the old is asked first."""

    old: PythonApi
    new: PythonApi

    @cached_property
    def methods(self) -> dict[str, Method]:
        """The methods of both revisions."""
        return {**self.new.methods, **self.old.methods}

    def export(self, python_name: str) -> Export | None:
        """Return what a generated package exports under a name."""
        return self.old.exports.get(python_name) or self.new.exports.get(python_name)

    def home(self, declaration: str) -> Schema:
        """Return the schema that has a declaration."""
        return self.old.schema if declaration in self.old.schema.declarations else self.new.schema

    def arms(self, type_: Type, schema: Schema | None = None) -> list[Type]:
        """Flatten a type of `schema`, or a reference to a declaration of either revision."""
        if schema is None and isinstance(type_, Ref):
            schema = self.home(type_.name)
            if type_.name not in schema.declarations:
                return []
        return (schema or self.old.schema).arms(type_)

    def objects(self, type_: Type, schema: Schema | None = None) -> list[str]:
        """Return the declarations of the objects that a value of a type can be."""
        return [arm.name for arm in self.arms(type_, schema) if isinstance(arm, Ref)]

    def attribute(self, holder: str, spelling: str) -> tuple[Attribute, Schema] | None:
        """Find a field by its Python name, or by its wire name, which `mcp` 1.x uses."""
        for api in (self.old, self.new):
            if found := api.classes.get(holder):
                if attribute := found.attributes.get(spelling) or found.attribute(spelling):
                    return attribute, api.schema
        return None

    def spellings(self, fields: Iterable[Subject]) -> frozenset[str]:
        """Return the wire names and the Python names of some fields."""
        found = filter(None, [self.attribute(each.name, each.field or "") for each in fields])
        return frozenset(name for each, _ in found for name in (each.name, each.field.name))

    def required_keys(self, holder: str) -> frozenset[str]:
        """Return the keys that an object must have."""
        return self._required_keys.get(holder, frozenset())

    @cached_property
    def _required_keys(self) -> dict[str, frozenset[str]]:
        return {
            holder: frozenset(key for key, each in found.attributes.items() if each.field.required)
            for holder, found in {**self.new.classes, **self.old.classes}.items()
        }

    def holders_of(self, spelling: str) -> list[str]:
        """Return the old revision's objects that have a field with this Python name or wire name."""
        return self._holders_by_spelling.get(spelling, [])

    @cached_property
    def _holders_by_spelling(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for holder, each in self.old.classes.items():
            for key, attribute in each.attributes.items():
                for spelling in {key, attribute.name}:
                    found.setdefault(spelling, []).append(holder)
        return found

    def params_of(self, method: str) -> list[str]:
        """Return the objects that a method's params can be."""
        if method not in self.methods:
            return []
        schema = self.schema_of(method)
        found = []
        for message in self.methods[method].messages:
            params = schema.members(message).get("params")
            found += self.objects(params.type if params else NEVER, schema)
        return found

    def results_of(self, method: str) -> list[str]:
        """Return the objects that a method's result can be."""
        if method not in self.methods:
            return []
        return self.objects(self.methods[method].result, self.schema_of(method))

    @cached_property
    def handshake(self) -> frozenset[str]:
        """The params and the results of the methods that open a session."""
        methods = conventions.HANDSHAKE_METHODS
        return frozenset(name for each in methods for name in self.parts_of(each))

    def parts_of(self, method: str) -> list[str]:
        """Return the objects that a method's params or its result can be."""
        return [*self.params_of(method), *self.results_of(method)]

    def schema_of(self, method: str) -> Schema:
        """Return the schema that has a method."""
        return self.old.schema if method in self.old.methods else self.new.schema

    def method_of(self, message: str) -> str | None:
        """Return the method that a declaration is the message of."""
        return self._methods_by_message.get(message)

    @cached_property
    def _methods_by_message(self) -> dict[str, str]:
        found = {}
        for api in (self.new, self.old):
            whole_messages = api.envelopes.whole_messages if api.envelopes else {}
            for method in api.methods.values():
                for message in method.messages:
                    found[message] = found[whole_messages.get(message, message)] = method.name
        return found

    def along(self, path: str) -> Iterator[tuple[str, Field]]:
        """Yield each field on a path such as `ClientCapabilities.tasks.list`, with its holder."""
        start, *keys = path.split(".")
        holders = self.objects(Ref(start))
        for key in keys:
            fields = [(holder, self.attribute(holder, key)) for holder in holders]
            holders = []
            for holder, found in fields:
                if found:
                    attribute, schema = found
                    yield holder, attribute.field
                    holders += self.objects(attribute.field.type, schema)

    def objects_at(self, path: str) -> list[str]:
        """Return the objects that a declaration, or the field at a path, can hold."""
        start, *keys = path.split(".")
        holders = self.objects(Ref(start))
        for key in keys:
            found = filter(None, [self.attribute(holder, key) for holder in holders])
            holders = [
                name for each, schema in found for name in self.objects(each.field.type, schema)
            ]
        return holders
