"""Reading and writing whole messages for a revision that each call names."""

import json

import pytest
from kettle_models import unified as kettle
from kettle_models.v2031_10_01.extensions import steam
from mcp_models import ProtocolError
from mcp_models import unified as mcp
from mcp_models.v2026_07_28.extensions import tasks

from tests import support

VERSION = "io.modelcontextprotocol/protocolVersion"
NEW, OLD = "2026-07-28", "2025-06-18"


def request(method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})


@pytest.mark.parametrize("revision", support.RELEASES)
def test_one_handler_serves_every_release(revision):
    params = mcp.CallToolRequestParams(name="boil", meta=mcp.RequestMetaObject(progress_token=7))
    line = mcp.build_message("tools/call", params, id=1, revision=revision).model_dump_json()
    assert mcp.revision_of(line) == (revision if revision == NEW else None)
    received = mcp.parse_message(line, revision=revision, sender="client")
    assert (type(received), received.params.meta.progress_token) == (mcp.CallToolRequest, 7)

    result = mcp.CallToolResult(content=[mcp.TextContent(text="hi")])
    reply = mcp.build_response(received.id, result, revision=revision)
    assert type(reply.result) is support.models(revision).CallToolResult
    assert ("resultType" in reply.model_dump()["result"]) == (revision == NEW)
    response = mcp.parse_message(reply.model_dump_json(), revision=revision, sender="server")
    assert type(response) is mcp.JSONRPCResultResponse
    assert mcp.parse_result("tools/call", response.result, revision=revision).content == [
        mcp.TextContent(text="hi")
    ]


@pytest.mark.parametrize("revision", support.RELEASES[:-1])
@pytest.mark.parametrize("method", ["ping", "roots/list", "tools/list"])
def test_meta_is_typed_on_every_request(revision, method):
    line = request(method, _meta={"progressToken": "t", "com.example/key": 1})
    meta = mcp.parse_message(line, revision=revision).params.meta
    assert (meta.progress_token, meta.model_extra) == ("t", {"com.example/key": 1})


def test_the_rules_are_those_of_the_revision():
    listed = {"content": [], "structuredContent": [1]}
    assert mcp.parse_result("tools/call", listed, revision=NEW).structured_content == [1]
    with pytest.raises(ProtocolError, match=r"\$.structuredContent"):
        mcp.parse_result("tools/call", listed, revision="2025-11-25")
    with pytest.raises(ProtocolError, match="_meta") as refused:
        mcp.parse_message(request("tools/list"), revision=NEW)
    assert (refused.value.code, refused.value.request_id) == (-32602, 1)
    with pytest.raises(ProtocolError, match="has no method 'ping'"):
        mcp.parse_message(request("ping"), revision=NEW)


def test_a_batch_is_a_list_of_unified_messages():
    batch = f"[{request('ping')}, {request('tools/list')}]"
    kinds = [type(each) for each in mcp.parse_message(batch, revision="2025-03-26")]
    assert kinds == [mcp.PingRequest, mcp.ListToolsRequest]


@pytest.mark.parametrize("encode", [json.dumps, dict])
def test_a_null_that_the_revision_reads_as_absent_is_absent(encode):
    data = encode({"content": [], "structuredContent": None})
    assert not mcp.parse_result("tools/call", data, revision=OLD).has_field("structured_content")
    assert mcp.parse_result("tools/call", data, revision=NEW).has_field("structured_content")


def test_a_key_of_another_release_fills_its_field_if_it_fits_and_is_kept_if_not():
    tools = [
        {"name": "a", "inputSchema": {"type": "object"}, "title": "Fits"},
        {"name": "b", "inputSchema": {"type": "object"}, "title": 5, "icons": [{"src": 1}]},
    ]
    data = {"tools": tools, "ttlMs": "soon", "_meta": {"io.modelcontextprotocol/serverInfo": 1}}
    result = mcp.parse_result("tools/list", json.dumps(data), revision="2025-03-26")
    assert [tool.title for tool in result.tools] == ["Fits", None]
    assert (result.ttl_ms, result.meta.server_info) == (None, None)
    assert result.model_dump() == data


