"""`A & B`: the values that both sides allow."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from codegen.model.schema import Field, Object
from codegen.model.types import (
    NEVER,
    NULL,
    UNKNOWN,
    Array,
    Index,
    Literal,
    Map,
    Ref,
    Tuple,
    Type,
    union,
)
from codegen.model.values import indexed, scalar_accepts
from codegen.typescript import limits
from codegen.typescript.evaluate.origins import Place, shorten
from codegen.typescript.evaluate.store import UNDEFINED, Result, Store, compose
from codegen.typescript.evaluate.tags import tighten
from codegen.typescript.source import At

# One arm of the result: objects that are still to be merged, or a finished type.
_Term: TypeAlias = "tuple[Type, ...] | Type"


class Intersections:
    """Distributes intersections over unions, and merges objects."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._shared: dict[frozenset[Type], Ref] = {}
        self.parts: dict[Type, tuple[Type, ...]] = {}
        """The objects that each merged object was made of."""

    def written(self, operands: Sequence[Type], place: Place, at: At) -> Type:
        """Work out an intersection from the source. Its objects are named for its place."""
        store = self._store
        objects = [o for o in operands if all(map(store.shape, store.arms(o))) and store.arms(o)]
        plain = [o for o in operands if o not in objects]
        arms_of_plain = [arm for operand in plain for arm in store.arms(operand) if arm != UNKNOWN]
        if objects and arms_of_plain and not any(map(store.shape, arms_of_plain)):
            # To the compiler no JSON value is a `number & {...}`; its author means the number.
            if any(isinstance(arm, Ref) for each in objects for arm in store.arms(each)):
                store.notice(
                    at, "an object intersected with a primitive is a brand; it is left out"
                )
            return store.without(self._derived(plain, place, at), NULL, UNDEFINED)
        terms = self._terms(operands, place, at)
        arms: list[Type] = []
        for term, label in terms.items():
            if isinstance(term, tuple):
                arms.append(self._merged(term, place.part(label if len(terms) > 1 else ""), at))
            else:
                arms.append(term)
        return union(arms)

    def _derived(self, operands: Sequence[Type], place: Place, at: At) -> Type:
        """Intersect the types of a field. Equal merges are shared, so that recursion ends."""
        distinct = list(dict.fromkeys(operand for operand in operands if operand != UNKNOWN))
        if len(distinct) < 2:
            return distinct[0] if distinct else UNKNOWN

        def compute() -> Type:
            arms = {operand: self._store.arms(operand) for operand in distinct}
            telling = [
                o for o in distinct if not arms[o] or not all(map(self._is_any_object, arms[o]))
            ]
            if len(telling) == 1 and all(map(self._store.shape, arms[telling[0]])):
                return telling[0]
            terms = self._terms(distinct, place, at)
            found = [self._share(t, place, at) if isinstance(t, tuple) else t for t in terms]
            same = (o for o in reversed(distinct) if set(arms[o]) == set(found))
            return next(same, union(found))

        return self._store.defer(place, at, compute)

    def _share(self, parts: tuple[Type, ...], place: Place, at: At) -> Type:
        parts = tuple(p for p in parts if not self._is_any_object(p)) or parts[:1]
        if len(parts) == 1:
            return parts[0]
        if frozenset(parts) not in self._shared:
            places = [self._store.entries[p.name].place for p in parts if isinstance(p, Ref)]
            here = [p for p in places if p.path == place.path]
            name = shorten("And".join(p.name for p in places))
            home = Place(here[-1].words, place.path) if here else Place((name,), name)
            self._shared[frozenset(parts)] = self._merged(parts, home if places else place, at)
        return self._shared[frozenset(parts)]

    def _is_any_object(self, arm: Type) -> bool:
        return isinstance(arm, Map) and all(
            UNKNOWN in self._store.arms(index.value) for index in arm.indexes
        )

    def _merged(self, parts: tuple[Type, ...], place: Place, at: At) -> Ref:
        self._store.count_instance(at)
        ref = self._store.defer(place, at, partial(self._merge, parts, place, at))
        self.parts[ref] = parts
        return ref

    def _terms(self, operands: Sequence[Type], place: Place, at: At) -> dict[_Term, str]:
        """Return the arms of the result, each with a label for the choices that led to it."""
        store = self._store
        terms: dict[_Term, str] = {UNKNOWN: ""}
        for operand in operands:
            arms = store.arms(operand)
            if len(arms) == 1 and (obstacle := store.obstacle(arms)):
                return {obstacle: ""}
            literal = {arm for arm in arms if isinstance(arm, Literal)}
            other = [arm for arm in arms if arm not in literal]
            pairs: list[tuple[_Term, str, Type]] = []
            for term, label in terms.items():
                same = [term] if isinstance(term, Literal) and term in literal else other
                pairs += [(term, label, a) for a in (same if isinstance(term, Literal) else arms)]
                if len(pairs) > limits.ARMS:
                    raise at.error(
                        f"this intersection expands to more than {limits.ARMS} arms, "
                        "which is the limit"
                    )
            terms = {}
            for term, label, arm in pairs:
                met = self._meet(term, arm, place, at)
                if met != NEVER:
                    word = store.label(arm).removeprefix(place.name) if len(arms) > 1 else ""
                    terms.setdefault(met, label + word)
        return terms

    def _meet(self, term: _Term, arm: Type, place: Place, at: At) -> _Term:
        if self._store.shape(arm) is not None:
            parts = self.parts.get(arm, (arm,))
            if isinstance(term, tuple):
                return tuple(dict.fromkeys(term + parts))
            return parts if term == UNKNOWN else NEVER
        if arm in (UNKNOWN, term):
            return term
        if isinstance(term, tuple):
            return NEVER
        return arm if term == UNKNOWN else self._meet_plain(term, arm, place.part("Item"), at)

    def _meet_plain(self, a: Type, b: Type, place: Place, at: At) -> Type:
        for first, second in ((a, b), (b, a)):
            if isinstance(first, Literal):
                return first if scalar_accepts(second, first.value) else NEVER
            if isinstance(first, Tuple) and isinstance(second, Array):
                items = (self._derived([item, second.item], place, at) for item in first.items)
                return replace(first, items=tuple(items))
        if type(a) is not type(b) or isinstance(a, Ref):
            return NEVER
        if isinstance(a, Tuple) and isinstance(b, Tuple):
            if a.rest is not None or b.rest is not None:
                raise at.error("cannot intersect two tuples when one has a rest item")
            both = tuple(self._derived(p, place, at) for p in zip(a.items, b.items, strict=False))
            optional = len(both) - max(a.shortest, b.shortest)
            return NEVER if optional < 0 else Tuple(both, optional)
        if isinstance(a, Array) and isinstance(b, Array):
            a = replace(a, item=self._derived([a.item, b.item], place, at))
        return tighten(a, b)

    def _merge(self, parts: tuple[Type, ...], place: Place, at: At) -> Result:
        shapes = [self._store.shape(part) or Object() for part in parts]
        versions: dict[str, list[Field]] = {}
        values: dict[str | None, list[Type]] = {}
        for shape in shapes:
            for field in shape.fields:
                versions.setdefault(field.name, []).append(field)
            for index in shape.indexes:
                values.setdefault(index.pattern, []).append(index.value)
        fields = []
        for name, found in versions.items():
            others = (s.indexes for s in shapes if s.indexes and s.get(name) is None)
            types = [f.type for f in found] + [t for i in others for t in indexed(i, name)]
            type_ = self._derived(types, place.member(name), at)
            fields.append(replace(found[-1], type=type_, required=any(f.required for f in found)))
        indexes = [Index(self._derived(v, place.part("Value"), at), p) for p, v in values.items()]
        return compose(fields, indexes, [part.name for part in parts if isinstance(part, Ref)])
