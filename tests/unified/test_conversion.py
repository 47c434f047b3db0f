"""Each rule of conversion, with the value and the changes that it gives."""

import copy
import json
import pickle

import jsonschema
import pytest
from mcp_models import unified as mcp

from tests import support

pytestmark = pytest.mark.filterwarnings("ignore::mcp_models.MCPDeprecationWarning")

FIRST, MARCH, JUNE, NOVEMBER, NEW = support.RELEASES
PREFIX = "io.modelcontextprotocol/"
TEXT = {"type": "text", "text": "hi"}
AUDIO = {"type": "audio", "data": "aGk=", "mimeType": "audio/wav"}
TOOL_USE = {"type": "tool_use", "id": "1", "name": "boil", "input": {}}
OBJECT = {"type": "object"}


def converted(model, data, to, **options):
    """Convert JSON of a unified class. Returns the JSON, and each change in a few words."""
    value = getattr(mcp, model).model_validate(data)
    before = copy.deepcopy(value)
    outcome = mcp.convert(value, to=to, **options)
    assert value == before
    assert type(outcome.value).__module__ == f"mcp_models.v{to.replace('-', '_')}._models"
    changes = {f"{c.path} {c.action}{' lossy' if c.lossy else ''}" for c in outcome.changes}
    return outcome.value.model_dump(), changes


def test_keys_of_other_releases_are_dropped_and_vendors_keys_are_kept():
    tool = {"name": "boil", "title": "Boil", "inputSchema": OBJECT, "com.example/a": 1}
    meta = {f"{PREFIX}serverInfo": {"name": "s", "version": "1"}, "com.example/b": 2}
    data = {"tools": [tool], "resultType": "complete", "ttlMs": 5, "_meta": meta}
    assert converted("ListToolsResult", data, MARCH) == (
        {
            "tools": [{"name": "boil", "inputSchema": OBJECT, "com.example/a": 1}],
            "_meta": {"com.example/b": 2},
        },
        {
            "$.resultType dropped",
            "$.ttlMs dropped",
            f'$._meta["{PREFIX}serverInfo"] dropped',
            "$.tools[0].title dropped lossy",
        },
    )


@pytest.mark.parametrize("to", support.RELEASES[:-1])
def test_an_old_peer_sees_the_progress_token_and_no_reserved_key(to):
    params = {"name": "boil", "_meta": {**support.META, "progressToken": 1}}
    data, changes = converted("CallToolRequestParams", params, to)
    assert data == {"name": "boil", "_meta": {"progressToken": 1}}
    assert changes == {f'$._meta["{key}"] dropped' for key in support.META}


def test_a_meta_that_only_held_reserved_keys_goes_with_them():
    meta = {f"{PREFIX}serverInfo": {"name": "s", "version": "1"}}
    assert converted("Result", {"_meta": meta}, JUNE) == (
        {},
        {"$._meta dropped", f'$._meta["{PREFIX}serverInfo"] dropped'},
    )
    assert converted("Result", {"_meta": {}}, JUNE) == ({"_meta": {}}, set())


def test_extensions_and_the_inside_of_a_tools_schema_are_kept():
    capabilities = {"extensions": {"com.example/x": {"on": True}}}
    assert converted("ClientCapabilities", capabilities, FIRST) == (capabilities, set())
    schema = {**OBJECT, "$schema": "s", "$defs": {"a": {}}, "properties": {"_meta": {"title": "t"}}}
    tool = {"name": "boil", "inputSchema": schema}
    for to in support.RELEASES:
        assert converted("Tool", tool, to) == (tool, set())


def test_required_keys_are_filled_from_fill_and_then_from_defaults():
    assert converted(
        "ListToolsResult", {"tools": []}, NEW, fill={"ttlMs": 60, "name": "unused"}
    ) == (
        {"tools": [], "resultType": "complete", "ttlMs": 60, "cacheScope": "private"},
        {"$.resultType filled", "$.ttlMs filled", "$.cacheScope filled"},
    )
    data, _ = converted("Result", {"resultType": "input_required", "requestState": "s"}, NEW)
    assert data["resultType"] == "input_required"


