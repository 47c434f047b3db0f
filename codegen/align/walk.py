"""Walks two schemas side by side, and notes what stands at the same position."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from codegen.align import paths
from codegen.align.arms import pair_objects, pair_retagged
from codegen.align.fields import match_fields
from codegen.align.positions import ArmMatch, FieldMatch, Match, Pair, Position, Step
from codegen.align.view import WireView
from codegen.model.schema import Field, Object
from codegen.model.types import NEVER, UNKNOWN, Array, Map, Ref, Tuple, Type, Union, references
from codegen.model.values import indexed
from codegen.protocol import conventions
from codegen.samples.sampler import spare_key


def is_same_declaration(old: WireView, new: WireView, before: Type, after: Type) -> bool:
    """Tell whether two references are to one declaration, which may have been renamed."""
    if not isinstance(before, Ref) or not isinstance(after, Ref):
        return False
    is_renamed = before.name not in new.declarations and after.name not in old.declarations
    return before == after or is_renamed


class Walk:
    """The state of one walk. Each pair of declarations is entered once."""

    def __init__(self, old: WireView, new: WireView) -> None:
        self.old, self.new = old, new
        self.matches: list[Match] = []
        self.positions: dict[Pair, list[Position]] = {}
        """For each pair of declarations, where they meet."""
        self.old_reached: set[str] = set()
        self.new_reached: set[str] = set()
        self._pairs: dict[tuple[Type, Type], Pair] = {}
        self._pending: deque[Pair] = deque()
        self._open: set[tuple[Type, Type]] = set()
        self._of_removed_methods = old.arms_of_own_methods(new)
        self._of_added_methods = new.arms_of_own_methods(old)

    def start(self, old: Type, new: Type, path: str, method: str | None = None) -> None:
        """Match two types, and everything below them."""
        self._types(old, new, Position(Pair(old, new, path, is_root=True, method=method), path))
        while self._pending:
            pair = self._pending.popleft()
            at = Position(pair, pair.path)
            before, after = _aliased(self.old, pair.old), _aliased(self.new, pair.new)
            if before is None or after is None:
                self._objects(pair.old, pair.new, at)
            else:
                self._types(before, after, at)

    def _meet(self, old: Type, new: Type, at: Position) -> None:
        """Note that two declarations meet, and enter them later if this is the first time."""
        before, after = self.old.declaration(old), self.new.declaration(new)
        if old == new and before and before.core_name:
            return
        if (old, new) not in self._pairs:
            path = at.path
            if after and not paths.is_other_instance(before, after):
                if old == new or after.name not in self.old.declarations:
                    path = after.path
            self._pairs[old, new] = Pair(old, new, path)
            self._pending.append(self._pairs[old, new])
        self.positions.setdefault(self._pairs[old, new], []).append(at)

    def _types(self, old: Type, new: Type, at: Position) -> None:
        if isinstance(old, Ref) and isinstance(new, Ref):
            is_same_kind = self.old.is_object(old.name) == self.new.is_object(new.name)
            if is_same_kind and is_same_declaration(self.old, self.new, old, new):
                self.old_reached.add(old.name)
                self.new_reached.add(new.name)
                self._meet(old, new, at)
                return
        if old == new and not any(references(old)):
            return
        if (old, new) not in self._open:
            self._open.add((old, new))
            self._unions(old, new, at)
            self._open.remove((old, new))

    def _objects(self, old: Type, new: Type, at: Position) -> None:
        match = match_fields(self.old, self.new, old, new, at)
        self.matches.append(match)
        before, after = self.old.members(old), self.new.members(new)
        for inner in match.fields:
            if types := self._field_types(match, inner, before, after):
                self._types(*types, inner)
        self._moved_fields(match)
        for pattern in dict.fromkeys(index.pattern for index in before.indexes + after.indexes):
            key = spare_key(pattern, before, after)
            inner = paths.at_index(self.old, self.new, at, Step(old, new, key))
            self._types(_under(before, key), _under(after, key), inner)

    def _field_types(
        self, match: FieldMatch, at: Position, before: Object, after: Object
    ) -> tuple[Type, Type] | None:
        """Return the types that meet under a key. An index signature may stand in for a field."""
        old, new = at.old_field, at.new_field
        if old and new:
            return None if self._is_in_method_table(match, old) else (old.type, new.type)
        if old:
            is_absorbed = is_left_to_index(old, before, after) and not old.required
            if is_absorbed or self.new.restricts(after, old.name):
                return old.type, _under(after, old.name)
        if new and self.old.restricts(before, new.name):
            was_forbidden = indexed(before.indexes, new.name) == [NEVER]
            if not was_forbidden or self.new.restricts(after, new.name):
                return _under(before, new.name), new.type
        return None

    def _is_in_method_table(self, match: FieldMatch, field: Field) -> bool:
        """Tell whether the method table covers a field: a renamed `method`, or any `params`."""
        if field.name == "method":
            return match.old in self._of_removed_methods and match.new in self._of_added_methods
        if field.name == "params":
            return _is_any_call(self.old, match.old) and _is_any_call(self.new, match.new)
        return False

    def _moved_fields(self, match: FieldMatch) -> None:
        for move in match.moves:
            for old, new in move.fields:
                outer = new if move.old_route else old
                at = next(at for at in match.fields if (at.old_field or at.new_field) == outer)
                self._types(old.type, new.type, replace(at, old_field=old, new_field=new))

    def _unions(self, old: Type, new: Type, at: Position) -> None:
        self.old_reached |= names_of_arms(self.old, old)
        self.new_reached |= names_of_arms(self.new, new)
        old_arms, new_arms = self.old.arms(old), self.new.arms(new)
        if at.path in conventions.MESSAGE_UNIONS or at.path in conventions.RESULT_UNIONS:
            # A method that came or went is one change, with its arms in these unions.
            old_arms = [arm for arm in old_arms if arm not in self._of_removed_methods]
            new_arms = [arm for arm in new_arms if arm not in self._of_added_methods]
        paired: list[tuple[Type, Type]] = []
        old_left, new_left = old_arms, new_arms
        if not self.old.is_universal(old) and not self.new.is_universal(new):
            shared = self._shared_aliases(old, new)
            for alias in shared:
                self._types(alias, alias, at)
            old_left = _without(self.old, old_arms, shared)
            new_left = _without(self.new, new_arms, shared)
            paired = self._object_arms(old_left, new_left, at)
            paired += self._array_arms(old_left, new_left, at)
            old_left = _without(self.old, old_left, [before for before, _ in paired])
            new_left = _without(self.new, new_left, [after for _, after in paired])
        match = ArmMatch(
            at,
            old,
            new,
            old_arms=tuple(old_arms),
            new_arms=tuple(new_arms),
            paired=tuple(paired),
            old_unpaired=tuple(old_left),
            new_unpaired=tuple(new_left),
            retagged=tuple(pair_retagged(self.old, old_left, self.new, new_left)),
        )
        self.matches.append(match)

    def _shared_aliases(self, old: Type, new: Type) -> list[Type]:
        """Find the aliases that both unions name. Each is matched on its own, and so once."""
        in_new = set(_written_arms(new))
        shared = (arm for arm in _written_arms(old) if isinstance(arm, Ref) and arm in in_new)
        return [
            arm
            for arm in shared
            if not self.old.is_object(arm.name) and not self.new.is_object(arm.name)
        ]

    def _object_arms(
        self, old_arms: Sequence[Type], new_arms: Sequence[Type], at: Position
    ) -> list[tuple[Type, Type]]:
        old_objects = [arm for arm in old_arms if isinstance(arm, Ref | Map)]
        new_objects = [arm for arm in new_arms if isinstance(arm, Ref | Map)]
        paired = pair_objects(self.old, old_objects, self.new, new_objects)
        for old, new in paired:
            if isinstance(old, Map) and isinstance(new, Map):
                self._objects(old, new, at)
            else:
                self._meet(old, new, at)
        return paired

    def _array_arms(
        self, old_arms: Sequence[Type], new_arms: Sequence[Type], at: Position
    ) -> list[tuple[Type, Type]]:
        old_arrays = [arm for arm in old_arms if isinstance(arm, Array | Tuple)]
        new_arrays = [arm for arm in new_arms if isinstance(arm, Array | Tuple)]
        if len(old_arrays) == len(new_arrays) == 1:
            candidates = [(old_arrays[0], new_arrays[0])]
        else:
            candidates = [(arm, arm) for arm in old_arrays if arm in new_arrays]
        paired: list[tuple[Type, Type]] = []
        for old, new in candidates:
            items = _facing_items(old, new)
            if items is not None:
                paired.append((old, new))
                for index, (old_item, new_item) in enumerate(items):
                    self._types(old_item, new_item, at.into(Step(old, new, index)))
        return paired


def is_left_to_index(field: Field, before: Object, after: Object) -> bool:
    """Tell whether a new index signature takes the key of a field that is gone."""
    return bool(indexed(after.indexes, field.name)) and not indexed(before.indexes, field.name)


def _aliased(view: WireView, type_: Type) -> Type | None:
    """Return the body of an alias, or nothing for an object."""
    declaration = view.declaration(type_)
    if declaration is None or isinstance(declaration.body, Object):
        return None
    return declaration.body


def _under(shape: Object, key: str) -> Type:
    """Return the type that an object's index signatures give to an undeclared key."""
    types = indexed(shape.indexes, key)
    return types[-1] if types else UNKNOWN


