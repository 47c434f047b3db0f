"""A schema as a peer meets it: from its methods inwards, with the envelope around each message."""

from collections.abc import Mapping
from functools import cached_property
from typing import TypeAlias

from codegen.model.assumptions import Assumptions
from codegen.model.schema import Declaration, Object, Schema
from codegen.model.types import (
    NULL,
    UNKNOWN,
    Array,
    Boolean,
    Literal,
    Map,
    Number,
    Ref,
    String,
    Type,
    references,
    rename,
    union,
)
from codegen.model.values import indexed, tags
from codegen.protocol import envelope
from codegen.protocol.methods import Method, response
from codegen.protocol.methods import methods as derived_methods
from codegen.samples.sampler import Sampler

Tags: TypeAlias = Mapping[str, frozenset[Literal]]
BOOLEANS = (Literal(True), Literal(False))
_EVERY_SCALAR = (String(), Number(), *BOOLEANS, NULL)


class WireView:
    """Answers questions about one schema. Asking never changes a later answer.

    `methods` replaces the table that the schema itself gives. `roots` holds, by path, further
    types that travel on the wire though no method names them, such as an extension's settings.
    """

    def __init__(
        self,
        schema: Schema,
        methods: Mapping[str, Method] | None = None,
        roots: Mapping[str, Type] | None = None,
    ) -> None:
        self.schema = schema
        self.declarations = schema.declarations
        self.methods = derived_methods(schema) if methods is None else methods
        self.roots = roots or {}
        self.sampler = Sampler(schema)
        self.envelopes = envelope.roles(schema)
        self._universal = Assumptions()
        self._tags: dict[Type, Tags] = {}

    @cached_property
    def by_path(self) -> dict[str, Declaration]:
        """The declarations by wire path. Where several share one, a named, exported one wins."""
        ordered = sorted(self.schema.own(), key=lambda each: (not each.inline, each.exported))
        return {declaration.path: declaration for declaration in ordered}

    @cached_property
    def maps(self) -> dict[Type, set[str]]:
        """The paths of the declarations that are just a map, by that map."""
        found: dict[Type, set[str]] = {}
        for declaration in self.schema.own():
            if isinstance(declaration.body, Map):
                found.setdefault(declaration.body, set()).add(declaration.path)
        return found

    @cached_property
    def message_types(self) -> frozenset[str]:
        """The declarations that are the message of some method."""
        return frozenset(name for method in self.methods.values() for name in method.messages)

    @cached_property
    def carried(self) -> set[str]:
        """The declarations that some method's message or answer can contain."""
        types = (self.types_of(method) for method in self.methods.values())
        return self.schema.reach(references(union(types)))

    def types_of(self, method: Method) -> Type:
        """Return all that travels for a method: its message, its result and its response."""
        return union([method.message, method.result, response(self.schema, method)])

    def declaration(self, type_: Type) -> Declaration | None:
        """Return what a type refers to, if it is a reference."""
        return self.declarations[type_.name] if isinstance(type_, Ref) else None

    def is_object(self, name: str) -> bool:
        """Tell whether a name is declared as an object, and not as an alias."""
        return self.schema.object(name) is not None

    def arms(self, type_: Type) -> list[Type]:
        """Flatten unions and aliases. `boolean` becomes its two literals."""
        found: list[Type] = []
        for arm in self.schema.arms(type_):
            found += BOOLEANS if isinstance(arm, Boolean) else [arm]
        return list(dict.fromkeys(found))

    def is_universal(self, type_: Type) -> bool:
        """Tell whether a type allows every JSON value, as a recursive `JSONValue` does."""

        def is_any_array(arm: Type) -> bool:
            return isinstance(arm, Array) and arm == Array(arm.item) and self.is_universal(arm.item)

        def is_any_object(arm: Type) -> bool:
            return isinstance(arm, Map) and all(self.is_universal(i.value) for i in arm.indexes)

        def check() -> bool:
            arms = self.arms(type_)
            if UNKNOWN in arms:
                return True
            has_scalars = all(scalar in arms for scalar in _EVERY_SCALAR)
            return has_scalars and any(map(is_any_array, arms)) and any(map(is_any_object, arms))

        return self._universal.decide(type_, None, check)

    def restricts(self, shape: Object, key: str | None = None) -> bool:
        """Tell whether an index signature restricts the value under a key, or under any key."""
        if key is None:
            types = [index.value for index in shape.indexes]
        else:
            types = indexed(shape.indexes, key)
        return not all(map(self.is_universal, types))

    def shape(self, arm: Type) -> Object | None:
        """View an arm as an object. Params have what the envelope's params declare, too."""
        shape = self.schema.shape(arm)
        outer = self._envelope_params.get(arm)
        return envelope.enclose(shape, outer) if shape and outer else shape

    def members(self, arm: Type) -> Object:
        """View an arm as an object, which is empty if the arm is none."""
        return self.shape(arm) or Object()

    def tags(self, arm: Type) -> Tags:
        """Return the fields of an object that hold only literals, with those literals."""
        if arm not in self._tags:
            self._tags[arm] = tags(self.schema, self.members(arm))
        return self._tags[arm]

    def required_tags(self, arm: Type) -> Tags:
        """Return the tags that every value of an object carries."""
        found = self.tags(arm)
        fields = self.members(arm).fields
        return {
            each.name: found[each.name] for each in fields if each.required and each.name in found
        }

    def without_own_names(self, type_: Type, other: "WireView") -> Type:
        """Blank the names that the other schema lacks, so that a type survives their renaming."""
        return rename(type_, lambda name: Ref(name if name in other.declarations else ""))

    def arms_of_own_methods(self, other: "WireView") -> set[Type]:
        """Return the messages and results that only methods which the other side lacks have."""
        own: set[Type] = set()
        shared: set[Type] = set()
        for name, method in self.methods.items():
            arms = self.schema.arms(union([method.message, method.result]))
            if name in other.methods:
                shared.update(arms)
            else:
                own.update(arms)
        return own - shared

    @cached_property
    def _envelope_params(self) -> dict[Type, Object]:
        """For the params of each method, the params that its envelope declares."""

        def params(name: str) -> list[Type]:
            field = self.schema.members(name).get("params")
            return self.schema.arms(field.type) if field else []

        found: dict[Type, Object] = {}
        for method in self.methods.values():
            outer = [self.schema.shape(arm) for arm in params(self.envelopes.get(method.kind, ""))]
            if len(outer) == 1 and outer[0] and not method.embedded:
                inner = (arm for name in method.messages for arm in params(name))
                found |= {arm: outer[0] for arm in inner if isinstance(arm, Ref)}
        return found
