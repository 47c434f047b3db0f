"""What is wrong with one message, or with one answer to one request."""

import pytest

from tests import support
from tests.traffic.logs import (
    CACHED,
    CAPABILITIES,
    COMPLETE,
    LEGACY,
    MODERN,
    answer,
    ask,
    ask_modern,
    handshake,
    judge,
    modern_tool_call,
    notify,
    places,
    refuse,
    said,
    tool_call,
)

TEXT = {"type": "text", "text": "x"}
TASK = {"taskId": "t", "status": "working", "createdAt": "", "lastUpdatedAt": ""}


def image(data):
    return {"type": "image", "mimeType": "image/png", "data": data}


def test_the_official_examples_of_whole_messages_are_clean():
    examples = [value for _, value in support.official_examples() if "jsonrpc" in value]
    calls = [value for value in examples if "method" in value]
    errors = [value for value in examples if "error" in value]
    assert len(calls) > 15 and errors
    for value in calls:
        assert places(judge(value, source=MODERN)) == [], value
    for value in errors:
        assert places(judge(ask_modern(value["id"], "tools/list"), value)) == [], value


@pytest.mark.parametrize(
    ("result", "path"),
    [
        ({"content": []}, "resultType"),
        ({"resultType": None, "content": []}, "resultType"),
        ({"resultType": "success", "content": []}, "resultType"),
        ({"resultType": "task", **TASK, "ttlMs": 1}, "resultType"),
        ({**COMPLETE, "content": 42}, "content"),
        ({**COMPLETE, "content": [{**TEXT, "annotations": None}]}, "content[0].annotations"),
        ({**COMPLETE, "content": [], "isError": None}, "isError"),
        ({**COMPLETE, "content": [], "_meta": None}, "_meta"),
        ({**COMPLETE, "content": [image("data:image/png;base64,AA==")]}, "content[0].data"),
        ({**COMPLETE, "content": [image("-_8=")]}, "content[0].data"),
        ({"resultType": "input_required", "requestState": 1}, "requestState"),
    ],
)
def test_a_bad_tool_result(result, path):
    assert places(judge(*modern_tool_call(**result))) == [f"2 $.result.{path}"]


@pytest.mark.parametrize(
    "result",
    [
        {**COMPLETE, "content": [image("AA=="), image("AAAA\r\nAA"), image("")]},
        {**COMPLETE, "content": [], "structuredContent": None, "com.example/key": None},
        {"resultType": "input_required", "requestState": "s"},
    ],
)
def test_a_good_tool_result(result):
    assert judge(*modern_tool_call(**result)) == []


def test_what_the_parsers_forgive_in_other_results():
    listing = ask_modern(1, "tools/list")
    assert judge(listing, answer(1, tools=[], **CACHED)) == []
    assert places(judge(listing, answer(1, tools=[], **CACHED | {"ttlMs": -1}))) == [
        "2 $.result.ttlMs"
    ]
    assert said(judge(listing, answer(1, tools=[], nextCursor=None, **CACHED))) == [
        "violation: expected a string, found null; leave the key out instead"
    ]
    waiting = answer(1, resultType="input_required", requestState="s")
    assert places(judge(listing, waiting)) == ["2 $.result.resultType"]
    assert places(judge(*modern_tool_call(resultType="input_required"))) == ["2 $.result"]


@pytest.mark.parametrize(
    ("message", "path"),
    [
        ({"id": 1, "method": "ping"}, "$.jsonrpc"),
        (ask(1.5, "ping"), "$.id"),
        (ask(None, "ping"), "$.id"),
        (ask(True, "ping"), "$.id"),
        (notify("ping"), "$.id"),
        (ask(1, "notifications/initialized"), "$.id"),
        (ask(1, ["ping"]), "$.method"),
        (notify("initialized"), "$.method"),
        (ask(1, "ping") | {"params": None}, "$.params"),
        (ask(1, "ping") | {"params": []}, "$.params"),
        (ask(1, "ping") | {"result": None}, "$.result"),
        (ask(1, "tools/call", name="brew", _meta=5), "$.params._meta"),
        (
            ask(1, "tools/call", name="a", _meta={"progressToken": 1.5}),
            "$.params._meta.progressToken",
        ),
        (notify("notifications/message", level="info", data=1, _meta=5), "$.params._meta"),
        ({"jsonrpc": "2.0", "id": 1}, "$"),
        (7, "$"),
        ([], "$"),
    ],
    ids=str,
)
@pytest.mark.parametrize("revision", ["2024-11-05", LEGACY])
def test_a_bad_call(revision, message, path):
    assert places(judge(*handshake(revision), message)) == [f"4 {path}"]


@pytest.mark.parametrize(
    ("response", "path"),
    [
        (answer(1) | {"error": None}, "$.error"),
        (refuse(1, -32603) | {"result": None}, "$.result"),
        (answer(1) | {"result": None}, "$.result"),
        (answer(1, status="ok"), "$.result.status"),
        (answer("1"), "$.id"),
        (answer(None), "$.id"),
        (refuse(1, 1.5), "$.error.code"),
        (refuse(1, "E"), "$.error.code"),
        (refuse(1, []), "$.error.code"),
        (refuse(None, -32603), "$.id"),
        ({"jsonrpc": "2.0", "id": 1, "error": "No."}, "$.error"),
        (refuse(1, -32042, data={}), "$.error.data.elicitations"),
    ],
    ids=str,
)
def test_a_bad_answer_to_a_ping(response, path):
    assert places(judge(ask(1, "ping"), response, source=LEGACY)) == [f"2 {path}"]


