"""How a value finds its arm, and what reaches the models inside it."""

from types import MappingProxyType
from typing import get_args

import pydantic
import pytest
from hypothesis import given, settings
from mcp_models import unified as u
from mcp_models import v2025_11_25 as older
from mcp_models import v2026_07_28 as m
from pydantic import TypeAdapter, ValidationError

from codegen.model.types import Ref
from tests import drawing, support

TITLED = [{"const": "a", "title": "A"}]
FIELDS = TypeAdapter(m.PrimitiveSchemaDefinition)


def read(*contents):
    keys = {"resultType": "complete", "ttlMs": 0, "cacheScope": "public"}
    return {**keys, "contents": list(contents)}


@pytest.mark.parametrize(
    ("value", "arm"),
    [
        ({"type": "string"}, m.StringSchema),
        ({"type": "integer"}, m.NumberSchema),
        ({"type": "string", "enum": []}, m.UntitledSingleSelectEnumSchema),
        ({"type": "string", "enum": [], "enumNames": []}, m.LegacyTitledEnumSchema),
        ({"type": "string", "enum": [], "enumNames": 5}, m.UntitledSingleSelectEnumSchema),
        ({"type": "string", "enum": [], "enumNames": None}, m.UntitledSingleSelectEnumSchema),
        ({"type": "string", "enum": 5}, m.StringSchema),
        ({"type": "string", "oneOf": TITLED}, m.TitledSingleSelectEnumSchema),
        ({"type": "array", "items": {"anyOf": TITLED}}, m.TitledMultiSelectEnumSchema),
    ],
)
def test_the_valid_arm_that_declares_most_keys_wins(value, arm):
    made = FIELDS.validate_python(value)
    assert (type(made), FIELDS.dump_python(made)) == (arm, value)
    assert FIELDS.validate_python(made) is made


@pytest.mark.parametrize(
    ("union", "value", "arm"),
    [
        (m.JSONRPCMessage, {"jsonrpc": "2.0", "method": "x", "id": 1}, m.JSONRPCRequest),
        (older.ServerResult, {"tools": []}, older.ListToolsResult),
        (older.ServerResult, {"x": 1}, older.Result),
    ],
)
def test_keys_choose_where_there_is_no_tag(union, value, arm):
    assert type(TypeAdapter(union).validate_python(value)) is arm


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ContentBlock", {"type": "text"}),
        ("ContentBlock", {"type": "nope"}),
        ("PrimitiveSchemaDefinition", {"type": "nope"}),
        ("PrimitiveSchemaDefinition", {"type": []}),
        ("PrimitiveSchemaDefinition", {"type": "boolean", "default": 1}),
        ("InputResponse", 5),
        ("JSONValue", {"a": [{"b": b"bytes"}]}),
    ],
)
def test_a_union_reports_one_error(name, value):
    with pytest.raises(ValidationError) as caught:
        TypeAdapter(getattr(m, name)).validate_python(value)
    assert caught.value.error_count() == 1


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("revision", ["2025-06-18", "2025-11-25", "2026-07-28"])
@settings(max_examples=300)
@given(rng=drawing.CHOICES)
def test_every_union_takes_the_instances_that_it_makes(revision, rng):
    schema = support.builtin(revision)
    name = rng.choice(list(schema.declarations))
    checker = support.adapter(support.models(revision), name)
    made = checker.validate_python(drawing.value_of(rng, schema, Ref(name)))
    assert checker.validate_python(made) == made
    if isinstance(made, pydantic.BaseModel):
        fields = made.model_fields_set & type(made).model_fields.keys()
        again = type(made)(**{field: getattr(made, field) for field in fields})
        assert again.model_dump() == made.model_dump(exclude=set(made.model_extra))


def test_subclasses_of_json_types_find_their_arm():
    class Text(str):
        pass

    class Table(dict):
        pass

    value = Table(k=[Text("a"), True, 1, 1.5, None])
    assert support.canonical(TypeAdapter(m.JSONValue).validate_python(value)) == (
        '{"k": ["a", true, 1, 1.5, null]}'
    )


SHAPES = [{"text": "t"}, {"text": "t", "blob": "b"}, {"text": 5, "blob": "b"}]
WITH_NULL = {"text": "t", "blob": "b", "_meta": None}


@pytest.mark.parametrize("keys", [*SHAPES, WITH_NULL])
def test_forbidding_extra_keys_reaches_the_arms(keys):
    with pytest.raises(ValidationError, match="vendorKey"):
        m.ReadResourceResult.model_validate(
            read({"uri": "u", "vendorKey": 1, **keys}), extra="forbid"
        )


@pytest.mark.parametrize("keys", [*SHAPES, WITH_NULL])
def test_validating_by_name_reaches_the_arms(keys):
    value = read({"uri": "u", "mime_type": "a/b", **keys})
    assert m.ReadResourceResult.model_validate(value, by_name=True).contents[0].mime_type == "a/b"


@pytest.mark.parametrize(
    ("union", "value", "arm"),
    [
        (
            m.PrimitiveSchemaDefinition,
            {"type": "string", "one_of": TITLED},
            m.TitledSingleSelectEnumSchema,
        ),
        (m.EnumSchema, {"type": "string", "enum": [], "enum_names": []}, m.LegacyTitledEnumSchema),
    ],
)
def test_a_python_name_picks_its_arm_only_when_validating_by_name(union, value, arm):
    checker = TypeAdapter(union)
    made = checker.validate_python(value, by_name=True)
    assert (type(made), made.model_extra) == (arm, {})
    assert checker.validate_python(value).model_dump() == value


