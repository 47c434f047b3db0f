"""Whether one type extends another, as `Exclude`, `Extract` and conditional types ask."""

from functools import partial

from codegen.model.assumptions import Assumptions
from codegen.model.schema import Object
from codegen.model.types import (
    NULL,
    UNKNOWN,
    Array,
    Boolean,
    Literal,
    Number,
    String,
    Tuple,
    Type,
    union,
)
from codegen.model.values import indexed, scalar_accepts
from codegen.typescript.evaluate.store import ANY, EMPTY, UNDEFINED, Store


def members(store: Store, type_: Type) -> list[Type]:
    """Return what a type distributes over. To the compiler, `boolean` is two literals."""
    both = [Literal(True), Literal(False)]
    return [m for arm in store.arms(type_) for m in (both if arm == Boolean() else [arm])]


def assignable(store: Store, source: Type, target: Type) -> bool:
    """Tell whether every value of `source` is, to the compiler, a `target`."""
    once = Assumptions().decide

    def extends(source: Type, target: Type) -> bool:
        wanted = dict.fromkeys(members(store, target))
        return UNKNOWN in wanted or all(
            arm in wanted or any(arm_extends(arm, other) for other in wanted)
            for arm in members(store, source)
        )

    def arm_extends(a: Type, b: Type) -> bool:
        if a is ANY or b is EMPTY:
            return a is ANY or a not in (NULL, UNDEFINED, UNKNOWN)
        match a, b:
            case Literal(value), _:
                return scalar_accepts(b, value)
            case Number(), Number():
                return True
            case String(), String():
                return set(b.patterns) <= set(a.patterns)
            case Array(), Array():
                return once(a, b, partial(extends, a.item, b.item))
            case Tuple(), Array():
                return once(a, b, partial(extends, union(a.items), b.item))
            case Tuple(), Tuple():
                return once(a, b, partial(a.within, b, extends))
        have_shape, want_shape = store.shape(a), store.shape(b)
        if want_shape is not None and isinstance(a, Array | Tuple):
            return want_shape == Object()
        if have_shape is None or want_shape is None:
            return False
        return once(a, b, partial(object_extends, have_shape, want_shape))

    def object_extends(have: Object, want: Object) -> bool:
        shared = False
        for field in want.fields:
            given = have.get(field.name)
            if field.required and (given is None or not given.required):
                return False
            if given is not None:
                shared = True
                if not extends(
                    given.type, field.type if field.required else union([field.type, UNDEFINED])
                ):
                    return False
        # The compiler wants a type whose fields are all optional to share one of them.
        if want.fields and have.fields and not want.indexes and not shared:
            return False
        return all(
            extends(field.type, value)
            for field in have.fields
            for value in indexed(want.indexes, field.name)
        ) and all(
            extends(given.value, index.value)
            for given in have.indexes
            for index in want.indexes
            if index.pattern in (None, given.pattern)
        )

    return extends(source, target)
