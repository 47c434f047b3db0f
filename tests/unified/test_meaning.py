"""A conversion keeps what a message means, or else it is refused."""

import json

import jsonschema_rs
import pytest
from mcp_models import ProtocolError
from mcp_models import unified as u

from tests import support
from tests.unified.writing import answered, sent

pytestmark = pytest.mark.filterwarnings("ignore::mcp_models.MCPDeprecationWarning")
NEW, OLD, OLDEST = "2026-07-28", "2025-11-25", "2024-11-05"
VERSION = "io.modelcontextprotocol/protocolVersion"
SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId"
AUDIO = {"type": "audio", "data": "", "mimeType": "audio/wav"}
AUDIO_AS_TEXT = {"type": "text", "text": "[Audio (audio/wav) was left out]"}
IMAGE = {"type": "image", "data": "", "mimeType": "image/png"}
SAMPLING = {"messages": [], "maxTokens": 1}
TOOL = {"name": "t", "inputSchema": {"type": "object"}}


@pytest.mark.parametrize(
    ("method", "params", "revision"),
    [
        ("tools/call", {"name": "t", "inputResponses": {"q": {"action": "decline"}}}, OLD),
        ("tools/call", {"name": "t", "requestState": "step 2"}, OLD),
        ("prompts/get", {"name": "p", "requestState": "step 2"}, OLD),
        ("resources/read", {"uri": "a:b", "requestState": "step 2"}, OLDEST),
        ("tools/call", {"name": "t", "task": {}}, NEW),
        ("tools/call", {"name": "t", "task": {}}, "2025-06-18"),
        ("sampling/createMessage", {**SAMPLING, "tools": [TOOL]}, "2025-06-18"),
        ("sampling/createMessage", {**SAMPLING, "toolChoice": {"mode": "required"}}, OLDEST),
    ],
)
def test_a_request_does_not_go_without_a_key_that_makes_it_another(method, params, revision):
    with pytest.raises(u.ConversionError) as refused:
        sent(method, params, id=1, revision=revision)
    assert refused.value.path == f"$.params.{list(params)[-1]}"


def test_such_a_key_may_go_if_it_says_nothing():
    params = u.CallToolRequestParams(name="t", input_responses={})
    assert sent("tools/call", params, id=1, revision=OLD)["params"] == {"name": "t"}


def test_a_result_without_a_class_is_converted_by_its_shape():
    assert answered({"content": [AUDIO]}, revision=OLDEST) == {"content": [AUDIO_AS_TEXT]}
    cached = {"resultType": "complete", "tools": [], "ttlMs": 0, "cacheScope": "private"}
    assert answered({"tools": []}, revision=NEW) == cached
    assert answered({"own": 1}, revision=NEW) == {"resultType": "complete", "own": 1}

    result = {"resultType": "complete", "content": [AUDIO]}
    response = u.parse_message({"jsonrpc": "2.0", "id": 1, "result": result}, revision=NEW)
    converted = u.convert(response, to=OLDEST).value.model_dump()
    assert converted["result"] == {"content": [AUDIO_AS_TEXT]}
    assert answered(response.result, revision=OLDEST) == {"content": [AUDIO_AS_TEXT]}


def test_method_decides_between_classes_that_convert_differently():
    both = {"content": [AUDIO], "tools": []}
    with pytest.raises(u.ConversionError, match="give method="):
        answered(both, revision=OLDEST)
    assert answered(both, revision=OLDEST, method="tools/call")["content"] == [AUDIO_AS_TEXT]
    with pytest.raises(ProtocolError, match="content"):
        answered({"tools": []}, revision=OLDEST, method="tools/call")
    with pytest.raises(u.ConversionError, match="no result of 'tools/call'"):
        answered(u.ListToolsResult(tools=[]), revision=OLD, method="tools/call")


@pytest.mark.parametrize(
    ("code", "data", "expected"),
    [
        (-32002, {"uri": "a:b"}, {"code": -32602, "data": {"uri": "a:b"}}),
        (-32042, {"elicitations": []}, {"code": -32603}),
        (-32050, None, {"code": -32603}),
        (-32022, None, {"code": -32603}),
        (-32022, {"supported": [], "requested": "r"}, None),
        (-32020, None, None),
        (-32001, 1, None),
        (404, None, None),
    ],
)
def test_an_error_has_a_code_that_the_release_allows(code, data, expected):
    error = ProtocolError(code, "No.", data)
    given = {"code": code, "message": "No."} | ({} if data is None else {"data": data})
    assert answered(error, revision=OLD) == given
    assert answered(error, revision=NEW) == ({"message": "No.", **expected} if expected else given)


