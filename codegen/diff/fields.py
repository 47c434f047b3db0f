"""Compares two objects, key by key."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from codegen.diff.positions import Difference, Position, Proof, Removal, Step, edit_path
from codegen.diff.side import Side
from codegen.model.schema import Field, Object
from codegen.model.spelling import spell
from codegen.model.types import NEVER, UNKNOWN, Map, Ref, Type
from codegen.model.values import indexed
from codegen.protocol.extensions import is_extensions_field
from codegen.samples.sampler import spare_key

_ENVELOPE_KEYS = ("jsonrpc", "id")
Found: TypeAlias = Difference | tuple[Type, Type, Position]
"""A difference, or two types that are still to be compared."""


def _is_envelope_key(side: Side, arm: Type, member: Field) -> bool:
    """Tell whether a message type declares what the envelope gave it all along."""
    envelopes = side.envelopes.values()
    if member.name not in _ENVELOPE_KEYS or not isinstance(arm, Ref) or arm.name in envelopes:
        return False
    is_call = (side.schema.object(arm.name) or Object()).get("method") is not None
    listed = any(arm.name in method.messages for method in side.methods.values())
    return is_call and (listed or any(member.owner == side.declarations[e].path for e in envelopes))


def _is_spoken_for(side: Side, other: Side, arm: Type, member: Field) -> bool:
    """Tell whether the method table covers a field: any call's `params`, or a renamed `method`."""
    if member.name == "method":
        return arm in side.arms_lacking_in(other)
    calls = [Ref(side.envelopes.get(kind, "")) for kind in ("request", "notification")]
    return member.name == "params" and arm in calls and bool(side.methods)


def _removal(side: Side, at: Position, member: Field) -> tuple[Removal, ...]:
    holders = (side.declaration(each) for each in (at.pair.old, member.type))
    return (Removal((member.path, *(each.path for each in holders if each))),)


def _absorbing(own: Object, other: Object, name: str) -> Type | None:
    """Return the type that an index signature, which only `other` has, gives to a field's key."""
    taking = indexed(other.indexes, name)
    return taking[-1] if taking and not indexed(own.indexes, name) else None


def compare(old: Side, new: Side, a: Type, b: Type, at: Position) -> Iterator[Found]:
    """Yield the differences between two objects, and the types to compare inside them."""
    before, after = old.shape(a) or Object(), new.shape(b) or Object()
    was, now = ({field.name: field for field in shape.fields} for shape in (before, after))

    def position(x: Field | None, y: Field | None, aspect: str = "type") -> Position:
        member = y or x
        assert member is not None
        path = edit_path(old, new, at.pair, x, y, aspect)
        return Position(at.pair, path, (*at.steps, Step(a, b, member.name)), x, y)

    gone = [f for f in before.fields if f.name not in now and not _is_envelope_key(old, a, f)]
    fresh = [f for f in after.fields if f.name not in was and not _is_envelope_key(new, b, f)]
    if (
        len(gone) == len(fresh) == 1
        and replace(gone[0], name=fresh[0].name) == fresh[0]
        and not any(_is_typed(side, shape) for side, shape in ((old, before), (new, after)))
    ):
        x, y = gone.pop(), fresh.pop()
        here = replace(position(x, None), new_field=y)
        proofs = (Proof("new"),) * x.required
        yield Difference(
            "field-renamed", here, f"renamed to {y.name}", proofs, _removal(old, at, x)
        )
        yield x.type, y.type, here
    for x in gone:
        here, taken = position(x, None), _absorbing(before, after, x.name)
        if taken is None:
            rule = "required-field-removed" if x.required else "field-removed"
            message = f"{'required ' * x.required}field removed ({spell(old.schema, x.type)})"
            yield Difference(
                rule,
                here,
                message,
                (Proof("new"),) * x.required,
                _removal(old, at, x),
                subject=x.type,
            )
        elif x.required:
            yield Difference(
                "field-now-optional",
                here,
                "now left to the index signature, and so optional",
                (Proof("new"),),
            )
        if (taken is not None and not x.required) or _is_typed(new, after, x.name):
            yield x.type, indexed(after.indexes, x.name)[-1], here
    for y in fresh:
        here, holder = position(None, y), new.declaration(b)
        if y.required:
            yield Difference(
                "required-field-added",
                here,
                f"new required field ({spell(new.schema, y.type)})",
                (Proof("old"),),
                subject=y.type,
            )
        elif holder and is_extensions_field(new.schema, holder, y):
            yield Difference(
                "extensions-field-added",
                here,
                "new field that maps extension identifiers to their settings",
                subject=y.type,
            )
        else:
            yield Difference(
                "field-added",
                here,
                f"new optional field ({spell(new.schema, y.type)})",
                subject=y.type,
            )
        opens = indexed(before.indexes, y.name) == [NEVER] and not _is_typed(new, after, y.name)
        if _is_typed(old, before, y.name) and not opens:
            yield indexed(before.indexes, y.name)[-1], y.type, here
    for x, y in ((x, now[x.name]) for x in before.fields if x.name in now):
        if y.required and not x.required:
            here = position(x, y, "required")
            yield Difference("field-now-required", here, "now required", (Proof("old"),))
        elif x.required and not y.required:
            here = position(x, y, "required")
            yield Difference("field-now-optional", here, "now optional", (Proof("new"),))
        if not (_is_spoken_for(old, new, a, x) and _is_spoken_for(new, old, b, y)):
            yield x.type, y.type, position(x, y)
    for pattern in dict.fromkeys(index.pattern for index in before.indexes + after.indexes):
        key = spare_key(pattern, before, after)
        held, holds = ((indexed(shape.indexes, key) or [UNKNOWN])[-1] for shape in (before, after))
        yield held, holds, _index_position(old, new, at, Step(a, b, key))


def _is_typed(side: Side, shape: Object, key: str | None = None) -> bool:
    """Tell whether an index signature restricts a key, or any key."""
    types = [index.value for index in shape.indexes] if key is None else indexed(shape.indexes, key)
    return not all(map(side.is_universal, types))


def _index_position(old: Side, new: Side, at: Position, step: Step) -> Position:
    """Place a change to an index signature at the topmost base that shows it."""
    path = at.path
    if isinstance(step.new, Ref):
        sides = [(old, old.shape(step.old) or Object()), (new, new.shape(step.new) or Object())]
        for name in new.schema.ancestors(step.new.name):
            if all((s.schema.object(name) or Object()).indexes == own.indexes for s, own in sides):
                path = new.declarations[name].path
        # A base that declares no field is a map, and leaves only its index in its heirs.
        maps = [s.maps.get(Map(own.indexes), set()) for s, own in sides]
        if len(maps[0] & maps[1]) == 1 and sides[0][1].indexes != sides[1][1].indexes:
            (path,) = maps[0] & maps[1]
    return Position(at.pair, path, (*at.steps, step), at.old_field, at.new_field)
