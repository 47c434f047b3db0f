"""Makes up small values of a type, and looks among them for one that the other side refuses."""

import itertools
from collections.abc import Iterator, Sequence

from codegen.model.schema import Object, Schema
from codegen.model.types import (
    NULL,
    UNKNOWN,
    Array,
    Boolean,
    Json,
    Literal,
    Map,
    Number,
    Ref,
    String,
    Tuple,
    Type,
    union,
)
from codegen.model.values import accepts, indexed, within_bounds
from codegen.samples.probes import lengths_around, probes
from codegen.samples.strings import matching

_EVERY_KIND: list[Type] = [String(), Number(), Boolean(), NULL, Array(UNKNOWN), Map()]
_LARGEST = 400
_MOST_TRIED = 600
_MOST_TAG_COMBINATIONS = 32
_DEEPEST = 5


def spare_key(pattern: str | None, *shapes: Object) -> str:
    """Return an undeclared key that matches a pattern."""
    declared = {field.name for shape in shapes for field in shape.fields}
    options = ["key", "other", "key-3"] if pattern is None else matching(pattern)
    return next((key for key in options if key not in declared), "~")


def _under(shape: Object, key: str) -> list[Type]:
    field = shape.get(key)
    return [field.type] if field else indexed(shape.indexes, key)


