"""Decides how a value of a union finds its arm, and writes the union accordingly."""

from collections.abc import Callable, Sequence

from codegen.api.module import PythonApi
from codegen.emit import hints
from codegen.emit.hints import Hint
from codegen.emit.namespace import Namespace
from codegen.model.schema import Object, Schema
from codegen.model.types import Array, Map, Ref, Tuple, Type, Union
from codegen.model.values import tags


def union_hint(
    names: Namespace, arms: Sequence[Type], spell: Callable[[Sequence[Type]], list[Hint]]
) -> Hint:
    """Return the annotation of a union. `spell` gives the hints of some arms, side by side."""
    schema = names.api.schema
    several_objects = _several_hold(schema, arms, (Ref, Map))
    several_arrays = _several_hold(schema, arms, (Array, Tuple))
    if not several_objects and not several_arrays:
        # A value's JSON kind already picks the arm, so Pydantic's own union is exact.
        return hints.union(spell(arms))
    flat = schema.arms(Union(tuple(arms)))
    objects = [arm for arm in flat if isinstance(arm, Ref | Map)]
    if not several_arrays and (key := _discriminator(names.api, objects)):
        dispatch = hints.call(names.helper("Field"), discriminator=key)
        tagged = names.annotated(hints.union(spell(objects)), dispatch)
        return hints.union([tagged, *spell([arm for arm in flat if not isinstance(arm, Ref)])])
    return names.annotated(hints.union(spell(arms)), hints.call(names.wire("BestFit")))


def _several_hold(schema: Schema, arms: Sequence[Type], kinds: tuple[type, ...]) -> bool:
    """Tell whether more than one arm can hold a value of these kinds."""
    holders = [arm for arm in arms if any(isinstance(each, kinds) for each in schema.arms(arm))]
    return len(holders) > 1


def _discriminator(api: PythonApi, objects: Sequence[Type]) -> str | None:
    """Find a required string tag that Pydantic can dispatch on by itself.

    It looks for the Python name before the wire name, so the two must be the same.
    """
    classes = [arm.name for arm in objects if isinstance(arm, Ref)]
    if len(classes) < 2 or len(classes) < len(objects):
        return None
    found = [tags(api.schema, api.schema.object(name) or Object()) for name in classes]
    for key in found[0]:
        if all(key in each for each in found):
            values = [tag.value for each in found for tag in each[key]]
            attributes = (api.class_of(name).attributes[key] for name in classes)
            if (
                len(set(values)) == len(values)
                and all(isinstance(value, str) for value in values)
                and all(each.field.required and each.name == key for each in attributes)
            ):
                return key
    return None