def test_an_unknown_version_can_be_answered():
    line = request("tools/list", _meta={VERSION: "1999-01-01"})
    revision = mcp.revision_of(line)
    with pytest.raises(ProtocolError) as refused:
        mcp.parse_message(line, revision=revision)
    error = refused.value
    reply = mcp.build_response(error.request_id, error, revision=revision).model_dump()
    assert (error.needs_response, reply["id"], reply["error"]["code"]) == (True, 1, -32022)
    assert reply["error"]["data"] == {"supported": support.RELEASES, "requested": "1999-01-01"}


def test_the_version_that_initialize_proposes_is_an_offer():
    info = {"name": "n", "version": "1"}
    line = request("initialize", protocolVersion="1999-01-01", capabilities={}, clientInfo=info)
    assert mcp.revision_of(line) is None
    assert mcp.parse_message(line, revision=OLD).params.protocol_version == "1999-01-01"


@pytest.mark.parametrize(
    "data", [b"", b"{", "[]", 5, {"params": []}, {"params": {"_meta": {VERSION: 5}}}]
)
def test_a_message_that_names_no_version_has_none(data):
    assert mcp.revision_of(data) is None


def test_a_request_gets_the_meta_that_its_revision_demands():
    assert mcp.build_message("tools/list", id=1, revision=NEW).model_dump()["params"] == {
        "_meta": support.META
    }
    assert "params" not in mcp.build_message("tools/list", id=1, revision=OLD).model_dump()


@pytest.mark.parametrize(
    ("method", "revision", "reason", "able"),
    [
        ("ping", NEW, "has no method 'ping'", support.RELEASES[:-1]),
        ("roots/list", NEW, "only inside a result", support.RELEASES[:-1]),
        ("server/discover", OLD, "has no method 'server/discover'", [NEW]),
    ],
)
def test_a_method_that_the_revision_does_not_send_is_refused(method, revision, reason, able):
    with pytest.raises(mcp.ConversionError, match=reason) as refused:
        mcp.build_message(method, id=1, revision=revision)
    assert list(refused.value.revisions) == able


def test_the_answer_to_an_embedded_request_is_no_response():
    with pytest.raises(mcp.ConversionError, match="only inside a result") as refused:
        mcp.build_response(1, mcp.ElicitResult(action="cancel"), revision=NEW)
    assert refused.value.revisions == (OLD, "2025-11-25")


@pytest.mark.parametrize(
    "value, cause",
    [
        (float("nan"), r"\$.structuredContent.a: JSON has no nan"),
        (object(), "unknown type: <class 'object'>"),
        ("\ud800", "surrogates not allowed"),
    ],
    ids=["nan", "object", "surrogate"],
)
def test_what_json_cannot_hold_is_refused_with_its_cause(value, cause):
    result = mcp.CallToolResult(content=[], structured_content={"a": value})
    with pytest.raises(mcp.ConversionError, match=cause):
        mcp.build_response(1, result, revision=OLD)


def test_a_built_response_converts_with_its_result():
    result = mcp.CallToolResult(content=[mcp.AudioContent(data="", mime_type="audio/wav")])
    reply = mcp.build_response(1, result, revision=NEW)
    older = mcp.convert(reply, to="2024-11-05").value.model_dump()
    assert [block["type"] for block in older["result"]["content"]] == ["text"]


def test_a_builder_refuses_what_the_parser_would():
    with pytest.raises(mcp.ConversionError, match="needs inputRequests or requestState"):
        mcp.build_response(1, mcp.InputRequiredResult(), revision=NEW)
    with pytest.raises(ProtocolError, match=r"\$.params.name") as refused:
        mcp.build_message("tools/call", {"name": 1}, id=1, revision=OLD)
    assert refused.value.code == -32602


def test_a_handlers_bad_result_is_an_internal_error_and_not_the_peers_fault():
    with pytest.raises(mcp.ConversionError) as refused:
        mcp.build_response(1, mcp.CallToolResult(content=[], result_type="odd"), revision=NEW)
    assert (refused.value.code, refused.value.path) == (-32603, "$.resultType")
    with pytest.raises(mcp.ConversionError, match="Error is no result"):
        mcp.build_response(1, mcp.Error(code=1, message="no"), revision=OLD)


