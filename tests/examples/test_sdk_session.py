"""The example's session and client, with the lines that the official client never sends."""

import importlib
import json
import sys
import time
from dataclasses import replace

import pytest

from tests import support


@pytest.fixture(scope="module")
def example(sdk):
    """The modules `tiny_sdk` and `tea_server`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(sdk)
        yield importlib.import_module("tiny_sdk"), importlib.import_module("tea_server")
    for name in list(sys.modules):
        if name.partition(".")[0] in ("tiny_sdk", "tea_server"):
            del sys.modules[name]


@pytest.fixture
def session(example):
    tiny_sdk, tea_server = example
    return tiny_sdk.Session(tea_server.SERVER)


def request(method, id=1, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def initialize(offer):
    info = {"name": "test", "version": "1"}
    return request("initialize", protocolVersion=offer, capabilities={}, clientInfo=info)


def exchange(session, message):
    line = message if isinstance(message, bytes) else json.dumps(message).encode()
    reply = session.receive(line, send=pytest.fail)
    return None if reply is None else json.loads(reply)


def id_and_code(reply):
    return reply["id"], reply["error"]["code"]


@pytest.mark.parametrize("offer", ["2026-07-28", "2099-01-01", "1.0"])
def test_any_other_offer_gets_the_newest_release_that_has_a_handshake(session, offer):
    assert exchange(session, initialize(offer))["result"]["protocolVersion"] == "2025-11-25"


def test_the_handshake_is_answered_in_the_release_that_it_agrees_on(session):
    result = exchange(session, initialize("2024-11-05"))["result"]
    assert result["serverInfo"] == {"name": "tea", "version": "1.0"}


def test_an_unknown_version_in_meta_gets_the_supported_ones(session):
    meta = support.META | {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}
    reply = exchange(session, request("tools/list", _meta=meta))
    assert id_and_code(reply) == (1, -32022)
    assert reply["error"]["data"]["supported"] == list(support.RELEASES)


def test_only_a_ping_may_come_with_no_version_at_all(session):
    assert exchange(session, request("ping"))["result"] == {}
    assert id_and_code(exchange(session, request("tools/list"))) == (1, -32602)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (b"tea?", (None, -32700)),
        (b"\xff", (None, -32700)),
        ([request("ping")], (None, -32600)),
        (request("server/discover"), (1, -32601)),
        (request("logging/setLevel", level="info"), (1, -32601)),
        (request("tools/call", name=7), (1, -32602)),
        (request("tools/call", name="roast"), (1, -32602)),
        (request("resources/read", uri="tea://nothing"), (1, -32602)),
        (request("prompts/get", name="serving"), (1, -32602)),
    ],
)
def test_a_bad_request_gets_its_error(session, message, expected):
    exchange(session, initialize("2025-06-18"))
    assert id_and_code(exchange(session, message)) == expected


def test_a_bad_argument_is_a_result_that_the_model_can_read(session):
    call = request("tools/call", name="brew", arguments={"tea": ["mud"]}, _meta=support.META)
    result = exchange(session, call)["result"]
    assert result["isError"] is True
    assert result["content"][0]["text"] == "Choose a tea from: assam, sencha."


@pytest.mark.parametrize(
    "message",
    [
        {"method": "notifications/initialized"},
        {"method": "notifications/unheard-of"},
        {"id": 1, "result": {}},
        {"id": 1, "result": 7},
    ],
)
def test_notifications_and_responses_are_never_answered(session, message):
    assert exchange(session, {"jsonrpc": "2.0", **message}) is None


def test_each_member_of_a_batch_is_answered_on_its_own(session):
    exchange(session, initialize("2025-03-26"))
    notification = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    batch = [request("ping", id=1), notification, request("brew", id=2), [request("ping", id=3)]]
    pong, unknown, nested = exchange(session, batch)
    assert pong == {"jsonrpc": "2.0", "id": 1, "result": {}}
    assert (id_and_code(unknown), id_and_code(nested)) == ((2, -32601), (None, -32600))
    assert exchange(session, [notification]) is None
    assert id_and_code(exchange(session, [])) == (None, -32600)


def test_a_result_that_the_release_cannot_say_is_an_error_that_names_one_that_can(example):
    tiny_sdk, tea_server = example
    result = tea_server.mcp.InputRequiredResult(request_state="waiting")
    session = tiny_sdk.Session(replace(tea_server.SERVER, handle=lambda *_: result), "2025-11-25")
    reply = exchange(session, request("tools/call", name="brew"))
    assert id_and_code(reply) == (1, -32603)
    assert "2026-07-28" in reply["error"]["message"]


def test_a_handlers_exception_is_logged_and_kept_from_the_client(example, caplog):
    tiny_sdk, tea_server = example

    def handle(request, context):
        raise OSError("the secret recipe is missing")

    session = tiny_sdk.Session(replace(tea_server.SERVER, handle=handle), "2025-11-25")
    reply = exchange(session, request("tools/list"))
    assert reply["error"] == {"code": -32603, "message": "Internal error"}
    assert "the secret recipe is missing" in caplog.text


@pytest.mark.parametrize("revision", support.RELEASES)
def test_the_examples_client_lists_the_tools_of_its_server(example, session, revision):
    tiny_sdk, _ = example
    if revision < "2026-07-28":
        exchange(session, initialize(revision))
    names = tiny_sdk.tool_names(lambda line: session.receive(line, pytest.fail), revision)
    assert names == ["list_teas", "brew", "boil", "timer"]


def test_the_examples_client_raises_the_servers_error(example, session):
    tiny_sdk, _ = example
    with pytest.raises(tiny_sdk.ProtocolError, match="Send initialize first"):
        tiny_sdk.tool_names(lambda line: session.receive(line, pytest.fail), "2025-06-18")


def test_the_server_outlives_blank_and_bad_lines_and_ends_with_its_input(sdk):
    lines = f"\r\nnot JSON\n{json.dumps(request('ping'))}\r\n"
    done = support.python(sdk / "tea_server.py", input=lines)
    refusal, pong = map(json.loads, done.out.splitlines())
    assert (done.code, done.err) == (0, "")
    assert (id_and_code(refusal), pong["result"]) == ((None, -32700), {})


CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
WITH_TASKS = support.META | {CAPABILITIES: {"extensions": {support.TASKS: {}}}}


def ask(session, method, **params):
    """Send a request as a client that has the Tasks extension."""
    reply = exchange(session, request(method, _meta=WITH_TASKS, **params))
    return reply.get("result") or reply["error"]


def settled(session, task):
    for _ in range(3000):
        state = ask(session, "tasks/get", taskId=task["taskId"])
        if state["status"] != "working":
            return state
        time.sleep(0.02)
    return pytest.fail("the task is still working")


def serving(example, work):
    """Return a session whose every tool does this work as a task."""
    tiny_sdk, tea_server = example
    store = tiny_sdk.TaskStore()

    def handle(request, context):
        if isinstance(request, tiny_sdk.TaskRequest):
            return store.handle(request, context)
        return store.run(work, context)

    return tiny_sdk.Session(replace(tea_server.SERVER, handle=handle))


def test_a_tool_is_served_as_a_task(session):
    task = ask(session, "tools/call", name="boil")
    assert (task["resultType"], task["status"]) == ("task", "working")
    state = settled(session, task)
    assert (state["status"], state["result"]["resultType"]) == ("completed", "complete")
    assert [block["type"] for block in state["result"]["content"]] == ["text", "audio"]
    assert ask(session, "tasks/cancel", taskId=task["taskId"]) == {"resultType": "complete"}
    assert settled(session, task) == state


def test_tasks_need_the_extension_and_a_known_id(session):
    without = exchange(session, request("tasks/get", taskId="t", _meta=support.META))
    assert id_and_code(without) == (1, -32021)
    assert ask(session, "tasks/get", taskId="t")["code"] == -32602


def test_a_task_can_be_cancelled(example):
    session = serving(example, lambda job: job.sleep(600))
    task = ask(session, "tools/call", name="any")
    ask(session, "tasks/cancel", taskId=task["taskId"])
    assert settled(session, task)["status"] == "cancelled"


def test_a_task_asks_the_user_and_checks_the_answer(example):
    mcp = example[1].mcp
    form = {"message": "Sure?", "requestedSchema": {"type": "object", "properties": {}}}

    def work(job):
        answer = job.ask({"sure": mcp.ElicitRequest(params=form)})["sure"]
        return mcp.CallToolResult(content=[mcp.TextContent(text=answer.action)])

    session = serving(example, work)
    task = ask(session, "tools/call", name="any")
    assert settled(session, task)["inputRequests"]["sure"]["params"] == form

    def update(answer):
        return ask(session, "tasks/update", taskId=task["taskId"], inputResponses={"sure": answer})

    assert update({"roots": []})["code"] == -32602
    assert update({"action": "decline"}) == {"resultType": "complete"}
    assert settled(session, task)["result"]["content"][0]["text"] == "decline"


def test_a_tasks_exception_is_kept_from_the_client(example):
    session = serving(example, lambda job: 1 / 0)
    state = settled(session, ask(session, "tools/call", name="any"))
    assert state["error"] == {"code": -32603, "message": "Internal error"}


def test_the_view_that_a_tool_names_can_be_read(session):
    uri = ask(session, "tools/list")["tools"][-1]["_meta"]["ui"]["resourceUri"]
    (view,) = ask(session, "resources/read", uri=uri)["contents"]
    assert (view["mimeType"], view["_meta"]) == (
        "text/html;profile=mcp-app",
        {"ui": {"prefersBorder": True}},
    )
    assert "ui/initialize" in view["text"]


@pytest.mark.parametrize(("revision", "offered"), [("2025-03-26", []), ("2025-11-25", ["ui"])])
def test_a_handshake_offers_only_the_extensions_of_its_release(session, revision, offered):
    capabilities = exchange(session, initialize(revision))["result"]["capabilities"]
    assert [name.rpartition("/")[2] for name in capabilities.get("extensions", {})] == offered