def test_a_filled_object_is_converted_too():
    offered = support.models(NOVEMBER).ClientCapabilities(
        elicitation={"form": {}}, tasks={"list": {}}
    )
    fill = {f"{PREFIX}clientCapabilities": offered, f"{PREFIX}protocolVersion": "ignored"}
    data, changes = converted("PaginatedRequestParams", {}, NEW, fill=fill)
    assert data["_meta"] == {
        f"{PREFIX}protocolVersion": NEW,
        f"{PREFIX}clientCapabilities": {"elicitation": {"form": {}}},
    }
    assert f'$._meta["{PREFIX}clientCapabilities"].tasks dropped lossy' in changes


def test_the_version_in_meta_is_always_the_targets():
    meta = {**support.META, f"{PREFIX}protocolVersion": JUNE}
    assert converted("RequestParams", {"_meta": meta}, NEW) == (
        {"_meta": support.META},
        {f'$._meta["{PREFIX}protocolVersion"] rewritten'},
    )


def test_a_block_that_the_target_lacks_becomes_text():
    annotations = {"priority": 1, "lastModified": "today"}
    link = {"type": "resource_link", "uri": "file:///tea", "name": "tea", "com.example/a": 1}
    content = [{**AUDIO, "annotations": annotations}, link]
    data, changes = converted("CallToolResult", {"content": content}, FIRST)
    assert data["content"] == [
        {
            "type": "text",
            "text": "[Audio (audio/wav) was left out]",
            "annotations": {"priority": 1},
        },
        {"type": "text", "text": "[Resource link: tea] file:///tea", "com.example/a": 1},
    ]
    assert changes == {
        "$.content[0] rewritten lossy",
        "$.content[0].annotations.lastModified dropped lossy",
        "$.content[1] rewritten lossy",
    }
    assert converted("CallToolResult", {"content": [AUDIO]}, MARCH) == ({"content": [AUDIO]}, set())


@pytest.mark.parametrize("value", [[1, 2], "tea", 0, False, None])
def test_structured_content_that_is_no_object_is_wrapped(value):
    result = {"content": [TEXT], "structuredContent": value}
    as_text = {"type": "text", "text": json.dumps(value, separators=(",", ":"))}
    assert converted("CallToolResult", result, JUNE) == (
        {"content": [TEXT, as_text], "structuredContent": {"result": value}},
        {"$.structuredContent rewritten", "$.content rewritten"},
    )
    assert converted("CallToolResult", result, NEW)[0]["structuredContent"] == value


@pytest.mark.parametrize(
    ("text", "value", "added"),
    [
        ("Here it is.", {"a": "é"}, '{"a":"é"}'),
        ('{"a": true}', {"a": 1}, '{"a":1}'),
        ('The answer is {"a": 1}', {"a": 1}, '{"a":1}'),
        ('{ "b": 2, "a": 1 }', {"a": 1, "b": 2}, None),
        ("tea", "tea", None),
        ("tea", {"result": "tea"}, None),
        ("[1, 2]", {"result": [1, 2]}, None),
    ],
)
def test_structured_content_is_added_as_text_unless_a_block_says_it(text, value, added):
    result = {"content": [{"type": "text", "text": text}], "structuredContent": value}
    data, changes = converted("CallToolResult", result, MARCH)
    assert [block["text"] for block in data["content"]] == [text, *filter(None, [added])]
    assert "structuredContent" not in data
    assert not [each for each in changes if each.endswith("lossy")]


