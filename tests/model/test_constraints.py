"""Every row of the constraint table works in every stage."""

import dataclasses
import json

import jsonschema
import pytest

from codegen.emit import json_schema
from codegen.model import snapshot
from codegen.model.constraints import Constraint, bounds
from codegen.model.types import Array, Number, Ref, String
from codegen.model.values import accepts
from tests import support

WRITTEN = {Number: "number", String: "string", Array: "null[]"}
VALUES = {
    Number: [1, 2, 2.5, 3, 4],
    String: ["a", "ab", "abc"],
    Array: [[], [None] * 2, [None] * 3],
}


def test_each_number_that_a_type_holds_has_a_row():
    rows = {(each.applies_to, each.attribute) for each in Constraint}
    held = {(kind, field.name) for kind in WRITTEN for field in dataclasses.fields(kind)}
    others = {(Number, "integer"), (String, "patterns"), (String, "format"), (Array, "item")}
    assert rows == held - others


@pytest.mark.parametrize("constraint", Constraint, ids=lambda each: each.keyword)
def test_a_tag_means_what_it_does_in_json_schema(constraint):
    kind = constraint.applies_to
    schema = support.schema(f"/** @{constraint.keyword} 2 */ export type T = {WRITTEN[kind]}")
    assert snapshot.loads(snapshot.dumps(schema), "snapshot.json") == schema
    assert json.loads(json_schema.document(schema, {}))["$defs"]["T"][constraint.keyword] == 2
    module, peer = support.build(schema), jsonschema.Draft202012Validator({constraint.keyword: 2})
    expected = [peer.is_valid(value) for value in VALUES[kind]]
    assert set(expected) == {True, False}
    assert [accepts(schema, Ref("T"), value) for value in VALUES[kind]] == expected
    assert [support.verdict(module, "T", value) is not None for value in VALUES[kind]] == expected


def test_an_intersection_keeps_the_stricter_bounds():
    schema = support.schema(
        """/** @minimum 1 @maximum 5 */ type A = number; /** @minimum 2 @maximum 9 */ type B = number;
        export type T = A & B"""
    )
    assert bounds(schema.follow(Ref("T"))) == {Constraint.MINIMUM: 2, Constraint.MAXIMUM: 5}
