"""Sessions of the official SDK, recorded with the manual's script, get no false alarm."""

import asyncio
import contextlib
import json
import re
import subprocess
import sys
from pathlib import Path

import mcp
import pytest
from hypothesis import given, settings
from mcp import types

from tests import drawing, support
from tests.traffic import logs

SERVER = Path(__file__).with_name("official_server.py")
MANUAL = (support.ROOT / "docs" / "validate.md").read_text("utf-8")
(SCRIPT,) = re.findall(r"(?ms)^```sh file=record.sh\n(.*?)^```", MANUAL)

pytestmark = pytest.mark.filterwarnings("ignore")


async def sample(context, params):
    return types.CreateMessageResult(
        role="assistant", content=types.TextContent(text="Oolong"), model="m"
    )


async def elicit(context, params):
    return types.ElicitResult(action="accept", content={"tea": "mint"})


async def list_roots(context):
    return types.ListRootsResult(roots=[types.Root(uri="file:///cupboard")])


async def ignore(*arguments):
    pass


async def use_everything(client, revision):
    async def call(tool, **arguments):
        return await client.call_tool(tool, arguments, progress_callback=ignore)

    await client.list_tools()
    for tool in ("count", "photograph", "suggest"):
        assert not (await call(tool)).is_error
    assert not (await call("pour", tea="green")).is_error
    for tool in ("spill", "pour", "missing"):
        with contextlib.suppress(mcp.MCPError):
            assert (await call(tool)).is_error
    if revision >= "2025-06-18":
        assert (await call("take_order")).content[0].text == "mint"
    await client.list_resources()
    await client.list_resource_templates()
    await client.read_resource("note://one")
    await client.read_resource("photo://pot")
    with pytest.raises(mcp.MCPError):
        await client.read_resource("note://missing")
    await client.list_prompts()
    await client.get_prompt("recommend", {"mood": "rainy"})
    await client.complete(types.PromptReference(name="recommend"), {"name": "mood", "value": "r"})
    if revision >= "2026-07-28":
        async with client.listen(tools_list_changed=True) as changes:
            await call("steep")
            await anext(aiter(changes))
    else:
        await call("steep")
        await client.send_ping()
    await call("whistle")


async def record(revision, script, log):
    server = mcp.StdioServerParameters(
        command="sh", args=[str(script), str(log), sys.executable, str(SERVER)]
    )
    client = mcp.Client(
        server,
        mode="auto" if revision >= "2026-07-28" else "legacy",
        sampling_callback=sample,
        elicitation_callback=elicit,
        list_roots_callback=list_roots,
        logging_callback=ignore,
        log_level="info",
    )
    async with asyncio.timeout(120), client:
        assert client.protocol_version == revision
        await use_everything(client, revision)


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    script = support.write(folder / "record.sh", SCRIPT)
    for revision in support.RELEASES:
        with pytest.MonkeyPatch.context() as patch:
            # The client has no setting for the version that it offers.
            patch.setattr("mcp.client.session.LATEST_HANDSHAKE_VERSION", revision)
            asyncio.run(record(revision, script, folder / revision))
    return {revision: folder / revision for revision in support.RELEASES}


def test_the_recorder_ends_when_the_server_does(here):
    script = support.write("record.sh", SCRIPT)
    command = ["sh", script, "log", "head", "-n", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as recorder:
        line = " thé \\n %s\n".encode()
        recorder.stdin.write(line)
        recorder.stdin.flush()
        recorder.wait(timeout=30)
        assert recorder.stdout.read() == line
    assert Path("log").read_bytes() == line * 2


@pytest.mark.parametrize("exists", [False, True])
def test_the_recorder_keeps_the_log_private_and_the_servers_status(here, exists):
    if exists:
        support.write("log", "").chmod(0o644)
    command = ["sh", support.write("record.sh", SCRIPT), "log", "sh", "-c", "umask; exit 3"]
    done = subprocess.run(command, input=b"", capture_output=True, umask=0o022, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (3, b"0022\n", b"")
    assert Path("log").stat().st_mode & 0o777 == 0o600


def report(cli, *arguments):
    return json.loads(cli("validate", *arguments, "--format", "json").out)


def violations(found):
    return [each["message"] for each in found["findings"] if each["severity"] == "violation"]


# The SDK really does send audio to a client that cannot read it.
AUDIO = 'expected "text", "image" or "resource", found "audio", which came with 2025-03-26'


@pytest.mark.parametrize("revision", support.RELEASES)
def test_a_session_gets_no_false_alarm(cli, recordings, revision):
    found = report(cli, recordings[revision])
    assert found["messages"] > 40
    assert violations(found) == ([AUDIO] if revision == "2024-11-05" else [])
    assert {each["revision"] for each in found["findings"]} == {revision}
    for each in found["findings"]:
        assert re.search(
            "is deprecated since|came with|was removed after|capability logging", each["message"]
        )
    assert report(cli, revision, recordings[revision]) == found


def test_sessions_of_all_releases_in_one_log(cli, recordings):
    files = [*recordings.values(), *reversed(recordings.values())]
    joined = report(cli, support.write("all", b"".join(log.read_bytes() for log in files)))
    assert violations(joined) == [AUDIO, AUDIO]


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-11-25", "2026-07-28"])
@settings(max_examples=4 * drawing.ROUNDS)
@given(rng=drawing.CHOICES)
def test_a_damaged_session_is_judged_to_its_end(recordings, revision, rng):
    messages = [json.loads(line) for line in recordings[revision].read_bytes().splitlines()]
    changed = [drawing.damaged(rng, each) if rng.random() < 0.5 else each for each in messages]
    lines = [json.dumps(each) for each in (messages[0], *changed)]
    found = logs.judge(*lines, "The end", source=rng.choice([None, None, revision]))
    assert found[-1].line == len(lines) + 1


def test_old_traffic_against_the_next_release(cli, recordings):
    found = violations(report(cli, "2026-07-28", recordings["2025-11-25"]))
    assert {
        '2026-07-28 has no method "initialize"; it was removed after 2025-11-25',
        "the required key _meta is missing",
        "the required key resultType is missing",
        "the required key ttlMs is missing",
        "in 2026-07-28, roots/list travels only inside a result",
    } <= set(found)
