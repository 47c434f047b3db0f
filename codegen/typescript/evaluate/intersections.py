"""`A & B`: the values that both sides allow."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

from codegen.model.constraints import combine
from codegen.model.schema import Field
from codegen.model.types import (
    NEVER,
    NULL,
    UNKNOWN,
    Array,
    Index,
    Literal,
    Map,
    Number,
    Ref,
    String,
    Tuple,
    Type,
    Unknown,
)
from codegen.model.values import indexed, scalar_accepts
from codegen.typescript import limits
from codegen.typescript.evaluate import labels
from codegen.typescript.evaluate.compiler_types import ANY, has_unknown, union
from codegen.typescript.evaluate.origins import Origin, shorten
from codegen.typescript.evaluate.store import UNDEFINED, Result, Store, object_or_map
from codegen.typescript.source import At


class _Unmerged(NamedTuple):
    """Objects that are still to be merged into one."""

    parts: tuple[Type, ...]


_Arm: TypeAlias = _Unmerged | Type
"""One arm of an intersection's result."""


class Intersections:
    """Distributes intersections over unions, and merges objects."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._shared: dict[frozenset[Type], Ref] = {}

    def written(self, operands: Sequence[Type], origin: Origin, at: At) -> Type:
        """Work out an intersection from the source. Its objects are named for its origin."""
        store = self._store
        objects = [operand for operand in operands if self._is_only_objects(operand)]
        others = [operand for operand in operands if operand not in objects]
        other_arms = [arm for arm in self._arms_of(others) if not isinstance(arm, Unknown)]
        if objects and other_arms and not any(map(store.shape, other_arms)):
            # To the compiler no JSON value is a `number & {...}`; its author means the number.
            if any(isinstance(arm, Ref) for arm in self._arms_of(objects)):
                message = "an object intersected with a primitive is a brand; it is left out"
                store.notice(at, message)
            return store.without(self._derived(others, origin, at), NULL, UNDEFINED)
        labelled = self._distribute(operands, origin, at)
        arms: list[Type] = []
        for arm, label in labelled.items():
            if isinstance(arm, _Unmerged):
                inner = origin.part(label) if len(labelled) > 1 else origin
                arms.append(self._merged(arm.parts, inner, at))
            else:
                arms.append(arm)
        return union(arms)

    def _arms_of(self, operands: Sequence[Type]) -> list[Type]:
        return [arm for operand in operands for arm in self._store.flatten(operand)]

    def _is_only_objects(self, type_: Type) -> bool:
        arms = self._store.flatten(type_)
        return bool(arms) and all(self._store.shape(arm) is not None for arm in arms)

    def _is_any_object(self, arm: Type) -> bool:
        """Tell whether an arm allows every object, as `Record<string, unknown>` does."""
        if not isinstance(arm, Map):
            return False
        return all(has_unknown(self._store.flatten(index.value)) for index in arm.indexes)

    def _derived(self, operands: Sequence[Type], origin: Origin, at: At) -> Type:
        """Intersect the types of a field. Equal merges are shared, so that recursion ends."""
        distinct = list(dict.fromkeys(each for each in operands if not isinstance(each, Unknown)))
        if not distinct:
            return ANY if ANY in operands else UNKNOWN
        if len(distinct) == 1:
            return distinct[0]
        return self._store.defer(origin, at, partial(self._derive, distinct, origin, at))

    def _derive(self, operands: Sequence[Type], origin: Origin, at: At) -> Type:
        arms = {operand: self._store.flatten(operand) for operand in operands}
        narrowing = [
            operand
            for operand in operands
            if not arms[operand] or not all(map(self._is_any_object, arms[operand]))
        ]
        if len(narrowing) == 1 and all(map(self._store.shape, arms[narrowing[0]])):
            return narrowing[0]
        found = [
            self._share(arm.parts, origin, at) if isinstance(arm, _Unmerged) else arm
            for arm in self._distribute(operands, origin, at)
        ]
        # If the result is one of the operands, it keeps that operand's name.
        for operand in reversed(operands):
            if set(arms[operand]) == set(found):
                return operand
        return union(found)

    def _share(self, parts: tuple[Type, ...], origin: Origin, at: At) -> Type:
        parts = tuple(part for part in parts if not self._is_any_object(part)) or parts[:1]
        if len(parts) == 1:
            return parts[0]
        if frozenset(parts) not in self._shared:
            shared_origin = self._shared_origin(parts, origin)
            self._shared[frozenset(parts)] = self._merged(parts, shared_origin, at)
        return self._shared[frozenset(parts)]

    def _shared_origin(self, parts: tuple[Type, ...], origin: Origin) -> Origin:
        """Name a merge after the part that was written here, or else after all its parts."""
        origins = [self._store.entries[p.name].origin for p in parts if isinstance(p, Ref)]
        if not origins:
            return origin
        if here := [each for each in origins if each.path == origin.path]:
            return Origin(here[-1].words, origin.path)
        name = shorten("And".join(each.name for each in origins))
        return Origin((name,), name)

    def _merged(self, parts: tuple[Type, ...], origin: Origin, at: At) -> Ref:
        self._store.count_instance(at)
        ref = self._store.defer(origin, at, partial(self._merge, parts, origin, at))
        self._store.entries[ref.name].merged_from = parts
        return ref

    def _distribute(self, operands: Sequence[Type], origin: Origin, at: At) -> dict[_Arm, str]:
        """Return the arms of the result, each with a label for the choices that led to it."""
        labelled: dict[_Arm, str] = {UNKNOWN: ""}
        for operand in operands:
            arms = self._store.flatten(operand)
            if len(arms) == 1 and (not_data := self._store.first_not_data(arms)):
                return {not_data: ""}
            before, labelled = labelled, {}
            for so_far, arm in _pairs(list(before), arms, at):
                met = self._meet(so_far, arm, origin, at)
                if met != NEVER:
                    word = labels.of_arm(self._store, arm, origin) if len(arms) > 1 else ""
                    labelled.setdefault(met, before[so_far] + word)
        return labelled

    def _meet(self, so_far: _Arm, arm: Type, origin: Origin, at: At) -> _Arm:
        if self._store.shape(arm) is not None:
            parts = self._store.entries[arm.name].merged_from if isinstance(arm, Ref) else ()
            parts = parts or (arm,)
            if isinstance(so_far, _Unmerged):
                return _Unmerged(tuple(dict.fromkeys(so_far.parts + parts)))
            return _Unmerged(parts) if isinstance(so_far, Unknown) else NEVER
        if isinstance(so_far, Unknown) and arm != UNKNOWN:
            return arm
        if isinstance(arm, Unknown) or arm == so_far:
            return so_far
        if isinstance(so_far, _Unmerged):
            return NEVER
        return self._meet_plain(so_far, arm, origin.part("Item"), at)

    def _meet_plain(self, a: Type, b: Type, origin: Origin, at: At) -> Type:
        for first, second in ((a, b), (b, a)):
            if isinstance(first, Literal):
                return first if scalar_accepts(second, first.value) else NEVER
            if isinstance(first, Tuple) and isinstance(second, Array):
                items = (self._derived([item, second.item], origin, at) for item in first.items)
                return replace(first, items=tuple(items))
        match a, b:
            case Tuple(), Tuple():
                if a.rest is not None or b.rest is not None:
                    raise at.error("cannot intersect two tuples when one has a rest item")
                pairs = zip(a.items, b.items, strict=False)
                both = tuple(self._derived(pair, origin, at) for pair in pairs)
                optional = len(both) - max(a.shortest, b.shortest)
                return NEVER if optional < 0 else Tuple(both, optional)
            case Array(), Array():
                return combine(replace(a, item=self._derived([a.item, b.item], origin, at)), b)
            case Number(), Number():
                return combine(a, b)
            case String(), String():
                return combine(a, b)
            case _:
                return NEVER

    def _merge(self, parts: tuple[Type, ...], origin: Origin, at: At) -> Result:
        shapes = [self._store.members(part) for part in parts]
        versions: dict[str, list[Field]] = {}
        values: dict[str | None, list[Type]] = {}
        for shape in shapes:
            for field in shape.fields:
                versions.setdefault(field.name, []).append(field)
            for index in shape.indexes:
                values.setdefault(index.pattern, []).append(index.value)
        fields = []
        for name, found in versions.items():
            types = [field.type for field in found]
            # A part that does not declare the field may still bind it with an index signature.
            for shape in shapes:
                if shape.indexes and shape.get(name) is None:
                    types += indexed(shape.indexes, name)
            type_ = self._derived(types, origin.member(name), at)
            fields.append(replace(found[-1], type=type_, required=any(f.required for f in found)))
        indexes = [
            Index(self._derived(types, origin.part("Value"), at), pattern)
            for pattern, types in values.items()
        ]
        bases = [part.name for part in parts if isinstance(part, Ref)]
        return object_or_map(fields, indexes, bases)


def _pairs(left: Sequence[_Arm], right: Sequence[Type], at: At) -> list[tuple[_Arm, Type]]:
    """List the pairs of arms that may overlap. Two different literals never do."""
    literals = {arm for arm in right if isinstance(arm, Literal)}
    not_literals = [arm for arm in right if arm not in literals]
    pairs: list[tuple[_Arm, Type]] = []
    for arm in left:
        if not isinstance(arm, Literal):
            pairs += [(arm, other) for other in right]
        elif arm in literals:
            pairs.append((arm, arm))
        else:
            pairs += [(arm, other) for other in not_literals]
        if len(pairs) > limits.ARMS:
            message = f"this intersection expands to more than {limits.ARMS} arms"
            raise at.error(f"{message}, which is the limit")
    return pairs
