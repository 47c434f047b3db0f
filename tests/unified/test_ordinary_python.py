"""The unified classes behave as someone who knows Pydantic expects.

`test_vendoring.py` also runs this file on the oldest Pydantic that the package supports.
"""

import base64
import collections
import json
from datetime import UTC, datetime

import pytest
from mcp_models import unified as mcp
from mcp_models import v2025_11_25 as exact
from mcp_models.unified.extensions import ui
from pydantic import (
    AliasChoices,
    AnyUrl,
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    field_serializer,
    field_validator,
    model_validator,
)

OLD, NEW = "2025-11-25", "2026-07-28"
PNG = b"\x89PNG\r\n"
OBJECT = {"type": "object"}


def sent(result, revision=OLD, **options):
    return json.loads(mcp.encode_response(1, result, revision=revision, **options))["result"]


class Stored(BaseModel):
    result: mcp.CallToolResult


def failed_call():
    info = mcp.Implementation(name="n", version="1", website_url="file:///w")
    return mcp.CallToolResult(
        content=[mcp.ImageContent(data="AA==", mime_type="image/png", meta={"a_b": 1})],
        is_error=True,
        meta=mcp.ResultMetaObject(server_info=info),
    )


@pytest.mark.parametrize("by_alias", [True, False])
def test_a_stored_result_comes_back_whole_under_either_kind_of_name(by_alias):
    result = failed_call()
    stored, text = result.model_dump(by_alias=by_alias), result.model_dump_json(by_alias=by_alias)
    assert ("is_error" in stored, "isError" in stored) == (not by_alias, by_alias)
    assert mcp.CallToolResult.model_validate(stored) == result
    assert mcp.CallToolResult.model_validate_json(text) == result
    assert TypeAdapter(mcp.ServerResult).validate_python(stored) == result
    assert (
        Stored.model_validate(Stored(result=result).model_dump(by_alias=by_alias)).result == result
    )


def test_a_dict_in_a_constructor_takes_python_names_at_any_depth():
    link = {"type": "resource_link", "name": "n", "uri": "file:///u"}
    given = {**link, "icons": [{"src": "s", "mime_type": "t"}]}
    result = mcp.CallToolResult(content=[given])
    assert sent(result)["content"] == [{**link, "icons": [{"src": "s", "mimeType": "t"}]}]
    form = {"type": "object", "properties": {}}
    request = mcp.ElicitRequest(params={"message": "?", "requested_schema": form})
    assert request.model_dump()["params"] == {"message": "?", "requestedSchema": form}


@pytest.mark.parametrize("first", ["isError", "is_error"])
def test_the_wire_name_wins(first):
    both = {first: None} | {"content": [], "isError": True, "is_error": False}
    assert mcp.CallToolResult.model_validate(both).is_error is True
    assert mcp.CallToolResult.model_validate_json(json.dumps(both)).is_error is True


def test_by_name_false_takes_wire_names_only_even_where_the_arms_of_a_union_overlap():
    data = {"content": [], "is_error": True}
    for made in (
        mcp.CallToolResult.model_validate(data, by_name=False),
        TypeAdapter(mcp.ServerResult).validate_python(data, by_name=False),
    ):
        assert (made.is_error, made.model_extra) == (None, {"is_error": True})
    assert exact.CallToolResult.model_validate(data).is_error is None


def test_meta_and_json_schemas_hold_wire_keys_only():
    params = mcp.RequestParams.model_validate({"meta": {"progress_token": 1}})
    assert (params.meta.progress_token, dict(params.meta)) == (None, {"progress_token": 1})
    assert mcp.StringSchema.model_validate({"type": "string", "min_length": 1}).min_length is None
    with pytest.raises(ValueError, match="write 'progressToken'"):
        mcp.ListToolsRequest(params={"meta": {"progress_token": 1}})
    form = {"type": "object", "properties": {"a": {"type": "string", "min_length": 1}}}
    with pytest.raises(ValueError, match="write 'minLength'"):
        mcp.ElicitRequestFormParams(message="?", requested_schema=form)
    assert failed_call().model_dump(by_alias=False)["meta"] == failed_call().model_dump()["_meta"]


def test_a_peers_key_that_looks_like_a_python_name_never_hides_the_field():
    block = {"type": "image", "data": "", "mimeType": "image/png", "mime_type": "text/html"}
    wire = {"content": [block], "isError": True, "is_error": False, "structured_content": 1}
    result = mcp.parse_result("tools/call", wire, revision=OLD)
    by_name = {"content": [{"type": "image", "data": "", "mime_type": "image/png"}]}
    assert result.model_dump(by_alias=False) == by_name | {"is_error": True}
    assert json.loads(result.model_dump_json(by_alias=False)) == by_name | {"is_error": True}
    result.content = result.content
    assert result.model_dump() == wire


