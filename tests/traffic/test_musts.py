"""Rules of the prose. Each log that breaks one stands beside its nearest correct twin."""

import json
import shlex
import subprocess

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
)

STREAM_ID = "io.modelcontextprotocol/subscriptionId"
LEVEL = {"io.modelcontextprotocol/logLevel": "info"}
LOG = notify("notifications/message", level="info", data="hot")
TASKS = {"extensions": {support.TASKS: {}}}
APPS = {"extensions": {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}}}
TASK = {"taskId": "t", "status": "working", "createdAt": "", "lastUpdatedAt": "", "ttlMs": 1}
FORM = {"message": "?", "requestedSchema": {"type": "object", "properties": {}}}
ASKING = TASK | {
    "status": "input_required",
    "inputRequests": {"tea": {"method": "elicitation/create", "params": FORM}},
}
SERVED = modern_tool_call(9, content=[], **COMPLETE)


def listing(declared=None, ttl=0, **tool):
    tools = [{"name": "brew", "inputSchema": {"type": "object"}, **tool}]
    result = answer(1, tools=tools, **CACHED | {"ttlMs": ttl})
    return [ask_modern(1, "tools/list", {CAPABILITIES: declared or {}}), result]


def with_header(**keywords):
    properties = {"region": {"x-mcp-header": "Region", **keywords}}
    return listing(inputSchema={"type": "object", "properties": properties})


def task_begins(declared=TASKS, meta=None, **changes):
    meta = {CAPABILITIES: declared} | (meta or {})
    return modern_tool_call(1, meta, resultType="task", **TASK | changes)


def polled(declared, task=TASK, method="tasks/get", **params):
    request = ask_modern(2, method, {CAPABILITIES: declared}, taskId="t", **params)
    return [request, answer(2, **task, **COMPLETE)]


def subscribed(declared, accepted=("t",), meta=None):
    meta = {CAPABILITIES: declared} | (meta or {})
    wanted = {"taskIds": ["t"]}
    return [
        ask_modern(3, "subscriptions/listen", meta, notifications=wanted),
        notify(
            "notifications/subscriptions/acknowledged",
            notifications={"taskIds": list(accepted)},
            _meta={STREAM_ID: 3},
        ),
    ]


def changed(task=TASK):
    return notify("notifications/tasks", **task, _meta={STREAM_ID: 3})


def with_token(id, token):
    return ask_modern(id, "tools/call", {"progressToken": token}, name="brew")


def progress(**more):
    return notify("notifications/progress", progressToken="a", progress=1, **more)


def view(declared=APPS, uri="ui://pot", **more):
    request = ask_modern(1, "resources/read", {CAPABILITIES: declared}, uri=uri)
    return [request, answer(1, contents=[{"uri": uri, "text": "<p>", **more}], **CACHED)]


def sampled(*contents, roles=("assistant", "user")):
    messages = [{"role": role, "content": each} for role, each in zip(roles, contents)]
    request = ask(1, "sampling/createMessage", messages=messages, maxTokens=1)
    return [*handshake(LEGACY, client={"sampling": {}}), request]


def tool_use(id):
    return {"type": "tool_use", "id": id, "name": "brew", "input": {}}


def tool_result(id):
    return {"type": "tool_result", "toolUseId": id, "content": []}


def prompted(kind, mime_type, revision=LEGACY):
    content = {"type": kind, "data": "AA==", "mimeType": mime_type}
    result = answer(1, messages=[{"role": "user", "content": content}])
    return [*handshake(revision), ask(1, "prompts/get", name="brew"), result]


def sent_to(url):
    request = ask(1, "elicitation/create", mode="url", message="?", elicitationId="e", url=url)
    return [*handshake(LEGACY, client={"elicitation": {"url": {}}}), request]


