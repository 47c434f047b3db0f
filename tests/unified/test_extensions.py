"""Extensions on the unified models: Tasks, MCP Apps, and one that no code of the tool names."""

import importlib
import json

import pytest
from mcp_models import ProtocolError
from mcp_models import unified as u
from mcp_models.unified.extensions import tasks, ui

from tests import support
from tests.unified.writing import answered, sent

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
NEW, OLD = "2026-07-28", "2025-11-25"
WITH_APPS = ["2025-06-18", OLD, NEW]
UI = "io.modelcontextprotocol/ui"
BOTH = [tasks, ui]
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
TASK = {"task_id": "t", "created_at": "c", "last_updated_at": "u", "ttl_ms": None}
TASK_JSON = {"taskId": "t", "createdAt": "c", "lastUpdatedAt": "u", "ttlMs": None}
TOOL = {"name": "t", "inputSchema": {"type": "object"}}


def call(method, params, **id):
    return {"jsonrpc": "2.0", **id, "method": method, "params": params}


def refused(function, *arguments, **options):
    with pytest.raises(ProtocolError) as caught:
        function(*arguments, **options)
    return caught.value


def test_a_request_is_a_unified_request():
    line = json.dumps(call("tasks/get", {"taskId": "t", "_meta": support.META}, id=1))
    request = u.parse_message(line, default_revision=OLD, sender="client", extensions=BOTH)
    assert isinstance(request, u.JSONRPCRequest)
    assert type(request) is tasks.GetTaskRequest
    assert type(request.params.meta) is u.RequestMetaObject
    assert u.revision_of(request) == NEW


@pytest.mark.parametrize("params", [{"taskId": "t"}, tasks.GetTaskRequestParams(task_id="t")])
def test_a_clients_request_declares_its_extension(params):
    options = {"id": 1, "revision": NEW, "extensions": BOTH}
    meta = sent("tasks/get", params, **options)["params"]["_meta"]
    both = {support.TASKS: {}, UI: {"mimeTypes": ["text/html;profile=mcp-app"]}}
    assert meta == {**support.META, CAPABILITIES: {"extensions": both}}
    meta = sent("tasks/get", params, fill={CAPABILITIES: {"elicitation": {}}}, **options)
    assert meta["params"]["_meta"][CAPABILITIES] == {
        "elicitation": {},
        "extensions": {support.TASKS: {}},
    }


def test_a_task_holds_unified_requests_and_keeps_its_null_lifetime():
    schema = {"type": "object", "properties": {}}
    params = u.ElicitRequestFormParams(message="Sure?", requested_schema=schema)
    questions = {"q": u.ElicitRequest(params=params)}
    assert tasks.InputRequiredTask(input_requests=questions, **TASK).input_requests == questions
    result = tasks.GetTaskResultInputRequiredTask(input_requests=questions, **TASK)
    written = answered(result, revision=NEW)
    question = {"message": "Sure?", "requestedSchema": schema}
    assert written == {
        **TASK_JSON,
        "resultType": "complete",
        "status": "input_required",
        "inputRequests": {"q": {"method": "elicitation/create", "params": question}},
    }
    assert u.parse_result("tasks/get", written, revision=NEW, extensions=BOTH) == result


def test_a_failed_tasks_error_is_converted_like_the_cores():
    result = tasks.GetTaskResultFailedTask(error=u.Error(code=-32002, message="Gone."), **TASK)
    assert answered(result, revision=NEW)["error"] == {"code": -32602, "message": "Gone."}


def test_a_task_answers_a_core_request():
    result = tasks.CreateTaskResult(status="working", **TASK)
    assert answered(result, revision=NEW) == {
        **TASK_JSON,
        "resultType": "task",
        "status": "working",
    }
    line = u.encode_response(1, result, revision=NEW)
    assert u.parse_response("tools/call", line, revision=NEW, extensions=BOTH).result == result
    assert refused(u.parse_response, "tools/call", line, revision=NEW).code == -32602


@pytest.mark.parametrize("write", [u.build_message, u.encode_message])
def test_outside_its_revisions_an_extension_has_no_methods(write):
    params = {"taskId": "t", "inputResponses": {}}
    options = {"revision": OLD, "extensions": BOTH}
    assert refused(u.parse_message, call("tasks/update", params, id=1), **options).code == -32601
    error = refused(write, "tasks/update", params, id=1, **options)
    assert (type(error), error.revisions) == (u.ConversionError, (NEW,))
    options["revision"] = "2025-03-26"
    assert type(refused(write, "ui/open-link", {"url": "u"}, id=1, **options)) is u.ConversionError


