"""Gives each change a short hash, by which an accept file tells it from a later one at its path.

Accept files store these hashes. So a hash depends on what the edit does and on nothing else: not
on lines, comments, the order of a union, other edits, or the wording of a message.
"""

import dataclasses
import json
from collections.abc import Iterable
from dataclasses import replace

from codegen import text
from codegen.diff.changes import Change
from codegen.diff.edits import Edit, contract, fields, lifecycle, methods, python, types
from codegen.model.schema import DeprecatedTag, Field, Schema
from codegen.model.spelling import spell
from codegen.model.types import Type, union
from codegen.protocol.prose_rules import ProseRule

_LENGTH = 12
_ABOUT_SOME_ARMS = (
    types.ValueAdded,
    types.ValueRemoved,
    types.KnownValueAdded,
    types.KnownValueRemoved,
    types.ArmAdded,
    types.ArmRemoved,
    types.VariantAdded,
    types.VariantRemoved,
)


def digest(*facts: object) -> str:
    """Hash values that JSON can hold."""
    return text.sha256(json.dumps(facts, sort_keys=True))[:_LENGTH]


def _arms(schema: Schema, type_: Type) -> list[str]:
    return sorted(spell(schema, arm) for arm in schema.arms(type_))


def _field(schema: Schema, field: Field) -> object:
    return field.name, field.required, _arms(schema, field.type)


def _names(members: Iterable[Field]) -> list[str]:
    return [member.name for member in members]


def facts_of_early_removal(tag: DeprecatedTag) -> object:
    """Return what an approval of an early removal is tied to. A later release can tell it too."""
    return tag.until, tag.months, tag.values


def _facts(edit: Edit, old: Schema, new: Schema) -> object:
    """Return what tells an edit from the others of its rule at its path."""
    if isinstance(edit, _ABOUT_SOME_ARMS):
        return edit.inside, _arms(old, union(edit.lost)), _arms(new, union(edit.gained))
    if isinstance(edit, types.TypeEdit):
        return edit.inside, _arms(old, edit.old), _arms(new, edit.new)
    match edit:
        case fields.FieldAdded(field):
            return _field(new, field)
        case fields.FieldRemoved(field):
            return _field(old, field)
        case fields.FieldRenamed():
            return edit.old.name, edit.new.name
        case fields.FieldsMoved(move):
            moved = sorted(_names(before for before, _ in move.fields))
            return moved, _names(move.old_route), _names(move.new_route)
        case fields.RequirementsChanged(gone, fresh):
            return sorted(gone), sorted(fresh)
        case methods.MethodKindChanged():
            return edit.new.kind
        case python.TypeRenamed():
            return edit.old, edit.new
        case python.ConstantChanged():
            return edit.old.value, edit.new.value
        case lifecycle.Deprecated(early=DeprecatedTag() as tag):
            return facts_of_early_removal(tag)
        case lifecycle.Deprecated(record):
            return record.since, record.values
        case contract.RuleAdded(rule) | contract.RuleRemoved(rule):
            return rule.since if isinstance(rule, ProseRule) else dataclasses.astuple(rule)
    # The other edits are told apart by the names and codes in them, if there are any.
    values = (getattr(edit, each.name) for each in dataclasses.fields(edit))
    return [value for value in values if isinstance(value, str | int)]


def stamped(change: Change, old: Schema, new: Schema) -> Change:
    """Give a change its fingerprint."""
    facts = _facts(change.edit, old, new) if change.edit else None
    return replace(change, fingerprint=digest(change.rule, change.path, facts))
