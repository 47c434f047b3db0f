"""Validation is the wire; the constructor is Python."""

import copy
import inspect
import json
import pickle

import pytest
from mcp_models import v2025_11_25 as older
from mcp_models import v2026_07_28 as m
from pydantic import AnyUrl, BaseModel, Field, ValidationError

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


def test_a_misspelt_keyword_or_attribute_is_refused():
    with pytest.raises(TypeError, match="did you mean 'mime_type'"):
        m.Icon(src="x", mime_typ="y")
    for name in ("mimeType", "mime_typ"):
        with pytest.raises(AttributeError, match="did you mean 'mime_type'"):
            setattr(m.Icon(src="x"), name, "y")


def test_the_constructor_takes_a_wire_name_but_not_both_names():
    assert m.Icon(src="x", mimeType="y") == m.Icon(src="x", mime_type="y")
    assert m.TextContent(text="x", _meta={"k": 1}).meta == {"k": 1}
    with pytest.raises(ValueError, match="mime_type is given under both"):
        m.Icon(src="x", mimeType="y", mime_type="z")
    with pytest.raises(ValueError, match="write 'mimeType'"):
        m.Tool(name="n", inputSchema={"type": "object"}, icons=[{"src": "s", "mime_type": "a"}])


def test_a_url_stands_for_its_text_in_python_but_not_on_the_wire():
    url = AnyUrl("file:///tea")
    made = m.Resource(name="n", uri=url)
    made.icons = [m.Icon(src=url)]
    made.icons[0].src = AnyUrl("file:///pot")
    assert (made.uri, made.icons[0].src) == ("file:///tea", "file:///pot")
    wanted = m.SubscriptionFilter(resource_subscriptions=["a:b", url])
    assert wanted.resource_subscriptions == ["a:b", "file:///tea"]
    with pytest.raises(ValidationError, match="name"):
        m.Resource(name=1, uri=url)
    with pytest.raises(ValidationError):
        m.Icon.model_validate({"src": url})


def test_the_signature_has_the_keywords_also_before_first_use():
    model = support.build("export interface T { kind: 'a'; mimeType: string; $n?: unknown }").T
    before = inspect.signature(model)
    assert {name: each.default for name, each in before.parameters.items()} == {
        "kind": "a",
        "mime_type": inspect.Parameter.empty,
        "n": None,
    }
    model(mime_type="x")
    model.model_rebuild(force=True)
    assert inspect.signature(model) == before

    class Named(model):
        def __init__(self, name):
            super().__init__(mime_type=name)

    assert list(inspect.signature(Named).parameters) == ["name"]


def test_a_model_is_made_again_from_its_dict():
    for more in ({}, {"structured_content": None}, {"structured_content": [1]}):
        result = m.CallToolResult(result_type="complete", content=[], **more)
        assert m.CallToolResult(**dict(result)) == result


def test_a_users_model_is_dumped_under_its_aliases():
    class Reading(BaseModel):
        temp_c: int = Field(alias="tempC")

    params = older.CallToolRequestParams(name="n", arguments={"now": Reading(tempC=9)})
    for dump in (params.model_dump(), json.loads(params.model_dump_json())):
        assert dump["arguments"] == {"now": {"tempC": 9}}
    assert params.model_dump(by_alias=False)["arguments"] == {"now": {"temp_c": 9}}


def test_isinstance_works_for_a_union_of_classes():
    text = m.TextContent(text="a")
    assert isinstance(text, m.ContentBlock)
    assert isinstance(text, m.ContentBlock | None)
    assert not isinstance(m.Icon(src="s"), m.ContentBlock)
    assert isinstance(m.UntitledSingleSelectEnumSchema(enum=[]), m.PrimitiveSchemaDefinition)
    assert issubclass(m.CallToolRequest, m.ClientRequest)


def test_a_field_named_get_is_not_hidden_by_the_method():
    module = support.build("export interface T { _meta: { get: string }; aSchema: { a?: 1 } }")
    made = module.T(meta={"get": "x"}, a_schema={"a": 1})
    assert (made.meta.get, made.a_schema.get("a")) == ("x", 1)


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