def test_a_dict_that_answers_an_extensions_method_gets_its_tag():
    options = {"revision": NEW, "extensions": BOTH}
    assert answered({}, method="tasks/cancel", **options) == {"resultType": "complete"}
    working = {**TASK_JSON, "status": "working"}
    assert answered(working, method="tasks/get", **options) == {"resultType": "complete", **working}


def test_a_request_brings_its_extension_to_its_response():
    asked = tasks.CancelTaskRequest(id=1, params={"taskId": "t"})
    line = u.encode_response(1, tasks.CancelTaskResult(), revision=NEW)
    assert type(u.parse_response(asked, line, revision=NEW).result) is tasks.CancelTaskResult


def test_outside_its_revisions_an_extensions_method_has_no_answer():
    options = {"method": "ui/open-link", "revision": "2024-11-05", "extensions": BOTH}
    assert refused(answered, {}, **options).revisions == tuple(WITH_APPS)


def test_the_cores_method_of_the_same_name_applies_there():
    message, options = call("tasks/get", {"taskId": "t"}, id=1), {"revision": OLD}
    assert type(u.parse_message(message, extensions=BOTH, **options)) is u.GetTaskRequest
    assert sent("tasks/get", {"taskId": "t"}, id=1, extensions=BOTH, **options) == message


@pytest.mark.parametrize("write", [u.build_response, u.encode_response])
def test_core_tasks_and_the_extension_do_not_convert_into_each_other(write):
    fields = {"task_id": "t", "status": "working", "created_at": "c", "last_updated_at": "u"}
    of_core = u.CreateTaskResult(task=u.Task(ttl=1, **fields))
    of_extension = tasks.CreateTaskResult(ttl_ms=1, **fields)
    for result, revision in ((of_core, NEW), (of_extension, OLD)):
        error = refused(write, 1, result, revision=revision)
        assert type(error) is u.ConversionError
        assert "do not convert into each other" in error.message


@pytest.mark.parametrize("revision", WITH_APPS)
def test_other_parties_get_none_of_the_cores_rules(revision):
    options = {"revision": revision, "extensions": BOTH}
    message = call("ui/open-link", {"url": "u"}, id=1)
    assert sent("ui/open-link", {"url": "u"}, id=1, **options) == message
    assert isinstance(u.parse_message(message, sender="view", **options), u.JSONRPCRequest)
    for sender in ("client", "server"):
        assert refused(u.parse_message, message, sender=sender, **options).code == -32601

    assert answered(ui.McpUiOpenLinkResult(is_error=True), revision=revision) == {"isError": True}
    assert answered({}, method="ui/update-model-context", **options) == {}
    line = u.encode_response(1, ui.McpUiOpenLinkResult(), revision=revision)
    assert u.parse_response("ui/open-link", line, **options).result == ui.McpUiOpenLinkResult()

    shown = call("ui/notifications/tool-result", {"content": []})
    assert u.parse_message(shown, sender="host", **options).params == u.CallToolResult(content=[])


def test_core_classes_inside_an_extensions_convert():
    host = u.Implementation(name="h", version="1", website_url="https://example.com")
    result = ui.McpUiInitializeResult(
        protocol_version="2026-01-26", host_info=host, host_capabilities={}, host_context={}
    )
    assert "websiteUrl" in answered(result, revision=OLD)["hostInfo"]
    assert answered(result, revision="2025-06-18")["hostInfo"] == {"name": "h", "version": "1"}
    params = u.CallToolResult(content=[u.TextContent(text="[1]")], structured_content=[1])
    shown = sent("ui/notifications/tool-result", params, revision=OLD, extensions=BOTH)
    assert shown["params"]["structuredContent"] == {"result": [1]}


@pytest.mark.parametrize("revision", WITH_APPS)
def test_meta_reaches_the_peer_and_fails_only_its_reader(revision):
    value = ui.McpUiToolMeta(resource_uri="ui://t")
    good = ui.with_meta(u.Tool.model_validate(TOOL), value)
    bad = u.Tool.model_validate({**TOOL, "_meta": {"ui": {"resourceUri": 5}}})
    written = answered(u.ListToolsResult(tools=[good, bad]), revision=revision)
    first, second = u.parse_result("tools/list", written, revision=revision).tools
    assert ui.meta_of(first) == value
    assert "$._meta.ui.resourceUri" in refused(ui.meta_of, second).message
    link = ui.with_meta(u.ResourceLink(name="t", uri="ui://t"), ui.McpUiResourceMeta(domain="d"))
    assert ui.meta_of(link).domain == "d"