class Sampler:
    """Makes up values of one schema's types.

    `None` is a JSON value, so a method that may find nothing returns a list of at most one value.
    """

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._least: dict[Type, tuple[Json, int] | None] = {}
        self._depth = 0

    def least(self, type_: Type) -> list[Json]:
        """Return a value with nothing optional in it, if there is a reasonably small one."""
        found = self._sized(type_)
        return [found[0]] if found else []

    def _sized(self, type_: Type) -> tuple[Json, int] | None:
        if type_ not in self._least and self._depth < _LARGEST:
            self._least[type_] = None
            self._depth += 1
            options = filter(None, map(self._smallest, self.schema.arms(type_)))
            found = self._least[type_] = next(options, None)
            self._depth -= 1
            # A failure inside a cycle says nothing about the type when it is asked for alone.
            if found is None and self._depth and len(self.schema.arms(type_)) > 1:
                del self._least[type_]
        return self._least.get(type_)

    def _smallest(self, arm: Type) -> tuple[Json, int] | None:
        shape, keys = self.schema.shape(arm), []
        if shape is not None:
            keys = [field.name for field in shape.fields if field.required]
            types = [field.type for field in shape.fields if field.required]
        elif isinstance(arm, Array):
            types = [arm.item] * min(arm.min_items or 0, _LARGEST)
        elif isinstance(arm, Tuple):
            types = list(arm.positions(arm.shortest) or ())
        else:
            return next(((value, 1) for value in probes(String() if arm == UNKNOWN else arm)), None)
        values, size = [], 1
        for type_ in types:
            held = self._sized(type_)
            if held is None:
                return None
            values.append(held[0])
            size += held[1]
        if size > _LARGEST:
            return None
        return (values if shape is None else dict(zip(keys, values, strict=True))), size

    def refused(self, arm: Type, other: "Sampler", others: Sequence[Type]) -> list[Json]:
        """Return a value of a flattened arm that none of the other side's arms allows."""
        whole = union(others)
        tried = self._varied(arm, other, others, _DEEPEST)
        if isinstance(arm, Ref | Map | Array | Tuple):
            tried = itertools.islice(tried, _MOST_TRIED)
        found: list[Json] = []
        for value in tried:
            if not accepts(other.schema, whole, value) and accepts(self.schema, arm, value):
                # A `null` that models would excuse proves less, so keep looking.
                if not accepts(other.schema, whole, value, lenient=True):
                    return [value]
                found = found or [value]
        return found

    def varied(
        self, type_: Type, other: "Sampler", others: Sequence[Type], depth: int = 2
    ) -> Iterator[Json]:
        """Yield values of a type that differ from its least one in one place each."""
        flat = other.schema.arms(union(others))
        arms = self.schema.arms(type_)
        if arms == [UNKNOWN]:
            arms = _EVERY_KIND
            if flat == [UNKNOWN]:
                # Both sides take anything, so nothing further in can tell them apart.
                depth = 0
        for arm in arms:
            yield from self._varied(arm, other, flat, depth)

    def _varied(
        self, arm: Type, other: "Sampler", others: Sequence[Type], depth: int
    ) -> Iterator[Json]:
        shape = self.schema.shape(arm)
        if arm == UNKNOWN:
            yield from self.varied(arm, other, others, min(depth, 2))
        elif shape is None and not isinstance(arm, Array | Tuple):
            yield from probes(arm, others)
        elif depth == 0:
            yield from self.least(arm)
        elif shape is not None:
            yield from self._objects(arm, shape, other, others, depth - 1)
        elif isinstance(arm, Array | Tuple):
            yield from self._arrays(arm, other, others, depth - 1)

    def _objects(
        self, arm: Type, shape: Object, other: "Sampler", others: Sequence[Type], depth: int
    ) -> Iterator[Json]:
        rivals = [each for each in map(other.schema.shape, others) if each is not None]
        slots = {field.name: field.type for field in shape.fields}
        patterns = dict.fromkeys(i.pattern for each in (shape, *rivals) for i in each.indexes)
        for pattern in patterns:
            key = spare_key(pattern, shape, *rivals)
            slots[key] = (indexed(shape.indexes, key) or [UNKNOWN])[-1]
        for base in self.least(arm):
            assert isinstance(base, dict)
            bases = self._with_each_literal(base, shape)
            yield base
            yield from bases
            shallow_first = sorted({0, depth})
            for level, start, key in itertools.product(shallow_first, bases, slots):
                facing = [type_ for rival in rivals for type_ in _under(rival, key)]
                for value in self.varied(slots[key], other, facing, level):
                    yield {**start, key: value}

    def _with_each_literal(self, base: dict[str, Json], shape: Object) -> list[dict[str, Json]]:
        """Return an object with each combination of the literals that its fields allow."""
        found = [base]
        for field in shape.fields:
            choices = [a.value for a in self.schema.arms(field.type) if isinstance(a, Literal)]
            if len(choices) > 1 and len(found) * len(choices) <= _MOST_TAG_COMBINATIONS:
                found = [{**each, field.name: choice} for each in found for choice in choices]
        return found

    def _arrays(
        self, arm: Array | Tuple, other: "Sampler", others: Sequence[Type], depth: int
    ) -> Iterator[Json]:
        rivals = [each for each in others if isinstance(each, Array | Tuple)]
        bases: list[tuple[Sequence[Type], list[Json]]] = []
        for length in _telling_lengths([arm, *rivals]):
            types = items_of(arm, length)
            values = [value for type_ in types or () for value in self.least(type_)]
            if types is not None and len(values) == length:
                bases.append((types, values))
                yield values
        for types, values in bases:
            for at, type_ in enumerate(types if isinstance(arm, Tuple) else types[:2]):
                facing = [items[at] for rival in rivals if (items := items_of(rival, len(types)))]
                for value in self.varied(type_, other, facing, depth):
                    yield [*values[:at], value, *values[at + 1 :]]


def _telling_lengths(arrays: Sequence[Array | Tuple]) -> list[int]:
    """Return the lengths around the limits of some arrays. One item says the most, so it leads."""
    limits: list[int] = []
    for array in arrays:
        if isinstance(array, Tuple):
            limits += [array.shortest, len(array.items)]
        else:
            limits += [array.min_items or 0, array.max_items or 0]
    return [1, *sorted({2, *lengths_around(limits)} - {1})]


def items_of(type_: Array | Tuple, length: int) -> Sequence[Type] | None:
    """Return the type of each item of an array of this length, if it may have that length."""
    if isinstance(type_, Tuple):
        return type_.positions(length)
    return [type_.item] * length if within_bounds(type_, length) else None