@pytest.mark.parametrize("revision", support.RELEASES)
def test_a_request_needs_an_id_and_a_notification_has_none(revision):
    with pytest.raises(ProtocolError, match="is a request, so it needs an id"):
        mcp.build_message("tools/list", revision=revision)
    with pytest.raises(ProtocolError, match="is a notification, so it has no id"):
        mcp.build_message("notifications/tools/list_changed", id=1, revision=revision)


@pytest.mark.filterwarnings("ignore:CreateMessageRequest is deprecated")
def test_sampling_with_tools_is_refused_where_there_are_none():
    params = {"messages": [], "maxTokens": 1}
    tools = [{"name": "boil", "inputSchema": {"type": "object"}}]
    with pytest.raises(mcp.ConversionError, match="would change the meaning") as refused:
        mcp.build_message("sampling/createMessage", {**params, "tools": tools}, id=1, revision=OLD)
    assert (refused.value.path, refused.value.revisions) == ("$.params.tools", ("2025-11-25", NEW))
    built = mcp.build_message("sampling/createMessage", {**params, "tools": []}, id=1, revision=OLD)
    assert built.model_dump()["params"] == params


def test_a_python_name_in_fill_does_not_give_way_to_the_default():
    with pytest.raises(TypeError, match="write 'ttlMs', not 'ttl_ms'"):
        mcp.build_response(1, mcp.ListToolsResult(tools=[]), revision=NEW, fill={"ttl_ms": 5})


def test_a_python_name_in_a_dict_is_not_sent_as_a_vendors_key():
    params = {"messages": [], "maxTokens": 1, "system_prompt": "Be brief."}
    with pytest.raises(ValueError, match="write 'systemPrompt'"):
        mcp.build_message("sampling/createMessage", params, id=1, revision=OLD)
    with pytest.raises(ValueError, match="write 'resultType'"):
        mcp.build_response(1, {"result_type": "complete"}, revision=OLD)


def test_a_dict_is_converted_as_any_result():
    reply = mcp.build_response(1, {"resultType": "complete", "ttlMs": 5, "mine": 1}, revision=OLD)
    assert reply.model_dump()["result"] == {"ttlMs": 5, "mine": 1}


def test_an_extension_applies_to_its_own_revision_and_the_core_to_the_others():
    options = {"id": 1, "extensions": [tasks]}
    for revision, home in ((NEW, tasks), ("2025-11-25", mcp)):
        built = mcp.build_message("tasks/get", {"taskId": "t"}, revision=revision, **options)
        parsed = mcp.parse_message(built.model_dump(), revision=revision, extensions=[tasks])
        assert (isinstance(parsed, home.GetTaskRequest), parsed.params.task_id) == (True, "t")
        assert mcp.revision_of(built) == (NEW if revision == NEW else None)


def test_an_extension_result_goes_only_to_its_own_revision():
    handle = {"taskId": "t", "status": "working", "createdAt": "", "lastUpdatedAt": ""}
    data = {"resultType": "task", "ttlMs": None, **handle}
    result = mcp.parse_result("tools/call", data, revision=NEW, extensions=[tasks])
    assert type(result) is tasks.CreateTaskResult
    assert mcp.build_response(1, result, revision=NEW).model_dump()["result"] == data
    with pytest.raises(mcp.ConversionError, match="do not convert into each other"):
        mcp.build_response(1, result, revision=OLD)


def test_the_example_protocol_has_the_same_functions():
    built = kettle.build_message(
        "steam/vent", {"seconds": 2}, id=1, revision="2031-10-01", extensions=[steam]
    )
    parsed = kettle.parse_message(built.model_dump(), revision="2031-10-01", extensions=[steam])
    assert parsed.params.seconds == 2
    with pytest.raises(kettle.ConversionError, match="requires 'etaSeconds'"):
        kettle.build_response(1, kettle.BoilResult(), revision="2031-10-01")
    reply = kettle.build_response(
        1, kettle.BoilResult(), revision="2031-10-01", fill={"etaSeconds": 9}
    )
    assert reply.result.eta_seconds == 9
