"""One of the two schemas, with what the diff needs to know about it."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from codegen.align.positions import Pair
from codegen.align.view import WireView
from codegen.diff.changes import Site
from codegen.model.schema import Schema
from codegen.model.types import Type, references, union
from codegen.protocol import conventions, lifecycle
from codegen.protocol.lifecycle import Records
from codegen.protocol.methods import Method, response

Label: TypeAlias = Literal["old", "new"]
_MOST_TYPES = 50
_OTHER_PARTY = "another party"
"""An extension may name senders besides client and server, but never who answers them."""


class Use(NamedTuple):
    """A method that can carry some type, and the side that writes it there."""

    method: str
    writer: str


def answerers(method: Method) -> list[str]:
    """Return the sides that may receive a method, and so answer it."""
    if not set(method.senders) <= set(conventions.SENDERS):
        return [_OTHER_PARTY]
    return [side for side in conventions.SENDERS if method.senders != (side,)]


class Side(WireView):
    """A schema as the old or the new side."""

    def __init__(
        self,
        label: Label,
        schema: Schema,
        methods: Mapping[str, Method] | None = None,
        roots: Mapping[str, Type] | None = None,
    ) -> None:
        super().__init__(schema, methods, roots)
        self.label = label

    @cached_property
    def records(self) -> Records:
        """The schema's own deprecations."""
        return lifecycle.records(self.schema)

    def site(self, name: str) -> Site:
        """Return a declaration as the site of a change."""
        return Site(name, self.declarations[name].doc)

    def half(self, pair: Pair) -> Type:
        """Return this side's type of a pair."""
        return pair.old if self.label == "old" else pair.new

    @cached_property
    def usage(self) -> dict[str, set[Use]]:
        """For each declaration, the methods that can carry it."""
        found: dict[str, set[Use]] = {}
        # An embedded method's types count for it, not for each method that may carry it.
        embedded = (m for m in self.methods.values() if m.embedded)
        apart = set(references(union(each for m in embedded for each in (m.message, m.result))))
        for method in self.methods.values():
            answer = union([method.result, response(self.schema, method)])
            for type_, writers in ((method.message, method.senders), (answer, answerers(method))):
                uses = [Use(method.name, writer) for writer in writers]
                for name in self.schema.reach(references(type_), apart):
                    found.setdefault(name, set()).update(uses)
        return found

    @cached_property
    def _containers(self) -> dict[str, list[str]]:
        """For each declaration, those that refer to it."""
        found: dict[str, list[str]] = {}
        for declaration in self.schema.own():
            for name in set(declaration.references()):
                found.setdefault(name, []).append(declaration.name)
        return found

    def containing(self, names: Iterable[str]) -> tuple[str, ...]:
        """Return the nearest exported types whose values can contain any of these."""
        queue = list(dict.fromkeys(names))
        seen = set(queue)
        for name in queue:
            if len(queue) >= _MOST_TYPES:
                break
            containers = self._containers.get(name, [])[:_MOST_TYPES]
            queue += [each for each in containers if each not in seen]
            seen.update(containers)
        return tuple(sorted(n for n in queue[:_MOST_TYPES] if self.declarations[n].exported))
