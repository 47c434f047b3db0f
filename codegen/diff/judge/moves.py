"""Reports fields that moved into or out of a nested object as one finding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from codegen.align.alignment import Alignment
from codegen.align.fields import nested_object
from codegen.align.positions import FieldMatch, Move
from codegen.diff.edits.fields import FieldAdded, FieldRemoved, FieldsMoved
from codegen.diff.judge.combining import combine, replacing_parts
from codegen.diff.judge.findings import Finding, change
from codegen.diff.judge.wording import listed
from codegen.diff.side import Side
from codegen.model.schema import Field
from codegen.model.types import Type

_Key = tuple[Type, str]
"""An object, and one of its keys."""


@dataclass(slots=True)
class _Parts:
    """The findings that one move consists of, by path."""

    removed: dict[str, Finding] = field(default_factory=dict)
    added: dict[str, Finding] = field(default_factory=dict)


def join(old: Side, new: Side, alignment: Alignment, findings: Sequence[Finding]) -> list[Finding]:
    """Replace the removals and additions that make up each move."""
    removed: dict[_Key, Finding] = {}
    added: dict[_Key, Finding] = {}
    for finding in findings:
        for each in finding.occurrences:
            if isinstance(each.edit, FieldRemoved):
                removed[each.at.steps[-1].old, each.edit.field.name] = finding
            elif isinstance(each.edit, FieldAdded):
                added[each.at.steps[-1].new, each.edit.field.name] = finding

    # A move in a base shows in each heir, with the same removals each time.
    moves: dict[frozenset[str], tuple[Move, _Parts]] = {}
    for match in alignment.matches:
        for move in match.moves if isinstance(match, FieldMatch) else ():
            old_keys = _keys(old, match.old, move.old_route, [was for was, _ in move.fields])
            new_keys = _keys(new, match.new, move.new_route, [now for _, now in move.fields])
            went = {removed[key].change.path: removed[key] for key in old_keys if key in removed}
            came = {added[key].change.path: added[key] for key in new_keys if key in added}
            if went and came:
                identity = frozenset([*went, *(was.name for was, _ in move.fields)])
                _, parts = moves.setdefault(identity, (move, _Parts()))
                parts.removed |= went
                parts.added |= came
    return replacing_parts(findings, [_finding(old, new, *each) for each in moves.values()])


def _keys(
    side: Side, outer: Type, route: Sequence[Field], fields: Sequence[Field]
) -> Iterator[_Key]:
    """Yield the keys along a route, and then those of the fields at its end."""
    holder = outer
    for container in route:
        yield holder, container.name
        holder = nested_object(side, container) or holder
    for member in fields:
        yield holder, member.name


def _finding(old: Side, new: Side, move: Move, parts: _Parts) -> Finding:
    went, came = list(parts.removed.values()), list(parts.added.values())
    names = [was.name for was, _ in move.fields]
    outer = _holder_path(came[0] if move.old_route else went[0])
    source = ".".join([outer, *(container.name for container in move.old_route)])
    target = ".".join([outer, *(container.name for container in move.new_route)])
    if len(names) == 1:
        path, message = f"{source}.{names[0]}", f"moved to {target}.{names[0]}"
    else:
        direction = "up into" if move.old_route else "under"
        path, message = source, f"{listed(names)} moved {direction} {target}"

    now_required = [now.name for was, now in move.fields if now.required and not was.required]
    if now_required:
        message += f"; now required: {listed(now_required)}"
    if move.old_route:
        others = _others(old, move.old_route, names, went)
        note = "removed with it"
    else:
        others = [each for each in _others(new, move.new_route, names, came) if each.required]
        note = "also required there"
    if others:
        message += f"; {note}: {listed([each.name for each in others])}"
    sites = went[0].change.place.old, came[0].change.place.new
    made = change("field-moved", path, message, *sites, edit=FieldsMoved(move))
    return combine(made, [*went, *came])


def _holder_path(finding: Finding) -> str:
    """Return the path of the object in which a field was added or removed."""
    return finding.change.path.removesuffix(f".{finding.change.place.key}")


def _others(
    side: Side, route: Sequence[Field], moved: Sequence[str], parts: Sequence[Finding]
) -> list[Field]:
    """Return what else a nested object holds, if the object itself came or went with the move."""
    if not any(part.change.place.key == container.name for part in parts for container in route):
        return []
    inner = nested_object(side, route[-1])
    members = side.members(inner).fields if inner else ()
    return [member for member in members if member.name not in moved]