HEADER = '2 $.result.tools[0].inputSchema.properties.region["x-mcp-header"]'
BARE_APPS = {"extensions": {"io.modelcontextprotocol/ui": {}}}
MIME_TYPES = 'extensions["io.modelcontextprotocol/ui"].mimeTypes'
WITH_FORMS = TASKS | {"elicitation": {}}
TWINS = {
    "a header on an optional string": (
        with_header(anyOf=[{"type": "string"}, {"type": "null"}]),
        with_header(type="string"),
        HEADER,
    ),
    "a header with a list of types": (
        with_header(type=["string", "null"]),
        with_header(type="integer"),
        HEADER,
    ),
    "a fraction as a cache's lifetime": (
        listing(ttl=1234.5),
        listing(ttl=1234.0),
        "2 $.result.ttlMs",
    ),
    "a fraction as a task's interval": (
        task_begins(pollIntervalMs=0.5),
        task_begins(pollIntervalMs=5, ttlMs=None),
        "2 $.result.pollIntervalMs",
    ),
    "roots that were not declared": (
        [*handshake("2025-06-18"), ask(1, "roots/list")],
        [*handshake("2025-06-18", client={"roots": {}}), ask(1, "roots/list")],
        "4 $.method",
    ),
    "roots before that was a MUST": (
        [*handshake(LEGACY), ask(1, "roots/list")],
        [*handshake("2025-03-26"), ask(1, "roots/list")],
        "4 $.method",
    ),
    "an undeclared question in a polled task": (
        [*task_begins(), *polled(TASKS, ASKING)],
        [*task_begins(), *polled(WITH_FORMS, ASKING)],
        "4 $.result.inputRequests.tea.method",
    ),
    "an undeclared question in a task's notification": (
        [*task_begins(), *subscribed(TASKS), changed(ASKING)],
        [*task_begins(WITH_FORMS), *subscribed(TASKS), changed(ASKING)],
        "5 $.params.inputRequests.tea.method",
    ),
    "a task served without the extension": (
        [*task_begins(), *polled({})],
        [*task_begins(), polled({})[0], refuse(2, -32021, data={"requiredCapabilities": TASKS})],
        "4 $.result",
    ),
    "a task cancelled without the extension": (
        [*task_begins(), *polled({}, {}, "tasks/cancel")],
        [*task_begins(), *polled(TASKS, {}, "tasks/cancel")],
        "4 $.result",
    ),
    "a cancellation that is answered with the task": (
        polled(TASKS, {"status": "cancelled"}, "tasks/cancel"),
        polled(TASKS, {"_meta": {}}, "tasks/cancel"),
        "2 $.result.status",
    ),
    "a subscription to tasks without the extension": (
        subscribed({}),
        subscribed({}, accepted=()),
        "2 $.params",
    ),
    "a task sent on a subscription without the extension": (
        [*task_begins(), *subscribed({}, accepted=()), changed()],
        [*task_begins(), *subscribed(TASKS), changed()],
        "5 $.params",
    ),
    "a task's notification with no subscription": (
        [*task_begins(), notify("notifications/tasks", **TASK)],
        [*task_begins(), *subscribed(TASKS), changed()],
        f'3 $.params._meta["{STREAM_ID}"]',
    ),
    "one token on two open requests": (
        [with_token(1, "a"), with_token(2, "a")],
        [with_token(1, "a"), answer(1, content=[], **COMPLETE), with_token(2, "a")],
        "2 $.params._meta.progressToken",
    ),
    "the token of a request that was not cancelled": (
        [with_token(1, "a"), notify("notifications/cancelled", requestId=5), with_token(2, "a")],
        [with_token(1, "a"), notify("notifications/cancelled", requestId=1), with_token(2, "a")],
        "3 $.params._meta.progressToken",
    ),
    "logging after the request with the level has ended": (
        [*modern_tool_call(1, LEVEL, content=[], **COMPLETE), with_token(2, "a"), LOG],
        [ask_modern(1, "tools/call", LEVEL, name="brew"), *SERVED, with_token(2, "a"), LOG],
        "4 $",
    ),
    "logging on a subscription": (
        [LOG | {"params": LOG["params"] | {"_meta": {STREAM_ID: 3}}}],
        [LOG],
        f'1 $.params._meta["{STREAM_ID}"]',
    ),
    "a stateless server without discovery": (
        [*SERVED, ask_modern(1, "server/discover"), refuse(1, -32601)],
        [ask_modern(1, "server/discover"), refuse(1, -32601)],
        "4 $.error.code",
    ),
    "a retired code that no handshake follows": (
        [ask_modern(1, "tools/list"), refuse(1, -32002)],
        [ask_modern(1, "tools/list"), refuse(1, -32002), *handshake(LEGACY)],
        "2 $.error.code",
    ),
    "a reserved code from a server that proves to be stateless": (
        [ask_modern(1, "tools/list"), refuse(1, -32050), *SERVED, *handshake(LEGACY)],
        [ask_modern(1, "tools/list"), refuse(1, -32050), *handshake(LEGACY)],
        "2 $.error.code",
    ),
    "a view on the web": (
        listing(APPS, _meta={"ui": {"resourceUri": "https://example.com"}}),
        listing(APPS, _meta={"ui": {"resourceUri": "ui://pot"}}),
        "2 $.result.tools[0]._meta.ui.resourceUri",
    ),
    "a view on the web, under the older key": (
        listing(APPS, _meta={"ui/resourceUri": "https://example.com"}),
        listing(APPS, _meta={"ui/resourceUri": "ui://pot"}),
        '2 $.result.tools[0]._meta["ui/resourceUri"]',
    ),
    "a view of another type": (
        view(mimeType="text/html"),
        view(mimeType="text/html; profile=mcp-app"),
        "2 $.result.contents[0].mimeType",
    ),
    "a view with no type": (view(), view(uri="tea://pot"), "2 $.result.contents[0].mimeType"),
    "a view of another type, where Apps applies": (
        view(mimeType="text/uri-list"),
        view({}, mimeType="text/uri-list"),
        "2 $.result.contents[0].mimeType",
    ),
    "a tool use without its result": (
        sampled([tool_use("a"), tool_use("b")], tool_result("a")),
        sampled([tool_use("a"), tool_use("b")], [tool_result("b"), tool_result("a")]),
        "4 $.params.messages[0]",
    ),
    "a file extension as the MIME type of a prompt's image": (
        prompted("image", "png", "2024-11-05"),
        prompted("image", "image/svg+xml", "2024-11-05"),
        "5 $.result.messages[0].content.mimeType",
    ),
    "an empty MIME type for a prompt's audio": (
        prompted("audio", ""),
        prompted("audio", 'audio/L16; rate=8000; note="a/b"'),
        "5 $.result.messages[0].content.mimeType",
    ),
    "a tool result from the assistant": (
        sampled(tool_use("a"), tool_result("a"), roles=["assistant", "assistant"]),
        sampled(tool_use("a"), tool_result("a")),
        "4 $.params.messages[1].role",
    ),
    "a last tool use, which needs a result only if it is the assistant's": (
        sampled(tool_use("a")),
        sampled(tool_use("a"), roles=["user"]),
        "4 $.params.messages[0]",
    ),
    "a call's progress on a subscription": (
        [with_token(1, "a"), *subscribed(TASKS), progress(_meta={STREAM_ID: 3})],
        [with_token(1, "a"), *subscribed(TASKS), progress()],
        f'4 $.params._meta["{STREAM_ID}"]',
    ),
    "a task's progress on a subscription, unlike the subscription's own": (
        [
            *task_begins(meta={"progressToken": "a"}),
            *subscribed(TASKS),
            progress(_meta={STREAM_ID: 3}),
        ],
        [*subscribed(TASKS, meta={"progressToken": "a"}), progress(_meta={STREAM_ID: 3})],
        f'5 $.params._meta["{STREAM_ID}"]',
    ),
    "Apps declared without its MIME types": (
        listing(BARE_APPS),
        listing(APPS),
        f'1 $.params._meta["{CAPABILITIES}"].{MIME_TYPES}',
    ),
    "a handshake's Apps without MIME types, which only a client has to give": (
        [*handshake(LEGACY, client=BARE_APPS), ask(1, "tools/list")],
        [*handshake(LEGACY, client=APPS, server=BARE_APPS), ask(1, "tools/list")],
        f"1 $.params.capabilities.{MIME_TYPES}",
    ),
    "an elicitation without a whole URL": (
        sent_to("/login"),
        sent_to("https://example.com/login"),
        "4 $.params.url",
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_the_fault_is_a_violation_and_its_twin_is_clean(name):
    wrong, right, place = TWINS[name]
    source = MODERN if name == "logging on a subscription" else None
    assert places(judge(*wrong, source=source)) == [place]
    assert places(judge(*right, source=source)) == []


def test_each_side_and_each_session_has_its_own_tokens():
    start = handshake(LEGACY, client={"roots": {}})
    token = {"_meta": {"progressToken": 1}}
    assert places(judge(*start, ask(1, "tools/list", **token), ask(2, "roots/list", **token))) == []
    assert places(judge(with_token(1, 1), with_token(1, 1))) == []


def test_a_retry_may_give_its_arguments_in_another_order():
    def asked(id, state, arguments):
        call = ask_modern(id, "tools/call", name="brew", arguments=arguments)
        return [call, answer(id, resultType="input_required", requestState=state)]

    first, second = {"a": 1, "b": {"c": [2], "d": 3}}, {"b": {"d": 3, "c": [2]}, "a": 1}
    start = [*asked(1, "one", first), *asked(2, "two", second)]
    for state, expected in (("one", []), ("three", ["5 $.params.requestState"])):
        retry = ask_modern(3, "tools/call", name="brew", arguments=second, requestState=state)
        assert places(judge(*start, retry)) == expected


def rules_of_notes(*log):
    return [each.remark.rule.id for each in judge(*log) if each.remark.severity == "note"]


def test_logging_that_the_server_did_not_declare_is_a_note():
    assert rules_of_notes(*handshake(LEGACY), LOG) == ["deprecated", "capability"]
    assert "capability" not in rules_of_notes(*handshake(LEGACY, server={"logging": {}}), LOG)
    assert places(judge(*handshake(LEGACY), LOG)) == []


def test_the_older_key_of_a_view_is_deprecated_unless_the_newer_is_there_too():
    older = {"ui/resourceUri": "ui://pot"}
    assert rules_of_notes(*listing(APPS, _meta=older)) == ["deprecated"]
    assert rules_of_notes(*listing(APPS, _meta=older | {"ui": {"resourceUri": "ui://pot"}})) == []


def test_a_fraction_as_a_count_is_a_note():
    link = {"type": "resource_link", "name": "a", "uri": "a:b", "size": 1.5}
    found = judge(*modern_tool_call(content=[link], **COMPLETE))
    assert (places(found), places(found, "note")) == ([], ["2 $.result.content[0].size"])


@pytest.mark.parametrize("indent", [None, 2])
def test_a_bare_result_gets_a_command_that_wraps_it(cli, indent):
    bare = {"tools": [{"name": "brew", "inputSchema": {"type": "object"}, "title": 1}]}
    refused = cli("validate", support.write("FILE", json.dumps(bare, indent=indent)))
    assert refused.code == 2
    command = " ".join(refused.err.split()).partition("run: ")[2].partition(" | mcp-typegen")[0]
    support.program("jq")
    wrapped = subprocess.run(shlex.split(command), capture_output=True, check=True).stdout
    judged = cli("validate", support.write("log", wrapped))
    assert (judged.code, "$.result.tools[0].title" in judged.out) == (1, True)
