"""The example gateway, line by line. The test plays both the client and the server."""

import json
import os
import subprocess
import sys

import pytest

from tests import support

OLD, NEW = "2025-11-25", "2026-07-28"
INFO = {"name": "test", "version": "1"}
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
ASK_ROOTS = {"id": "r", "method": "roots/list"}
# The gateway's server is this relay to two named pipes, whose other ends the test holds.
RELAY = "exec 3<&0; cat from_server & cat <&3 > to_server; kill $! 2> /dev/null"


class Side:
    def __init__(self, reading, writing):
        self.reading, self.writing = reading, writing

    def send(self, *messages):
        whole = [{"jsonrpc": "2.0", **each} for each in messages]
        self.writing.write(json.dumps(whole if whole[1:] else whole[0]).encode() + b"\n")
        self.writing.flush()

    def receive(self):
        return json.loads(self.reading.readline())

    def answer(self, result):
        request = self.receive()
        self.send({"id": request["id"], "result": result})
        return request


@pytest.fixture
def start(gateway_environment, here):
    """Return a function that starts the gateway, and gives the client's and the server's ends."""
    processes = []

    def started(server_revision):
        os.mkfifo("to_server")
        os.mkfifo("from_server")
        # A test that waits for a line which never comes ends with the gateway's time.
        gateway = [support.program("timeout"), "30", sys.executable, "-m", "gateway"]
        command = [*gateway, server_revision, "sh", "-c", RELAY]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        processes.append(subprocess.Popen(command, env=gateway_environment, **pipes))
        server = Side(open("to_server", "rb"), open("from_server", "wb"))  # noqa: SIM115
        return Side(processes[0].stdout, processes[0].stdin), server

    yield started
    processes[0].stdin.close()
    assert processes[0].wait() == 0


def with_meta(**params):
    return {**params, "_meta": support.META | {CAPABILITIES: {"roots": {}}}}


def old_client(start, revision=OLD):
    client, server = start(NEW)
    hello = {"protocolVersion": revision, "capabilities": {}, "clientInfo": INFO}
    client.send({"id": 0, "method": "initialize", "params": hello})
    found = {"supportedVersions": [NEW], "capabilities": {}, "ttlMs": 0, "cacheScope": "public"}
    server.answer({"resultType": "complete", **found})
    assert client.receive()["result"]["protocolVersion"] == revision
    client.send({"method": "notifications/initialized"})
    return client, server


def new_client(start, agreed=OLD):
    client, server = start(OLD)
    client.send({"id": 0, "method": "server/discover", "params": with_meta()})
    offer = {"resources": {"subscribe": True}}
    server.answer({"protocolVersion": agreed, "capabilities": offer, "serverInfo": INFO})
    assert server.receive()["method"] == "notifications/initialized"
    assert client.receive()["result"]["supportedVersions"] == [NEW]
    return client, server


def test_unknown_methods_reach_a_new_server(start):
    client, server = old_client(start)
    client.send({"id": "a", "method": "acme/query", "params": {"rows": [1], "is_error": None}})
    params = server.answer({"resultType": "complete", "count": 1, "ttlMs": 5})["params"]
    assert params.pop("_meta").items() >= support.META.items()
    assert params == {"rows": [1], "is_error": None}
    assert client.receive()["result"].items() >= {"count": 1, "ttlMs": 5}.items()
    for sender, receiver in ((client, server), (server, client)):
        sender.send({"method": "acme/tick", "params": {"at": 5}})
        assert receiver.receive() == {"jsonrpc": "2.0", "method": "acme/tick", "params": {"at": 5}}


def test_unknown_methods_reach_an_old_server(start):
    client, server = new_client(start)
    client.send({"id": "a", "method": "acme/query", "params": with_meta(rows=[1])})
    params = server.answer({"count": 1})["params"]
    assert (params["rows"], params.get("_meta", {})) == ([1], {})
    assert client.receive()["result"] == {"resultType": "complete", "count": 1}
    server.send({"method": "acme/tick"})
    assert client.receive() == {"jsonrpc": "2.0", "method": "acme/tick"}


