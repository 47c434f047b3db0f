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
)
from codegen.model.values import indexed, scalar_accepts
from codegen.typescript.evaluate.compiler_types import ANY, EMPTY_OBJECT, has_unknown, union
from codegen.typescript.evaluate.store import UNDEFINED, Store


def cases(store: Store, type_: Type) -> list[Type]:
    """Return what a type distributes over. To the compiler, `boolean` is two literals."""
    arms = store.flatten(type_)
    if has_unknown(arms):
        return [union(arms)]
    found: list[Type] = []
    for arm in arms:
        found += [Literal(True), Literal(False)] if arm == Boolean() else [arm]
    return found


def outcomes(store: Store, source: Type, target: Type) -> list[bool]:
    """Return the answers to `source extends target`. For `any`, the compiler takes both."""
    if ANY in store.flatten(source) and not has_unknown(store.flatten(target)):
        return [True, False]
    return [_assignable(store, source, target)]


def _assignable(store: Store, source: Type, target: Type) -> bool:
    """Tell whether every value of `source` is, to the compiler, a `target`."""
    once = Assumptions().decide

    def extends(source: Type, target: Type) -> bool:
        wanted = dict.fromkeys(cases(store, target))
        return has_unknown(wanted) or all(
            arm in wanted or any(arm_extends(arm, other) for other in wanted)
            for arm in cases(store, source)
        )

    def arm_extends(a: Type, b: Type) -> bool:
        if a == ANY:
            return True
        if b == EMPTY_OBJECT:
            return a not in (NULL, UNDEFINED, UNKNOWN)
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
        return fields_extend(have, want) and fits_indexes(have, want)

    def fields_extend(have: Object, want: Object) -> bool:
        shares_a_field = False
        for field in want.fields:
            given = have.get(field.name)
            if field.required and (given is None or not given.required):
                return False
            if given is not None:
                shares_a_field = True
                wanted = field.type if field.required else union([field.type, UNDEFINED])
                if not extends(given.type, wanted):
                    return False
        # The compiler wants a type whose fields are all optional to share one of them.
        must_share = bool(want.fields and have.fields and not want.indexes)
        return shares_a_field or not must_share

    def fits_indexes(have: Object, want: Object) -> bool:
        for field in have.fields:
            if not all(extends(field.type, value) for value in indexed(want.indexes, field.name)):
                return False
        for given in have.indexes:
            binding = [index for index in want.indexes if index.pattern in (None, given.pattern)]
            if not all(extends(given.value, index.value) for index in binding):
                return False
        return True

    return extends(source, target)