def test_the_context_reaches_every_model(cli):
    base = "import pydantic\nclass Seen(pydantic.BaseModel):\n    def model_post_init(self, seen):\n        seen.append(type(self).__name__)"
    support.write("pkg/base.py", base)
    support.write("pyproject.toml", '[tool.mcp-typegen]\nbase-class = ".base.Seen"')
    support.write(
        "t.ts",
        "export interface T { u: (A | B)[]; [key: `x-${string}`]: A }"
        "interface A { a: 1; c?: C } interface B { b: 1 } interface C { n?: 1 }",
    )
    assert cli("generate", "t.ts", "--out", "pkg").code == 0
    seen, value = [], {"u": [{"b": 1}, {"a": 1, "b": 1, "c": {}}], "x-k": {"a": 1}}
    support.load("pkg").revision("t").T.model_validate(value, context=seen)
    assert seen == ["B", "C", "A", "A", "T"]


@pytest.mark.parametrize(
    "field", [{"type": "string", "enum": []}, {"type": "string", "enum": [], "x": None}]
)
def test_one_dict_given_twice_makes_two_models(field):
    schema = {"type": "object", "properties": {"a": field, "b": field}}
    both = {"message": "m", "requestedSchema": schema, "url": "u", "mode": "form"}
    made = TypeAdapter(m.ElicitRequestParams).validate_python(both).requested_schema.properties
    assert made["a"] == made["b"]
    assert made["a"] is not made["b"]


def test_arms_that_share_a_recursive_field_do_not_multiply_the_work():
    """Trying each arm at each of these levels would never end."""
    module = support.build(
        "export type T = { next?: T; a?: 1; n?: 1 } | { next?: T; b?: 1; n?: 1 }"
    )
    bad, lenient = {"next": 1}, {"n": None}
    for _ in range(40):
        bad, lenient = {"next": bad}, {"next": lenient}
    assert support.verdict(module, "T", bad) is None
    assert "null" not in support.verdict(module, "T", lenient)


def test_arms_that_overlap_are_any_of_in_json_schema():
    schema = TypeAdapter(m.MultiSelectEnumSchema).json_schema()
    assert [each["$ref"].rpartition("/")[2] for each in schema["anyOf"]] == [
        "UntitledMultiSelectEnumSchema",
        "TitledMultiSelectEnumSchema",
    ]


def test_a_unified_union_of_tagged_classes_is_a_plain_union():
    blocks = (u.TextContent, u.ImageContent, u.AudioContent, u.ResourceLink, u.EmbeddedResource)
    assert get_args(u.ContentBlock) == blocks
    assert u.CallToolRequest in get_args(u.ClientRequest)
    assert u.CallToolResult.model_fields["content"].annotation == list[u.ContentBlock]
    assert u.Tool.model_fields["icons"].annotation == list[u.Icon] | None


def test_a_field_still_picks_one_arm_of_a_plain_union():
    with pytest.raises(ValidationError) as caught:
        u.CallToolResult.model_validate({"content": [{"type": "text"}] * 100})
    assert [each["loc"] for each in caught.value.errors()] == [("content", 0, "text", "text")]


def test_a_quoted_field_counts_under_its_wire_name():
    module = support.build(
        "export type T = A | B; interface A { a?: 1 } interface B { a?: 1; nextOne: T | null }"
    )
    made = TypeAdapter(module.T).validate_python({"nextOne": {"nextOne": None}})
    assert type(made) is type(made.next_one) is module.B


def test_a_recursive_alias_may_be_an_arm_of_a_union_inside_itself():
    module = support.build("export type T = { a: 1 } | null | (T | string)[]")
    value = [{"a": 1}, "x", None, [["y"]]]
    assert support.verdict(module, "T", value) == support.canonical(value)
    assert support.verdict(module, "T", "x") is support.verdict(module, "T", [[1]]) is None


def test_one_arms_wire_name_may_be_the_python_name_of_anothers_field():
    text = """
        export type Either = { mimeType: string } | { mime_type: number } | { mimeType: 1; a: 1 };
    """
    module = support.build(support.schema(text))
    for value in ({"mimeType": "a"}, {"mime_type": 1}, {"mime_type": 1, "mimeType": None}):
        assert support.verdict(module, "Either", value) == support.canonical(value)


def test_a_unified_constructor_reads_the_tag_of_a_model_or_of_any_mapping():
    block = u.TextContent(text="a")
    given = [block, block.model_dump(), MappingProxyType(block.model_dump())]
    assert u.CallToolResult(content=given).content == [block] * 3
    for bad in (5, u.Icon(src="s"), {"type": ["text"]}):
        with pytest.raises(ValidationError, match="as its 'type'"):
            u.CallToolResult(content=[bad])


def test_each_field_keeps_its_own_order_of_arms():
    module = support.build(
        "export interface T { one: A | B; two: B | A } interface A { a?: 1 } interface B { b?: 1 }"
    )
    made = module.T.model_validate({"one": {}, "two": {}})
    assert (type(made.one), type(made.two)) == (module.A, module.B)
