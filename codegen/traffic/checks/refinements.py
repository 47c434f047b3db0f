"""Adds to the checks of types what they cannot say: deprecations, other releases, and prose."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from codegen.model.schema import Declaration, Field, Object, Schema
from codegen.model.types import Json, Map, Ref, Scalar
from codegen.protocol import conventions, requirements
from codegen.protocol.lifecycle import Deprecation, Records, Subject
from codegen.traffic.checks import containers, prose
from codegen.traffic.checks.releases import Releases
from codegen.traffic.checks.scalars import Check
from codegen.traffic.checks.shapes import Refinements, Shape
from codegen.traffic.findings import Remark, Remarks, Rule, under

TypedMeta: TypeAlias = Mapping[tuple[str, str], Sequence[Shape]]
"""By core type and key of its `_meta`, the types that extensions give it once they apply."""


class ProtocolRefinements(Refinements):
    """The refinements of one revision, or of one extension together with its core."""

    def __init__(
        self,
        schema: Schema,
        revision: Schema,
        releases: Releases,
        deprecations: Records,
        typed_meta: TypedMeta,
        extension_deprecations: Records | None = None,
    ) -> None:
        self._schema, self._revision, self._releases = schema, revision, releases
        self._typed_meta = typed_meta
        self._is_extension = extension_deprecations is not None
        self._core_records = _by_subject(deprecations)
        self._extension_records = _by_subject(extension_deprecations or {})
        self._json_schemas = _json_schema_types(revision)

    def of_declaration(self, declaration: Declaration, check: Check) -> Check:
        record = self._record(declaration, declaration.written_name, None)
        return _deprecated(record, check) if record else check

    def of_field(self, owner: Declaration, field: Field, check: Check) -> Check:
        more = list(prose.checks_of_field(self._schema, self._revision, owner, field))
        name = self._name_in_revision(owner)
        if name and isinstance(self._schema.follow(field.type), Map):
            if field.name not in requirements.JSON_SCHEMA_FIELDS:
                keys = self._releases.nested_keys_elsewhere(self._revision.name, name, field.name)
                if keys:
                    more.append(_only_keys(self._of_other_releases(keys)))
        if name and field.name == conventions.META_KEY:
            holders = {name, *self._revision.ancestors(name)}
            for (holder, key), shapes in self._typed_meta.items():
                if holder in holders:
                    more.append(_typed_key(key, shapes))
        if more:
            check = _all_of([check, *more])
        record = self._field_record(owner, field)
        return _deprecated(record, check) if record else check

    def of_undeclared_keys(self, owner: Declaration) -> Mapping[str, Remark]:
        name = self._name_in_revision(owner)
        if name in self._json_schemas:
            return {}
        found = _python_spellings(owner)
        if name:
            keys = self._releases.keys_elsewhere(self._revision.name, name)
            if name.endswith(conventions.CAPABILITIES_SUFFIX):
                # Extensions are negotiated under this key in every revision.
                keys.pop(conventions.EXTENSIONS_FIELD, None)
            found |= self._of_other_releases(keys)
        return found

    def of_unknown_tag(self, key: str, tag: Scalar) -> str:
        where = self._releases.tag_elsewhere(self._revision.name, key, tag)
        return f", which {where}" if where else ""

    def _of_other_releases(self, keys: Mapping[str, str]) -> dict[str, Remark]:
        revision = self._revision.name
        return {
            key: Rule.IGNORED_KEY.note(f"{revision} has no key {key}; it {where}")
            for key, where in keys.items()
        }

    def _name_in_revision(self, declaration: Declaration) -> str | None:
        """Return what the revision calls a declaration, unless only an extension has it."""
        name = declaration.core_name if self._is_extension else declaration.name
        return name if name in self._revision.declarations else None

    def _record(self, home: Declaration, name: str, field: str | None) -> Deprecation | None:
        is_own = self._is_extension and home.core_name is None
        return (self._extension_records if is_own else self._core_records).get(Subject(name, field))

    def _field_record(self, owner: Declaration, field: Field) -> Deprecation | None:
        """Find the record of a field, which an heir shares with the base that it comes from."""
        for name in (owner.name, *self._schema.ancestors(owner.name)):
            home = self._schema.declarations.get(name)
            if home and (home.name == owner.name or home.path == field.owner):
                if record := self._record(home, home.written_name, field.name):
                    return record
        return None


def _by_subject(records: Records) -> dict[Subject, Deprecation]:
    return {record.subject: record for record in records.values()}


def _json_schema_types(schema: Schema) -> set[str]:
    """Return the declarations that describe the top of a JSON Schema."""
    found = set()
    for name in schema.declarations:
        for field in schema.members(name).fields:
            if field.name in requirements.JSON_SCHEMA_FIELDS:
                found |= {arm.name for arm in schema.arms(field.type) if isinstance(arm, Ref)}
    return found


def _python_spellings(owner: Declaration) -> dict[str, Remark]:
    """Return notes on keys such as `is_error`, which come from dumping a model by field name."""
    found = {}
    for field in owner.body.fields if isinstance(owner.body, Object) else ():
        spelling = re.sub("(?<=[a-z])(?=[A-Z])", "_", field.name).lower().strip("_")
        if spelling != field.name:
            found[spelling] = Rule.IGNORED_KEY.note(
                f"peers ignore {spelling}; the key is spelt {field.name}"
            )
    return found


def _all_of(checks: Sequence[Check]) -> Check:
    def check(value: Json) -> Remarks:
        found: list[Remark] = []
        for each in checks:
            found += each(value)
        return found

    return check


def _typed_key(key: str, shapes: Sequence[Shape]) -> Check:
    def check(meta: Json) -> Remarks:
        if not isinstance(meta, dict) or key not in meta:
            return ()
        return under(key, (remark for shape in shapes for remark in shape.check(meta[key])))

    return check


def _only_keys(undeclared: Mapping[str, Remark]) -> Check:
    """Remark on some keys of an object, and leave the rest to the check of its type."""
    check_object = containers.compile_object({}, [], [], undeclared)
    return lambda value: check_object(value) if isinstance(value, dict) else ()


def _deprecated(record: Deprecation, check: Check) -> Check:
    """Add a note to each use. It stands for the parts of the value that the same SEP deprecates."""
    remark = Remark(Rule.DEPRECATED, "note", record.message, deprecation=record)

    def is_covered(inner: Deprecation | None) -> bool:
        return inner is not None and inner.sep == record.sep and not inner.values

    def check_use(value: Json) -> Remarks:
        remarks = check(value)
        if record.values and not _holds(value, record.values):
            return remarks
        return [remark, *(each for each in remarks if not is_covered(each.deprecation))]

    return check_use


def _holds(value: Json, wanted: Sequence[Scalar]) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return any(_holds(item, wanted) for item in value)
    return value in wanted
