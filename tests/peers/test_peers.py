"""The generated models against the official SDK, over standard input and output."""

import asyncio
import subprocess
import sys
from pathlib import Path

import mcp
import pytest

from tests import support

HERE = Path(__file__).parent


class Client:
    """A client that is built on the generated models alone. It records its conversation."""

    def __init__(self, revision, process):
        self.revision, self.m, self.process, self.lines = (
            revision,
            support.models(revision),
            process,
            [],
        )
        self.info = self.m.Implementation(name="generated", version="1")
        self.common = {}

    def send(self, message):
        self.lines.append(message.model_dump_json().encode() + b"\n")
        self.process.stdin.write(self.lines[-1])
        self.process.stdin.flush()

    def request(self, method, params):
        number = len(self.lines)
        self.send(self.m.build_message(method, params, id=number))
        self.lines.append(self.process.stdout.readline())
        response = self.m.parse_message(self.lines[-1], sender="server")
        assert response.id == number
        return self.m.parse_result(method, response.result)

    def open(self):
        m, offered = self.m, self.m.ClientCapabilities()
        if "server/discover" in m.METHODS:
            self.common["meta"] = m.RequestMetaObject(
                protocol_version=self.revision, client_capabilities=offered, client_info=self.info
            )
            return self.request(
                "server/discover", m.RequestParams(**self.common)
            ).supported_versions
        params = m.InitializeRequestParams(
            protocol_version=self.revision, capabilities=offered, client_info=self.info
        )
        agreed = self.request("initialize", params).protocol_version
        self.send(m.build_message("notifications/initialized"))
        return [agreed]


@pytest.mark.parametrize("revision", support.RELEASES)
def test_our_client_with_the_official_server(revision, cli):
    with subprocess.Popen(
        [sys.executable, HERE / "official_server.py"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        client = Client(revision, process)
        assert revision in client.open()
        m, common = client.m, client.common
        listed = client.request("tools/list", m.PaginatedRequestParams(**common))
        called = client.request(
            "tools/call", m.CallToolRequestParams(name="shout", arguments={"text": "hi"}, **common)
        )
        read = client.request(
            "resources/read", m.ReadResourceRequestParams(uri="note://one", **common)
        )
    assert (
        [tool.name for tool in listed.tools],
        called.content[0].text,
        read.contents[0].text,
    ) == (["shout"], "HI", "noted")
    checked = cli("validate", revision, support.write("traffic.jsonl", b"".join(client.lines)))
    assert checked.code == 0
    assert f"Messages: {len(client.lines)}. Violations: 0. Deprecated features: 0." in checked.out


@pytest.mark.parametrize("revision", support.RELEASES)
def test_the_official_client_with_our_server(revision):
    server = mcp.StdioServerParameters(
        command=sys.executable,
        args=[str(HERE / "generated_server.py"), revision],
        env={"PYTHONPATH": str(support.ROOT / "generated")},
    )

    async def talk():
        async with asyncio.timeout(60), mcp.Client(server) as client:
            listed = await client.list_tools()
            called = await client.call_tool("shout", {"text": "hi"})
            read = await client.read_resource("note://one")
            return (
                client.protocol_version,
                listed.tools[0].name,
                called.content[0].text,
                read.contents[0].text,
            )

    assert asyncio.run(talk()) == (revision, "shout", "HI", "noted")
