"""The example gateway, between the official SDK's client and server. Both sides are recorded."""

import asyncio
import contextlib
import json
import re
import sys
from pathlib import Path

import mcp
import pytest
from mcp import types

from tests import support

NEW = "2026-07-28"
OLD = [name for name in support.RELEASES if name < NEW]
ALL_PAIRS = [*((old, NEW) for old in OLD), *((NEW, old) for old in OLD)]
BOTH_WAYS = [(OLD[-1], NEW), (NEW, OLD[-1])]
SERVER = Path(__file__).with_name("gateway_server.py")
MANUAL = (support.ROOT / "docs" / "validate.md").read_text("utf-8")
(RECORDER,) = re.findall(r"(?ms)^```sh file=record.sh\n(.*?)^```", MANUAL)
GUESTS = [f"guest {number}" for number in range(8)]

pytestmark = pytest.mark.filterwarnings("ignore")


async def sample(context, params):
    content = types.TextContent(text="Oolong")
    return types.CreateMessageResult(role="assistant", content=content, model="m")


async def elicit(context, params):
    # The first guests answer last, so that the answers cross.
    await asyncio.sleep(0.01 * (len(GUESTS) - GUESTS.index(params.message)))
    return types.ElicitResult(action="accept", content={"tea": f"tea of {params.message}"})


async def list_roots(context):
    return types.ListRootsResult(roots=[types.Root(uri="file:///cupboard")])


@pytest.fixture
def connect(gateway_environment, here, monkeypatch):
    """Return a function that connects a client of one release to a server of another."""

    @contextlib.asynccontextmanager
    async def connected(client_revision, server_revision, **options):
        # The client has no setting for the version that it offers.
        monkeypatch.setattr(
            "mcp.client.session.LATEST_HANDSHAKE_VERSION", min(client_revision, OLD[-1])
        )
        recorder = str(support.write(here / "record.sh", RECORDER))
        server = ["sh", recorder, "server.jsonl", sys.executable, str(SERVER)]
        gateway = [sys.executable, "-m", "gateway", server_revision, *server]
        command = mcp.StdioServerParameters(
            command="sh", args=[recorder, "client.jsonl", *gateway], env=gateway_environment
        )
        client = mcp.Client(
            command,
            mode="auto" if client_revision == NEW else "legacy",
            sampling_callback=sample,
            elicitation_callback=elicit,
            list_roots_callback=list_roots,
            **options,
        )
        async with asyncio.timeout(60), client:
            assert client.protocol_version == client_revision
            yield client

    return connected


async def call(client, tool, **arguments):
    return (await client.call_tool(tool, arguments)).content[0].text


def assert_both_recordings_pass(cli, client_revision, server_revision):
    for file, revision in (("client.jsonl", client_revision), ("server.jsonl", server_revision)):
        messages = [json.loads(line) for line in Path(file).read_text("utf-8").splitlines()]
        assert ("initialize" in {each.get("method") for each in messages}) == (revision != NEW)
        done = cli("validate", revision, file)
        assert (done.code, "Violations: 0." in done.out) == (0, True), done.out


@pytest.mark.parametrize(("client_revision", "server_revision"), ALL_PAIRS)
def test_parallel_calls_each_get_their_own_answers(connect, cli, client_revision, server_revision):
    async def talk():
        async with connect(client_revision, server_revision) as client:
            assert (client.server_info.name, client.instructions) == ("official", "Ask for tea.")
            assert "steep" in [tool.name for tool in (await client.list_tools()).tools]
            assert (await client.read_resource("note://one")).contents[0].text == "noted"
            with pytest.raises(mcp.MCPError):
                await client.read_resource("note://missing")
            calls = [call(client, "suggest", guest=guest) for guest in GUESTS]
            expected = [f"{guest}: Oolong from file:///cupboard" for guest in GUESTS]
            if min(client_revision, server_revision) >= "2025-06-18":
                calls += [call(client, "take_order", guest=guest) for guest in GUESTS]
                expected += [f"{guest}: tea of {guest}" for guest in GUESTS]
            assert await asyncio.gather(*calls) == expected

    asyncio.run(talk())
    assert_both_recordings_pass(cli, client_revision, server_revision)


@pytest.mark.parametrize(("client_revision", "server_revision"), BOTH_WAYS)
def test_progress_logs_and_cancellation(connect, cli, client_revision, server_revision):
    progress, logs = [], []

    async def on_progress(done, total, message):
        progress.append(done)

    async def on_log(params):
        logs.append(params.data)

    async def talk():
        options = {"logging_callback": on_log, "log_level": "error"}
        async with connect(client_revision, server_revision, **options) as client:
            if client_revision != NEW:
                await client.set_logging_level("error")
                await client.send_ping()
            await client.call_tool("steep", {}, progress_callback=on_progress)
            endless = asyncio.create_task(call(client, "wait_for_ever"))
            await call(client, "until", event="waiting")
            endless.cancel()
            assert await call(client, "until", event="cancelled") == "cancelled"

    asyncio.run(talk())
    assert (progress, logs) == ([0, 1, 2], ["Spilt."])
    assert_both_recordings_pass(cli, client_revision, server_revision)


def test_an_old_client_hears_of_changes(connect, cli):
    async def talk():
        heard = asyncio.Queue()

        async def methods(count):
            await call(client, "change")
            return sorted([(await heard.get()).method for _ in range(count)])

        async with connect(OLD[-1], NEW, message_handler=heard.put) as client:
            assert await methods(1) == ["notifications/tools/list_changed"]
            await client.subscribe_resource("note://one")
            assert (await methods(2))[0] == "notifications/resources/updated"
            await client.unsubscribe_resource("note://one")
            assert await methods(1) == ["notifications/tools/list_changed"]

    asyncio.run(talk())
    assert Path("client.jsonl").read_text("utf-8").count("notifications/resources/updated") == 1
    assert_both_recordings_pass(cli, OLD[-1], NEW)


def test_a_new_client_hears_of_changes_only_while_it_listens(connect, cli):
    async def talk():
        async with connect(NEW, OLD[-1]) as client:
            await call(client, "change")
            async with client.listen(tools_list_changed=True) as changes:
                await call(client, "change")
                await anext(aiter(changes))

    asyncio.run(talk())
    files = (Path(f"{side}.jsonl").read_text("utf-8") for side in ("server", "client"))
    assert [text.count("notifications/tools/list_changed") for text in files] == [2, 1]
    assert_both_recordings_pass(cli, NEW, OLD[-1])


@pytest.mark.parametrize(("client_revision", "server_revision"), BOTH_WAYS)
def test_open_requests_get_an_error_when_the_server_exits(
    connect, client_revision, server_revision
):
    async def talk():
        async with connect(client_revision, server_revision) as client:
            endless = asyncio.create_task(call(client, "wait_for_ever"))
            await call(client, "until", event="waiting")
            return await asyncio.gather(endless, call(client, "crash"), return_exceptions=True)

    errors = [(error.code, error.message) for error in asyncio.run(talk())]
    assert errors == [(-32603, "The server has closed the connection")] * 2


def test_it_passes_mypy(gateway_environment, here):
    folder = Path(gateway_environment["PYTHONPATH"])
    done = support.python("-m", "mypy", "--strict", "--cache-dir", here, "gateway", cwd=folder)
    assert done.code == 0, done.out
