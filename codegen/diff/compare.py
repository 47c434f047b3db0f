"""Walks two schemas side by side, position by position, and collects their differences."""

import json
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from codegen.diff import atoms, fields
from codegen.diff.atoms import Surplus
from codegen.diff.match import pair_objects
from codegen.diff.positions import Difference, Pair, Position, Step, is_other_instance
from codegen.diff.requirements import Requirements
from codegen.diff.side import Side
from codegen.model.schema import Doc, Object
from codegen.model.types import UNKNOWN, Array, Map, Ref, Tuple, Type, Union
from codegen.model.values import counts
from codegen.protocol import conventions
from codegen.samples.probes import LONGEST


class Comparison:
    """The state of one walk. Each pair of declarations is compared once."""

    def __init__(self, old: Side, new: Side) -> None:
        self.old, self.new = old, new
        self.pairs: dict[tuple[Type, Type], Pair] = {}
        self.differences: list[Difference] = []
        self._pending: deque[Pair] = deque()
        self._inside: set[tuple[Type, Type]] = set()
        self._requirements = Requirements(old.schema, new.schema)

    def root(self, old: Type, new: Type, path: str, method: str | None = None) -> None:
        """Compare two types, and everything below them."""
        self.types(old, new, Position(Pair(old, new, path, method=method), path))
        while self._pending:
            pair = self._pending.popleft()
            before, after = self.old.declaration(pair.old), self.new.declaration(pair.new)
            at = Position(pair, pair.path)
            if before and after and self._continues(pair.old, pair.new):
                self._docs(before.doc, after.doc, at)
            if (
                before
                and after
                and not isinstance(before.body, Object)
                and not isinstance(after.body, Object)
            ):
                self.types(before.body, after.body, at)
            else:
                self._objects(pair.old, pair.new, at)

    def _objects(self, old: Type, new: Type, at: Position) -> None:
        for found in fields.compare(self.old, self.new, old, new, at):
            if isinstance(found, Difference):
                self.differences.append(found)
                continue
            before, after, inner = found
            if len(inner.steps) == 1 and inner.old_field and inner.new_field:
                self._docs(inner.old_field.doc, inner.new_field.doc, inner)
            self.types(before, after, inner)

    def _docs(self, old: Doc, new: Doc, at: Position) -> None:
        if changed := self._requirements.compare(old, new):
            self.differences.append(
                Difference("requirement-changed", at, changed[0], details=changed[1])
            )
        if old.default and new.default and json.loads(old.default) != json.loads(new.default):
            message = f"the default was {old.default:.80}, now {new.default:.80}"
            self.differences.append(Difference("default-changed", at, message))

    def _continues(self, old: Type, new: Type) -> bool:
        """Tell whether a declaration is the same one on both sides, renamed or not."""
        if not isinstance(old, Ref) or not isinstance(new, Ref):
            return False
        return old == new or (
            old.name not in self.new.declarations and new.name not in self.old.declarations
        )

    def _descend(self, old: Type, new: Type, at: Position) -> None:
        if old == new and isinstance(old, Ref) and self.old.declarations[old.name].core_name:
            return
        if (old, new) not in self.pairs:
            after = self.new.declaration(new)
            own = after is not None and (old == new or after.name not in self.old.declarations)
            own = own and not is_other_instance(self.old.declaration(old), after)
            self.pairs[old, new] = Pair(old, new, after.path if after and own else at.path)
            self._pending.append(self.pairs[old, new])
        self.pairs[old, new].parents.append(at)

    def types(self, old: Type, new: Type, at: Position) -> None:
        """Compare the types at a position."""
        if isinstance(old, Ref) and isinstance(new, Ref) and self._continues(old, new):
            if (self.old.schema.object(old.name) is None) == (
                self.new.schema.object(new.name) is None
            ):
                self.old.visited.add(old.name)
                self.new.visited.add(new.name)
                self._descend(old, new, at)
                return
        if (old, new) not in self._inside:
            self._inside.add((old, new))
            self._arms(old, new, at)
            self._inside.remove((old, new))

    def _arms(self, old: Type, new: Type, at: Position) -> None:
        before, after = self.old.atoms(old), self.new.atoms(new)
        if at.path in conventions.MESSAGE_UNIONS or at.path in conventions.RESULT_UNIONS:
            # A method that came or went is one change, with its arms in these unions.
            gone, fresh = self.old.arms_lacking_in(self.new), self.new.arms_lacking_in(self.old)
            before = [arm for arm in before if arm not in gone]
            after = [arm for arm in after if arm not in fresh]
        lost, gained = Surplus(self.old, before), Surplus(self.new, after)
        universal = self.old.is_universal(old), self.new.is_universal(new)
        if all(universal):
            return
        if any(universal):
            wide, narrow = (lost, gained) if universal[0] else (gained, lost)
            wide.refused[UNKNOWN] = wide.side.sampler.refused(
                UNKNOWN, narrow.side.sampler, narrow.atoms
            )
        else:
            shared = self._shared_aliases(old, new)
            for arm in shared:
                self.types(arm, arm, at)
            left = self._unpaired(
                _without(self.old, before, shared),
                _without(self.new, after, shared),
                at,
                lost,
                gained,
            )
            lost.sort(left[0], self.new, after)
            gained.sort(left[1], self.old, before)
        self.differences += atoms.differences(at, (old, new), lost, gained)

    def _shared_aliases(self, old: Type, new: Type) -> list[Type]:
        """Find the aliases that both unions name. Each is compared on its own, and so once."""
        before, after = (each.arms if isinstance(each, Union) else (each,) for each in (old, new))
        both = set(after)
        return [
            arm
            for arm in before
            if isinstance(arm, Ref)
            and arm in both
            and not any(side.schema.object(arm.name) for side in (self.old, self.new))
        ]

    def _unpaired(
        self,
        before: Sequence[Type],
        after: Sequence[Type],
        at: Position,
        lost: Surplus,
        gained: Surplus,
    ) -> tuple[list[Type], list[Type]]:
        """Descend into the containers that continue each other, and return the other arms."""
        objects = [[a for a in arms if isinstance(a, Ref | Map)] for arms in (before, after)]
        pairs = pair_objects(self.old, objects[0], self.new, objects[1])
        for a, b in pairs:
            if isinstance(a, Map) and isinstance(b, Map):
                self._objects(a, b, at)
            else:
                self._descend(a, b, at)
        lists = [[a for a in arms if isinstance(a, Array | Tuple)] for arms in (before, after)]
        same = [(a, a) for a in lists[0] if a in lists[1]]
        for a, b in [(lists[0][0], lists[1][0])] if len(lists[0]) == len(lists[1]) == 1 else same:
            if self._lists(a, b, at, lost, gained):
                pairs.append((a, b))
        taken = {a for a, _ in pairs}, {b for _, b in pairs}
        return [a for a in before if a not in taken[0]], [b for b in after if b not in taken[1]]

    def _lists(
        self, old: Array | Tuple, new: Array | Tuple, at: Position, lost: Surplus, gained: Surplus
    ) -> bool:
        if isinstance(old, Array) and isinstance(new, Array):
            for own, other, surplus in ((old, new, lost), (new, old, gained)):
                edges = (own.min_items or 0, (other.max_items or 0) + 1)
                for length in (n for n in edges if counts(n, own.min_items, own.max_items)):
                    if not counts(length, other.min_items, other.max_items):
                        item = surplus.side.sampler.least(own.item)
                        made = length == 0 or (item and length <= LONGEST)
                        surplus.refused[own] = [item * length] if made else []
            self.types(old.item, new.item, at.into(Step(old, new, 0)))
            return True
        if isinstance(old, Tuple) and isinstance(new, Tuple):
            if len(old.items) == len(new.items) and replace(old, items=()) == replace(
                new, items=()
            ):
                for index, (a, b) in enumerate(zip(old.items, new.items, strict=True)):
                    self.types(a, b, at.into(Step(old, new, index)))
                return True
        return False


def _without(side: Side, arms: Sequence[Type], shared: Sequence[Type]) -> list[Type]:
    covered = {atom for each in shared for atom in side.atoms(each)}
    return [arm for arm in arms if arm not in covered]
