"""Each tag that typescript-json-schema reads is applied, or named in a notice."""

import pytest

from codegen.model.spelling import spell
from tests import support


def tagged(tags, written):
    found = support.resolved(
        f"export interface T {{ /** {tags} */ f: {written} }} interface Lid {{ a: 1 }} type Id = 1"
    )
    return spell(found.schema, found.schema.object("T").fields[0].type), found.notices


@pytest.mark.parametrize(
    ("tags", "written", "meant"),
    [
        ("@TJS-minimum 1 @TJS-exclusiveMaximum 5", "number", "number (>= 1, < 5)"),
        ("@TJS-pattern ^a", "string", "string (/^a/)"),
        ("A list. @TJS-minItems 1", "string[]", "string[] (at least 1 items)"),
        ("@type integer", "number | null", "integer | null"),
        ('@TJS-type "integer"', "number", "integer"),
        ("@nullable", "string", "string | null"),
        ("@nullable", "Id", "Id | null"),
        ("@nullable", "number | null", "number | null"),
        ("@nullable false", "string", "string"),
        ("@items.type integer @items.minimum 0", "number[]", "(integer (>= 0))[]"),
        ("@TJS-items.maxLength 3", "string[] | null", "(string (length <= 3))[] | null"),
        ("@items type integer", "number[]", "integer[]"),
        ('@items {"type": "integer", "title": "N"}', "number[]", "integer[]"),
        ("@items.items.type integer", "number[][]", "integer[][]"),
        ("@TJS-type number", "number", "number"),
        ("@type string", '"a" | "b"', '"a" | "b"'),
        ("@type {Date}", "Lid", "Lid"),
        ("@TJS-examples [1] @title A", "number", "number"),
    ],
)
def test_applied(tags, written, meant):
    assert tagged(tags, written) == (meant, ())


@pytest.mark.parametrize(
    ("tags", "written", "notice"),
    [
        ("@TJS-multipleOf 2", "number", "@TJS-multipleOf on T.f is not enforced"),
        ("@TJS-type string", "number", "@TJS-type on T.f is not enforced"),
        ("@TJS-minimun 2", "number", "@TJS-minimun on T.f is not enforced"),
        ("@enum [1, 2]", "number", "@enum on T.f is not enforced"),
        ("@ignore", "number", "@ignore on T.f is not enforced"),
        ("@$ref other.json", "number", "@$ref on T.f is not enforced"),
        ("@contains.type integer", "number[]", "@contains.type on T.f is not enforced"),
        ("@items [1]", "number[]", "@items on T.f is not enforced"),
        ("@items.multipleOf 2", "number[]", "@multipleOf on the items of T.f is not enforced"),
        ("@items.type integer", "number", "@items.type does not apply to the type of T.f"),
        ("@TJS-minimum 1", "string", "@TJS-minimum does not apply to the type of T.f"),
    ],
)
def test_named_in_a_notice(tags, written, notice):
    assert tagged(tags, written) == (written, (f"schema.ts:1: {notice}",))


def test_a_tag_on_an_interface_is_named_in_a_notice():
    found = support.resolved("/** @additionalProperties false */ export interface T { a: 1 }")
    assert found.notices == ("schema.ts:1: @additionalProperties on T is not enforced",)


def test_the_models_enforce_the_tags_of_items():
    module = support.build("/** @items.type integer @nullable */ export type T = number[]")
    assert [support.verdict(module, "T", each) for each in ([1], [1.5])] == ["[1]", None]
    assert support.verdict(module, "T", None) == "null"
