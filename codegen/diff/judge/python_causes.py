"""Finds the change that an edit to the Python API merely follows from.

Reports fold the edit under that change, and accepting the change accepts the edit.
"""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from codegen.api.module import PythonApi
from codegen.diff.changes import Cause, Change
from codegen.diff.edits import fields, methods, python, types
from codegen.diff.edits.python import AttributeEdit, PythonEdit
from codegen.diff.judge.findings import Finding
from codegen.model.schema import Constant, Field, Object, Schema
from codegen.model.types import Ref, Type, references
from codegen.protocol.lifecycle import Subject

_RESHAPES_MESSAGE = (
    methods.MethodRemoved,
    methods.MethodKindChanged,
    methods.MethodNowEmbedded,
    methods.MethodNoLongerEmbedded,
)


class Causes:
    """Relates the Python edits of one diff to its wire findings, and to each other."""

    def __init__(
        self,
        old: PythonApi,
        new: PythonApi,
        changes: Mapping[PythonEdit, Change],
        wire: Sequence[Finding],
    ) -> None:
        self._old, self._new, self._changes, self._wire = old, new, changes, wire
        gone = {edit.name for edit in changes if isinstance(edit, python.TypeRemoved)}
        fresh = {edit.name for edit in changes if isinstance(edit, python.TypeAdded)}
        self._taken = _carried_along(old, gone, [(each.as_cause, each.took) for each in wire])
        self._brought = _carried_along(new, fresh, [(each.as_cause, each.brought) for each in wire])
        self._type_edits = dict(_edits_to_whole_types(changes))
        self._base_edits = {e.owner: e for e in changes if isinstance(e, python.BasesRemoved)}
        # A break must not be hidden under a change that needs no attention.
        breaks = [each for each in wire if each.change.is_breaking]
        self._at_place: dict[Subject, list[Finding]] = {}
        self._at_path: dict[str, list[Finding]] = {}
        self._of_arm: dict[str, Cause] = {}
        self._of_renamed_arm: dict[str, Cause] = {}
        self._of_method: dict[str, Cause] = {}
        for finding in breaks:
            self._index(finding)

    def _index(self, finding: Finding) -> None:
        edit = finding.change.edit
        for made in (finding.change, *finding.change.parts):
            self._at_path.setdefault(made.path, []).append(finding)
            keys = [made.place.key]
            if isinstance(made.edit, fields.FieldRenamed):
                keys = [made.edit.old.name, made.edit.new.name]
            names = {name for holder in made.place.holders for name in holder if name}
            for name, key in itertools.product(names, keys):
                self._at_place.setdefault(Subject(name, key), []).append(finding)
        if isinstance(edit, types.TypeEdit):
            for arm in edit.lost:
                if isinstance(arm, Ref):
                    self._of_arm.setdefault(arm.name, finding.as_cause)
        if isinstance(edit, types.TypeChanged):
            self._of_renamed_arm |= {arm.old: finding.as_cause for arm in edit.renamed}
        if isinstance(edit, _RESHAPES_MESSAGE):
            method = edit.old if isinstance(edit, methods.MethodKindChanged) else edit.method
            for name in (*method.messages, *references(method.result)):
                self._of_method.setdefault(name, finding.as_cause)

    def of(self, edit: PythonEdit) -> Cause | None:
        """Return the change that an edit follows from. That one follows from no Python change."""
        match edit:
            case python.TypeAdded(name):
                return self._brought.get(name)
            case python.TypeRemoved(name) if self._old.is_added(name):
                return self._of_envelope_type(name)
            case python.TypeRemoved(name):
                return self._taken.get(name)
            case python.TypeRenamed(name) if message := self._old.message_in(name):
                return self._of_whole_type(message)
            case python.TypeRenamed(name):
                return self._of_renamed_arm.get(name)
            case python.ConstantAdded(constant):
                return self._of_error(methods.ErrorAdded, constant)
            case python.ConstantRemoved(constant):
                return self._of_error(methods.ErrorRemoved, constant)
            case python.FunctionsRemoved():
                return self._of_last_method()
            case python.BasesRemoved():
                return self._of_bases(edit)
            case (
                python.AttributeRemoved() | python.AttributeRenamed() | python.KeywordNowRequired()
            ):
                return self._of_attribute(edit)
            case _:
                return None

    def _through(self, edit: PythonEdit) -> Cause:
        """Return the cause for what follows from another Python edit."""
        made = self._changes[edit]
        return self.of(edit) or made.as_cause

    def _of_whole_type(self, name: str) -> Cause | None:
        """Return the cause for what follows from a type that is gone, renamed or no class now."""
        return self._through(self._type_edits[name]) if name in self._type_edits else None

    def _of_error(self, kind: type[methods.ErrorEdit], constant: Constant) -> Cause | None:
        """Find the error that came or went together with the constant for its code."""
        for finding in self._wire:
            edit = finding.change.edit
            if isinstance(edit, kind) and edit.code == constant.value:
                return finding.as_cause
        return None

    def _of_last_method(self) -> Cause | None:
        """A package has envelopes and functions for as long as its schema has any method."""
        return None if self._new.methods else next(iter(self._of_method.values()), None)

    def _of_envelope_type(self, name: str) -> Cause | None:
        if message := self._old.message_in(name):
            return self._of_method.get(message) or self._of_whole_type(message)
        return self._of_last_method()

    def _of_attribute(self, edit: AttributeEdit) -> Cause | None:
        api = self._new if isinstance(edit, python.KeywordNowRequired) else self._old
        lineage = self._lineage(api, edit.owner)
        old_field = self._field(self._old, edit)
        new_field = self._field(self._new, edit)
        candidates = list(self._at_place.get(Subject(lineage[0], edit.key), ()))
        for field in filter(None, (old_field, new_field)):
            candidates += self._at_path.get(field.path, ())
        for alias in _aliases(self._old.schema, old_field.type) if old_field else ():
            candidates += self._at_place.get(Subject(alias), ())
        for finding in candidates:
            if _explains(finding, edit, old_field, new_field):
                return finding.as_cause
        message = self._old.message_in(lineage[0]) or lineage[0]
        if message in self._of_method and self._is_envelope_key(api, edit.key):
            return self._of_method[message]
        if message in self._of_arm:
            return self._of_arm[message]
        # An heir, or an alias, repeats what happened to the class that it stands on.
        for name in lineage:
            if name != edit.owner and (same := replace(edit, owner=name)) in self._changes:
                return self._through(same)
        return None

    def _of_bases(self, edit: python.BasesRemoved) -> Cause | None:
        """Fold the loss of bases only if each has a cause. A base takes its own bases with it."""
        implied = {name for base in edit.bases for name in self._old.lineage(base)[1:]}
        causes = [self._of_base(edit.owner, base) for base in edit.bases if base not in implied]
        return causes[0] if all(causes) else None

    def _of_base(self, owner: str, base: str) -> Cause | None:
        lineage = self._lineage(self._old, owner)
        for name in lineage:
            other = self._base_edits.get(name)
            if name != owner and other and base in other.bases:
                return self._through(other)
        message = self._old.message_in(lineage[0]) or lineage[0]
        if cause := self._of_method.get(message) or self._of_arm.get(message):
            return cause
        # A class cannot keep a base whose field it has lost.
        for key, attribute in self._old.class_of(base).attributes.items():
            removed = python.AttributeRemoved(owner, attribute.name, key)
            if removed in self._changes:
                return self._through(removed)
        return self._of_whole_type(base)

    def _lineage(self, api: PythonApi, owner: str) -> tuple[str, ...]:
        """Return the class that an old type's Python name stands for on a side, and its ancestors."""
        target = api.type_named(self._old.python_names[owner])
        assert isinstance(target, Ref)
        return api.lineage(target.name)

    def _field(self, api: PythonApi, edit: AttributeEdit) -> Field | None:
        attribute = api.class_of(self._lineage(api, edit.owner)[0]).attributes.get(edit.key)
        return attribute.field if attribute else None

    def _is_envelope_key(self, api: PythonApi, key: str) -> bool:
        return (
            api.envelopes is not None
            and key in api.class_of(api.envelopes.roles["request"]).attributes
        )


