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
from codegen.samples.probes import LONGEST, probes
from codegen.samples.strings import matching

EVERY_KIND: list[Type] = [String(), Number(), Boolean(), NULL, Array(UNKNOWN), Map()]
_LARGEST = 400
_MOST_TRIED = 600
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
    """Values of one schema's types. A list that is empty or holds one value is "maybe a value"."""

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
        held = list(itertools.takewhile(bool, map(self._sized, types)))
        values, size = [each[0] for each in held if each], 1 + sum(each[1] for each in held if each)
        if len(values) < len(types) or size > _LARGEST:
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
        for arm in EVERY_KIND if arms == [UNKNOWN] else arms:
            inner = depth if arms != [UNKNOWN] or flat != [UNKNOWN] else 0
            yield from self._varied(arm, other, flat, inner)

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
            bases = [base]
            for field in shape.fields:
                choices = [a.value for a in self.schema.arms(field.type) if isinstance(a, Literal)]
                if len(choices) > 1 and len(bases) * len(choices) <= 32:
                    bases = [{**each, field.name: choice} for each in bases for choice in choices]
            yield base
            yield from bases
            for level, each, (key, type_) in itertools.product(
                {0: 0, depth: 0}, bases, slots.items()
            ):
                facing = [t for r in rivals for t in _under(r, key)]
                yield from ({**each, key: v} for v in self.varied(type_, other, facing, level))

    def _arrays(
        self, arm: Array | Tuple, other: "Sampler", others: Sequence[Type], depth: int
    ) -> Iterator[Json]:
        lists = [each for each in (arm, *others) if isinstance(each, Array | Tuple)]
        edges = {len(e.items) if isinstance(e, Tuple) else e.max_items or 0 for e in lists}
        edges |= {e.shortest if isinstance(e, Tuple) else e.min_items or 0 for e in lists}
        lengths = sorted(
            {1, 2} | {n + d for n in edges for d in (-1, 0, 1) if 0 <= n + d <= LONGEST},
            key=lambda n: n or 1.5,
        )
        bases: list[tuple[Sequence[Type], list[Json]]] = []
        for length in lengths:
            types = items_of(arm, length)
            values = [value for type_ in types or () for value in self.least(type_)]
            if types is not None and len(values) == length:
                bases.append((types, values))
                yield values
        for types, values in bases:
            for at, type_ in enumerate(types if isinstance(arm, Tuple) else types[:2]):
                facing = [items[at] for e in lists[1:] if (items := items_of(e, len(types)))]
                yield from (
                    [*values[:at], v, *values[at + 1 :]]
                    for v in self.varied(type_, other, facing, depth)
                )


def items_of(type_: Array | Tuple, length: int) -> Sequence[Type] | None:
    """Return the type of each item of an array of this length, if it may have that length."""
    if isinstance(type_, Tuple):
        return type_.positions(length)
    return [type_.item] * length if within_bounds(type_, length) else None