def test_a_code_that_says_less_is_a_lossy_change():
    changes = []
    u.encode_response(1, ProtocolError(-32050, "No."), revision=NEW, on_change=changes.append)
    assert [(each.path, each.lossy) for each in changes] == [("$.code", True)]
    with pytest.raises(u.ConversionError):
        answered(ProtocolError(-32050, "No."), revision=NEW, strict=True)
    assert answered(ProtocolError(-32002, "No."), revision=NEW, strict=True)["code"] == -32602


@pytest.mark.parametrize(
    ("offer", "expected"),
    [({"url": {}}, {}), ({"url": {}, "form": {}}, {"elicitation": {}}), ({}, {"elicitation": {}})],
)
def test_a_client_that_takes_only_urls_does_not_offer_forms(offer, expected):
    capabilities = u.ClientCapabilities.model_validate({"elicitation": offer})
    assert u.convert(capabilities, to="2025-06-18").value.model_dump() == expected


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("notifications/tools/list_changed", {}),
        ("notifications/prompts/list_changed", {}),
        ("notifications/resources/list_changed", {}),
        ("notifications/resources/updated", {"uri": "a:b"}),
        ("notifications/subscriptions/acknowledged", {"notifications": {}}),
    ],
)
def test_a_notification_of_a_subscription_names_it(method, params):
    def named(params, **options):
        return sent(method, params, revision=NEW, **options)["params"]["_meta"][SUBSCRIPTION]

    assert named(params, fill={SUBSCRIPTION: 7}) == 7
    assert named({**params, "_meta": {SUBSCRIPTION: "own"}}, fill={SUBSCRIPTION: 7}) == "own"
    with pytest.raises(u.ConversionError, match="only on a subscription"):
        named(params)
    with pytest.raises(u.ConversionError):
        named(params, fill={SUBSCRIPTION: [7]})


def test_progress_and_older_releases_get_no_subscription():
    fill = {SUBSCRIPTION: 7}
    progress = u.ProgressNotificationParams(progress_token=1, progress=1)
    assert (
        "_meta" not in sent("notifications/progress", progress, revision=NEW, fill=fill)["params"]
    )
    assert "params" not in sent("notifications/tools/list_changed", revision=OLD, fill=fill)


@pytest.mark.parametrize("value", [[1, 2], 42])
@pytest.mark.parametrize("revision", support.RELEASES[:-1])
def test_structured_content_that_is_no_object_is_also_sent_as_text(value, revision):
    result = u.CallToolResult(content=[IMAGE], structured_content=value)
    image, text = answered(result, revision=revision)["content"]
    assert (image, json.loads(text["text"])) == (IMAGE, value)


def test_a_key_that_meant_nothing_in_its_release_does_not_fail_the_next():
    listed = u.parse_result("tools/list", {"tools": [], "cacheScope": ""}, revision="2025-06-18")
    assert answered(listed, revision=NEW)["cacheScope"] == "private"


def test_a_result_does_not_name_another_releases_version():
    result = u.CallToolResult(content=[], meta={VERSION: NEW, "com.example/key": 1})
    assert answered(result, revision=OLD)["_meta"] == {"com.example/key": 1}


def test_a_wrapped_schema_keeps_its_recursion():
    schema = {
        "$schema": "https://json-schema.org/draft/2019-09/schema",
        "type": "array",
        "items": {"$recursiveRef": "#"},
    }
    tool = u.Tool.model_validate({**TOOL, "outputSchema": schema})
    wrapped = u.convert(tool, to=OLD).value.model_dump()["outputSchema"]
    assert jsonschema_rs.is_valid(wrapped, {"result": [[[]], []]})
    assert not jsonschema_rs.is_valid(wrapped, {"result": [{"result": []}]})


def test_fill_gives_the_reserved_keys_that_the_target_only_declares():
    info, key = {"name": "c", "version": "1"}, "io.modelcontextprotocol/clientInfo"
    for given in (info, u.Implementation(**info)):
        for params in (None, u.PaginatedRequestParams()):
            asked = sent("tools/list", params, id=1, revision=NEW, fill={key: given})
            assert asked["params"]["_meta"][key] == info
    assert "params" not in sent("tools/list", id=1, revision=OLD, fill={key: info})
    for write in (u.build_response, u.encode_response):
        with pytest.raises(TypeError, match="no release has 'ttlS'"):
            write(1, u.ListToolsResult(tools=[]), revision=OLD, fill={"ttlS": 1})


def test_a_method_says_who_sends_it_in_each_release():
    progress, ping = u.METHODS["notifications/progress"], u.METHODS["ping"]
    assert progress.senders_in(OLD) == {"client", "server"}
    assert progress.senders_in(NEW) == {"server"}
    assert ping.senders_in(NEW) == set()
