from tests import support

PART = """export interface Part {
  content:
    | { kind: "data"; value: Date }
    | { kind: "text"; value: string }
    | { kind: "url"; value: string };
  size: number;
}
export interface Piece extends Part {}
"""


def test_an_exclusion_says_that_it_also_takes_the_field_from_other_arms():
    (notice,) = support.resolved(PART, exclude=["Part.content.value", "Part.size"]).notices
    assert "Part.content.value takes that field from 3 arms" in notice
    assert "(schema.ts:3, schema.ts:4, schema.ts:5)" in notice


def test_the_override_that_it_advises_keeps_the_field():
    models = support.build(PART, overrides={"Part.content.value": "string"})
    part = models.Part.model_validate({"content": {"kind": "text", "value": "hi"}, "size": 1})
    assert part.content.value == "hi"
