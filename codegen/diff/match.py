"""Pairs the object arms of two unions: by name, by tag, then by the keys that they share."""

from collections.abc import Iterator, Sequence

from codegen.diff.side import Side
from codegen.model.schema import Object
from codegen.model.types import Literal, Ref, Type
from codegen.model.values import tags

_Tags = dict[str, frozenset[Literal]]
_MOST_COMPARED = 250_000


def _compatible(a: _Tags, b: _Tags) -> bool:
    return all(a[key] & b[key] for key in a.keys() & b.keys())


class _Arms:
    def __init__(self, side: Side, arms: Sequence[Type]) -> None:
        shapes = {arm: side.shape(arm) or Object() for arm in arms}
        self.left = dict.fromkeys(arms)
        self.named = {arm for arm in arms if (found := side.declaration(arm)) and not found.inline}
        self.tags = {arm: tags(side.schema, shape) for arm, shape in shapes.items()}
        self.keys = {arm: {field.name for field in shape.fields} for arm, shape in shapes.items()}
        self.fields = {arm: {*shape.fields, *shape.indexes} for arm, shape in shapes.items()}
        self.fixed = {
            arm: {
                f.name: self.tags[arm][f.name]
                for f in shape.fields
                if f.required and f.name in self.tags[arm]
            }
            for arm, shape in shapes.items()
        }

    def by_tags(self) -> dict[object, list[Type]]:
        found: dict[object, list[Type]] = {}
        for arm in self.left:
            found.setdefault(frozenset(self.fixed[arm].items()), []).append(arm)
        return found


def _regrouped(a: Type, b: Type, old: _Arms, new: _Arms) -> bool:
    """Tell whether tag values moved between arms, so that no one arm continues another."""
    moved = [
        key
        for key in old.tags[a].keys() & new.tags[b].keys()
        if old.tags[a][key] != new.tags[b][key]
    ]
    return any(
        (old.tags[a][key] - new.tags[b][key]) & each.get(key, frozenset())
        for key in moved
        for each in new.tags.values()
    ) or any(
        (new.tags[b][key] - old.tags[a][key]) & each.get(key, frozenset())
        for key in moved
        for each in old.tags.values()
    )


def _candidates(old: _Arms, new: _Arms) -> Iterator[tuple[Type, Type]]:
    """Yield possible pairs, surest first."""
    for arm in list(old.left):
        # The name of an inline arm is made up, so it counts only if the arm is unchanged.
        if arm in new.left and (arm in old.named or old.fields[arm] == new.fields[arm]):
            yield arm, arm
    theirs = new.by_tags()
    for key, arms in old.by_tags().items():
        if key and len(arms) == len(theirs.get(key, ())) == 1:
            yield arms[0], theirs[key][0]
    if len(old.left) * len(new.left) > _MOST_COMPARED:
        return

    def likeness(pair: tuple[Type, Type]) -> tuple[float, int]:
        a, b = pair
        either = old.keys[a] | new.keys[b]
        return len(old.keys[a] & new.keys[b]) / len(either) if either else 1, len(
            old.fields[a] & new.fields[b]
        )

    pairs = [(a, b) for a in old.left for b in new.left if _compatible(old.fixed[a], new.fixed[b])]
    yield from (p for p in sorted(pairs, key=likeness, reverse=True) if likeness(p)[0] > 0)
    yield from ((arm, arm) for arm in list(old.left) if isinstance(arm, Ref))


def _only_recut(
    a: Type, b: Type, old: tuple[Side, Sequence[Type]], new: tuple[Side, Sequence[Type]]
) -> bool:
    """Tell whether two arms differ only because the same values are divided another way."""

    def escapes(arm: Type, own: Side, other: Side, arms: Sequence[Type]) -> bool:
        return bool(own.sampler.refused(arm, other.sampler, arms))

    differ = escapes(a, old[0], new[0], [b]) or escapes(b, new[0], old[0], [a])
    return differ and not escapes(a, old[0], *new) and not escapes(b, new[0], *old)


def pair_objects(
    old_side: Side, old_arms: Sequence[Type], new_side: Side, new_arms: Sequence[Type]
) -> list[tuple[Type, Type]]:
    """Return the arms that continue each other. The only object on each side always does."""
    if len(old_arms) == len(new_arms) == 1:
        return [(old_arms[0], new_arms[0])]
    old, new, found = _Arms(old_side, old_arms), _Arms(new_side, new_arms), []
    for a, b in _candidates(old, new):
        if a in old.left and b in new.left and not _regrouped(a, b, old, new):
            found.append((a, b))
            del old.left[a], new.left[b]
    if len(old_arms) == len(new_arms):
        return found
    sides = (old_side, old_arms), (new_side, new_arms)
    return [(a, b) for a, b in found if a == b or not _only_recut(a, b, *sides)]
