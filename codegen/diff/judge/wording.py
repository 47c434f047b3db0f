"""Gives each edit to a field or a type its rule, and says it in words."""

import json
from collections.abc import Sequence
from typing import assert_never

from codegen.align.view import BOOLEANS
from codegen.diff.edits import fields, types
from codegen.diff.edits.fields import FieldEdit
from codegen.diff.edits.types import Container, TypeEdit
from codegen.diff.side import Side
from codegen.model.spelling import spell
from codegen.model.types import Array, Boolean, Literal, Map, Ref, Tuple, Type, Union, union

_LEADS: dict[tuple[Container, ...], str] = {(): "", ("array",): "items: ", ("map",): "values: "}


def listed(names: Sequence[str]) -> str:
    """Join names as a sentence does: `a, b and c`."""
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def describe(old: Side, new: Side, edit: FieldEdit | TypeEdit) -> tuple[str, str]:
    """Return an edit's rule and message."""
    if isinstance(edit, TypeEdit):
        rule, message = _describe_type(old, new, edit)
        return rule, _LEADS.get(edit.inside, "inner values: ") + message
    return _describe_field(old, new, edit)


def _describe_field(old: Side, new: Side, edit: FieldEdit) -> tuple[str, str]:
    match edit:
        case fields.FieldAdded(field):
            held = spell(new.schema, field.type)
            if field.required:
                return "required-field-added", f"new required field ({held})"
            note = ", whose comment says MUST" if edit.musts else ""
            if edit.negotiates_extensions:
                message = "new field that maps extension identifiers to their settings"
                return "extensions-field-added", message + note
            return "field-added", f"new optional field ({held}){note}"
        case fields.FieldRemoved(field):
            held = spell(old.schema, field.type)
            if field.required:
                return "required-field-removed", f"required field removed ({held})"
            return "field-removed", f"field removed ({held})"
        case fields.FieldRenamed():
            return "field-renamed", f"renamed to {edit.new.name}"
        case fields.FieldNowRequired():
            return "field-now-required", "now required"
        case fields.FieldNowOptional():
            return "field-now-optional", "now optional"
        case fields.FieldLeftToIndex():
            return "field-now-optional", "now left to the index signature, and so optional"
        case fields.RequirementsChanged(gone, fresh):
            groups = ((gone, "gone"), (fresh, "new"))
            counts = ", ".join(f"{len(group)} {word}" for group, word in groups if group)
            return "requirement-changed", f"MUST/SHOULD/MAY sentences: {counts}"
        case fields.DefaultChanged():
            return "default-changed", f"the default was {edit.old:.80}, now {edit.new:.80}"
        case _:
            assert_never(edit)


def _describe_type(old: Side, new: Side, edit: TypeEdit) -> tuple[str, str]:
    lost = spell(old.schema, as_written(old, edit.old, edit.lost))
    gained = spell(new.schema, as_written(new, edit.new, edit.gained))
    match edit:
        case types.ValueAdded():
            return "value-added", f"now also allows {gained}"
        case types.ValueRemoved():
            return "value-removed", f"no longer allows {lost}"
        case types.KnownValueAdded():
            return "known-value-added", f"now lists {gained}"
        case types.KnownValueRemoved():
            return "known-value-removed", f"no longer lists {lost}"
        case types.ArmAdded():
            return "arm-added", f"now also allows {gained}"
        case types.ArmRemoved():
            return "arm-removed", f"no longer allows {lost}"
        case types.VariantAdded():
            return "variant-added", f"now knows {gained}, which old readers take for another arm"
        case types.VariantRemoved():
            return "variant-removed", f"no longer knows {lost}"
        case types.ConstraintLoosened():
            return "constraint-loosened", _was_and_now(old, new, edit)
        case types.ConstraintTightened():
            return "constraint-tightened", _was_and_now(old, new, edit)
        case types.TypeWidened():
            return "type-widened", _was_and_now(old, new, edit)
        case types.TypeNarrowed():
            return "type-narrowed", _was_and_now(old, new, edit)
        case types.TypeChanged():
            if edit.renamed:
                return "type-changed", _renamed_arms(old, new, edit)
            return "type-changed", _was_and_now(old, new, edit)
        case types.PatternChanged():
            return "pattern-changed", _was_and_now(old, new, edit)
        case _:
            assert_never(edit)


def as_written(side: Side, whole: Type, arms: Sequence[Type]) -> Type:
    """Join some flattened arms of a type, under the names of the aliases that consist of them.

    Literals stay literals, because their values say more than a name does.
    """
    chosen = set(arms)
    names: dict[Type, Type] = {}
    pending = [whole]
    seen = {whole}
    for type_ in pending:
        inner = side.schema.arms(type_)
        is_alias = isinstance(type_, Ref) and not side.is_object(type_.name)
        has_literals = any(isinstance(arm, Literal) for arm in inner)
        if is_alias and chosen.issuperset(inner) and not has_literals:
            for arm in inner:
                names.setdefault(arm, type_)
        elif isinstance(body := side.schema.follow(type_), Union):
            pending += [arm for arm in body.arms if arm not in seen]
            seen.update(body.arms)
    if chosen.issuperset(BOOLEANS):
        names |= dict.fromkeys(BOOLEANS, Boolean())
    return union(names.get(arm, arm) for arm in arms)


def _was_and_now(old: Side, new: Side, edit: TypeEdit) -> str:
    was = spell(old.schema, _unaliased(old, edit.old))
    now = spell(new.schema, _unaliased(new, edit.new))
    if was == now:
        was = spell(old.schema, union(old.schema.arms(edit.old)))
        now = spell(new.schema, union(new.schema.arms(edit.new)))
    return f"was {was}, now {now}"


def _unaliased(side: Side, type_: Type) -> Type:
    """Spell an alias out, unless it is a union with containers, which its name says better."""
    if not isinstance(type_, Ref):
        return type_
    arms = side.schema.arms(type_)
    has_containers = any(isinstance(arm, Array | Map | Tuple) for arm in arms)
    return type_ if has_containers and len(arms) > 1 else union(arms)


def _renamed_arms(old: Side, new: Side, edit: types.TypeChanged) -> str:
    sentences = []
    for arm in edit.renamed:
        was, now = (json.dumps(v, ensure_ascii=False) for v in (arm.old_value, arm.new_value))
        sentences.append(f"{arm.old} renamed to {arm.new}; its {arm.tag} was {was}, now {now}")
    old_names = {Ref(arm.old) for arm in edit.renamed}
    new_names = {Ref(arm.new) for arm in edit.renamed}
    if lost := [arm for arm in edit.lost if arm not in old_names]:
        sentences.append(f"no longer allows {spell(old.schema, as_written(old, edit.old, lost))}")
    if gained := [arm for arm in edit.gained if arm not in new_names]:
        sentences.append(f"now also allows {spell(new.schema, as_written(new, edit.new, gained))}")
    return "; ".join(sentences)
