"""The example's one server against the official client, in every release."""

import asyncio
import json
import sys
from typing import NamedTuple

import mcp
import pytest

from tests import support

TEAS = ["assam", "sencha"]
LIST_SCHEMA = {"type": "array", "items": {"type": "string"}}
RECIPE = "tea://recipes/sencha"
LINK = {"type": "resource_link", "name": "sencha", "uri": RECIPE, "mimeType": "text/plain"}

# The client decodes what it gets, so this keeps each request and reply as it was on the wire.
RECORDING_SERVER = """
import sys
from tea_server import SERVER
from tiny_sdk import Session, serve_stdio

receive = Session.receive

def record(session, line, send):
    with open(sys.argv[1], "ab") as log:
        log.write(line)
        reply = receive(session, line, send)
        log.write(reply + b"\\n" if reply else b"")
    return reply

Session.receive = record
serve_stdio(SERVER)
"""


class Conversation(NamedTuple):
    revision: str
    results: dict
    """Each result as it was on the wire, by the tool's name or else by the method."""
    progress: list
    log: object


async def talk(client):
    """Use all that the server offers. The client checks each result by its own types."""
    progress = []

    async def on_progress(*report):
        progress.append(report)

    await client.list_tools()
    await client.call_tool("list_teas")
    await client.call_tool("brew", {"tea": "sencha"}, progress_callback=on_progress)
    await client.call_tool("boil")
    await client.call_tool("timer", {"tea": "sencha"})
    await client.list_resources()
    await client.list_resource_templates()
    await client.read_resource(RECIPE)
    await client.list_prompts()
    await client.get_prompt("serving", {"tea": "sencha"})
    return progress


def results_in(log):
    names, results = {}, {}
    for message in map(json.loads, log.read_bytes().splitlines()):
        if "result" in message:
            results[names[message["id"]]] = message["result"]
        elif message["method"] == "tools/call":
            names[message["id"]] = message["params"]["name"]
        elif "id" in message:
            names[message["id"]] = message["method"]
    return results


@pytest.fixture(scope="module", params=support.RELEASES)
def conversation(request, sdk, tmp_path_factory):
    revision = request.param
    log = tmp_path_factory.mktemp("traffic") / "traffic.jsonl"
    server = mcp.StdioServerParameters(
        command=sys.executable, args=["-W", "error", "-c", RECORDING_SERVER, str(log)], cwd=sdk
    )
    mode = "auto" if revision >= "2026-07-28" else "legacy"

    async def connect():
        async with asyncio.timeout(120), mcp.Client(server, mode=mode) as client:
            assert client.protocol_version == revision
            assert client.server_info.name == "tea"
            return await talk(client)

    with pytest.MonkeyPatch.context() as patch:
        if mode == "legacy":
            # The client has no option for the version that it offers in `initialize`.
            patch.setattr("mcp.client.session.LATEST_HANDSHAKE_VERSION", revision)
        progress = asyncio.run(connect())
    return Conversation(revision, results_in(log), progress, log)


def test_a_tool_has_only_the_keys_that_the_release_knows(conversation):
    keys = {"name", "description", "inputSchema"}
    if conversation.revision >= "2025-03-26":
        keys |= {"annotations"}
    if conversation.revision >= "2025-06-18":
        keys |= {"title", "outputSchema"}
    assert set(conversation.results["tools/list"]["tools"][0]) == keys


def test_a_list_as_structured_content_fits_the_listed_schema(conversation):
    schema = conversation.results["tools/list"]["tools"][0].get("outputSchema")
    result = conversation.results["list_teas"]
    if conversation.revision >= "2026-07-28":
        expected = (LIST_SCHEMA, TEAS)
    elif conversation.revision >= "2025-06-18":
        wrapped = {"type": "object", "properties": {"result": LIST_SCHEMA}, "required": ["result"]}
        expected = (wrapped, {"result": TEAS})
    else:
        expected = (None, None)
    assert (schema, result.get("structuredContent")) == expected
    as_text = [] if conversation.revision >= "2026-07-28" else ['["assam","sencha"]']
    assert [block["text"] for block in result["content"]] == ["assam, sencha", *as_text]


def test_audio_becomes_text_where_the_release_has_none(conversation):
    text, audio, _ = conversation.results["brew"]["content"]
    assert text == {"type": "text", "text": "Your sencha is ready."}
    if conversation.revision >= "2025-03-26":
        assert (audio["type"], audio["mimeType"]) == ("audio", "audio/wav")
    else:
        assert audio["type"] == "text" and "audio/wav" in audio["text"]


def test_a_link_becomes_text_where_the_release_has_none(conversation):
    in_tool = conversation.results["brew"]["content"][2]
    in_prompt = conversation.results["prompts/get"]["messages"][1]["content"]
    assert in_tool == in_prompt
    if conversation.revision >= "2025-06-18":
        assert in_tool == LINK
    else:
        assert in_tool["type"] == "text" and RECIPE in in_tool["text"]


def test_only_the_newest_release_gets_result_types_and_cache_hints(conversation):
    listed = {"resources": [{"name": tea, "uri": f"tea://recipes/{tea}"} for tea in TEAS]}
    recipe = {"uri": RECIPE, "mimeType": "text/plain", "text": "Steep for 1 minute at 75 °C."}
    read = {"contents": [recipe]}
    if conversation.revision >= "2026-07-28":
        listed |= {"resultType": "complete", "ttlMs": 60_000, "cacheScope": "public"}
        read |= {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}
    assert conversation.results["resources/list"] == listed
    assert conversation.results["resources/read"] == read


def test_a_client_without_tasks_gets_the_result_at_once(conversation):
    assert conversation.results["boil"]["content"][0]["text"] == "The water has boiled."


def test_the_apps_tool_names_its_view_where_the_release_has_meta(conversation):
    timer = conversation.results["tools/list"]["tools"][-1]
    if conversation.revision >= "2025-06-18":
        assert timer["_meta"] == {"ui": {"resourceUri": "ui://tea/timer"}}
        assert conversation.results["timer"]["structuredContent"]["seconds"] == 60
    assert conversation.results["timer"]["content"][0]["text"].startswith("Steep")


def test_progress_has_its_message_where_the_release_has_one(conversation):
    message = "The water is hot." if conversation.revision >= "2025-03-26" else None
    assert conversation.progress == [(1, 2, message)]


def test_a_strict_peer_would_accept_the_whole_conversation(conversation, cli):
    checked = cli("validate", "--format", "json", conversation.log)
    report = json.loads(checked.out)
    # An App's `_meta` is also sent to the releases that do not declare the key.
    assert [each for each in report["findings"] if not each["path"].endswith("._meta")] == []
    assert report["messages"] >= 18


def test_the_example_and_the_conformance_server_are_typed(sdk, sdk_environment, tmp_path):
    sources = [sdk / "tea_server.py", support.ROOT / "conformance"]
    done = support.python("-m", "mypy", "--strict", *sources, cwd=tmp_path, env=sdk_environment)
    assert done.code == 0, done.out