NUMBER = {"$defs": {"n": {"type": "number"}}}
POT = {**OBJECT, "properties": {"const": {"$ref": "#/$defs/n"}}, "required": ["const"]}


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"type": "array", "items": {"$ref": "#/$defs/n"}, **NUMBER}, [[1]], [["x"], {}]),
        ({"type": ["array", "null"], "items": {"$ref": "#"}}, [[[None]], None], [[1]]),
        ({"anyOf": [POT, {"type": "null"}], **NUMBER}, [{"const": 1}, None], [{"const": "x"}, 1]),
        ({"$ref": "#/$defs/p", "$defs": {"p": POT, "n": {}}}, [{"const": 1, "result": 2}], [{}]),
        ({"enum": [{"$ref": "#/a"}, 1]}, [{"$ref": "#/a"}, 1], [2]),
        (
            {"$id": "urn:a", "type": "array", "items": {"$ref": "#/$defs/n"}, **NUMBER},
            [[1]],
            [[""]],
        ),
        ({}, [{}, 1, {"result": 1}], []),
    ],
)
def test_a_wrapped_output_schema_fits_exactly_the_converted_values(schema, good, bad):
    tool = {"name": "boil", "inputSchema": OBJECT, "outputSchema": schema}
    data, changes = converted("Tool", tool, NOVEMBER)
    assert (data["outputSchema"]["type"], changes) == ("object", {"$.outputSchema rewritten"})
    judge = jsonschema.Draft202012Validator(data["outputSchema"])
    for value in (*good, *bad):
        result, _ = converted("CallToolResult", {"content": [], "structuredContent": value}, JUNE)
        assert judge.is_valid(result["structuredContent"]) == (value in good), value
    assert converted("Tool", tool, NEW) == (tool, set())


def test_a_schema_that_excludes_objects_gets_the_plain_wrapper():
    schema = {"$schema": "s", "$ref": "#/$defs/n", **NUMBER}
    data, _ = converted("Tool", {"name": "a", "inputSchema": OBJECT, "outputSchema": schema}, JUNE)
    assert data["outputSchema"] == {
        "$schema": "s",
        "type": "object",
        "properties": {"result": {"$ref": "#/properties/result/$defs/n", **NUMBER}},
        "required": ["result"],
    }


def test_true_and_false_as_a_propertys_schema_are_spelt_out():
    tool = {"name": "boil", "inputSchema": {**OBJECT, "properties": {"a": True, "b": False}}}
    data, changes = converted("Tool", tool, NOVEMBER)
    assert data["inputSchema"]["properties"] == {"a": {}, "b": {"not": {}}}
    assert changes == {f"$.inputSchema.properties.{name} rewritten" for name in "ab"}


def test_a_list_of_one_block_becomes_the_block():
    assert converted("SamplingMessage", {"role": "user", "content": [TEXT]}, JUNE) == (
        {"role": "user", "content": TEXT},
        {"$.content rewritten"},
    )


def test_a_choice_keeps_its_values_and_titles_in_an_older_form():
    titled = {"type": "string", "oneOf": [{"const": "g", "title": "Green"}]}
    plain = {"type": "string", "enum": ["g"]}
    form = {**OBJECT, "properties": {"titled": titled, "plain": plain}}
    params = {"mode": "form", "message": "Tea?", "requestedSchema": form}
    data, changes = converted("ElicitRequestFormParams", params, JUNE)
    assert data["requestedSchema"]["properties"] == {
        "titled": {**plain, "enumNames": ["Green"]},
        "plain": plain,
    }
    assert changes == {"$.mode dropped", "$.requestedSchema.properties.titled rewritten"}


def sampled(content):
    return {"role": "user", "content": content, "model": "m"}


def elicit(**params):
    return {"id": 1, "method": "elicitation/create", "params": {"message": "Tea?", **params}}


ASKS = {"resultType": "input_required"}
CHOICES = {"type": "array", "items": {"type": "string", "enum": ["g"]}}


