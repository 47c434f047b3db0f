"""Compares the error codes that have a type of their own."""

from collections.abc import Iterator

from codegen.align.alignment import Alignment
from codegen.align.fields import nested_object
from codegen.diff.edits.methods import ErrorAdded, ErrorEdit, ErrorRemoved
from codegen.diff.side import Side
from codegen.model.types import Ref


def compare(old: Side, new: Side, alignment: Alignment) -> Iterator[ErrorEdit]:
    """Yield the errors that came or went.

    An error whose type continues was at most renumbered, and one that is an arm of a union on the
    wire came or went as that arm. Both are edits to types.
    """
    before, after = _codes(old), _codes(new)
    old_defined, new_defined = _defined(old, before), _defined(new, after)
    for name, code in before.items():
        is_compared = name in alignment.successors or name in old.carried
        if code not in new_defined and not is_compared and name not in alignment.old_reached:
            yield ErrorRemoved(name, code)
    continuing = set(alignment.successors.values())
    for name, code in after.items():
        is_compared = name in continuing or name in new.carried
        if code not in old_defined and not is_compared and name not in alignment.new_reached:
            yield ErrorAdded(name, code)


def _codes(side: Side) -> dict[str, int]:
    """Return the code of each exported type that is an error, or a response with one."""
    any_response = side.envelopes.get("error")
    any_error = _error_in(side, Ref(any_response)) if any_response else None
    if any_error is None:
        return {}
    needed = {field.name for field in side.members(any_error).fields if field.required}
    found = {}
    for declaration in side.schema.own():
        if declaration.exported:
            error = _error_in(side, Ref(declaration.name)) or Ref(declaration.name)
            if needed <= {field.name for field in side.members(error).fields}:
                codes = [each.value for each in side.required_tags(error).get("code", ())]
                if len(codes) == 1 and isinstance(codes[0], int):
                    found[declaration.name] = codes[0]
    return found


def _error_in(side: Side, response: Ref) -> Ref | None:
    field = side.members(response).get("error")
    return nested_object(side, field) if field else None


def _defined(side: Side, codes: dict[str, int]) -> set[int]:
    """Return the codes that a side defines: with a type, or with just a constant."""
    constants = (constant.value for constant in side.schema.constants)
    return {*codes.values(), *(value for value in constants if isinstance(value, int))}