@pytest.mark.parametrize(
    ("code", "more", "paths"),
    [
        (-32022, {"data": {"supported": [MODERN], "requested": "x"}}, []),
        (-32022, {"data": {"supported": 7}}, ["data.supported", "data.requested"]),
        (-32022, {}, ["data"]),
        (-32021, {"data": {"requiredCapabilities": []}}, ["data.requiredCapabilities"]),
        (-32002, {}, ["code"]),
        (-32042, {}, ["code"]),
        (-32020, {}, []),
        (-32019, {}, []),
        (-32100, {}, []),
    ],
)
def test_error_codes(code, more, paths):
    found = judge(ask_modern(1, "tools/list"), refuse(1, code, **more))
    assert places(found) == [f"2 $.error.{path}" for path in paths]


def test_an_older_revision_leaves_those_codes_free():
    for code in (-32002, -32022):
        assert judge(*handshake(LEGACY), ask(1, "tools/list"), refuse(1, code)) == []


def test_an_error_without_an_id():
    without_id = {"jsonrpc": "2.0", "error": {"code": -32700, "message": "No."}}
    assert judge(*handshake(LEGACY), without_id) == []
    assert places(judge(*handshake("2025-06-18"), without_id)) == ["4 $.id"]
    found = judge(*handshake(LEGACY), refuse(None, -32700))
    assert (places(found), places(found, "note")) == ([], ["4 $.id"])


def test_a_notification_gets_no_answer():
    assert said(judge(*handshake(LEGACY), refuse(None, -32601))) == [
        "violation: this answers a notification, which must get no response"
    ]


@pytest.mark.parametrize("revision", ["2025-06-18", LEGACY])
def test_http_may_refuse_a_notification(revision):
    error = {"jsonrpc": "2.0", "error": {"code": -32000, "message": "No."}}
    assert said(judge(*handshake(revision), error)) == [
        "note: only over HTTP may an error refuse a notification"
    ]


def test_a_root_is_a_file():
    start = [*handshake(LEGACY, client={"roots": {}}), ask(1, "roots/list")]
    roots = [{"uri": "file:///tea"}, {"uri": "/tea"}]
    assert places(judge(*start, answer(1, roots=roots))) == ["5 $.result.roots[1].uri"]


def test_an_extension_is_named_by_an_identifier():
    meta = {CAPABILITIES: {"extensions": {"com.example/a": {}, "tasks": {}}}}
    (found,) = judge(ask_modern(1, "tools/list", meta))
    assert (found.remark.severity, found.remark.steps[-1]) == ("violation", "tasks")


def test_batches():
    start = handshake("2025-03-26")
    calls = [ask(1, "tools/call"), ask(2, "ping"), ask(3, "prompts/get")]
    assert places(judge(*start, calls, [answer(2), answer(1)])) == [
        "4 $[0].params.name",
        "4 $[2].params.name",
        "5 $[1].result.content",
    ]
    assert places(judge(*start, [ask(1, "ping"), answer(1)])) == ["4 $"]
    assert places(judge([start[0]], [start[1]])) == ["1 $[0].method"]
    assert said(judge(*handshake("2025-06-18"), [ask(1, "ping")])) == [
        "violation: 2025-06-18 has no batches"
    ]


def test_only_a_request_for_a_task_is_answered_with_one():
    handle = answer(1, task={**TASK, "ttl": None})
    as_task = ask(1, "tools/call", name="brew", task={})
    assert judge(as_task, handle, source=LEGACY) == []
    assert judge(as_task, answer(1, content=[]), source=LEGACY) == []
    assert places(judge(tool_call()[0], handle, source=LEGACY)) == ["2 $.result.content"]
    fetch = [as_task, handle, ask(2, "tasks/result", taskId="t")]
    assert judge(*fetch, answer(2, content=[]), source=LEGACY) == []
    assert places(judge(*fetch, answer(2, content=1), source=LEGACY)) == ["4 $.result.content"]


def test_a_pinned_extension_applies_once_a_client_declares_it():
    declared = {CAPABILITIES: {"extensions": {support.TASKS: {}}}}
    handle = {"resultType": "task", **TASK, "ttlMs": None}
    assert judge(*modern_tool_call(1, declared, **handle)) == []
    assert places(judge(ask_modern(1, "tasks/get", declared))) == ["1 $.params.taskId"]
    without_meta = ask(2, "tasks/get", taskId="t")
    assert places(judge(ask_modern(1, "tools/list", declared), without_meta)) == [
        "2 $.params._meta"
    ]
    (found,) = judge(ask_modern(1, "tasks/get", taskId="t"))
    assert found.remark.message.endswith(f"no client has declared {support.TASKS}")


@pytest.mark.parametrize("revision", support.RELEASES)
def test_a_completion_has_at_most_100_values(revision):
    def complete(count):
        reference, argument = {"type": "ref/prompt", "name": "a"}, {"name": "a", "value": ""}
        request = ask_modern(1, "completion/complete", ref=reference, argument=argument)
        result = answer(1, completion={"values": ["a"] * count}, **COMPLETE)
        return places(judge(request, result, source=revision))

    assert (complete(100), complete(101)) == ([], ["2 $.result.completion.values"])


def test_a_server_logs_only_when_it_is_asked_to():
    logged = notify("notifications/message", level="info", data="Boiling")
    assert places(judge(ask_modern(1, "tools/list"), logged)) == ["2 $"]
    level = {"io.modelcontextprotocol/logLevel": "info"}
    assert places(judge(ask_modern(1, "tools/list", level), logged)) == []
    assert places(judge(logged, source=MODERN)) == []
    assert places(judge(*handshake(LEGACY), ask(1, "tools/list"), logged)) == []
