"""Names the edit to one type, from the arms that it lost and gained."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from codegen.align.positions import ArmMatch, Position
from codegen.diff.compare.occurrences import Occurrence, Proof
from codegen.diff.edits import types as edits
from codegen.diff.edits.types import Container, RenamedArm, TypeEdit
from codegen.diff.side import Side
from codegen.model.types import UNKNOWN, Array, Json, Literal, Number, Ref, String, Type
from codegen.model.values import scalar_accepts, within_bounds
from codegen.samples.probes import LONGEST

_MOST_PROOFS = 5


@dataclass(slots=True)
class _Unmatched:
    """The arms of one side that the other has no counterpart for, by what it makes of them."""

    refused: dict[Type, list[Json]] = field(default_factory=dict)
    """Arms with values that the other side refuses, each with such a value if one was found."""
    variants: list[Type] = field(default_factory=list)
    """Objects that the other side accepts, but without knowing all their keys."""
    known_values: list[Type] = field(default_factory=list)
    """Literals that the other side accepts without listing them."""


@dataclass(frozen=True, slots=True)
class _Half:
    """One side of a match."""

    side: Side
    type: Type
    arms: Sequence[Type]
    paired: Sequence[Type]
    unpaired: Sequence[Type]


class _Extent(Enum):
    """How much a type gained, or lost, when it changed in one direction only."""

    VALUES = auto()
    LIMITS = auto()
    WHOLE_KIND = auto()
    ARMS = auto()


_NARROWING: dict[_Extent, type[TypeEdit]] = {
    _Extent.VALUES: edits.ValueRemoved,
    _Extent.LIMITS: edits.ConstraintTightened,
    _Extent.WHOLE_KIND: edits.TypeNarrowed,
    _Extent.ARMS: edits.ArmRemoved,
}
_WIDENING: dict[_Extent, type[TypeEdit]] = {
    _Extent.VALUES: edits.ValueAdded,
    _Extent.LIMITS: edits.ConstraintLoosened,
    _Extent.WHOLE_KIND: edits.TypeWidened,
    _Extent.ARMS: edits.ArmAdded,
}


def compare(old: Side, new: Side, match: ArmMatch) -> Iterator[Occurrence]:
    """Yield one edit for what validates differently, and those that change no validation."""
    if old.is_universal(match.old) and new.is_universal(match.new):
        return
    old_paired, new_paired = [a for a, _ in match.paired], [b for _, b in match.paired]
    before = _Half(old, match.old, match.old_arms, old_paired, match.old_unpaired)
    after = _Half(new, match.new, match.new_arms, new_paired, match.new_unpaired)
    gone, fresh = _unmatched(before, after), _unmatched(after, before)
    lost, gained = tuple(gone.refused), tuple(fresh.refused)
    proofs = (*_proofs(old, gone), *_proofs(new, fresh))
    place = match.old, match.new, _containers(match.at)

    if lost and gained:
        renamed = tuple(_renamed_arms(old, new, match))
        yield Occurrence(edits.TypeChanged(*place, lost, gained, renamed), match.at, proofs)
    elif lost:
        narrowing = _NARROWING[_extent(lost, match.new_arms)]
        yield Occurrence(narrowing(*place, lost=lost), match.at, proofs)
    elif gained:
        widening = _WIDENING[_extent(gained, match.old_arms)]
        yield Occurrence(widening(*place, gained=gained), match.at, proofs)
    elif _patterns(match.old_arms) != _patterns(match.new_arms):
        yield Occurrence(edits.PatternChanged(*place), match.at)

    if gone.variants:
        yield Occurrence(edits.VariantRemoved(*place, lost=tuple(gone.variants)), match.at)
    if fresh.variants:
        yield Occurrence(edits.VariantAdded(*place, gained=tuple(fresh.variants)), match.at)
    if gone.known_values:
        yield Occurrence(edits.KnownValueRemoved(*place, lost=tuple(gone.known_values)), match.at)
    if fresh.known_values:
        yield Occurrence(edits.KnownValueAdded(*place, gained=tuple(fresh.known_values)), match.at)


def _unmatched(own: _Half, other: _Half) -> _Unmatched:
    """Sort the arms of one half by what the other half makes of them."""
    found = _Unmatched()
    sampler, other_sampler = own.side.sampler, other.side.sampler
    if other.side.is_universal(other.type):
        return found
    if own.side.is_universal(own.type):
        found.refused[UNKNOWN] = sampler.refused(UNKNOWN, other_sampler, other.arms)
        return found
    for array, counterpart in zip(own.paired, other.paired, strict=True):
        if isinstance(array, Array) and isinstance(counterpart, Array):
            found.refused |= _refused_lengths(own.side, array, counterpart)
    if not own.unpaired:
        return found

    listed = set(other.arms)
    own_open = [arm for arm in own.arms if not isinstance(arm, Literal | Ref)]
    other_open = [arm for arm in other.arms if not isinstance(arm, Literal)]
    other_shapes = (other.side.members(arm) for arm in other_open)
    other_keys = {member.name for shape in other_shapes for member in shape.fields}
    for arm in own.unpaired:
        if isinstance(arm, Literal):
            if arm in listed:
                continue
            if not any(scalar_accepts(each, arm.value) for each in other_open):
                found.refused[arm] = [arm.value]
            elif any(scalar_accepts(each, arm.value) for each in own_open):
                found.known_values.append(arm)
        elif values := sampler.refused(arm, other_sampler, other.arms):
            found.refused[arm] = values
        elif not sampler.least(arm):
            # The arm is empty, or its values are too hard to make up. Only the second is a
            # change, so assume that.
            if not any(_limits_within(arm, each) for each in other_open):
                found.refused[arm] = []
        elif shape := own.side.shape(arm):
            if any(member.name not in other_keys for member in shape.fields):
                found.variants.append(arm)
    return found


def _refused_lengths(side: Side, own: Array, other: Array) -> dict[Type, list[Json]]:
    """Return an array if it may have a length that the other may not, with such a value."""
    for length in ((other.max_items or 0) + 1, own.min_items or 0):
        if within_bounds(own, length) and not within_bounds(other, length):
            item = side.sampler.least(own.item)
            can_be_made = length == 0 or (bool(item) and length <= LONGEST)
            return {own: [item * length] if can_be_made else []}
    return {}


def _limits_within(arm: Type, other: Type) -> bool:
    """Compare scalars without a value to try. Patterns that differ are left for review."""
    if isinstance(arm, String) and isinstance(other, String):
        ends = arm.min_length or 0, sys.maxsize if arm.max_length is None else arm.max_length
        return all(within_bounds(other, end) for end in ends)
    return isinstance(arm, Number) and arm == other


def _proofs(side: Side, unmatched: _Unmatched) -> list[Proof]:
    values = [value for found in unmatched.refused.values() for value in found]
    return [Proof(side.label, (value,)) for value in values[:_MOST_PROOFS]]


def _extent(arms: Sequence[Type], narrower: Sequence[Type]) -> _Extent:
    """Say what some arms add to the narrower side."""
    if all(isinstance(arm, Literal) for arm in arms):
        return _Extent.VALUES
    kinds = {type(arm) for arm in narrower}
    if all(isinstance(arm, Number | String | Array) and type(arm) in kinds for arm in arms):
        return _Extent.LIMITS
    values = [arm.value for arm in narrower if isinstance(arm, Literal)]
    if all(arm == UNKNOWN or any(scalar_accepts(arm, value) for value in values) for arm in arms):
        return _Extent.WHOLE_KIND
    return _Extent.ARMS


def _containers(at: Position) -> tuple[Container, ...]:
    """Return the arrays and maps that lie between a position and its field or alias."""
    steps = at.steps[1:] if at.old_field or at.new_field else at.steps
    return tuple("array" if isinstance(step.key, int) else "map" for step in steps)


def _patterns(arms: Sequence[Type]) -> set[str]:
    return {pattern for arm in arms if isinstance(arm, String) for pattern in arm.patterns}


def _renamed_arms(old: Side, new: Side, match: ArmMatch) -> Iterator[RenamedArm]:
    for before, after in match.retagged:
        old_tags, new_tags = old.required_tags(before), new.required_tags(after)
        changed = [key for key in old_tags if old_tags[key] != new_tags[key]]
        if changed and isinstance(before, Ref) and isinstance(after, Ref):
            (old_value,), (new_value,) = old_tags[changed[0]], new_tags[changed[0]]
            yield RenamedArm(before.name, after.name, changed[0], old_value.value, new_value.value)
