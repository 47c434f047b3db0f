"""Builds Python hints as trees of datamodel-code-generator's `DataType`.

It writes a tree's unions, containers, literals and quotes, and finds the imports in it. It has
no form for a call or for `Annotated`, so those are added here.

Most hints recur many times in a run, and a `DataType` is slow to make and to write. So the
functions here share the hints that they return, and nothing may change one.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from datamodel_code_generator.imports import Import
from datamodel_code_generator.types import DataType

from codegen.templating import literal

# Python compiles `A | B | ...` recursively, and fails on a few thousand.
_LONGEST_CHAIN = 50
_shared = lru_cache(maxsize=2048)


class Hint(DataType):
    """A hint, or an expression within one, in the syntax of Python 3.10."""

    use_union_operator: bool = True
    use_standard_collections: bool = True
    layout: str | None = None
    """Syntax that `DataType` has no form for, with one `{}` for each of the hints inside."""

    @cached_property
    def type_hint(self) -> str:
        if self.layout is None:
            return super().type_hint
        return self.layout.format(*(part.type_hint for part in self.data_types))

    @cached_property
    def needs(self) -> frozenset[Import]:
        """The imports of this hint and of those inside it."""
        if self.layout is None:
            return frozenset(super().all_imports)
        return frozenset(each for part in self.data_types for each in part.all_imports)

    @property
    def all_imports(self) -> Iterator[Import]:
        return iter(self.needs)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Hint)
            and self.type_hint == other.type_hint
            and self.needs == other.needs
        )

    def __hash__(self) -> int:
        return hash(self.type_hint)


class _DoubleQuoted(str):
    """A string that is written in the quotes that black prefers, so that black need not run."""

    __slots__ = ()

    def __repr__(self) -> str:
        return literal(str(self))


@_shared
def _form(layout: str, *parts: Hint) -> Hint:
    return Hint(layout=layout, data_types=list(parts))


@_shared
def name(text: str, needs: Import | None = None) -> Hint:
    """Return a name, which may be dotted, with the import that it needs."""
    return Hint(type=text, import_=needs)


def value(constant: object) -> Hint:
    """Return the expression for a constant."""
    return name(literal(constant))


def _holes(count: int) -> list[str]:
    return ["{}"] * count


def subscript(generic: Hint, *arguments: Hint) -> Hint:
    """Return `generic[arguments]`."""
    layout = "{}[" + ", ".join(_holes(len(arguments))) + "]"
    return _form(layout, generic, *arguments)


def arguments_of(generic: Hint, hint: Hint) -> list[Hint]:
    """Return what stands in the brackets, if a hint is `generic[...]`."""
    parts = [part for part in hint.data_types if isinstance(part, Hint)]
    is_subscript = hint.layout is not None and hint.layout.startswith("{}[")
    return parts[1:] if is_subscript and parts[0] == generic else []


def call(function: Hint, *arguments: Hint, **keywords: object) -> Hint:
    """Return a call. The keywords are constants, and those that are None are left out."""
    given = {key: value(each) for key, each in keywords.items() if each is not None}
    holes = _holes(len(arguments)) + [key + "={}" for key in given]
    layout = "{}(" + ", ".join(holes) + ")"
    return _form(layout, function, *arguments, *given.values())


def literals(values: Sequence[str | int], literal_import: Import) -> Hint:
    """Return `Literal[values]`, with `Literal` by the name that it is imported as."""
    hint = Hint()
    # Assigned, because the constructor would turn the subclass into a plain string.
    hint.literals = [_DoubleQuoted(each) if isinstance(each, str) else each for each in values]
    hint._set_literal_import(literal_import)
    return hint


@_shared
def list_of(item: Hint) -> Hint:
    """Return `list[item]`."""
    return Hint(data_types=[item], is_list=True)


@_shared
def dict_of(key: Hint, item: Hint) -> Hint:
    """Return `dict[key, item]`."""
    return Hint(data_types=[item], is_dict=True, dict_key=key)


@_shared
def optional(hint: Hint) -> Hint:
    """Return `hint | None`."""
    return Hint(data_types=[hint], is_optional=True)


@_shared
def _chain(*arms: Hint) -> Hint:
    return Hint(data_types=list(arms))


def union(arms: Sequence[Hint]) -> Hint:
    """Return the union of one or more hints. Repeats are dropped, and `None` comes last."""
    nulls = [arm for arm in arms if arm.type == "None"]
    others = [arm for arm in arms if arm.type != "None"]
    # One `None` is enough, and `DataType` would write a union of nothing else as `Any`.
    arms = others + nulls[:1]
    if len(arms) == 1:
        return arms[0]
    if len(arms) <= _LONGEST_CHAIN:
        return _chain(*arms)
    groups = []
    for start in range(0, len(others), _LONGEST_CHAIN):
        group = others[start : start + _LONGEST_CHAIN]
        groups.append(_form("({})", union(group)) if len(group) > 1 else group[0])
    return union(groups + nulls)


def quoted(hint: Hint) -> Hint:
    """Return a hint as a string, for one that names what the module defines later."""
    reference = Hint(data_types=[hint])
    reference._set_forward_reference()
    return reference
