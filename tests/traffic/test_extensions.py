"""The messages of extensions: their parties, their keys in `_meta`, and tasks."""

import json

import pytest

from tests import support
from tests.traffic.logs import (
    CACHED,
    CAPABILITIES,
    COMPLETE,
    INFO,
    LEGACY,
    MODERN,
    answer,
    as_lines,
    ask,
    ask_modern,
    handshake,
    judge,
    modern_tool_call,
    notify,
    places,
)

APPS = "io.modelcontextprotocol/ui"
WITH_APPS = {"extensions": {APPS: {"mimeTypes": ["text/html;profile=mcp-app"]}}}
WITH_TASKS = {CAPABILITIES: {"extensions": {support.TASKS: {}}}}
TASK = {"taskId": "t", "status": "working", "createdAt": "", "lastUpdatedAt": ""}
ON_STREAM = {"io.modelcontextprotocol/subscriptionId": 3}
OPEN_LINK = ask(7, "ui/open-link", url="https://example.com")
VIEW_STARTS = [
    ask(0, "ui/initialize", protocolVersion="2026-01-26", appInfo=INFO, appCapabilities={}),
    answer(0, protocolVersion="2026-01-26", hostInfo=INFO, hostCapabilities={}, hostContext={}),
]


@pytest.fixture
def violations(cli):
    def run(messages, *arguments):
        done = cli(
            "validate", *arguments, support.write("log", as_lines(messages)), "--format=json"
        )
        assert done.code in (0, 1), done.err
        found = json.loads(done.out)["findings"]
        return [f"{each['line']} {each['path']}" for each in found if each["severity"] != "note"]

    return run


@pytest.mark.parametrize("source", [[], [LEGACY], [MODERN]])
def test_other_parties_get_none_of_the_cores_rules(violations, source):
    log = [
        *VIEW_STARTS,
        notify("ui/notifications/tool-result", content=[]),
        OPEN_LINK,
        answer(7),
        ask(8, "ui/update-model-context", content=[]),
        answer(8),
        notify("ui/notifications/tool-result", content=1),
    ]
    assert violations(log, *source, "--extension", APPS) == ["8 $.params.content"]


def test_a_client_or_a_server_may_not_send_their_messages(violations):
    start = handshake(LEGACY, client=WITH_APPS)
    assert places(judge(*start, OPEN_LINK)) == ["4 $.method"]
    assert places(judge(*start, *VIEW_STARTS, OPEN_LINK)) == []
    listing = ask_modern(1, "tools/list", {CAPABILITIES: WITH_APPS})
    assert places(judge(listing, OPEN_LINK)) == ["2 $.method"]
    assert violations([f"data: {json.dumps(OPEN_LINK)}"], "--extension", APPS) == ["1 $.method"]
    assert violations([OPEN_LINK], "--extension", APPS) == []


def test_a_hosts_log_has_a_sandbox_before_the_view_and_servers_around_it():
    start = handshake(LEGACY, client=WITH_APPS)
    proxy_ready = notify("ui/notifications/sandbox-proxy-ready") | {"params": {}}
    html_ready = notify("ui/notifications/sandbox-resource-ready", html="<p>")
    assert judge(*start, proxy_ready, html_ready, *VIEW_STARTS, *start, OPEN_LINK) == []
    assert places(judge(*start, html_ready | {"params": {"html": 1}})) == ["4 $.params.html"]


def test_the_keys_that_an_entry_types_are_checked_once_it_applies():
    def listed(start, ui):
        tools = [{"name": "brew", "inputSchema": {"type": "object"}, "_meta": {"ui": ui}}]
        return [*start, ask(1, "tools/list"), answer(1, tools=tools)]

    declared = handshake("2025-06-18", offered=LEGACY, client=WITH_APPS)
    good, bad = {"resourceUri": "ui://pot"}, {"resourceUri": 1}
    assert judge(*listed(declared, good)) == []
    assert places(judge(*listed(handshake("2025-06-18"), bad), *listed(declared, bad))) == [
        "10 $.result.tools[0]._meta.ui.resourceUri"
    ]


def test_an_heir_of_the_holder_has_the_key_too():
    link = {"type": "resource_link", "name": "a", "uri": "ui://a", "_meta": {"ui": {"domain": 1}}}
    call = modern_tool_call(1, {CAPABILITIES: WITH_APPS}, content=[link], **COMPLETE)
    assert places(judge(*call)) == ["2 $.result.content[0]._meta.ui.domain"]


def test_an_extensions_result_may_look_like_a_handshakes(violations):
    support.write(
        "lid.ts",
        'export interface OpenRequest { method: "lid/open" }\n'
        "export interface OpenResult { protocolVersion: string; capabilities: { hinge: number } }",
    )
    for hinge, expected in ((1, []), ("1", ["2 $.result.capabilities.hinge"])):
        log = [ask(1, "lid/open"), answer(1, protocolVersion="1", capabilities={"hinge": hinge})]
        assert violations(log, LEGACY, "--extension", "com.example/lid=lid.ts") == expected


def test_a_method_of_the_core_outranks_an_extensions_of_that_name(violations):
    support.write("own.ts", 'export interface GetRequest { method: "tasks/get"; params: { n: 1 } }')
    log, flag = [ask(1, "tasks/get", taskId="t")], "--extension=com.example/own=own.ts"
    assert violations(log, LEGACY, flag) == []
    assert violations(log, "2025-06-18", flag) == ["1 $.params.n"]


@pytest.mark.parametrize(
    ("result", "paths"),
    [
        ({"content": [], "structuredContent": 2}, []),
        ({"content": [], "structuredContent": 2, **COMPLETE}, []),
        ({"content": [], "isError": True}, []),
        ({"structuredContent": 2}, ["content"]),
        ({"content": [], "structuredContent": "2"}, ["structuredContent"]),
        ({"resultType": "input_required", "requestState": "s"}, ["resultType"]),
        ({"resultType": "task", **TASK, "ttlMs": 1}, ["resultType"]),
    ],
)
def test_a_completed_task_holds_the_finished_result_of_its_tool(result, paths):
    tool = {"name": "brew", "inputSchema": {"type": "object"}, "outputSchema": {"type": "number"}}
    done = {**TASK, "ttlMs": 1, "status": "completed", "result": result}
    found = judge(
        ask_modern(0, "tools/list"),
        answer(0, tools=[tool], **CACHED),
        *modern_tool_call(1, WITH_TASKS, resultType="task", **TASK, ttlMs=1),
        ask_modern(2, "tasks/get", WITH_TASKS, taskId="t"),
        answer(2, **done, **COMPLETE),
        ask_modern(3, "subscriptions/listen", WITH_TASKS, notifications={"taskIds": ["t"]}),
        notify("notifications/subscriptions/acknowledged", notifications={}, _meta=ON_STREAM),
        notify("notifications/tasks", **done, _meta=ON_STREAM),
    )
    places_of_result = ("6 $.result.result", "9 $.params.result")
    assert places(found) == [f"{place}.{path}" for place in places_of_result for path in paths]


def test_the_result_of_a_core_task_is_not_another_task():
    handle = {"task": {**TASK, "ttl": None}}
    start = [ask(1, "tools/call", name="brew", task={}), answer(1, **handle)]
    fetch = ask(2, "tasks/result", taskId="t")
    found = judge(*start, fetch, answer(2, content=[]), fetch, answer(2, **handle), source=LEGACY)
    assert places(found) == ["6 $.result.content"]
