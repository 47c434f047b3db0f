"""One of the two schemas, with what the diff needs to know about it."""

from functools import cached_property

from codegen.diff.changes import Site
from codegen.model.assumptions import Assumptions
from codegen.model.schema import Declaration, Object, Schema
from codegen.model.types import (
    UNKNOWN,
    Array,
    Boolean,
    Literal,
    Map,
    Ref,
    Type,
    Union,
    references,
    union,
)
from codegen.protocol import conventions, envelope, lifecycle
from codegen.protocol.lifecycle import Records
from codegen.protocol.methods import methods, response
from codegen.samples.sampler import EVERY_KIND, Sampler

_MOST_TYPES = 50
_BOTH: list[Type] = [Literal(True), Literal(False)]


class Side:
    """A schema as the old or the new side."""

    def __init__(
        self, label: str, schema: Schema, records: Records | None, *, extension: bool
    ) -> None:
        self.label, self.schema = label, schema
        self.declarations = schema.declarations
        self.records = lifecycle.history([schema])[schema.name] if records is None else records
        self.methods = methods(schema, extension=extension)
        self.sampler = Sampler(schema)
        self.envelopes = envelope.roles(schema)
        self.by_path = {
            d.path: d for d in sorted(schema.own(), key=lambda d: (not d.inline, d.exported))
        }
        self.visited: set[str] = set()
        """The declarations that were compared at some position."""
        self._universal = Assumptions()
        self._lacking: set[Type] | None = None

    def declaration(self, type_: Type) -> Declaration | None:
        """Return what a type refers to, if it is a reference."""
        return self.declarations[type_.name] if isinstance(type_, Ref) else None

    def site(self, name: str) -> Site:
        """Return a declaration as the site of a change."""
        return Site(name, self.declarations[name].doc)

    def atoms(self, type_: Type) -> list[Type]:
        """Flatten a type, noting the aliases on the way. `boolean` is its two literals."""
        pending = [type_]
        for each in pending:
            if isinstance(each, Ref) and each.name not in self.visited:
                self.visited.add(each.name)
                body = self.declarations[each.name].body
                pending += [] if isinstance(body, Object) else [body]
            elif isinstance(each, Union):
                pending += each.arms
        arms = self.schema.arms(type_)
        return list(
            dict.fromkeys(atom for arm in arms for atom in (_BOTH if arm == Boolean() else [arm]))
        )

    def is_universal(self, type_: Type) -> bool:
        """Tell whether a type allows every JSON value, as a recursive `JSONValue` does."""

        def check() -> bool:
            atoms = self.atoms(type_)
            return UNKNOWN in atoms or (
                all(kind in atoms for kind in (*EVERY_KIND[:2], *_BOTH, EVERY_KIND[3]))
                and any(
                    isinstance(a, Array) and a == Array(a.item) and self.is_universal(a.item)
                    for a in atoms
                )
                and any(
                    isinstance(a, Map) and all(self.is_universal(i.value) for i in a.indexes)
                    for a in atoms
                )
            )

        return self._universal.decide(type_, None, check)

    def shape(self, arm: Type) -> Object | None:
        """View an arm as an object. Params have what the envelope's params declare, too."""
        shape = self.schema.shape(arm)
        outer = self._params.get(arm)
        return envelope.enclose(shape, outer) if shape and outer else shape

    @cached_property
    def _params(self) -> dict[Type, Object]:
        def params(name: str | None) -> list[Type]:
            field = (self.schema.object(name or "") or Object()).get("params")
            return self.schema.arms(field.type) if field else []

        found: dict[Type, Object] = {}
        for method in self.methods.values():
            outer = [self.schema.shape(arm) for arm in params(self.envelopes.get(method.kind))]
            if len(outer) == 1 and outer[0] and not method.embedded:
                inner = (arm for name in method.messages for arm in params(name))
                found |= {arm: outer[0] for arm in inner if isinstance(arm, Ref)}
        return found

    @cached_property
    def usage(self) -> dict[str, set[tuple[str, str]]]:
        """For each declaration, the methods that can carry it, each with the side that writes it."""
        found: dict[str, set[tuple[str, str]]] = {}
        # An embedded method's types count for it, not for each method that may carry it.
        embedded = (m for m in self.methods.values() if m.embedded)
        apart = {name for m in embedded for name in references(union([m.message, m.result]))}
        for method in self.methods.values():
            answerers = [s for s in conventions.SENDERS if method.senders != (s,)]
            answer = union([method.result, response(self.schema, method)])
            for type_, writers in ((method.message, method.senders), (answer, answerers)):
                for name in self.schema.reach(references(type_), apart):
                    found.setdefault(name, set()).update((method.name, w) for w in writers)
        return found

    def arms_lacking_in(self, other: "Side") -> set[Type]:
        """Return the messages and results that only methods which the other side lacks have."""
        if self._lacking is None:
            found: dict[bool, set[Type]] = {True: set(), False: set()}
            for name, method in self.methods.items():
                arms = self.schema.arms(union([method.message, method.result]))
                found[name in other.methods].update(arms)
            self._lacking = found[False] - found[True]
        return self._lacking

    @cached_property
    def maps(self) -> dict[Type, set[str]]:
        """The paths of the declarations that are just a map, by that map."""
        found: dict[Type, set[str]] = {}
        for declaration in self.schema.own():
            if isinstance(declaration.body, Map):
                found.setdefault(declaration.body, set()).add(declaration.path)
        return found

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for declaration in self.schema.own():
            for name in dict.fromkeys(declaration.references()):
                found.setdefault(name, []).append(declaration.name)
        return found

    def containing(self, names: list[str]) -> tuple[str, ...]:
        """Return the nearest exported types whose values can contain any of these."""
        queue, seen = list(dict.fromkeys(names)), set(names)
        for name in queue:
            if len(queue) >= _MOST_TYPES:
                break
            fresh = [each for each in self._holders.get(name, [])[:_MOST_TYPES] if each not in seen]
            seen.update(fresh)
            queue += fresh
        return tuple(sorted(n for n in queue[:_MOST_TYPES] if self.declarations[n].exported))
