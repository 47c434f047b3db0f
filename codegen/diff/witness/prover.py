"""Builds a small value that proves a break, and checks it against both sides."""

import itertools
from collections import deque
from collections.abc import Iterable, Sequence

from codegen.align.alignment import Alignment
from codegen.align.positions import Pair, Position, Step
from codegen.diff.changes import Witness
from codegen.diff.compare.occurrences import Occurrence
from codegen.diff.side import Side
from codegen.model.schema import Object
from codegen.model.types import Array, Json, Ref, Tuple, Type
from codegen.model.values import accepts, indexed
from codegen.samples.sampler import items_of

_MOST_CLIMBED = 200
_MOST_TRIED = 40
_DEEPEST = 8


class Prover:
    """Builds values that are valid on its own side."""

    def __init__(self, own: Side, other: Side) -> None:
        self._own, self._other = own, other

    def confirm(self, name: str, value: Json) -> Witness | None:
        """Return a witness if both sides export the type and only this one accepts the value."""
        found = [side.declarations.get(name) for side in (self._own, self._other)]
        if (
            all(each and each.exported for each in found)
            and accepts(self._own.schema, Ref(name), value)
            and not accepts(self._other.schema, Ref(name), value, lenient=True)
        ):
            return Witness(name, value, self._own.label)
        return None

    def agreeable(self, own: Type, other: Type, depth: int = _DEEPEST) -> list[Json]:
        """Return a value that both sides accept, if possible, so that a witness has one fault."""
        least = self._own.sampler.least(own)
        if depth == 0 or not least or accepts(self._other.schema, other, least[0]):
            return least
        arms = itertools.product(self._own.schema.arms(own), self._other.schema.arms(other))
        tried = itertools.islice(arms, _MOST_TRIED)
        merged = (value for ours, theirs in tried for value in self._merged(ours, theirs, depth))
        varied = self._own.sampler.varied(own, self._other.sampler, [other])
        for value in itertools.chain(merged, itertools.islice(varied, _MOST_TRIED)):
            if accepts(self._own.schema, own, value) and accepts(self._other.schema, other, value):
                return [value]
        return least

    def _merged(
        self, own: Type, other: Type, depth: int, skip: str | None = None
    ) -> list[dict[str, Json]]:
        """Return an object with the fields that either side requires."""
        ours, theirs = self._own.schema.shape(own), self._other.schema.shape(other)
        if ours is None or theirs is None:
            return []
        value: dict[str, Json] = {}
        required = [field.name for field in ours.fields + theirs.fields if field.required]
        for key in dict.fromkeys(name for name in required if name != skip):
            our_field, their_field = ours.get(key), theirs.get(key)
            found = []
            if our_field and their_field:
                found = self.agreeable(our_field.type, their_field.type, depth - 1)
            elif our_field:
                found = self._own.sampler.least(our_field.type)
            elif their_field:
                found = self._other.sampler.least(their_field.type)
            if found and (our_field or _takes(self._own, ours, key, found[0])):
                value[key] = found[0]
            elif our_field and our_field.required:
                return []
        return [value]

    def _wrap(self, step: Step, held: Sequence[Json]) -> list[Json]:
        """Put a value, or the lack of one, into the container that a step leads into."""
        own, other = (step.old, step.new) if self._own.label == "old" else (step.new, step.old)
        if isinstance(step.key, str):
            member = {step.key: held[0]} if held else {}
            return [base | member for base in self._merged(own, other, _DEEPEST, skip=step.key)]
        assert isinstance(own, Array | Tuple)
        length = len(own.items) if isinstance(own, Tuple) else max(1, own.min_items or 0)
        types = items_of(own, min(length, _MOST_CLIMBED)) or ()
        items = [
            held if at == step.key else self._own.sampler.least(t) for at, t in enumerate(types)
        ]
        return [[item[0] for item in items]] if items and all(items) else []

    def _bulk(self, at: Position) -> int:
        """Estimate how much a position's type would add to a witness."""
        return len(repr(self._own.sampler.least(self._own.half(at.pair))))

    def climb(self, alignment: Alignment, at: Position, held: Sequence[Json]) -> Witness | None:
        """Wrap a value outwards until it is of a type that both sides export."""
        queue, seen = deque([(at, held)]), set[Pair]()
        while queue and len(seen) < _MOST_CLIMBED:
            at, held = queue.popleft()
            for step in reversed(at.steps):
                if not (held := self._wrap(step, held)):
                    break
            if held and at.pair not in seen:
                seen.add(at.pair)
                if at.pair.old == at.pair.new and isinstance(at.pair.old, Ref):
                    if found := self.confirm(at.pair.old.name, held[0]):
                        return found
                parents = sorted(alignment.positions.get(at.pair, ())[:_MOST_TRIED], key=self._bulk)
                queue += ((parent, held) for parent in parents)
        return None


def _takes(side: Side, shape: Object, key: str, value: Json) -> bool:
    """Tell whether an object's index signatures allow a value under an undeclared key."""
    return all(accepts(side.schema, type_, value) for type_ in indexed(shape.indexes, key))


def find(
    old: Side, new: Side, alignment: Alignment, occurrences: Iterable[Occurrence]
) -> Witness | None:
    """Prove a change at the first place where it shows that can be proved."""
    provers = {"old": Prover(old, new), "new": Prover(new, old)}
    attempts = (
        provers[proof.valid_in].climb(alignment, each.at, proof.held)
        for each in itertools.islice(occurrences, _MOST_TRIED)
        for proof in each.proofs
    )
    return next(filter(None, attempts), None)
