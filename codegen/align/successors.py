"""Picks, from all the declarations that meet, the one that continues each old declaration."""

from collections.abc import Collection, Hashable, Mapping, Sequence

from codegen.align.arms import likeness, sole_matches, tags_agree
from codegen.align.view import WireView
from codegen.model.schema import Object
from codegen.model.types import Ref, Type, Union, rename


def may_continue(old: WireView, new: WireView, before: str, after: str) -> bool:
    """Tell whether two declarations that meet can be one feature. Another tag is another thing."""
    if before == after:
        return True
    if old.declarations[before].core_name or new.declarations[after].core_name:
        return False
    return tags_agree(old.required_tags(Ref(before)), new.required_tags(Ref(after)))


def successors(
    old: WireView, new: WireView, met: Sequence[tuple[str, str]], placed: Collection[str]
) -> dict[str, str]:
    """Continue declarations one to one: by position, then by name, then aliases by their bodies.

    `met` holds the declarations that meet. `placed` holds the names that meet themselves at
    some position, and not only because they have the same name.
    """

    def score(pair: tuple[str, str]) -> tuple[float, int]:
        return likeness(old.schema.members(pair[0]), new.schema.members(pair[1]))

    def is_on_both_sides(name: str) -> bool:
        is_declared = name in old.declarations and name in new.declarations
        return is_declared and old.is_object(name) == new.is_object(name)

    def keeps_its_meaning(name: str, pair: tuple[str, str]) -> bool:
        if not is_on_both_sides(name):
            return False
        # Where a base gives way to its heir, or an heir to its base, both live on.
        bases = [*old.schema.ancestors(pair[0]), *new.schema.ancestors(pair[1])]
        return name in placed or name in bases or score((name, name)) >= score(pair)

    renames = [
        pair
        for pair in met
        if pair[0] != pair[1] and not any(keeps_its_meaning(name, pair) for name in pair)
    ]
    namesakes = [(name, name) for name in old.declarations if is_on_both_sides(name)]
    found: dict[str, str] = {}
    taken: set[str] = set()
    for before, after in [*sorted(renames, key=score, reverse=True), *namesakes]:
        if before not in found and after not in taken:
            found[before] = after
            taken.add(after)
    old_aliases = _alias_bodies(old, found)
    new_aliases = _alias_bodies(new, {name: name for name in taken})
    return found | dict(sole_matches(old_aliases, new_aliases))


def _alias_bodies(view: WireView, new_names: Mapping[str, str]) -> dict[str, Hashable]:
    """Describe the aliases that nothing continues yet, in the names of the new side."""

    def translate(name: str) -> Type:
        return Ref(new_names.get(name, name))

    found: dict[str, Hashable] = {}
    for declaration in view.schema.own():
        if declaration.name not in new_names and not isinstance(declaration.body, Object):
            body = rename(declaration.body, translate)
            # Two names for a bare `string` need not be one feature.
            if isinstance(body, Union):
                found[declaration.name] = frozenset(body.arms)
    return found