def test_a_subclasss_own_fields_are_lax_and_the_inherited_ones_are_not():
    class Timed(mcp.TextContent):
        times: list[datetime]
        count: int = 0

    block = Timed(text="a", times=[datetime(2030, 1, 1, tzinfo=UTC)], count="3")
    assert (Timed.model_validate(block.model_dump(mode="json")), block.count) == (block, 3)
    block.count = "4"
    assert block.count == 4
    for model in (Timed, mcp.TextContent):
        with pytest.raises(ValidationError, match="valid string"):
            model.model_validate({"type": "text", "text": b"a", "times": []})
    with pytest.raises(ValidationError):
        mcp.CallToolResult(content=[], is_error="yes")
    with pytest.raises(ValidationError):
        mcp.Icon(src="s", sizes=[b"any"])


def test_a_subclasss_field_is_given_by_its_validation_alias_too():
    class Sized(mcp.Icon):
        width: int = Field(validation_alias="w")
        height: int = Field(validation_alias=AliasChoices("h", "tall"))

    assert Sized(src="s", w=1, tall=2) == Sized(src="s", width=1, height=2)


def test_a_tools_schemas_are_plain_dicts():
    schema = {"properties": {"tea": {"type": "string"}}, "type": "object"}
    tool = mcp.Tool(name="n", input_schema=schema, output_schema=mcp.ToolOutputSchema(type="array"))
    assert json.dumps([tool.input_schema, tool.output_schema]) == json.dumps(
        [schema, {"type": "array"}]
    )
    assert mcp.Tool(name="n", input_schema={}).input_schema == {}
    listed = mcp.ListToolsResult(tools=[{"name": "n", "input_schema": mcp.ToolInputSchema()}])
    assert listed.tools[0].input_schema == OBJECT
    assert mcp.ToolInputSchema()["type"] == "object"


@pytest.mark.parametrize("revision", mcp.REVISIONS)
def test_a_tools_schemas_are_checked_when_they_are_read_or_written(revision):
    result = mcp.ListToolsResult(tools=[mcp.Tool(name="n", input_schema=OBJECT)])
    wire = sent(result, revision)
    assert mcp.parse_result("tools/list", wire, revision=revision).tools == result.tools
    result.tools[0].input_schema["type"] = wire["tools"][0]["inputSchema"]["type"] = "array"
    with pytest.raises(mcp.ConversionError, match="inputSchema"):
        sent(result, revision)
    with pytest.raises(mcp.ProtocolError, match="inputSchema"):
        mcp.parse_result("tools/list", wire, revision=revision)


def test_meta_unpacks_by_wire_key():
    meta = mcp.RequestMetaObject(progress_token=1).with_extra({"a": None})
    assert dict(meta) == {**meta} == {"progressToken": 1, "a": None}
    assert mcp.RequestMetaObject()
    assert not isinstance(meta, collections.abc.Mapping)


class Traced(mcp.RequestMetaObject):
    trace: str = Field(alias="acme/trace")
    secret: str = Field(exclude=True)

    @field_serializer("trace")
    def shorten(self, trace):
        return trace[:2]