def _explains(finding: Finding, edit: AttributeEdit, old: Field | None, new: Field | None) -> bool:
    """Tell whether a wire finding at a field is why its attribute changed, and no coincidence."""
    wire_edit = finding.change.edit
    if not isinstance(wire_edit, types.TypeEdit):
        return not isinstance(wire_edit, fields.FieldNowOptional)
    if isinstance(edit, python.KeywordNowRequired):
        # The constructor used to fill in the field's only value, and now there are several.
        return old is not None and old.required
    # An index signature has taken the key over, with another type.
    return new is None


def _aliases(schema: Schema, type_: Type) -> Iterator[str]:
    """Yield the aliases that lead from a type to what it stands for."""
    while isinstance(type_, Ref):
        body = schema.declarations[type_.name].body
        if isinstance(body, Object):
            return
        yield type_.name
        type_ = body


def _edits_to_whole_types(edits: Iterable[PythonEdit]) -> Iterator[tuple[str, PythonEdit]]:
    for edit in edits:
        if isinstance(edit, python.TypeRemoved | python.TypeKindChanged):
            yield edit.name, edit
        elif isinstance(edit, python.TypeRenamed):
            yield edit.old, edit


def _carried_along(
    api: PythonApi, names: Collection[str], subjects: Iterable[tuple[Cause, Type]]
) -> dict[str, Cause]:
    """Map each of the types that came or went to the first wire change that brought or took it.

    The base of a type that both sides have came or went for a reason of its own.
    """
    schema = api.schema
    others = (name for name in schema.declarations if name not in names and not api.is_added(name))
    bases = {base for name in others for base in schema.members(name).bases}
    found: dict[str, Cause] = {}
    for cause, subject in subjects:
        pending = list(references(subject))
        for name in pending:
            if name in names and name not in bases and name not in found:
                found[name] = cause
                pending += [*schema.declarations[name].references(), *schema.ancestors(name)]
    return found
