"""Pairs the fields of two objects: by name, then as a rename, then as a move."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codegen.align import paths
from codegen.align.positions import FieldMatch, Move, Position, Step
from codegen.align.view import WireView
from codegen.model.schema import Field, Object
from codegen.model.types import Ref, Type

_ENVELOPE_KEYS = ("jsonrpc", "id")
_DEEPEST_MOVE = 2

_Route = tuple[Field, ...]


def match_fields(
    old: WireView, new: WireView, old_arm: Type, new_arm: Type, at: Position
) -> FieldMatch:
    """Say which field of one object is which field of the other."""

    def position(before: Field | None, after: Field | None) -> Position:
        field = before or after
        assert field is not None
        steps = (*at.steps, Step(old_arm, new_arm, field.name))
        inner = Position(at.pair, at.path, steps, before, after)
        return paths.at_field(old, new, inner, lambda each: each.type)

    old_shape, new_shape = old.members(old_arm), new.members(new_arm)
    gone = _only_in(old, old_arm, old_shape, new_shape)
    fresh = _only_in(new, new_arm, new_shape, old_shape)
    new_fields = {field.name: field for field in new_shape.fields}
    kept = [position(f, new_fields[f.name]) for f in old_shape.fields if f.name in new_fields]

    is_indexed = old.restricts(old_shape) or new.restricts(new_shape)
    if len(gone) == len(fresh) == 1 and not is_indexed:
        if replace(gone[0], name=fresh[0].name) == fresh[0]:
            renamed = replace(position(gone[0], None), new_field=fresh[0])
            return FieldMatch(at, old_arm, new_arm, (renamed, *kept))

    moves = []
    for route, fields in _found_nested(gone, old, old_shape, new, new_shape):
        moves.append(Move(tuple(fields), (), route))
    for route, fields in _found_nested(fresh, new, new_shape, old, old_shape):
        moves.append(Move(tuple((inner, outer) for outer, inner in fields), route, ()))
    went = [position(field, None) for field in gone]
    came = [position(None, field) for field in fresh]
    return FieldMatch(at, old_arm, new_arm, (*went, *came, *kept), tuple(moves))


def nested_object(view: WireView, field: Field) -> Ref | None:
    """Return the object that a field holds, if it can hold only one."""
    objects = [arm for arm in view.schema.arms(field.type) if isinstance(arm, Ref)]
    return objects[0] if len(objects) == 1 else None


def _only_in(view: WireView, arm: Type, shape: Object, other: Object) -> list[Field]:
    shared = {field.name for field in other.fields}
    own = (field for field in shape.fields if field.name not in shared)
    return [field for field in own if not _is_envelope_key(view, arm, field)]


def _is_envelope_key(view: WireView, arm: Type, field: Field) -> bool:
    """Tell whether a message type declares what the envelope gave it all along."""
    envelopes = view.envelopes.values()
    if field.name not in _ENVELOPE_KEYS or not isinstance(arm, Ref) or arm.name in envelopes:
        return False
    is_call = view.schema.members(arm.name).get("method") is not None
    is_inherited = any(field.owner == view.declarations[name].path for name in envelopes)
    return is_call and (arm.name in view.message_types or is_inherited)


def _found_nested(
    missing: Sequence[Field], flat: WireView, flat_shape: Object, deep: WireView, deep_shape: Object
) -> Iterator[tuple[_Route, list[tuple[Field, Field]]]]:
    """Look inside the nested objects of the `deep` side for fields that the `flat` side has.

    Yields the route to each such object, with the fields as the flat and the deep side have them.
    """
    wanted = {field.name: field for field in missing}
    flat_keys = {field.name for field in flat_shape.fields}
    pending: list[tuple[_Route, Object, Object]] = [((), deep_shape, flat_shape)]
    for route, shape, counterpart in pending:
        for container in shape.fields if wanted else ():
            held = nested_object(deep, container)
            if held is None:
                continue
            inner = deep.members(held)
            inner_counterpart = _held_under(flat, counterpart, container.name)
            if len(route) + 1 < _DEEPEST_MOVE:
                pending.append(((*route, container), inner, inner_counterpart))
            # A type that both sides have may happen to use the same key. Its fields moved only
            # if the flat side had all of them.
            namesake = flat.schema.members(held.name)
            was_spread = all(field.name in flat_keys for field in namesake.fields)
            found = []
            for field in inner.fields:
                if field.name not in wanted or inner_counterpart.get(field.name):
                    continue
                if namesake.get(field.name) and not was_spread:
                    continue
                outer_type = flat.without_own_names(wanted[field.name].type, deep)
                if outer_type == deep.without_own_names(field.type, flat):
                    found.append((wanted.pop(field.name), field))
            if found:
                yield (*route, container), found


def _held_under(view: WireView, shape: Object, key: str) -> Object:
    """Return the object under a key; an empty one if there is none."""
    field = shape.get(key)
    held = nested_object(view, field) if field else None
    return view.members(held) if held else Object()