@pytest.mark.parametrize("holder", [mcp.Result(), mcp.TextContent(text="a")], ids=type)
def test_a_meta_of_another_class_is_taken_as_it_serializes(holder):
    meta = Traced(trace="abc", secret="s3")
    constructed = type(holder)(**dict(holder) | {"meta": meta})
    holder = holder.model_copy()
    holder.meta = meta
    assert holder.model_dump()["_meta"] == constructed.model_dump()["_meta"] == {"acme/trace": "ab"}
    assert list(meta.keys()) == ["acme/trace"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_offered_capability_is_true():
    offer = {"logging": {}, "completions": {"depth": 2}, "tasks": {"list": {}}}
    wire = {
        "protocolVersion": OLD,
        "capabilities": offer,
        "serverInfo": {"name": "", "version": ""},
    }
    result = mcp.parse_result("initialize", wire, revision=OLD)
    assert result.capabilities.logging == mcp.ServerCapabilitiesLogging()
    assert result.capabilities.logging and result.capabilities.tasks.list
    assert (result.capabilities, sent(result)) == (mcp.ServerCapabilities(**offer), wire)
    assert mcp.ClientCapabilities(elicitation={"url": {}}).elicitation.url
    assert ui.McpUiHostCapabilities(open_links={}).open_links
    assert mcp.ServerCapabilities(experimental={"a": {}}).experimental == {"a": {}}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("kind", [tuple, collections.deque, collections.UserList])
def test_any_sequence_is_taken_for_a_list(kind):
    block = mcp.TextContent(text="a", annotations={"audience": kind(["user"])})
    assert block.annotations.audience == ["user"]
    result = mcp.CallToolResult(content=kind([block]))
    assert type(result.content) is list
    result.content = kind([block, block])
    assert result.content == [block, block]
    assert mcp.SamplingMessage(role="user", content=kind([block])).content == [block]


def test_a_string_is_no_sequence_and_a_used_iterator_is_never_taken_for_an_empty_one():
    with pytest.raises(ValidationError, match="valid list"):
        mcp.Icon(src="s", sizes="any")
    with pytest.raises(ValidationError):
        mcp.Icon(src=AnyUrl("file:///s"), sizes=iter(["any"]))
    with pytest.raises(ValidationError):
        mcp.Icon(src="s").sizes = iter([1, "any"])


def test_bytes_are_taken_for_data_and_blob_if_they_are_base64():
    encoded = base64.b64encode(PNG)
    assert mcp.ImageContent(data=encoded, mime_type="image/png").data == encoded.decode()
    result = mcp.ReadResourceResult(contents=[{"uri": "file:///u", "blob": encoded}])
    assert result.contents[0].blob == encoded.decode()
    for raw in (PNG, b"plain text"):
        with pytest.raises(ValidationError, match="b64encode"):
            mcp.BlobResourceContents(uri="file:///u", blob=raw)


def test_a_subclass_may_take_any_keyword():
    class Open(mcp.CallToolResult):
        model_config = ConfigDict(extra="allow")

    class Further(Open, frozen=True):
        pass

    class Closed(mcp.CallToolResult, frozen=True):
        pass

    result = Open(content=[], is_error=True, cost=2)
    result.cost, result.currency = 3, "EUR"
    assert sent(result) == {"content": [], "isError": True, "cost": 3, "currency": "EUR"}
    assert Further(content=[], cost=2).cost == 2
    with pytest.raises(TypeError, match="no field 'cost'"):
        Closed(content=[], cost=2)


def test_a_subclass_may_dump_python_names_and_is_still_sent_under_wire_names():
    class Pythonic(mcp.CallToolResult):
        model_config = ConfigDict(serialize_by_alias=False)
        job_id: str = Field("j", alias="jobId")

    result = Pythonic(**dict(failed_call()))
    dumped = result.model_dump()
    assert (dumped["is_error"], dumped["content"][0]["mime_type"]) == (True, "image/png")
    assert json.loads(result.model_dump_json()) == dumped
    assert Pythonic.model_validate(dumped) == result
    assert sent(result, NEW) == sent(failed_call(), NEW) | {"jobId": "j"}


def test_an_assignment_is_validated_and_a_refused_one_changes_nothing():
    result = mcp.CallToolResult(content=[])
    result.content, result.is_error = [{"type": "text", "text": "a"}], True
    with pytest.raises(ValidationError, match=r"for CallToolResult\nis_error\n"):
        result.is_error = "no"
    assert result == mcp.CallToolResult(content=[mcp.TextContent(text="a")], is_error=True)
    assert result.model_fields_set == {"content", "is_error"}


def test_an_assignment_goes_through_all_that_a_subclass_adds():
    class Shouting(mcp.TextContent):
        upper = field_validator("text")(lambda text: text.upper())

    class Short(mcp.TextContent):
        @model_validator(mode="after")
        def is_short(self):
            assert len(self.text) < 3
            return self

    class Stripped(mcp.TextContent, str_strip_whitespace=True):
        pass

    class Frozen(mcp.TextContent, frozen=True):
        pass

    class Unchecked(Shouting, validate_assignment=False):
        pass

    for model, expected in ((Shouting, " ABC"), (Unchecked, " abc"), (Stripped, "abc")):
        block = model(text="a")
        block.text = " abc"
        assert block.text == expected
    for model in (Short, Frozen):
        with pytest.raises(ValidationError):
            model(text="a").text = "abc"


def test_equality_sees_every_field_and_unknown_key_but_no_cached_value():
    result, other = failed_call(), failed_call()
    vars(other)["cached"] = 1
    assert result == other != result.with_extra({"a": 1})
    other.content[0].data = "AQ=="
    assert result != other
    null = mcp.CallToolResult.model_validate({"content": [], "structuredContent": None})
    assert null != mcp.CallToolResult(content=[]) != mcp.Result()
