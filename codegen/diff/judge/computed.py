"""Folds the change to a computed type under the edit that it follows from.

`typeof CODE`, `Pie["size"]` and `Exclude<Level, "off">` change when what they read does. A change
is folded only if the source's edit accounts for all of it, so a second edit never hides there.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codegen.align.alignment import Alignment
from codegen.align.positions import Position
from codegen.align.walk import names_of_arms
from codegen.diff.changes import Cause, Scope
from codegen.diff.edits import Edit
from codegen.diff.edits.fields import FieldAdded, FieldRemoved, FieldRenamed
from codegen.diff.edits.python import ConstantChanged
from codegen.diff.edits.types import TypeEdit
from codegen.diff.judge.combining import with_verdict_of
from codegen.diff.judge.findings import Finding, proved
from codegen.diff.side import Side
from codegen.model.schema import Doc
from codegen.model.types import NULL, Json, Literal, Ref, Type

_MOST_NAMED = 3


def fold(old: Side, new: Side, alignment: Alignment, findings: Sequence[Finding]) -> list[Finding]:
    """Give each computed change its cause, and each such cause the verdict of what it changed."""
    by_source: dict[str, list[Finding]] = {}
    for finding in findings:
        for source in _written_as(finding):
            by_source.setdefault(source, []).append(finding)

    causes: dict[Cause, Cause] = {}
    for finding in findings:
        sources = _through_aliases(new, _sources(old, new, alignment, finding))
        edited = [each for source in sources for each in by_source.get(source, ())]
        others = [each for each in edited if _root(causes, each.as_cause) != finding.as_cause]
        if origin := _explanation(old, new, finding, others):
            causes[finding.as_cause] = origin.as_cause
    if not causes:
        return list(findings)

    followers: dict[Cause, list[Finding]] = {}
    for finding in findings:
        if finding.as_cause in causes:
            followers.setdefault(_root(causes, finding.as_cause), []).append(finding)
    judged = []
    for finding in findings:
        # What was already folded under a computed change moves up with it.
        cause = causes.get(finding.as_cause) or finding.change.cause
        if finding.as_cause in followers:
            finding = _with_followers(finding, followers[finding.as_cause])
        if cause:
            finding = replace(finding, change=replace(finding.change, cause=_root(causes, cause)))
        judged.append(finding)
    return judged


def _root(causes: dict[Cause, Cause], name: Cause) -> Cause:
    while name in causes:
        name = causes[name]
    return name


def _written_as(finding: Finding) -> set[str]:
    """Return the names by which a computed type can read what a finding is about."""
    made = finding.change
    if isinstance(made.edit, ConstantChanged):
        return {made.edit.new.name}
    key = made.place.key
    holders = {holder.new for holder in made.place.holders if holder.new and finding.occurrences}
    return holders | {f"{holder}.{key}" for holder in holders if key}


def _sources(old: Side, new: Side, alignment: Alignment, finding: Finding) -> Sequence[str]:
    """Return what a changed type is computed from, if that is the same on both sides."""

    def docs(at: Position) -> tuple[Doc, Doc]:
        if at.old_field and at.new_field:
            return at.old_field.doc, at.new_field.doc
        before, after = old.declaration(at.pair.old), new.declaration(at.pair.new)
        return before.doc if before else Doc(), after.doc if after else Doc()

    if not finding.occurrences:
        return ()
    first = finding.occurrences[0]
    positions = [first.at]
    holder = new.declaration(first.at.pair.new)
    if not isinstance(first.edit, TypeEdit):
        # The keys of a mapped type come from the type as a whole, or from the field that holds it.
        positions = [Position(first.at.pair, first.at.path)]
        if holder and holder.inline:
            positions += alignment.positions.get(first.at.pair, ())[:1]
    for before, after in map(docs, positions):
        if after.computed_from and before.computed_from == after.computed_from:
            return after.computed_from
    return ()


def _through_aliases(side: Side, sources: Sequence[str]) -> Iterator[str]:
    """Yield each source, and the aliases that it is made of."""
    for source in sources:
        yield source
        name, _, key = source.partition(".")
        if name in side.declarations:
            field = side.schema.members(name).get(key)
            arms = names_of_arms(side, field.type if field else Ref(name))
            yield from sorted(each for each in arms if each != name or not key)


def _explanation(
    old: Side, new: Side, finding: Finding, edited: Sequence[Finding]
) -> Finding | None:
    """Return the first of the edits that together account for everything a finding changes."""
    effects = _changed(finding.change.edit)
    explained: set[Type] = set()
    first = None
    for source in edited:
        edit = source.change.edit
        reasons = _changed(edit)
        if isinstance(edit, FieldAdded | FieldRemoved):
            reasons += (new if isinstance(edit, FieldAdded) else old).arms(edit.field.type)
        found = {each for each in effects if any(_follows(each, reason) for reason in reasons)}
        if found and first is None:
            first = source
        explained |= found
    return first if explained.issuperset(effects) else None


def _changed(edit: Edit | None) -> list[Type]:
    """Return the arms, values and keys that an edit takes away or adds."""
    if isinstance(edit, TypeEdit):
        return [*edit.lost, *edit.gained]
    if isinstance(edit, FieldAdded | FieldRemoved):
        return [Literal(edit.field.name)]
    if isinstance(edit, FieldRenamed):
        return [Literal(edit.old.name), Literal(edit.new.name)]
    if isinstance(edit, ConstantChanged):
        return list(set(_literals(edit.old.value)) ^ set(_literals(edit.new.value)))
    return []


def _literals(value: Json) -> Iterator[Type]:
    """Yield the keys and the scalars in a constant's value."""
    if isinstance(value, dict):
        for key, held in value.items():
            yield Literal(key)
            yield from _literals(held)
    elif isinstance(value, list):
        for item in value:
            yield from _literals(item)
    else:
        yield NULL if value is None else Literal(value)


def _follows(effect: Type, reason: Type) -> bool:
    """Tell whether an arm is another, or a text made from it, as by a template or `Uppercase`."""
    if isinstance(effect, Literal) and isinstance(reason, Literal):
        if isinstance(effect.value, str) and reason.value != "":
            return str(reason.value).lower() in effect.value.lower()
    return effect == reason


def _with_followers(origin: Finding, followers: Sequence[Finding]) -> Finding:
    own = origin.change
    parts = tuple(each.change for each in followers)
    paths = list(dict.fromkeys(part.path for part in parts))
    named = ", ".join(paths[:_MOST_NAMED])
    if len(paths) > _MOST_NAMED:
        named += f" and {len(paths) - _MOST_NAMED} more"
    made = with_verdict_of(own, [own, *parts])
    message = f"{own.message}; this also changes {named}"
    made = proved(made, own.harm.witness or made.harm.witness)
    made = replace(made, scope=Scope.WIRE, message=message)
    if not own.is_breaking:
        # It breaks only through what follows from it, so accepting all of that accepts it.
        made = replace(made, parts=parts)
    # The policy judges only the origin. A constant that has a new value has removed nothing.
    edit = own.edit
    is_new_value = isinstance(edit, ConstantChanged) and not isinstance(edit.old.value, list | dict)
    if origin.removals or is_new_value:
        return replace(origin, change=made)
    removals = tuple(removal for each in followers for removal in each.removals)
    return replace(origin, change=made, removals=removals)
