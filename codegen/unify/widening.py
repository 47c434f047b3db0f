"""Finds one type that allows whatever any release allows at a place."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from codegen.model.schema import Schema
from codegen.model.types import UNKNOWN, Array, Index, Map, Number, Ref, String, Type, union
from codegen.unify.fitting import Version
from codegen.unify.merged_names import is_settled


class Widener:
    """Merges types. `open_classes` are those that require no key, and so accept `{}`."""

    def __init__(self, open_classes: Collection[str]) -> None:
        self._open_classes = open_classes

    def widen(self, versions: Sequence[Version], within: Collection[object] = ()) -> Type:
        """Merge the versions of a type, given newest first. `within` ends a recursion."""
        types = tuple(dict.fromkeys(version.type for version in versions))
        if len(types) == 1 or types in within:
            return union(types)
        arms = [Version(schema, arm) for schema, type_ in versions for arm in schema.arms(type_)]
        if any(arm.type == UNKNOWN for arm in arms):
            return UNKNOWN
        within = [*within, types]
        others = _in_order_of_choice(versions)
        merged = [*_without_narrower(others), *self._array(arms, within), *self._map(arms, within)]
        newest = versions[0]
        own = newest.schema.arms(newest.type)
        keeps_order = is_settled(newest.schema) or _classes(own) == _classes(merged)
        # Where the newest release allows it all, its spelling keeps the names of its aliases.
        return newest.type if set(merged) == set(own) and keeps_order else union(merged)

    def indexes(
        self, versions: Sequence[tuple[Schema, tuple[Index, ...]]], within: Collection[object] = ()
    ) -> tuple[Index, ...]:
        """Merge index signatures. One that some release lacks would refuse too much."""
        merged = []
        for pattern in dict.fromkeys(index.pattern for index in versions[0][1]):
            values = [
                [Version(schema, index.value) for index in indexes if index.pattern == pattern]
                for schema, indexes in versions
            ]
            if all(values):
                merged.append(Index(self.widen([each[0] for each in values], within), pattern))
        return tuple(merged)

    def _array(self, arms: Sequence[Version], within: Collection[object]) -> list[Type]:
        arrays = [(schema, arm) for schema, arm in arms if isinstance(arm, Array)]
        if not arrays:
            return []
        item = self.widen([Version(schema, array.item) for schema, array in arrays], within)
        least = _all_given(array.min_items for _, array in arrays)
        most = _all_given(array.max_items for _, array in arrays)
        return [Array(item, min(least, default=None), max(most, default=None))]

    def _map(self, arms: Sequence[Version], within: Collection[object]) -> list[Type]:
        maps = [(schema, arm.indexes) for schema, arm in arms if isinstance(arm, Map)]
        if not maps:
            return []
        indexes = self.indexes(maps, within)
        is_untyped = all(index.value == UNKNOWN for index in indexes)
        releases_with_map = {schema.name for schema, _ in maps}
        # A release may give keys to what was any object, as with `_meta`. Then the class says more.
        has_class_instead = any(
            isinstance(arm, Ref)
            and arm.name in self._open_classes
            and schema.name not in releases_with_map
            for schema, arm in arms
        )
        return [] if is_untyped and has_class_instead else [Map(indexes)]


def _classes(arms: Iterable[Type]) -> list[Type]:
    return [arm for arm in arms if isinstance(arm, Ref)]


def _in_order_of_choice(newest_first: Sequence[Version]) -> list[Type]:
    """Return the arms other than lists and maps. Of several classes that fit, the first is chosen.

    Among MCP's settled releases the usual class comes first. Any other release adds its own at
    the end, so that the choice for an earlier release's value stays what it was.
    """
    settled = [schema.arms(type_) for schema, type_ in newest_first if is_settled(schema)]
    later = [schema.arms(type_) for schema, type_ in newest_first if not is_settled(schema)]
    usual = [arm for arm, _ in Counter(arm for arms in settled for arm in arms).most_common()]
    if later and settled and set(usual) == set(settled[0]):
        usual = settled[0]
    ordered = dict.fromkeys([*usual, *(arm for arms in reversed(later) for arm in arms)])
    return [arm for arm in ordered if not isinstance(arm, Array | Map)]


def _all_given(limits: Iterable[int | None]) -> list[int]:
    """Return the limits, or none of them if one release has no limit."""
    listed = list(limits)
    return [] if None in listed else [limit for limit in listed if limit is not None]


def _without_narrower(arms: Sequence[Type]) -> list[Type]:
    """Leave out a constrained number or string where another release allows any."""
    kept = []
    for arm in arms:
        widest = type(arm)() if isinstance(arm, Number | String) else arm
        if arm == widest or widest not in arms:
            kept.append(arm)
    return kept
