"""Validation is the wire; the constructor is Python."""

import copy
import pickle

import pytest
from mcp_models import v2025_11_25 as older
from mcp_models import v2026_07_28 as m
from pydantic import TypeAdapter, ValidationError

from tests import support


def test_the_constructor_takes_python_names_and_fills_in_tags():
    made = m.ImageContent(data="x", mime_type="image/png", meta={"k": None})
    assert made.model_dump() == {
        "type": "image",
        "data": "x",
        "mimeType": "image/png",
        "_meta": {"k": None},
    }
    assert m.TextContent.model_construct(text="hi").model_dump() == {"type": "text", "text": "hi"}
    assert m.EmptyResult is m.Result


@pytest.mark.parametrize("keyword", ["mimeType", "mime_typ"])
def test_a_misspelt_keyword_or_attribute_is_refused(keyword):
    with pytest.raises(TypeError, match="did you mean 'mime_type'"):
        m.Icon(src="x", **{keyword: "y"})
    with pytest.raises(AttributeError, match="did you mean 'mime_type'"):
        setattr(m.Icon(src="x"), keyword, "y")


@pytest.mark.parametrize(
    "value",
    [
        {"text": "hi"},
        {"type": "text", "text": b"hi"},
        {"type": "text", "text": "", "annotations": {"priority": float("nan")}},
    ],
)
def test_validation_demands_tags_and_converts_nothing(value):
    with pytest.raises(ValidationError):
        m.TextContent.model_validate(value)


def test_assignment_is_validated_and_leaves_unknown_keys_alone():
    icon = m.Icon.model_validate({"src": "x", "mimeType": "a", "mime_type": 1})
    icon.src = "y"
    with pytest.raises(ValidationError):
        icon.src = 1
    assert icon.model_dump() == {"src": "y", "mimeType": "a", "mime_type": 1}


def test_null_reads_as_absent_only_where_it_is_not_a_value():
    base = {"resultType": "complete", "content": []}
    null = m.CallToolResult.model_validate({**base, "isError": None, "structuredContent": None})
    absent = m.CallToolResult.model_validate({**base, "structured_content": None})
    assert null.model_dump() == {**base, "structuredContent": None}
    assert null.structured_content is absent.structured_content is None
    assert [each.has_field("structured_content") for each in (null, absent)] == [True, False]
    assert not null.has_field("is_error")
    assert "ABSENT" not in repr(absent) + repr(dict(absent))
    absent.structured_content = None
    assert absent.model_dump()["structuredContent"] is None


def test_with_extra_returns_a_checked_copy():
    plain = m.ToolInputSchema()
    assert plain.with_extra({"properties": {}}).model_dump() == {"type": "object", "properties": {}}
    assert plain.model_dump() == {"type": "object"}
    with pytest.raises(ValueError, match="set the field 'schema_'"):
        plain.with_extra({"$schema": "x"})
    typed = support.build("export interface T { n: number; [k: string]: number }").T(n=1)
    with pytest.raises(ValidationError):
        typed.with_extra({"k": "x"})


def test_a_subclass_dumps_whole_wherever_it_is_held():
    class Mine(older.TextContent):
        note: str

    result = older.CallToolResult(content=[Mine(text="a", note="b")])
    content = [{"type": "text", "text": "a", "note": "b"}]
    assert older.JSONRPCResultResponse(id=1, result=result).model_dump()["result"] == {
        "content": content
    }
    assert isinstance(older.ListToolsResult(tools=[]), older.PaginatedResult)


def test_a_tagged_union_reports_one_error():
    for name, value in [
        ("ContentBlock", {"type": "text"}),
        ("ContentBlock", {"type": "nope"}),
        ("PrimitiveSchemaDefinition", {"type": "nope"}),
        ("PrimitiveSchemaDefinition", {"type": "boolean", "default": 1}),
    ]:
        with pytest.raises(ValidationError) as caught:
            TypeAdapter(getattr(m, name)).validate_python(value)
        assert caught.value.error_count() == 1


@pytest.mark.parametrize(
    ("union", "value", "arm"),
    [
        (m.PrimitiveSchemaDefinition, {"type": "string"}, m.StringSchema),
        (
            m.PrimitiveSchemaDefinition,
            {"type": "string", "enum": []},
            m.UntitledSingleSelectEnumSchema,
        ),
        (
            m.PrimitiveSchemaDefinition,
            {"type": "string", "enum": [], "enumNames": []},
            m.LegacyTitledEnumSchema,
        ),
        (m.JSONRPCMessage, {"jsonrpc": "2.0", "method": "x", "id": 1}, m.JSONRPCRequest),
        (older.ServerResult, {"tools": []}, older.ListToolsResult),
        (older.ServerResult, {"x": 1}, older.Result),
    ],
)
def test_otherwise_the_arm_that_declares_most_keys_wins(union, value, arm):
    assert type(TypeAdapter(union).validate_python(value)) is arm


def test_copies_and_pickles_are_equal():
    error = m.Error.model_validate({"code": 1, "message": "x", "other": [None]})
    for twin in (copy.deepcopy(error), copy.copy(error), pickle.loads(pickle.dumps(error))):
        assert (
            twin == error != m.Error(code=1, message="x", data=None).with_extra({"other": [None]})
        )
        assert twin.model_dump() == {"code": 1, "message": "x", "other": [None]}


@pytest.mark.parametrize("mode", ["validation", "serialization"])
@pytest.mark.filterwarnings("error")
def test_every_model_has_a_json_schema(mode):
    classes = [c for name in m.__all__ if hasattr(c := getattr(m, name), "model_json_schema")]
    assert len(classes) > 140
    assert all(each.model_json_schema(mode=mode) for each in classes)
    assert m.TextContent.model_json_schema(mode=mode)["required"] == ["type", "text"]
    assert m.ClientCapabilities.model_json_schema(mode=mode)["properties"]["roots"]["deprecated"]


def test_a_model_at_the_head_of_a_long_chain_builds():
    chain = "".join(f"export interface A{n} {{ next?: A{n + 1} }}" for n in range(120))
    module = support.build(chain + "interface A120 { end: 1 }")
    script = f"import sys; sys.path.insert(0, {module.__path__[0] + '/../..'!r}); import {module.__name__} as m; print(m.A0.model_validate({{'next': {{}}}}).model_dump())"
    assert support.python("-c", script) == (0, "{'next': {}}\n", "")


def test_arms_that_share_a_recursive_field_validate_it_once():
    """Trying each arm at each of these levels would never end."""
    module = support.build(
        "export type T = { next?: T; a?: 1; n?: 1 } | { next?: T; b?: 1; n?: 1 }"
    )
    bad, lenient = {"next": 1}, {"n": None}
    for _ in range(40):
        bad, lenient = {"next": bad}, {"next": lenient}
    assert support.verdict(module, "T", bad) is None
    assert "null" not in support.verdict(module, "T", lenient)
