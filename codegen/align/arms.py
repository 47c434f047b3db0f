"""Pairs the object arms of two unions: by name, by tag, then by the keys that they share."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TypeVar

from codegen.align.view import Tags, WireView
from codegen.model.schema import Object
from codegen.model.types import Literal, Ref, Type

_Item = TypeVar("_Item")
_MOST_COMPARED = 250_000


def tags_agree(old: Tags, new: Tags) -> bool:
    """Tell whether one value could carry the tags of both objects."""
    return all(old[key] & new[key] for key in old.keys() & new.keys())


def likeness(old: Object, new: Object) -> tuple[float, int]:
    """Rank two objects by the share of keys that both have, then by their unchanged members."""
    old_keys, new_keys = ({field.name for field in shape.fields} for shape in (old, new))
    either = old_keys | new_keys
    share = len(old_keys & new_keys) / len(either) if either else 1
    return share, len({*old.fields, *old.indexes} & {*new.fields, *new.indexes})


def sole_matches(
    old: Mapping[_Item, Hashable], new: Mapping[_Item, Hashable]
) -> list[tuple[_Item, _Item]]:
    """Pair the items whose key exactly one item has on each side."""
    groups: dict[Hashable, tuple[list[_Item], list[_Item]]] = {}
    for item, key in old.items():
        groups.setdefault(key, ([], []))[0].append(item)
    for item, key in new.items():
        groups.setdefault(key, ([], []))[1].append(item)
    return [(olds[0], news[0]) for olds, news in groups.values() if len(olds) == len(news) == 1]


class _Arms:
    """The object arms on one side, and which of them are still unpaired."""

    def __init__(self, view: WireView, arms: Sequence[Type]) -> None:
        self.view, self.all = view, arms
        self.unpaired = dict.fromkeys(arms)
        self.shapes = {arm: view.members(arm) for arm in arms}
        self.tags = {arm: view.tags(arm) for arm in arms}
        self.required_tags = {arm: view.required_tags(arm) for arm in arms}

    def members(self, arm: Type) -> set[object]:
        return {*self.shapes[arm].fields, *self.shapes[arm].indexes}

    def tag_keys(self) -> dict[Type, Hashable]:
        tagged = (arm for arm in self.unpaired if self.required_tags[arm])
        return {arm: frozenset(self.required_tags[arm].items()) for arm in tagged}

    def uses(self, key: str, values: frozenset[Literal]) -> bool:
        """Tell whether some arm has one of these values under a tag."""
        if not values:
            return False
        return any(values & each.get(key, frozenset()) for each in self.tags.values())

    def is_covered(self, arm: Type, other: "_Arms", other_arms: Sequence[Type]) -> bool:
        """Tell whether some arms of the other side allow every value of this arm."""
        return not self.view.sampler.refused(arm, other.view.sampler, other_arms)


def pair_objects(
    old_view: WireView, old_arms: Sequence[Type], new_view: WireView, new_arms: Sequence[Type]
) -> list[tuple[Type, Type]]:
    """Return the arms that continue each other. The only object on each side always does."""
    if not old_arms or not new_arms:
        return []
    if len(old_arms) == len(new_arms) == 1:
        return [(old_arms[0], new_arms[0])]
    old, new = _Arms(old_view, old_arms), _Arms(new_view, new_arms)
    found = []
    for before, after in _candidates(old, new):
        are_free = before in old.unpaired and after in new.unpaired
        if are_free and not _tag_values_moved(before, after, old, new):
            found.append((before, after))
            del old.unpaired[before], new.unpaired[after]
    if len(old_arms) == len(new_arms):
        return found
    return [pair for pair in found if not _only_divided_differently(*pair, old, new)]


def _candidates(old: _Arms, new: _Arms) -> Iterator[tuple[Type, Type]]:
    """Yield possible pairs, surest first. The caller takes arms out of `unpaired` meanwhile."""
    for arm in list(old.unpaired):
        # The name of an inline arm is made up, so it counts only if the arm is unchanged.
        declaration = old.view.declaration(arm)
        is_named = declaration is not None and not declaration.inline
        if arm in new.unpaired and (is_named or old.members(arm) == new.members(arm)):
            yield arm, arm
    yield from sole_matches(old.tag_keys(), new.tag_keys())
    if len(old.unpaired) * len(new.unpaired) > _MOST_COMPARED:
        return
    scores = {
        (before, after): likeness(old.shapes[before], new.shapes[after])
        for before in old.unpaired
        for after in new.unpaired
        if tags_agree(old.required_tags[before], new.required_tags[after])
    }
    for pair in sorted(scores, key=scores.__getitem__, reverse=True):
        shared_keys, _ = scores[pair]
        if shared_keys > 0:
            yield pair
    yield from ((arm, arm) for arm in list(old.unpaired) if isinstance(arm, Ref))


def _tag_values_moved(before: Type, after: Type, old: _Arms, new: _Arms) -> bool:
    """Tell whether tag values moved between arms, so that no one arm continues another."""
    old_tags, new_tags = old.tags[before], new.tags[after]
    for key in old_tags.keys() & new_tags.keys():
        lost, gained = old_tags[key] - new_tags[key], new_tags[key] - old_tags[key]
        if new.uses(key, lost) or old.uses(key, gained):
            return True
    return False


def _only_divided_differently(before: Type, after: Type, old: _Arms, new: _Arms) -> bool:
    """Tell whether two arms differ only because the same values are divided another way."""
    if before == after:
        return False
    if old.is_covered(before, new, [after]) and new.is_covered(after, old, [before]):
        return False
    return old.is_covered(before, new, new.all) and new.is_covered(after, old, old.all)


def pair_retagged(
    old: WireView, old_arms: Sequence[Type], new: WireView, new_arms: Sequence[Type]
) -> list[tuple[Type, Type]]:
    """Among unpaired arms, pair the objects that were renamed together with their tag."""
    return sole_matches(_untagged_bodies(old, old_arms, new), _untagged_bodies(new, new_arms, old))


def _untagged_bodies(view: WireView, arms: Sequence[Type], other: WireView) -> dict[Type, Hashable]:
    """Describe each tagged object whose name the other side lacks, leaving out its tag's value."""
    found: dict[Type, Hashable] = {}
    for arm in arms:
        if not isinstance(arm, Ref) or arm.name in other.declarations:
            continue
        shape = view.members(arm)
        tagged = view.required_tags(arm)
        tag_keys = frozenset(key for key, values in tagged.items() if len(values) == 1)
        rest = frozenset(
            (field.name, field.required, view.without_own_names(field.type, other))
            for field in shape.fields
            if field.name not in tag_keys
        )
        # Two objects that are nothing but a tag have nothing to be recognised by.
        if tag_keys and rest:
            found[arm] = (tag_keys, rest)
    return found