@pytest.mark.parametrize(
    ("model", "data", "to", "path", "able"),
    [
        ("PingRequest", {"id": 1, "method": "ping"}, NEW, "$", [FIRST, MARCH, JUNE, NOVEMBER]),
        ("InputRequiredResult", {**ASKS, "requestState": "s"}, NOVEMBER, "$", [NEW]),
        ("InputRequiredResult", ASKS, NEW, "$", []),
        ("Result", {"resultType": "later"}, JUNE, "$.resultType", [NEW]),
        ("ElicitRequest", elicit(mode="url", url="u"), JUNE, "$.params", [NOVEMBER, NEW]),
        (
            "ElicitRequest",
            elicit(mode="url", url="u"),
            NOVEMBER,
            "$.params.elicitationId",
            [NEW],
        ),
        (
            "ElicitRequest",
            elicit(requestedSchema={**OBJECT, "properties": {"teas": CHOICES}}),
            JUNE,
            "$.params.requestedSchema.properties.teas",
            [NOVEMBER, NEW],
        ),
        ("CreateMessageResult", sampled(TOOL_USE), JUNE, "$.content", [NOVEMBER, NEW]),
        ("CreateMessageResult", sampled([TEXT, TEXT]), JUNE, "$.content", [NOVEMBER, NEW]),
        ("CancelledNotificationParams", {}, NEW, "$.requestId", [NOVEMBER]),
        (
            "CompleteResult",
            {"completion": {"values": ["v"] * 101}},
            NEW,
            "$.completion.values",
            [FIRST, MARCH, JUNE, NOVEMBER],
        ),
    ],
)
def test_what_the_target_cannot_say_is_an_error(model, data, to, path, able):
    with pytest.raises(mcp.ConversionError) as refused:
        converted(model, data, to)
    error = pickle.loads(pickle.dumps(refused.value))
    assert (error.path, list(error.revisions)) == (path, able)
    assert all(word in str(error) for word in (path, *able))


def test_strict_refuses_a_loss_and_allows_bookkeeping():
    result = {"content": [AUDIO], "resultType": "complete"}
    assert converted("CallToolResult", result, MARCH, strict=True)[0] == {"content": [AUDIO]}
    with pytest.raises(mcp.ConversionError, match="strict") as refused:
        converted("CallToolResult", result, FIRST, strict=True)
    assert (refused.value.path, refused.value.revisions[0]) == ("$.content[0]", MARCH)


def test_a_gateway_converts_one_releases_message_to_anothers():
    line = '{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}'
    old = support.models(FIRST).parse_message(line)
    new = mcp.convert(old, to=NEW).value
    assert support.models(NEW).parse_message(new.model_dump_json()) == new
    back = mcp.convert(new, to=FIRST).value
    assert (type(back), back.id) == (type(old), 1)


def test_a_null_under_a_key_that_only_the_target_declares_is_read_as_absent():
    schema = {**OBJECT, "$schema": None}
    tool = support.models(FIRST).Tool.model_validate({"name": "a", "inputSchema": schema})
    assert mcp.convert(tool, to=NEW).value.model_dump()["inputSchema"] == OBJECT


def test_a_users_subclass_converts_as_its_base_and_keeps_its_own_fields():
    class Stamped(mcp.CallToolResult):
        stamp: int = 7

    outcome = mcp.convert(Stamped(content=[], structured_content={}), to=JUNE)
    assert outcome.value.model_dump() == {"content": [], "structuredContent": {}, "stamp": 7}


def test_the_outcome_shares_nothing_with_the_argument():
    result = mcp.CallToolResult(content=[], structured_content={"teas": ["green"]})
    mcp.convert(result, to=NEW).value.structured_content["teas"].clear()
    assert result.structured_content == {"teas": ["green"]}


def test_anything_but_a_model_or_a_result_is_a_type_error():
    with pytest.raises(TypeError, match="expected a unified model"):
        mcp.convert([], to=NEW)


def test_the_error_for_a_drafts_model_names_its_package():
    with pytest.raises(TypeError, match=r"2026-07-28, not mcp_models\.draft\."):
        mcp.convert(support.models("draft").TextContent(text="hi"), to=NEW)
