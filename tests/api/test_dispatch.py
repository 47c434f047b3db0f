import pytest

from codegen.api import build
from codegen.api.dispatch import Arm, ByShape, ByTag, Plain, dispatch
from codegen.model.types import Ref, Union
from codegen.protocol import lifecycle
from tests import support

CLASSES = """
export interface A { kind: "a"; size: 1 }
export interface B { kind: "b" | "bb"; size: 1 }
export interface C { kind: "a"; size: 1; lid: 1; note?: 1 }
"""


def planned(union, more=""):
    schema = support.schema(f"{CLASSES} {more} export type T = {union}")
    api = build.of_types(schema, lifecycle.history([schema])[schema.name])
    return dispatch(api, schema.declarations["T"].body.arms)


@pytest.mark.parametrize("union", ["string | number", "A | null", "A[] | null"])
def test_pydantics_own_union_serves_scalars_and_null(union):
    assert planned(union) == Plain()


def test_a_tag_sorts_classes_into_groups():
    shared = Arm(Union((Ref("A"), Ref("C"))), "object", ("a",))
    assert planned("A | B | C") == ByTag("kind", (shared, Arm(Ref("B"), "object", ("b", "bb"))))


def test_only_the_keys_that_differ_are_given():
    with_lid = Arm(Ref("C"), "object", required=("lid",), optional=("note",))
    assert planned("A | C") == ByShape((Arm(Ref("A"), "object"), with_lid), is_simple=True)


def test_each_json_kind_has_an_arm():
    kinds = [arm.kind for arm in planned('A | B | A[] | "x" | "y" | 1 | true | null').arms]
    assert kinds == ["object", "array", "string", "number", "boolean", "null"]


@pytest.mark.parametrize(
    "other",
    [
        "/** @deprecated */ export interface D { d: 1 }",
        "export interface D { /** @deprecated */\n d: 1 }",
        "export interface D { d: T }",
        "export interface D { d: { inner?: 1 } }",
    ],
)
def test_an_arm_that_can_warn_recurse_or_drop_a_null_is_not_simple(other):
    assert not planned("A | D", other).is_simple
