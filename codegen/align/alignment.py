"""Aligns two schemas: by position from the methods, then by name, then by structure."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass

from codegen.align.arms import sole_matches
from codegen.align.positions import ArmMatch, FieldMatch, Match, Pair, Position
from codegen.align.successors import may_continue, successors
from codegen.align.view import WireView
from codegen.align.walk import Walk
from codegen.model.schema import Object, Schema, map_body
from codegen.model.types import Ref
from codegen.protocol import conventions
from codegen.protocol.methods import response


@dataclass(frozen=True, slots=True)
class Alignment:
    """Which type, field and union arm of the old schema is which one of the new schema."""

    old: Schema
    new: Schema
    successors: Mapping[str, str]
    """The declaration that continues each old one, if any does.

    This is one to one. An object continues only as an object, and an alias only as an alias.
    """
    renames: Mapping[str, str]
    """The name to write in place of each old name that is gone or now means something else.

    Besides the successors with another name, it holds the declarations that merged into a new
    one, and the arms that were renamed together with their tag.
    """
    renamed_fields: Mapping[tuple[str, str], Mapping[str, str]]
    """For each pair of objects in which a field was renamed, its new wire name by its old one."""
    matches: tuple[Match, ...]
    """The fields and arms at each position. Equal types that name nothing are left out."""
    positions: Mapping[Pair, Sequence[Position]]
    """For each pair of declarations, the positions that hold it."""
    old_reached: frozenset[str]
    """The old declarations that stand at some position which the new schema has too."""
    new_reached: frozenset[str]

    def field(self, old: str, new: str, name: str) -> str | None:
        """Return the wire name that a field of the object `old` has in the object `new`."""
        name = self.renamed_fields.get((old, new), {}).get(name, name)
        return name if self.new.members(new).get(name) else None


def align(old: Schema, new: Schema) -> Alignment:
    """Align two revisions."""
    return align_views(WireView(old), WireView(new))


def align_views(old: WireView, new: WireView) -> Alignment:
    """Align two schemas whose methods are already known, as an extension's are."""
    walk = Walk(old, new)
    _walk_the_wire(walk)
    by_name = _walk_by_name(walk)
    old_leftovers = _leftovers(old, new, walk.old_reached)
    new_leftovers = _leftovers(new, old, walk.new_reached)
    for before, after in sole_matches(old_leftovers, new_leftovers):
        walk.start(Ref(before), Ref(after), new.declarations[after].path)

    all_met, placed = [], set()
    for pair, positions in walk.positions.items():
        if isinstance(pair.old, Ref) and isinstance(pair.new, Ref):
            all_met.append((pair.old.name, pair.new.name))
            # Being compared by name gives a pair one position, which says nothing of its place.
            if pair.old == pair.new and (pair.old.name not in by_name or len(positions) > 1):
                placed.add(pair.old.name)
    met = [names for names in all_met if may_continue(old, new, *names)]
    continued = successors(old, new, met, placed)
    return Alignment(
        old.schema,
        new.schema,
        successors=continued,
        renames=_renames(old, new, continued, [*all_met, *_retagged(walk.matches)]),
        renamed_fields=_renamed_fields(walk.matches),
        matches=tuple(walk.matches),
        positions={pair: tuple(positions) for pair, positions in walk.positions.items()},
        old_reached=frozenset(walk.old_reached),
        new_reached=frozenset(walk.new_reached),
    )


def _walk_the_wire(walk: Walk) -> None:
    """Start from each method that both sides have, and from the type of any message."""
    old, new = walk.old, walk.new
    for name, before in old.methods.items():
        if after := new.methods.get(name):
            walk.start(before.message, after.message, name)
            whole = response(old.schema, before)
            if isinstance(whole, Ref) and whole == response(new.schema, after):
                walk.start(whole, whole, whole.name)
            elif before.results and after.results:
                walk.start(before.result, after.result, f"{name}.result", name)
    for path, type_ in old.roots.items():
        if path in new.roots:
            walk.start(type_, new.roots[path], path)
    name = conventions.ANY_MESSAGE
    if name in old.declarations and name in new.declarations:
        walk.start(Ref(name), Ref(name), name)


def _walk_by_name(walk: Walk) -> set[str]:
    """Start from each name that both sides export and the wire did not settle, and return those."""
    old, new = walk.old, walk.new
    settled = walk.old_reached & walk.new_reached
    if old.methods or new.methods:
        # The method table speaks for the message unions, and their heirs speak for mere bases.
        settled |= {*conventions.MESSAGE_UNIONS, *conventions.RESULT_UNIONS}
        settled |= _mere_bases(old, walk.old_reached) & _mere_bases(new, walk.new_reached)
    started = set()
    for after in new.schema.own():
        before = old.declarations.get(after.name)
        if before and before.exported and after.exported and after.name not in settled:
            walk.start(Ref(after.name), Ref(after.name), after.path)
            started.add(after.name)
    return started


def _mere_bases(view: WireView, names: Collection[str]) -> set[str]:
    """Return the bases of some declarations, except those that a method can carry themselves."""
    bases = {base for name in names for base in view.schema.ancestors(name)}
    return bases - view.carried


def _leftovers(view: WireView, other: WireView, reached: Collection[str]) -> dict[str, Hashable]:
    """Describe the exported declarations that no position and no name has paired."""
    found: dict[str, Hashable] = {}
    for each in view.schema.own():
        if each.exported and each.name not in other.declarations and each.name not in reached:
            body = map_body(each.body, lambda type_: view.without_own_names(type_, other))
            if isinstance(body, Object):
                found[each.name] = (frozenset(body.fields), body.indexes)
            else:
                found[each.name] = body
    return found


def _retagged(matches: Sequence[Match]) -> list[tuple[str, str]]:
    pairs = (pair for match in matches if isinstance(match, ArmMatch) for pair in match.retagged)
    return [(a.name, b.name) for a, b in pairs if isinstance(a, Ref) and isinstance(b, Ref)]


def _renames(
    old: WireView, new: WireView, continued: Mapping[str, str], met: Sequence[tuple[str, str]]
) -> dict[str, str]:
    found = {before: after for before, after in continued.items() if before != after}
    for before, after in met:
        is_own = not old.declarations[before].core_name and not new.declarations[after].core_name
        if is_own and before not in continued and after not in old.declarations:
            found.setdefault(before, after)
    return found


def _renamed_fields(matches: Sequence[Match]) -> dict[tuple[str, str], dict[str, str]]:
    found: dict[tuple[str, str], dict[str, str]] = {}
    for match in matches:
        if not isinstance(match, FieldMatch):
            continue
        if isinstance(match.old, Ref) and isinstance(match.new, Ref):
            for at in match.fields:
                if at.old_field and at.new_field and at.old_field.name != at.new_field.name:
                    names = found.setdefault((match.old.name, match.new.name), {})
                    names[at.old_field.name] = at.new_field.name
    return found
