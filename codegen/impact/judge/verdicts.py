"""Decides whether a change or a deprecation concerns a use, and how badly."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import assert_never

from codegen.diff.changes import Change
from codegen.diff.edits import fields, methods, python, types
from codegen.impact import sdk
from codegen.impact.findings import DEPRECATED_RULE, Cause, Severity
from codegen.impact.inference.values import Library
from codegen.impact.judge.answers import Answers
from codegen.impact.judge.index import Index
from codegen.impact.judge.prose import Prose
from codegen.impact.judge.wording import Wording
from codegen.impact.protocol import Protocol
from codegen.impact.uses import use
from codegen.impact.uses.use import Access, Role
from codegen.model.types import Json, Literal
from codegen.model.values import accepts
from codegen.protocol.lifecycle import Deprecation, Subject

_GENERATED = (Library.OLD_PACKAGE, Library.NEW_PACKAGE)


def _cause(change: Change, message: str, severity: Severity = "breaking") -> Cause:
    """Make a cause. It is never graver than the diff's own verdict."""
    if not change.is_breaking:
        severity = "review"
    return Cause(severity, change.rule, change.path, message)


@dataclass(frozen=True, slots=True)
class Judge:
    """Judges uses for one pair of revisions."""

    protocol: Protocol
    index: Index
    wording: Wording
    prose: Prose
    answers: Answers

    def causes(self, subject: use.Subject) -> Iterator[Cause]:
        """Yield each reason why a use needs attention."""
        match subject:
            case use.MethodUse():
                yield from self._method(subject)
            case use.NameUse():
                yield from self._name(subject)
            case use.FieldUse():
                yield from self._field(subject)
            case use.Construction():
                yield from self._construction(subject)
            case use.ErrorCodeUse(code) if code in self.index.of_code:
                # An error and the constant for its code go together, and one of them says it all.
                severity: Severity = "review" if subject.access is Access.NAMES else "breaking"
                yield self._traced(self.index.of_code[code][0], severity)
            case use.ErrorCodeUse():
                yield from self.prose.of_code(subject)
            case use.SseTransportUse():
                yield from self.prose.of_sse_transport()
            case use.OneOf(choices):
                causes = [list(self.causes(choice)) for choice in choices]
                if causes and all(causes):
                    yield from causes[0]
            case _:
                assert_never(subject)

    def _root(self, change: Change) -> Change:
        """Return the edit on the wire that a change follows from, if that took something away."""
        root = self.index.cause_of(change)
        took_away = (methods.MethodRemoved, methods.ErrorRemoved, fields.FieldRemoved)
        return root if root and isinstance(root.edit, took_away) else change

    def _traced(self, change: Change, severity: Severity = "breaking") -> Cause:
        root = self._root(change)
        return _cause(root, self.wording.change(root), severity)

    def _deprecated(self, record: Deprecation) -> Cause:
        message = self.wording.deprecation(record)
        return Cause("deprecated", DEPRECATED_RULE, record.feature, message)

    def _method(self, subject: use.MethodUse) -> Iterator[Cause]:
        for change in self.index.of_method.get(subject.method, ()):
            match change.edit:
                case methods.MethodRemoved() if later := self.answers.later_names.get(change.path):
                    if subject.library is not Library.UNIFIED:
                        yield _cause(change, self.wording.renamed(subject.method, later))
                case methods.SenderRemoved(sender=sender) if subject.sender != sender:
                    pass
                case methods.MethodRemoved() | methods.SenderRemoved() if (
                    subject.role is Role.HANDLES
                ):
                    yield _cause(change, self.wording.handler(change))
                case methods.MethodNowEmbedded() | methods.MethodNoLongerEmbedded():
                    if subject.role is Role.SENDS:
                        yield self._traced(change)
                    elif subject.role is Role.NAMES:
                        yield self._traced(change, "review")
                case _:
                    is_kept = subject.role is Role.KEEPS_RESULT
                    yield self._traced(change, "review" if is_kept else "breaking")
        yield from self.prose.of_method(subject.method)
        if subject.role is Role.PARSES_RESULT:
            for change in self.index.of_result.get(subject.method, ()):
                if isinstance(change.edit, types.TypeEdit):
                    yield _cause(change, self.wording.gained(change, change.edit), "review")
        method = self.protocol.new.methods.get(subject.method)
        for message in method.messages if method else ():
            if record := self.index.deprecations.get(Subject(message)):
                yield self._deprecated(record)

    def _name(self, subject: use.NameUse) -> Iterator[Cause]:
        for change in self.index.of_name.get(subject.name, ()):
            match change.edit:
                case types.ArmAdded() as edit:
                    if subject.library is Library.UNIFIED:
                        yield _cause(change, self.wording.gained(change, edit), "review")
                case _ if self._is_answered(subject.library, self._root(change).path):
                    pass
                case python.TypeRemoved() | python.ConstantRemoved():
                    if subject.library in _GENERATED or self._is_off_the_wire(subject.name, change):
                        yield self._traced(change)
                case python.TypeRenamed():
                    # A name that now means another type is right in code that has switched.
                    is_reused = subject.name in self.protocol.new.schema.declarations
                    if subject.library in (_GENERATED[:1] if is_reused else _GENERATED):
                        yield self._traced(change)
                case python.FunctionsRemoved():
                    yield self._traced(change)
                case _ if subject.library is Library.OLD_PACKAGE:
                    yield self._traced(change, "review")
        if method := self.protocol.method_of(subject.name):
            yield from self.prose.of_method(method)
        if record := self.index.deprecations.get(Subject(subject.name)):
            yield self._deprecated(record)

    def _is_answered(self, library: Library, *paths: str) -> bool:
        return library is Library.UNIFIED and any(
            each in self.answers.later_names for each in paths
        )

    def _is_off_the_wire(self, name: str, change: Change) -> bool:
        """Tell a feature that went from an inline object which is now merely written otherwise."""
        declaration = self.protocol.old.schema.declarations.get(name)
        return declaration is None or not declaration.inline or self._root(change) is not change

    def _field(self, subject: use.FieldUse) -> Iterator[Cause]:
        field = Subject(subject.holder, subject.key)
        for change in self.index.of_field.get(field, ()):
            edit = change.edit
            if isinstance(edit, types.TypeEdit):
                yield from self._retyped(subject, change, edit)
            elif self._is_answered(subject.library, change.path, f"{field.name}.{field.field}"):
                continue
            elif isinstance(edit, fields.FieldRenamed) and subject.library is Library.UNIFIED:
                yield _cause(change, self.wording.question(edit))
            elif isinstance(edit, fields.FieldNowOptional):
                if subject.access is Access.READS:
                    yield self._traced(change, "review")
            elif subject.library in _GENERATED or not isinstance(edit, python.AttributeEdit):
                if not self._is_covered(change, self.index.of_field[field]):
                    yield self._traced(change)
        if subject.access in (Access.READS, Access.COMPARES) and field not in self.index.of_field:
            # The break is where the object comes from, and an SDK may have a stand-in for it.
            for change in self.index.of_name.get(subject.holder, ()):
                if isinstance(self._root(change).edit, methods.MethodRemoved):
                    yield self._traced(change, "review")
        record = self.index.deprecations.get(field)
        if record and (not record.values or any(v in record.values for v in _flat(subject.values))):
            yield self._deprecated(record)

    def _is_covered(self, change: Change, others: Collection[Change]) -> bool:
        """Tell whether a change to the Python API only repeats another that the use has."""
        root = self.index.cause_of(change)
        return any(root is each for each in others)

    def _retyped(
        self, subject: use.FieldUse, change: Change, edit: types.TypeEdit
    ) -> Iterator[Cause]:
        is_narrower = not isinstance(edit, _ONLY_GAINS)
        gone = [arm.value for arm in edit.lost if isinstance(arm, Literal)]
        lost = next((each for each in subject.values if each in gone), None)
        later = self.answers.later_value(change.path, lost)
        if later is not None:
            # An open type accepts both values, but a comparison stops matching all the same.
            if subject.library is not Library.UNIFIED or subject.access is not Access.WRITES:
                yield Cause("breaking", change.rule, change.path, self.wording.renamed(lost, later))
        elif isinstance(edit, types.KnownValueRemoved):
            if lost is not None:
                yield _cause(change, self.wording.unlisted(change, lost))
        elif is_narrower and any(self._is_refused(each, edit) for each in subject.values):
            yield _cause(change, self.wording.lost(change, edit, is_refused=True))
        elif subject.access is Access.READS:
            if edit.gained or isinstance(edit, types.TypeWidened):
                yield _cause(change, self.wording.gained(change, edit), "review")
        elif is_narrower and subject.access is Access.WRITES and not subject.values:
            yield _cause(change, self.wording.lost(change, edit, is_refused=False), "review")

    def _is_refused(self, value: Json, edit: types.TypeEdit) -> bool:
        old, new = self.protocol.old.schema, self.protocol.new.schema
        candidates = [value, *_flat([value])]
        return any(accepts(old, edit.old, v) and not accepts(new, edit.new, v) for v in candidates)

    def _construction(self, subject: use.Construction) -> Iterator[Cause]:
        required = self.index.now_required.get(subject.holder, [])
        for key, change in required:
            if key in subject.keys or self._is_filled_in(key, change, subject.library):
                continue
            if isinstance(change.edit, python.KeywordNowRequired):
                is_repeated = self._is_covered(change, [each for _, each in required])
                if (
                    is_repeated
                    or subject.library not in _GENERATED
                    or change.edit.name in subject.keys
                ):
                    continue
            yield _cause(change, self.wording.missing(change, key))

    def _is_filled_in(self, key: str, change: Change, library: Library) -> bool:
        if library in (Library.SDK, Library.UNIFIED) and key in sdk.table().filled_in:
            return True
        if library is Library.UNIFIED and change.path in self.answers.supplied:
            return True
        # A constructor fills in a field that has only one value.
        edit = change.edit
        if isinstance(edit, fields.FieldAdded | fields.FieldNowRequired):
            return library is not Library.NONE and isinstance(edit.field.type, Literal)
        return False


_ONLY_GAINS = (
    types.ValueAdded,
    types.KnownValueAdded,
    types.ArmAdded,
    types.VariantAdded,
    types.ConstraintLoosened,
    types.TypeWidened,
)


def _flat(values: Collection[Json]) -> list[Json]:
    """Put the items of each list in its place."""
    return [item for value in values for item in (value if isinstance(value, list) else [value])]
