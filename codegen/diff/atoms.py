"""Names the change to one type, from the arms that it lost and gained."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from codegen.diff.positions import Difference, Position, Proof, Removal
from codegen.diff.side import Side
from codegen.model.schema import Object
from codegen.model.spelling import spell
from codegen.model.types import UNKNOWN, Array, Json, Literal, Number, Ref, String, Type, union
from codegen.model.values import counts, scalar_accepts


@dataclass(slots=True)
class Surplus:
    """What one side has at a position that the other side has no counterpart for."""

    side: Side
    atoms: Sequence[Type]
    refused: dict[Type, list[Json]] = field(default_factory=dict)
    """Arms that the other side refuses, each with such a value if one was found."""
    variants: list[Type] = field(default_factory=list)
    """Objects that the other side accepts, but without knowing all their keys."""
    known: list[Type] = field(default_factory=list)
    """Literals that the other side accepts without listing them."""

    def sort(self, unpaired: Sequence[Type], other: Side, others: Sequence[Type]) -> None:
        """File each unpaired arm under what the other side makes of it."""
        listed, open_ = set(others), [atom for atom in others if not isinstance(atom, Literal)]
        own_open = [atom for atom in self.atoms if not isinstance(atom, Literal | Ref)]
        keys: set[str] | None = None
        for atom in unpaired:
            shape = self.side.shape(atom)
            if isinstance(atom, Literal):
                if atom in listed:
                    continue
                if not any(scalar_accepts(each, atom.value) for each in open_):
                    self.refused[atom] = [atom.value]
                elif any(scalar_accepts(each, atom.value) for each in own_open):
                    self.known.append(atom)
            elif found := self.side.sampler.refused(atom, other.sampler, others):
                self.refused[atom] = found
            elif not self.side.sampler.least(atom):
                # Too hard to make up, or empty. Only the first is a change; assume that.
                if not any(_limits_within(atom, each) for each in open_):
                    self.refused[atom] = []
            elif shape is not None:
                shapes = (other.shape(each) or Object() for each in others)
                keys = {f.name for each in shapes for f in each.fields} if keys is None else keys
                if any(member.name not in keys for member in shape.fields):
                    self.variants.append(atom)

    def proofs(self) -> tuple[Proof, ...]:
        """Return the values that show the refusals."""
        values = [value for found in self.refused.values() for value in found]
        return tuple(Proof(self.side.label, (value,)) for value in values[:5])


def _limits_within(atom: Type, other: Type) -> bool:
    """Compare scalars without a value to try. Patterns that differ are left for review."""
    if isinstance(atom, String) and isinstance(other, String):
        ends = atom.min_length or 0, sys.maxsize if atom.max_length is None else atom.max_length
        return all(counts(end, other.min_length, other.max_length) for end in ends)
    return isinstance(atom, Number) and atom == other


def _kind_of_change(arms: Sequence[Type], remaining: Sequence[Type]) -> int:
    """Rank a one-way change: values, limits, a whole kind, or arms."""
    if all(isinstance(arm, Literal) for arm in arms):
        return 0
    kinds = {type(atom) for atom in remaining}
    if all(isinstance(arm, Number | String | Array) and type(arm) in kinds for arm in arms):
        return 1
    values = [atom.value for atom in remaining if isinstance(atom, Literal)]
    if all(arm == UNKNOWN or any(scalar_accepts(arm, value) for value in values) for arm in arms):
        return 2
    return 3


_NARROWING = ("value-removed", "constraint-tightened", "type-narrowed", "arm-removed")
_WIDENING = ("value-added", "constraint-loosened", "type-widened", "arm-added")


def _removals(side: Side, arms: Sequence[Type], paths: tuple[str, ...]) -> tuple[Removal, ...]:
    return tuple(
        Removal(paths, arm.value)
        if isinstance(arm, Literal)
        else Removal((*paths, side.declarations[arm.name].path))
        for arm in arms
        if isinstance(arm, Literal | Ref)
    )


def differences(
    at: Position, types: tuple[Type, Type], old: Surplus, new: Surplus
) -> Iterator[Difference]:
    """Describe one position's change as one difference, plus those that break no validation."""
    inside = "".join(
        "[]" if isinstance(s.key, int) else "{}"
        for s in at.steps[bool(at.old_field or at.new_field) :]
    )
    lead = {"": "", "[]": "items: ", "{}": "values: "}.get(inside, "inner values: ")
    holders = (old.side.declaration(each) for each in (at.pair.old, types[0]))
    paths: tuple[str, ...] = (at.old_field.path,) if at.old_field else ()
    paths += tuple(declaration.path for declaration in holders if declaration)
    lost, gained = list(old.refused), list(new.refused)
    before, after = old.side.schema, new.side.schema
    was = f"{lead}was {spell(before, types[0])}, now {spell(after, types[1])}"
    if (
        spell(before, types[0]) == spell(after, types[1])
        or isinstance(types[0], Ref)
        or isinstance(types[1], Ref)
    ):
        was = f"{lead}was {spell(before, union(old.atoms))}, now {spell(after, union(new.atoms))}"
    proofs, removals = old.proofs() + new.proofs(), _removals(old.side, lost, paths)
    if lost and gained:
        yield Difference("type-changed", at, was, proofs, removals, subject=union(lost))
    elif lost:
        kind = _kind_of_change(lost, new.atoms)
        message = was if kind in (1, 2) else f"{lead}no longer allows {spell(before, union(lost))}"
        yield Difference(_NARROWING[kind], at, message, proofs, removals, subject=union(lost))
    elif gained:
        kind = _kind_of_change(gained, old.atoms)
        message = was if kind in (1, 2) else f"{lead}now also allows {spell(after, union(gained))}"
        yield Difference(_WIDENING[kind], at, message, proofs, subject=union(gained))
    elif _patterns(old.atoms) != _patterns(new.atoms):
        yield Difference("pattern-changed", at, was)
    for rule, schema, arms, text in (
        ("variant-removed", before, old.variants, "no longer knows {}"),
        (
            "variant-added",
            after,
            new.variants,
            "now knows {}, which old readers take for another arm",
        ),
        ("known-value-removed", before, old.known, "no longer lists {}"),
        ("known-value-added", after, new.known, "now lists {}"),
    ):
        if arms:
            removed = _removals(old.side, arms, paths) if arms is old.variants else ()
            yield Difference(
                rule,
                at,
                lead + text.format(spell(schema, union(arms))),
                (),
                removed,
                subject=union(arms),
            )


def _patterns(atoms: Sequence[Type]) -> set[str]:
    return {pattern for atom in atoms if isinstance(atom, String) for pattern in atom.patterns}
