"""The constraint tags that take a number, such as `@minimum` and `@maxItems`.

To add one, give its type an attribute in `types.py` and add a row to `Constraint`. The TypeScript
reader, intersections, snapshots, JSON Schema and the reports all work from that row. What remains
is to say what the tag means, and `mypy` names each `match` that has no case for it.
"""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from typing import Any, TypeAlias, TypeVar

from codegen.model.types import Array, Number, String

Constrained: TypeAlias = Number | String | Array
Bound: TypeAlias = int | float
_Kind = TypeVar("_Kind", bound=Constrained)


class Constraint(Enum):
    """One tag. Its name in JSDoc is also its keyword in JSON Schema."""

    MINIMUM = ("minimum", Number, "minimum", max, ">= {}")
    EXCLUSIVE_MINIMUM = ("exclusiveMinimum", Number, "exclusive_minimum", max, "> {}")
    MAXIMUM = ("maximum", Number, "maximum", min, "<= {}")
    EXCLUSIVE_MAXIMUM = ("exclusiveMaximum", Number, "exclusive_maximum", min, "< {}")
    MIN_LENGTH = ("minLength", String, "min_length", max, "length >= {}")
    MAX_LENGTH = ("maxLength", String, "max_length", min, "length <= {}")
    MIN_ITEMS = ("minItems", Array, "min_items", max, "at least {} items")
    MAX_ITEMS = ("maxItems", Array, "max_items", min, "at most {} items")

    def __init__(
        self,
        keyword: str,
        applies_to: type[Constrained],
        attribute: str,
        stricter: Callable[[Bound, Bound], Bound],
        wording: str,
    ) -> None:
        self.keyword = keyword
        self.applies_to = applies_to
        self.attribute = attribute
        """Where that type keeps the bound."""
        self.stricter = stricter
        """Given two bounds, returns the one that means both."""
        self.wording = wording
        """How a report shows the bound."""


BY_KEYWORD = {constraint.keyword: constraint for constraint in Constraint}


def bounds(type_: Constrained) -> dict[Constraint, Bound]:
    """Return the constraints that a type has, each with its number."""
    found = {}
    for constraint in BY_KEYWORD.values():
        if isinstance(type_, constraint.applies_to):
            bound = getattr(type_, constraint.attribute)
            if bound is not None:
                found[constraint] = bound
    return found


def with_bound(type_: _Kind, constraint: Constraint, bound: Bound) -> _Kind:
    """Add a constraint to a type. If the type has it already, the stricter bound stays."""
    earlier = bounds(type_).get(constraint)
    if earlier is not None:
        bound = constraint.stricter(earlier, bound)
    change: dict[str, Any] = {constraint.attribute: bound}
    return replace(type_, **change)


def combine(first: Constrained, second: Constrained) -> Constrained:
    """Give a type the constraints of another of its kind too. An array keeps its own items."""
    for constraint, bound in bounds(second).items():
        first = with_bound(first, constraint, bound)
    if isinstance(first, Number) and isinstance(second, Number):
        return replace(first, integer=first.integer or second.integer)
    if isinstance(first, String) and isinstance(second, String):
        patterns = tuple(dict.fromkeys(first.patterns + second.patterns))
        # A format is only a hint. Of two, take the same one in whichever order they come.
        formats = [each for each in (first.format, second.format) if each is not None]
        return replace(first, patterns=patterns, format=max(formats, default=None))
    return first