def test_a_batch_gets_one_reply(start):
    client, _ = old_client(start, "2025-03-26")
    client.send({"id": 1, "method": "ping"}, {"id": 2, "method": "tools/call", "params": {}})
    first, second = client.receive()
    assert (first["result"], second["error"]["code"]) == ({}, -32602)


def test_a_line_that_is_no_json_gets_an_error_and_the_session_goes_on(start):
    client, _ = old_client(start)
    client.writing.write(b"{\n")
    client.send({"id": 1, "method": "ping"})
    assert (client.receive()["error"]["code"], client.receive()["id"]) == (-32700, 1)


def test_a_server_may_agree_on_an_earlier_release_and_print_noise(start):
    client, server = new_client(start, agreed="2024-11-05")
    server.writing.write(b"Starting up...\n")
    client.send({"id": 1, "method": "tools/list", "params": with_meta()})
    server.answer({"tools": "none"})
    error = client.receive()["error"]
    assert (error["code"], "bad response to tools/list" in error["message"]) == (-32603, True)


def test_a_new_client_watches_a_resource_until_it_cancels(start):
    client, server = new_client(start)
    params = with_meta(notifications={"resourceSubscriptions": ["a:b"]})
    client.send({"id": 7, "method": "subscriptions/listen", "params": params})
    assert server.answer({})["method"] == "resources/subscribe"
    assert client.receive()["params"]["notifications"] == params["notifications"]
    for uri in ("a:other", "a:b"):
        server.send({"method": "notifications/resources/updated", "params": {"uri": uri}})
    meta = {"io.modelcontextprotocol/subscriptionId": 7}
    assert client.receive()["params"] == {"uri": "a:b", "_meta": meta}
    client.send({"method": "notifications/cancelled", "params": {"requestId": 7}})
    client.send({"method": "acme/tick"})
    assert server.receive()["method"] == "acme/tick"
    server.send({"method": "notifications/resources/updated", "params": {"uri": "a:b"}})
    server.send({"method": "acme/tock"})
    assert client.receive()["method"] == "acme/tock"


def test_a_question_waits_for_a_call_and_its_state_serves_once(start):
    client, server = new_client(start)
    server.send(ASK_ROOTS)
    client.send({"id": 1, "method": "tools/call", "params": with_meta(name="t")})
    call, paused = server.receive(), client.receive()["result"]
    answers = dict.fromkeys(paused["inputRequests"], {"roots": []})  # noqa: RUF024
    retry = with_meta(name="t", requestState=paused["requestState"], inputResponses=answers)
    client.send({"id": 2, "method": "tools/call", "params": retry})
    assert server.receive() == {"jsonrpc": "2.0", "id": "r", "result": {"roots": []}}
    server.send({"id": call["id"], "result": {"content": []}})
    assert client.receive()["id"] == 2
    client.send({"id": 3, "method": "tools/call", "params": retry})
    assert client.receive()["error"]["code"] == -32602


def test_a_visit_to_a_url_gets_its_id_and_cancelling_the_call_ends_it(start):
    client, server = old_client(start)
    client.send({"id": 1, "method": "tools/call", "params": {"name": "t"}})
    params = {"mode": "url", "message": "Sign in.", "url": "https://example.com"}
    questions = {"q": {"method": "elicitation/create", "params": params}}
    server.answer({"resultType": "input_required", "inputRequests": questions})
    asked = client.receive()
    assert asked["params"].keys() == {*params, "elicitationId"}
    client.send({"method": "notifications/cancelled", "params": {"requestId": 1}})
    assert client.receive()["params"] == {"requestId": asked["id"]}


def test_the_servers_open_request_gets_an_error_when_the_client_exits(start):
    client, server = new_client(start)
    server.send(ASK_ROOTS)
    server.send({"id": "p", "method": "ping"})
    assert server.receive()["id"] == "p"
    client.writing.close()
    error = {"code": -32603, "message": "The client has closed the connection"}
    assert server.receive() == {"jsonrpc": "2.0", "id": "r", "error": error}