def _is_any_call(view: WireView, arm: Type) -> bool:
    """Tell whether a type is the envelope that any request, or any notification, fits."""
    names = (view.envelopes.get("request"), view.envelopes.get("notification"))
    return bool(view.methods) and isinstance(arm, Ref) and arm.name in names


def _written_arms(type_: Type) -> tuple[Type, ...]:
    return type_.arms if isinstance(type_, Union) else (type_,)


def names_of_arms(view: WireView, type_: Type) -> set[str]:
    """Return the objects that a type flattens to, and the aliases on the way to them."""
    found: set[str] = set()
    pending = list(_written_arms(type_))
    for arm in pending:
        if isinstance(arm, Ref) and arm.name not in found:
            found.add(arm.name)
            body = view.declarations[arm.name].body
            if not isinstance(body, Object):
                pending += _written_arms(body)
    return found


def _without(view: WireView, arms: Sequence[Type], types: Sequence[Type]) -> list[Type]:
    covered = set(view.arms(Union(tuple(types)))) if types else set()
    return [arm for arm in arms if arm not in covered]


def _facing_items(old: Array | Tuple, new: Array | Tuple) -> list[tuple[Type, Type]] | None:
    """Pair the item types of two arrays, unless they are tuples of different forms."""
    if isinstance(old, Array) and isinstance(new, Array):
        return [(old.item, new.item)]
    if isinstance(old, Tuple) and isinstance(new, Tuple):
        if (len(old.items), old.optional, old.rest) == (len(new.items), new.optional, new.rest):
            return list(zip(old.items, new.items, strict=True))
    return None
