"""Refuses a type that is small as written, but huge once its aliases are written out.

Pydantic builds an alias again at each use. So where each alias uses the one before it twice, every
level doubles the time and the memory that a model takes to build.
"""

from collections.abc import Iterator, Mapping

from codegen.errors import Problem
from codegen.model.schema import Declaration, Object
from codegen.model.types import Literal, Ref, Type, Union, parts
from codegen.typescript import limits
from codegen.typescript.evaluate.store import Entry


def problems(found: Mapping[str, Declaration], entries: Mapping[str, Entry]) -> list[Problem]:
    """Return a problem for the first type that is past the limit, if there is one."""
    alias_sizes: dict[str, int] = {}

    def size(type_: Type, *, write_out: bool) -> int:
        if not write_out or not isinstance(type_, Ref):
            return 1 + sum(size(part, write_out=write_out) for part in _costly_parts(type_))
        body = found[type_.name].body
        if isinstance(body, Object):
            return 1
        if type_.name not in alias_sizes:
            # An alias that contains itself does so by reference.
            alias_sizes[type_.name] = 1
            alias_sizes[type_.name] = size(body, write_out=True)
        return alias_sizes[type_.name]

    uses = [(key, path, type_) for key in found for path, type_ in _types_in(found[key])]
    # Only repetition counts, so that a union as written has no limit.
    most = limits.REPEATED_PARTS + sum(size(type_, write_out=False) for _, _, type_ in uses)
    for key, path, type_ in uses:
        if size(type_, write_out=True) > most:
            message = (
                f"{path} repeats more than {limits.REPEATED_PARTS} types once its aliases are "
                "written out, which is the limit; make one of the repeated types an interface"
            )
            return [entries[key].at.problem(message)]
    return []


def _costly_parts(type_: Type) -> tuple[Type, ...]:
    """Return the types inside a type. The literals of a union are built as one."""
    if isinstance(type_, Union):
        return tuple(arm for arm in type_.arms if not isinstance(arm, Literal))
    return parts(type_)


def _types_in(declaration: Declaration) -> Iterator[tuple[str, Type]]:
    body = declaration.body
    if not isinstance(body, Object):
        yield declaration.path, body
        return
    yield from ((field.path, field.type) for field in body.fields)
    yield from ((declaration.path, index.value) for index in body.indexes)