@pytest.mark.parametrize(
    ("meta", "expected"),
    [
        ({}, {"resourceUri": "ui://a"}),
        ({"ui": {"visibility": ["app"]}}, {"resourceUri": "ui://a", "visibility": ["app"]}),
        ({"ui": {"resourceUri": "ui://b"}}, {"resourceUri": "ui://b"}),
    ],
)
def test_the_flat_key_of_a_tool_is_still_read(meta, expected):
    meta = {"ui/resourceUri": "ui://a", **meta}
    tool = u.Tool.model_validate({**TOOL, "_meta": meta})
    assert ui.meta_of(tool).model_dump() == expected
    assert tool.model_dump()["_meta"] == meta
    own = importlib.import_module("mcp_models.v2025_11_25.extensions.ui")
    assert own.meta_of(u.convert(tool, to=OLD).value).model_dump() == expected


def test_the_flat_key_is_only_a_tools_and_is_checked():
    assert ui.meta_of(u.Resource(name="r", uri="a:b", meta={"ui/resourceUri": "ui://a"})) is None
    refused(ui.meta_of, u.Tool.model_validate({**TOOL, "_meta": {"ui/resourceUri": 5}}))


SHOP = """
import type { ContentBlock, JSONRPCRequest } from "@modelcontextprotocol/schema";
export interface WeighRequest extends JSONRPCRequest {
  method: "shop/weigh";
  params: { goods: ContentBlock[] };
}
export interface WeighResult { grams: number; label: ContentBlock }
export interface RingRequest { method: "shop/ring"; params: { cents: number } }
export interface RingResult { paid: boolean }
export interface Price { cents: number }
"""
ENTRY = """
[tool.mcp-typegen.extensions."com.example/shop"]
senders = { "shop/weigh" = ["client"], "shop/ring" = ["till"] }
meta = { "Tool._meta.com.example/price" = "Price" }
"""


def test_an_extension_of_ones_own(cli):
    support.write("shop/schema.ts", SHOP)
    support.write("shop/pyproject.toml", ENTRY)
    releases = ["2025-03-26", "2025-06-18", NEW]
    flags = ["--unified", "--out", "pkg", "--extension", "com.example/shop=shop"]
    assert cli("generate", *releases, *flags).code == 0
    package = support.load("pkg").__name__
    mcp = importlib.import_module(f"{package}.unified")
    shop = importlib.import_module(f"{package}.unified.extensions.shop")

    icon = mcp.Icon(src="https://example.com/i.png")
    link = mcp.ResourceLink(name="tea", uri="shop://tea", icons=[icon])
    params, result = shop.WeighRequestParams(goods=[link]), shop.WeighResult(grams=3, label=link)
    for revision, is_new in (("2025-06-18", False), (NEW, True)):
        options = {"revision": revision, "extensions": [shop]}
        request = sent("shop/weigh", params, mcp, id=1, **options)
        assert ("icons" in request["params"]["goods"][0]) is is_new
        declared = request["params"].get("_meta", {}).get(CAPABILITIES)
        assert declared == ({"extensions": {"com.example/shop": {}}} if is_new else None)
        parsed = mcp.parse_message(request, sender="client", **options)
        assert type(parsed.params.goods[0]) is mcp.ResourceLink

        written = answered(result, mcp, revision=revision)
        assert ("icons" in written["label"], "resultType" in written) == (is_new, is_new)
        assert mcp.parse_result("shop/weigh", written, **options).grams == 3
        assert answered(shop.RingResult(paid=True), mcp, revision=revision) == {"paid": True}
        assert sent("shop/ring", {"cents": 1}, mcp, id=1, **options)["params"] == {"cents": 1}

    with pytest.raises(mcp.ConversionError):
        mcp.encode_response(1, result, revision="2025-03-26")
    tool = shop.with_meta(mcp.Tool.model_validate(TOOL), shop.Price(cents=5))
    assert tool.model_dump()["_meta"] == {"com.example/price": {"cents": 5}}
    assert shop.meta_of(tool) == shop.Price(cents=5)


@pytest.mark.parametrize("module", ["@modelcontextprotocol/schema", "./spec.types.js"])
def test_an_import_that_one_revision_lacks_is_named(cli, module):
    support.write("shop.ts", SHOP.replace("@modelcontextprotocol/schema", module))
    support.write("pyproject.toml", f'{ENTRY}source = "shop.ts"\nrevisions = [">=2025-03-26"]')
    done = cli("generate", "2025-03-26", "2025-06-18", "--out", "pkg")
    assert done.code == 2
    assert "shop.ts:2:15: error: the core revision 2025-03-26 has no 'ContentBlock'" in done.err
