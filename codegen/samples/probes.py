"""Scalars at the edges of some types: enough of them to tell any two such types apart."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

from codegen.model.constraints import bounds
from codegen.model.types import Boolean, Json, Literal, Null, Number, String, Type
from codegen.model.values import scalar_accepts
from codegen.samples import strings

LONGEST = 10_000
"""The longest string or array that is made up."""


def lengths_around(limits: Iterable[int]) -> list[int]:
    """Return each limit and its two neighbours, as far as a value can be made that long."""
    lengths = {limit + step for limit in limits for step in (-1, 0, 1)}
    return sorted(length for length in lengths if 0 <= length <= LONGEST)


def _numbers(types: Sequence[Type]) -> Iterator[int | float]:
    edges: set[int | float] = set()
    for type_ in types:
        if isinstance(type_, Number):
            edges.update(bounds(type_).values())
        elif isinstance(type_, Literal) and not isinstance(type_.value, str | bool):
            edges.add(type_.value)
    ordered = sorted(edges)
    yield from (1, 0)
    for edge in ordered:
        yield from (edge, math.floor(edge) + 1, math.ceil(edge) - 1)
    yield from (0.5, -1, -0.5)
    yield from (edge + step for edge in ordered for step in (0.25, -0.25))
    yield from ((a + b) / 2 for a, b in itertools.pairwise(ordered))


def _strings(types: Sequence[Type]) -> Iterator[str]:
    own = [type_ for type_ in types if isinstance(type_, String)]
    limits = {int(edge) for each in own for edge in bounds(each).values()}
    lengths = tuple(lengths_around(limits))
    yield from ("x", "other", "")
    yield from (char * length for length in lengths for char in "x0~")
    for pattern in (pattern for each in own for pattern in each.patterns):
        for text in strings.matching(pattern, lengths):
            yield from (text, f"{text}~", f"~{text}")
    yield from ("0", "X", "~", "x" * 70)


def probes(type_: Type, others: Sequence[Type] = ()) -> Iterator[Json]:
    """Yield values of a scalar type, simplest first, that lie around the edges of the others."""
    found: Iterator[Json]
    match type_:
        case Literal(value):
            found = iter([value])
        case Null() | Boolean():
            found = iter([None, True, False])
        case Number():
            found = _numbers([type_, *others])
        case String():
            found = _strings([type_, *others])
        case _:
            found = iter(())
    return (value for value in found if scalar_accepts(type_, value))
