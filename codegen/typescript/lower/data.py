"""Decides whether JSON can hold a type."""

from collections.abc import Sequence

from codegen.model.schema import Object
from codegen.model.types import Ref, Type, Union, parts
from codegen.typescript.evaluate.store import UNDEFINED_RESULT, NotData, Store


class Obstacles:
    """Finds what keeps a type from being data. An object is data; its fields are judged apart."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: dict[str, NotData | None] = {}

    def of(self, type_: Type) -> NotData | None:
        """Return what keeps a type from being data, if anything does."""
        if isinstance(type_, Ref):
            return self._of_entry(type_)
        inner = [self.of(part) for part in parts(type_)]
        if isinstance(type_, Union):
            return _of_union(inner)
        return next(iter(_serious(inner)), None)

    def _of_entry(self, ref: Ref) -> NotData | None:
        if ref.name not in self._known:
            # An alias that contains itself is data, unless something else in it is not.
            self._known[ref.name] = None
            # Flattening is what finds an alias that is defined as itself.
            self._store.flatten(ref)
            result = self._store.evaluate(ref.name)
            if isinstance(result, NotData):
                self._known[ref.name] = result
            elif not isinstance(result, Object):
                self._known[ref.name] = self.of(result)
        return self._known[ref.name]


def _serious(obstacles: Sequence[NotData | None]) -> list[NotData]:
    """Leave out `undefined`, which only means that a value may be missing."""
    return [each for each in obstacles if each is not None and each != UNDEFINED_RESULT]


def _of_union(arms: Sequence[NotData | None]) -> NotData | None:
    """A union is data if one arm is, and all the others can be dropped."""
    serious = _serious(arms)
    for obstacle in serious:
        if not obstacle.can_be_dropped:
            return obstacle
    if not arms or None in arms:
        return None
    return serious[0] if serious else UNDEFINED_RESULT
