"""Judges the edits to fields and types: each edit once, with its verdict and its reach."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from codegen.align.alignment import Alignment
from codegen.align.positions import Pair, Position
from codegen.diff.changes import Change, Harm, Holder, Place, Reach, Severity, Site
from codegen.diff.compare.occurrences import Occurrence
from codegen.diff.edits import fields, types
from codegen.diff.edits.types import TypeEdit
from codegen.diff.judge import wording
from codegen.diff.judge.findings import Finding, Removal, change, proved, sent_by
from codegen.diff.judge.rules import READERS, SENDERS
from codegen.diff.side import Side, Use, answerers
from codegen.diff.witness import prover
from codegen.model.types import NEVER, Literal, Ref, Type
from codegen.protocol import conventions


class WireJudge:
    """Turns the occurrences of edits into findings."""

    def __init__(self, old: Side, new: Side, alignment: Alignment, *, witnesses: bool) -> None:
        self._old, self._new, self._alignment = old, new, alignment
        self._witnesses = witnesses

    def findings(self, occurrences: Iterable[Occurrence]) -> list[Finding]:
        """Make one finding of the occurrences that have the same path and read the same."""
        groups: dict[tuple[str, str, str], list[Occurrence]] = {}
        for each in occurrences:
            rule, message = wording.describe(self._old, self._new, each.edit)
            groups.setdefault((rule, each.at.path, message), []).append(each)
        return [self._finding(group) for group in self._join_derived_arms(groups.values())]

    def _join_derived_arms(self, groups: Iterable[list[Occurrence]]) -> list[list[Occurrence]]:
        """Join to a union's edit the edits that intersections with that union repeat.

        `(A | B) & C` has a made-up heir of each arm, so it gains an arm whenever `A | B` does.
        """
        groups = list(groups)
        by_arm = {}
        for group in groups:
            if arm := _only_arm(group[0]):
                by_arm[type(group[0].edit), arm.name] = group
        for group in groups:
            edit, arm = group[0].edit, _only_arm(group[0])
            is_added = isinstance(edit, types.ArmAdded | types.VariantAdded)
            schema = self._new.schema if is_added else self._old.schema
            if arm and schema.declarations[arm.name].inline:
                origins = (by_arm.get((type(edit), base)) for base in schema.ancestors(arm.name))
                if origin := next(filter(None, origins), None):
                    origin += group
                    group.clear()
        return [group for group in groups if group]

    def _finding(self, group: Sequence[Occurrence]) -> Finding:
        path = group[0].at.path
        group = sorted(group, key=lambda each: (each.at.path != path, each.is_inherited))
        first, edit = group[0], group[0].edit
        rule, message = wording.describe(self._old, self._new, edit)
        made = _adjusted(change(rule, path, message, edit=edit))
        removals = self._removals(first)
        uses = self._uses(group, breaks=bool(made.harm.breaks), removes=bool(removals))
        place = self._place(group)
        made = sent_by(made, (use.writer for use in uses))
        made = replace(made, place=place, reach=self._reach(place, uses))
        if made.harm.breaks and self._witnesses:
            made = proved(made, prover.find(self._old, self._new, self._alignment, group))
        return Finding(made, removals, *self._took_and_brought(first), tuple(group))

    def _place(self, group: Sequence[Occurrence]) -> Place:
        at = group[0].at
        field = at.old_field or at.new_field
        holders = tuple(dict.fromkeys(_holder(each.at.pair) for each in group))
        sites = self._site(self._old, at), self._site(self._new, at)
        return Place(*sites, holders, field.name if field else None, self._heirs(group))

    def _reach(self, place: Place, uses: Iterable[Use]) -> Reach:
        methods = tuple(sorted({use.method for use in uses}))
        containing = self._new.containing(holder.new for holder in place.holders if holder.new)
        is_in_envelope = not methods and conventions.ANY_MESSAGE in containing
        return Reach(methods, containing, len(self._new.methods if is_in_envelope else methods))

    def _site(self, side: Side, at: Position) -> Site | None:
        declaration = side.declaration(side.half(at.pair))
        if declaration is None:
            # A map has no declaration of its own; the field that holds it has.
            outer = self._alignment.positions.get(at.pair)
            return self._site(side, outer[0]) if outer else None
        field = at.old_field if side.label == "old" else at.new_field
        return Site(declaration.name, field.doc if field else declaration.doc)

    def _heirs(self, group: Sequence[Occurrence]) -> tuple[str, ...]:
        """Return the types that inherit an edit, without those that are only bases themselves."""
        inheriting = (self._new.declaration(o.at.pair.new) for o in group if o.is_inherited)
        exported = {each.name for each in inheriting if each and each.exported}
        return tuple(sorted(exported & self._new.carried or exported))

    def _uses(self, group: Sequence[Occurrence], *, breaks: bool, removes: bool) -> set[Use]:
        """Return the methods that an edit reaches, each with the side that writes the value."""
        pairs = {each.at.pair for each in group}
        now = self._uses_now(pairs)
        if not breaks:
            return now
        names = (pair.old.name for pair in pairs if isinstance(pair.old, Ref))
        before = {use for name in names for use in self._old.usage.get(name, ())}
        if removes and before:
            # What is gone was sent where the old side had it, wherever its holder travels now.
            return now & before or before
        # A method that is new has no old peers to break.
        return {use for use in now if use.method in self._old.methods} or before or now

    def _uses_now(self, pairs: set[Pair]) -> set[Use]:
        """Find where pairs travel. Two different declarations meet only where they are put."""
        found: set[Use] = set()
        pending, seen = list(pairs), set(pairs)
        for pair in pending:
            outer = {at.pair for at in self._alignment.positions.get(pair, ())}
            if pair.method is not None:
                writers = answerers(self._new.methods[pair.method])
                found |= {Use(pair.method, writer) for writer in writers}
            elif isinstance(pair.new, Ref) and (pair.old == pair.new or not outer):
                found |= self._new.usage.get(pair.new.name, set())
            else:
                pending += outer - seen
                seen |= outer
        return found

    def _removals(self, found: Occurrence) -> tuple[Removal, ...]:
        """Return what an edit removes, which the lifecycle policy will ask about."""

        def paths(*types: Type) -> list[str]:
            return [each.path for each in map(self._old.declaration, types) if each]

        at, edit = found.at, found.edit
        own = [at.old_field.path] if at.old_field else []
        if isinstance(edit, fields.FieldRemoved | fields.FieldRenamed) and at.old_field:
            return (Removal((*own, *paths(at.pair.old, at.old_field.type))),)
        if not isinstance(edit, TypeEdit) or isinstance(edit, types.KnownValueRemoved):
            return ()
        outer = (*own, *paths(at.pair.old, edit.old))
        removals = []
        for arm in edit.lost:
            if isinstance(arm, Literal):
                removals.append(Removal(outer, arm.value))
            elif isinstance(arm, Ref):
                removals.append(Removal((*outer, *paths(arm))))
        return tuple(removals)

    def _took_and_brought(self, found: Occurrence) -> tuple[Type, Type]:
        edit = found.edit
        if isinstance(edit, fields.FieldRemoved):
            return edit.field.type, NEVER
        if isinstance(edit, fields.FieldAdded):
            return NEVER, edit.field.type
        if isinstance(edit, TypeEdit):
            took = wording.as_written(self._old, edit.old, edit.lost)
            return took, wording.as_written(self._new, edit.new, edit.gained)
        return NEVER, NEVER


def _holder(pair: Pair) -> Holder:
    names = (each.name if isinstance(each, Ref) else None for each in (pair.old, pair.new))
    return Holder(*names)


def _only_arm(found: Occurrence) -> Ref | None:
    """Return the object that came or went, if an edit is about just one."""
    edit = found.edit
    if isinstance(
        edit, types.ArmAdded | types.ArmRemoved | types.VariantAdded | types.VariantRemoved
    ):
        arm, *others = edit.lost + edit.gained
        if isinstance(arm, Ref) and not others:
            return arm
    return None


def _adjusted(made: Change) -> Change:
    """Apply the exceptions that a rule's summary states to its usual verdict."""
    if isinstance(made.edit, fields.FieldRenamed) and made.edit.old.required:
        return replace(made, harm=Harm((READERS, SENDERS)))
    if isinstance(made.edit, fields.FieldAdded) and made.edit.musts and not made.harm.breaks:
        return replace(made, severity=Severity.REVIEW)
    return made
