"""Tuples: spreading one into another, and reading an item of one."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from codegen.model.types import Array, Tuple, Type
from codegen.typescript import limits
from codegen.typescript.evaluate.compiler_types import union
from codegen.typescript.evaluate.store import UNDEFINED, Store
from codegen.typescript.source import At
from codegen.typescript.syntax.nodes import Presence

_Item: TypeAlias = tuple[Presence, Type]
_ORDER: tuple[Presence, ...] = ("required", "optional", "rest")


def _items_of(spread: Tuple) -> Iterator[_Item]:
    for position, item in enumerate(spread.items):
        if position == spread.rest:
            yield "rest", item
        elif spread.is_optional(position):
            yield "optional", item
        else:
            yield "required", item


def build(store: Store, written: Sequence[_Item], at: At) -> Type:
    """Build a tuple from its items, spreading the tuples that follow a `...`."""
    items: list[_Item] = []
    for presence, type_ in written:
        if presence != "rest":
            items.append((presence, type_))
        else:
            match store.flatten(type_):
                case [Array(item)]:
                    items.append(("rest", item))
                case [Tuple() as spread]:
                    items += _items_of(spread)
                case arms if not_data := store.first_not_data(arms):
                    return not_data
                case _:
                    raise at.error("a rest item must be one array or tuple type")
        if len(items) > limits.ARMS:
            raise at.error(f"this tuple has more than {limits.ARMS} items, which is the limit")
    presences = [presence for presence, _ in items]
    is_out_of_order = "optional" in presences and presences != sorted(presences, key=_ORDER.index)
    if presences.count("rest") > 1 or is_out_of_order:
        raise at.error("a tuple lists required items, then optional ones, and has one rest at most")
    if presences == ["rest"]:
        return Array(items[0][1])
    rest = presences.index("rest") if "rest" in presences else None
    return Tuple(tuple(item for _, item in items), presences.count("optional"), rest)


def any_item(subject: Tuple) -> Type:
    """Return `subject[number]`."""
    return union([*subject.items, UNDEFINED] if subject.optional else subject.items)


def item_at(subject: Tuple, position: int) -> Type | None:
    """Return `subject[position]`, or None if the tuple is never that long."""
    found = []
    # After a rest item, what stands at a position depends on the array's length.
    for length in range(position + 1, position + len(subject.items) + 2):
        if items := subject.positions(length):
            found.append(items[position])
    if not found:
        return None
    return union([*found, UNDEFINED] if subject.is_optional(position) else found)
