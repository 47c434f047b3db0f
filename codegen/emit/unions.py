"""Writes a union, with the data by which a value finds its arm."""

from collections.abc import Callable, Sequence
from typing import assert_never

from codegen.api.dispatch import Arm, ByShape, ByTag, Plain, dispatch
from codegen.emit import hints
from codegen.emit.hints import Hint
from codegen.emit.namespace import Namespace
from codegen.model.types import Ref, Type, Union

Spell = Callable[[Namespace, Sequence[Type]], Hint]
"""Writes some arms side by side, as a plain union."""


def union_hint(names: Namespace, arms: Sequence[Type], spell: Spell) -> Hint:
    """Return the annotation of a union."""
    plan = Plain() if names.for_checkers else dispatch(names.api, arms)
    match plan:
        case Plain():
            return spell(names, arms)
        case ByTag(key, choices) if all(isinstance(each.type, Ref) for each in choices):
            by_tag = hints.call(names.helper("Field"), discriminator=key)
            plain = spell(names, [each.type for each in choices])
            return names.annotated(plain, by_tag, hints.call(names.wire("ShortError")))
        case ByTag(key, choices):
            listed = hints.deferred_list([_arm(names, each, spell) for each in choices])
            chooser = hints.call(names.member("unions", "ByTag"), hints.value(key), listed)
        case ByShape(choices, is_simple, by_name):
            listed = hints.deferred_list([_arm(names, each, spell) for each in choices])
            by_shape = names.member("unions", "ByShape")
            chooser = hints.call(
                by_shape, listed, simple=is_simple or None, by_name=by_name or None
            )
        case _:
            assert_never(plan)
    return names.annotated(spell(names.only_for_checkers(), arms), chooser)


def _arm(names: Namespace, arm: Arm, spell: Spell) -> Hint:
    if isinstance(arm.type, Union):
        hint = union_hint(names, arm.type.arms, spell)
    else:
        hint = spell(names, [arm.type])
    return hints.call(
        names.member("unions", "Arm"),
        hint,
        kind=None if arm.kind == "object" else arm.kind,
        tags=list(arm.tags) or None,
        required=list(arm.required) or None,
        optional=list(arm.optional) or None,
    )
