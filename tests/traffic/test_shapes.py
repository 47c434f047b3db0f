"""The compiled checks against two oracles: the compiler's labels, and `model.values`."""

import pytest
from hypothesis import given, settings

from codegen.model import values
from codegen.model.types import Ref
from codegen.traffic.checks import containers
from codegen.traffic.checks.shapes import Refinements, Shapes
from codegen.traffic.findings import Finding
from tests import drawing, support


def checker(schema):
    shapes = Shapes(schema, Refinements())
    return lambda name, value: shapes.check_of(Ref(name))(value)


def explain(text, value):
    remarks = checker(support.schema(text))("T", value)
    return [f"{Finding(1, None, remark).path}: {remark.message}" for remark in remarks]


@pytest.mark.parametrize("revision", support.RELEASES)
def test_the_labelled_wire_values(revision):
    check, cases = checker(support.builtin(revision)), support.wire_cases(revision)
    assert {case["valid"] for case in cases} == {True, False}
    assert [
        case for case in cases if case["valid"] == bool(check(case["type"], case["value"]))
    ] == []


def verdicts_on_drawn_values(draw_type):
    """Hold the checks to the oracle. `draw_type` returns a schema and a name in it."""
    verdicts = set()

    @settings(max_examples=30 * drawing.ROUNDS)
    @given(drawing.CHOICES)
    def compare(rng):
        schema, name = draw_type(rng)
        check = checker(schema)
        for value in drawing.values_near(rng, schema, name, 3):
            is_valid = values.accepts(schema, Ref(name), value)
            assert (not check(name, value)) == is_valid, (name, value)
            verdicts.add(is_valid)

    compare()
    return verdicts


def test_drawn_values_of_the_newest_release():
    schema = support.builtin(support.RELEASES[-1])
    names = list(schema.declarations)
    assert verdicts_on_drawn_values(lambda rng: (schema, rng.choice(names))) == {True, False}


def test_drawn_values_of_drawn_schemas():
    found = verdicts_on_drawn_values(lambda rng: (support.schema(drawing.schema_text(rng)), "T"))
    assert found == {True, False}


LIMITED = """export interface T {
    /** @exclusiveMinimum 0
     * @maximum 9
     * @TJS-type integer */
    n?: number;
    /** @minLength 2
     * @maxLength 3
     * @pattern ^a */
    s?: string;
    /** @minItems 1
     * @maxItems 2 */
    a?: 1[];
}"""


def test_limits_are_exact():
    schema = support.schema(LIMITED)
    check = checker(schema)
    numbers = [{"n": n} for n in (0, 1, 1.0, 1.5, 9, 10, True)]
    strings = [{"s": s} for s in ("a", "ab", "abc", "abcd", "ba")]
    arrays = [{"a": a} for a in ([], [1], [1, 1.0], [1, 1, 1], [True])]
    for value in numbers + strings + arrays:
        assert (not check("T", value)) == values.accepts(schema, Ref("T"), value), value
    assert explain(LIMITED, {"n": float("inf"), "a": []}) == [
        "$.n: expected an integer > 0 and <= 9, found Infinity",
        "$.a: expected at least 1 items, found 0",
    ]


TAGGED = 'export type T = { kind: "a"; x: number } | { kind: "b"; y: string } | null'
UNTAGGED = "export type T = { uri: string; text: string } | { uri: string; blob: string }"


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        (TAGGED, {"kind": "b", "y": 1}, "$.y: expected a string, found 1"),
        (TAGGED, {"kind": "c"}, '$.kind: expected "a" or "b", found "c"'),
        (TAGGED, {"kind": []}, '$.kind: expected "a" or "b", found an array'),
        (TAGGED, {}, '$.kind: the required key kind is missing; expected "a" or "b"'),
        (TAGGED, 7, "$: expected an object or null, found 7"),
        (UNTAGGED, {"uri": "u", "blob": 1}, "$.blob: expected a string, found 1"),
        ('export type T = "a" | "b" | string', 1, "$: expected a string, found 1"),
        ('export type T = "a" | "b"', "c", '$: expected "a" or "b", found "c"'),
    ],
)
def test_a_union_reports_on_the_arm_that_was_meant(text, value, expected):
    assert explain(text, value) == [expected]


def test_every_bad_item_is_reported_up_to_a_limit():
    text = "export type T = string[][]"
    assert len(explain(text, [[1, "", 2]])) == 2
    assert len(explain(text, [[1] * 500] * 20)) == containers.MOST_REMARKS
