"""Files the diff's changes and the deprecation records under what a line of code can use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from codegen.align import subjects
from codegen.align.alignment import Alignment
from codegen.diff.changes import Change, Holder
from codegen.diff.edits import fields, methods, python, types
from codegen.impact.protocol import Protocol
from codegen.model.schema import Field, Object, Schema
from codegen.model.types import Ref, Type, parts
from codegen.protocol.lifecycle import Deprecation, Subject


class Index:
    """Declarations are filed under their old names, and under names that only the new side has."""

    def __init__(self, protocol: Protocol, alignment: Alignment, changes: Sequence[Change]) -> None:
        self._protocol, self._alignment = protocol, alignment
        self._old = protocol.old.schema
        self._by_name = {(change.rule, change.path): change for change in changes}
        self.of_method: dict[str, list[Change]] = defaultdict(list)
        self.of_result: dict[str, list[Change]] = defaultdict(list)
        self.of_name: dict[str, list[Change]] = defaultdict(list)
        self.of_field: dict[Subject, list[Change]] = defaultdict(list)
        self.of_code: dict[int, list[Change]] = defaultdict(list)
        self.now_required: dict[str, list[tuple[str, Change]]] = defaultdict(list)
        """For each object, the keys that it newly needs."""
        for change in changes:
            # A policy verdict carries the same edit as the change that it judges.
            is_felt = change.severity != "compatible" or isinstance(
                change.edit, types.KnownValueRemoved
            )
            if is_felt and change.scope != "policy":
                self._file(change)
        self.deprecations: dict[Subject, Deprecation] = {}
        self._file_deprecations()

    def changed_keys(self) -> set[Subject]:
        """Return the fields that a change or a deprecation concerns."""
        gone = [name for name in self.of_name if name in self._protocol.old.classes]
        inside = [Subject(name, each.name) for name in gone for each in _fields(self._old, name)]
        return {each for each in (*self.of_field, *self.deprecations, *inside) if each.field}

    def cause_of(self, change: Change) -> Change | None:
        """Return the change that another merely follows from."""
        cause = self._by_name.get(change.cause) if change.cause else None
        match change.edit, cause and cause.edit:
            case python.TypeRemoved(name=name), methods.MethodRemoved():
                # Several methods may share a type, and a schema starts with their main request.
                return self._request_with(self._declaration(name)) or cause
        return cause

    def _request_with(self, declaration: str) -> Change | None:
        """Return the removal of the first request whose params or result hold a declaration."""
        for name in filter(None, map(self._protocol.method_of, self._old.declarations)):
            for change in self.of_method.get(name, ()):
                if isinstance(change.edit, methods.MethodRemoved) and change.edit.method.results:
                    if declaration in self._old.reach(self._protocol.parts_of(name)):
                        return change
        return None

    def _file(self, change: Change) -> None:
        match change.edit:
            case (
                methods.MethodRemoved(method=method)
                | methods.SenderRemoved(method=method)
                | methods.MethodKindChanged(old=method)
                | methods.MethodNowEmbedded(method=method)
                | methods.MethodNoLongerEmbedded(method=method)
            ):
                self.of_method[method.name].append(change)
            case methods.ErrorRemoved(code=code):
                self.of_code[code].append(change)
            case python.ConstantRemoved(constant=constant) | python.ConstantChanged(old=constant):
                self.of_name[constant.name].append(change)
                # The codes of JSON-RPC's own errors and of a protocol's are negative.
                if isinstance(constant.value, int) and constant.value < 0:
                    self.of_code[constant.value].append(change)
            case (
                python.TypeRemoved(name=name)
                | python.TypeRenamed(old=name)
                | python.TypeKindChanged(name=name)
            ):
                self.of_name[self._declaration(name)].append(change)
            case python.FunctionsRemoved(names=names):
                for name in names:
                    self.of_name[name].append(change)
            case python.AttributeRemoved(owner, _, key) | python.AttributeRenamed(owner, _, key):
                self.of_field[Subject(self._declaration(owner), key)].append(change)
            case python.KeywordNowRequired(owner=owner, key=key):
                self.now_required[self._declaration(owner)].append((key, change))
            case _:
                for holder in change.place.holders:
                    if self._is_whole(holder):
                        self._file_under(holder, change)
                self._file_result(change)

    def _declaration(self, python_name: str) -> str:
        export = self._protocol.old.exports.get(python_name)
        return export.source if export and export.source else python_name

    def _is_whole(self, holder: Holder) -> bool:
        """Tell whether an edit concerns a declaration wherever it is used, and not at one place."""
        successor = self._alignment.successors.get(holder.old or "")
        return successor in (None, holder.new)

    def _file_under(self, holder: Holder, change: Change) -> None:
        names = [holder.old] if holder.old else []
        if holder.new and holder.new not in self._old.declarations:
            names.append(holder.new)
        for name in names:
            for key in _keys_that_changed(change):
                self.of_field[Subject(name, key)].append(change)
            for key in _keys_now_required(change):
                self.now_required[name].append((key, change))
        if holder.old and isinstance(change.edit, types.TypeEdit):
            if isinstance(change.edit, types.ArmAdded) and self._old.object(holder.old) is None:
                self.of_name[holder.old].append(change)
            for subject in self._retyped(holder.old, change.place.key):
                self.of_field[subject].append(change)

    def _retyped(self, holder: str, key: str | None) -> Iterator[Subject]:
        """Yield the fields that an edit to a type shows in. An alias's shows wherever it is held."""
        if self._old.object(holder) is None:
            for name in self._protocol.old.classes:
                for field in _fields(self._old, name):
                    if Ref(holder) in _nested(self._old, field.type):
                        yield Subject(name, field.name)
        elif key is not None:
            yield Subject(holder, key)

    def _file_result(self, change: Change) -> None:
        if isinstance(change.edit, types.TypeEdit) and change.edit.gained:
            for name in change.reach.methods:
                method = self._protocol.old.methods.get(name)
                if method and method.results and method.result == change.edit.old:
                    self.of_result[name].append(change)

    def _file_deprecations(self) -> None:
        new = self._protocol.new
        found = dict(new.deprecations)
        for name, each in new.classes.items():
            for key, attribute in each.attributes.items():
                if attribute.deprecation:
                    found[Subject(name, key)] = attribute.deprecation
        for subject, record in found.items():
            self.deprecations[subject] = record
            if earlier := subjects.backward(self._alignment, subject):
                self.deprecations[earlier] = record


def _fields(schema: Schema, name: str) -> tuple[Field, ...]:
    return schema.members(name).fields


def _nested(schema: Schema, type_: Type) -> list[Type]:
    """Return a type and those inside it, through aliases but not into objects."""
    found = [type_]
    for each in found:
        inner = list(parts(each))
        if isinstance(each, Ref):
            body = schema.declarations[each.name].body
            inner = [] if isinstance(body, Object) else [body]
        found += [part for part in inner if part not in found]
    return found


def _keys_that_changed(change: Change) -> list[str]:
    """Return the old keys that code can no longer use as it did."""
    match change.edit:
        case (
            fields.FieldRemoved(field=field)
            | fields.FieldRenamed(old=field)
            | fields.FieldNowOptional(field=field)
        ):
            return [field.name]
        case fields.FieldsMoved(move=move):
            outermost = move.old_route[:1] or [before for before, _ in move.fields]
            return [field.name for field in outermost]
    return []


def _keys_now_required(change: Change) -> list[str]:
    match change.edit:
        case fields.FieldAdded(field=field) | fields.FieldNowRequired(field=field):
            return [field.name] if field.required else []
    return []
