"""Finds the wire path at which a change was made. It may only be inherited where it shows."""

from collections.abc import Callable

from codegen.align.positions import Position, Step
from codegen.align.view import WireView
from codegen.model.schema import Declaration, Field
from codegen.model.types import Map, Ref


def is_other_instance(old: Declaration | None, new: Declaration | None) -> bool:
    """Tell whether one generic was given other arguments. That edit is where it is used."""
    if old is None or new is None or old.name == new.name:
        return False
    return old.path == new.path and "." not in new.path and not (old.inline or new.inline)


def at_field(
    old: WireView, new: WireView, at: Position, aspect: Callable[[Field], object]
) -> Position:
    """Place a field's position at the topmost base that shows the same change.

    `aspect` picks the part of the field that changed, as `Partial` alters only one.
    """
    field = at.new_field or at.old_field
    assert field is not None
    path = f"{_edited_object(old, new, at, field.name, aspect)}.{field.name}"
    return Position(at.pair, path, at.steps, at.old_field, at.new_field)


def _edited_object(
    old: WireView, new: WireView, at: Position, name: str, aspect: Callable[[Field], object]
) -> str:
    def seen(*fields: Field | None) -> list[object]:
        return [aspect(field) if field else None for field in fields]

    before, after = at.old_field, at.new_field
    old_holder, new_holder = old.declaration(at.pair.old), new.declaration(at.pair.new)
    if is_other_instance(old_holder, new_holder):
        return at.pair.path
    if before and after and before.owner == after.owner == at.pair.path and before == after:
        return at.pair.path
    candidates = [field.owner for field in (after, before) if field]
    if new_holder and before != after:
        written_here = before and after and before.owner == after.owner == new_holder.path
        if not written_here:
            topmost_first = reversed(new.schema.ancestors(new_holder.name))
            candidates += [new.declarations[base].path for base in topmost_first]
    for path in candidates:
        old_base, new_base = old.by_path.get(path), new.by_path.get(path)
        if old_base and new_base:
            in_bases = old.schema.members(old_base.name), new.schema.members(new_base.name)
            if seen(*(each.get(name) for each in in_bases)) == seen(before, after):
                return path
        elif new_base:
            if after and path == after.owner:
                return path
        elif old_base and after is None:
            if old_holder is None or old_base.name != old_holder.name:
                return path
    return at.pair.path


def at_index(old: WireView, new: WireView, at: Position, step: Step) -> Position:
    """Step under an index signature, and place that at the topmost base which has it."""
    if not isinstance(step.new, Ref):
        return at.into(step)
    before = old.members(step.old).indexes
    after = new.members(step.new).indexes
    path = at.path
    for name in new.schema.ancestors(step.new.name):
        old_base, new_base = (view.schema.members(name) for view in (old, new))
        if old_base.indexes == before and new_base.indexes == after:
            path = new.declarations[name].path
    # A base that declares no field is a map, and leaves only its index in its heirs.
    maps = old.maps.get(Map(before), set()) & new.maps.get(Map(after), set())
    if len(maps) == 1 and before != after:
        (path,) = maps
    return at.into(step, path)


def enclosing(path: str) -> list[str]:
    """Return a wire path, after the paths of all that hold it."""
    keys = path.split(".")
    return [".".join(keys[:length]) for length in range(1, len(keys) + 1)]