@pytest.mark.parametrize(
    ("model", "name", "hint"),
    [
        (m.TextContent(text="a"), "_meta", "did you mean 'meta'"),
        (support.models("2024-11-05").TextContent(text="a"), "_meta", "with_extra"),
        (m.TextContent(text="a").with_extra({"_trace": 1}), "_trace", "with_extra"),
    ],
)
def test_a_key_with_an_underscore_is_no_private_attribute(model, name, hint):
    with pytest.raises(AttributeError, match=hint):
        setattr(model, name, {"trace": 2})
    model._cache = 1
    assert model._cache == 1


def test_copying_and_constructing_take_a_wire_name_as_the_field():
    result = m.CallToolResult(result_type="complete", content=[], is_error=True)
    copied = result.model_copy(update={"isError": False, "vendorKey": 1})
    assert copied.model_dump_json().endswith('"content":[],"isError":false,"vendorKey":1}')
    with pytest.raises(ValueError, match="is_error is given under both"):
        result.model_copy(update={"isError": False, "is_error": True})
    made = m.JSONRPCRequest.model_construct(id=1, method="m")
    assert made.model_dump() == {"jsonrpc": "2.0", "id": 1, "method": "m"}


def test_a_dict_that_holds_a_python_name_is_refused():
    tool = older.Tool(name="n", input_schema={"type": "object"})
    with pytest.raises(ValueError, match="write 'destructiveHint'"):
        older.Tool(
            name="n", input_schema=tool.input_schema, annotations={"destructive_hint": False}
        )
    with pytest.raises(ValueError, match="write 'mimeType'"):
        tool.icons = [{"src": "s", "mime_type": "a/b"}]
    assert tool.icons is None
    block = {"type": "resource", "resource": {"uri": "u", "text": "t", "meta": {}}}
    with pytest.raises(ValueError, match="write '_meta'"):
        older.CallToolResult(content=[block])
    # These cannot have been meant as the field.
    tool.icons = [{"src": "s", "mime_type": 5}, {"src": "s", "mimeType": "a", "mime_type": "b"}]
    assert [icon.model_extra["mime_type"] for icon in tool.icons] == [5, "b"]


def test_the_builders_and_with_extra_refuse_python_names_too():
    sampling = {"messages": [], "maxTokens": 1, "system_prompt": "Be brief."}
    with pytest.raises(ValueError, match="write 'systemPrompt'"), pytest.warns(DeprecationWarning):
        older.build_message("sampling/createMessage", sampling, id=1)
    with pytest.raises(ValueError, match="write '_meta'"):
        older.build_response(1, {"meta": {}})
    with pytest.raises(ValueError, match="write 'progressToken'"):
        older.CallToolRequestParams(name="n").with_extra({"_meta": {"progress_token": 1}})


def test_a_peers_key_that_is_named_like_a_field_can_be_relayed():
    params = older.CallToolRequestParams.model_validate({"name": "n", "meta": {}})
    built = older.build_message("tools/call", params, id=1)
    assert built.params.model_dump() == {"name": "n", "meta": {}}


def test_an_unknown_key_never_hides_a_field():
    result = older.CallToolResult.model_validate({"content": [], "isError": True, "is_error": 0})
    assert dict(result)["is_error"] is result.is_error is True


@pytest.mark.parametrize("key", ["structuredContent", "vendorKey"])
def test_nan_is_never_written_as_null(key):
    text = f'{{"resultType":"complete","content":[],"{key}":{{"n":[NaN,Infinity]}}}}'
    result = m.CallToolResult.model_validate_json(text)
    assert result.model_dump_json() == text
    assert json.dumps(result.model_dump(mode="json"), separators=(",", ":")) == text
    assert "null" not in m.JSONRPCResultResponse(id=1, result=result).model_dump_json()


@pytest.mark.parametrize("size", [[2], [2, "cm"], [2, "cm", True, False]])
def test_a_tuple_is_given_as_a_list_also_where_validation_is_strict(size):
    pot = support.build("export interface Pot { size: [number, string?, ...boolean[]] }").Pot
    made = pot(size=size)
    assert made == pot.model_validate({"size": size}, strict=True)
    assert made.model_dump() == {"size": size}
