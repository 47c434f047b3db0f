"""What is worth saying, but does not fail a run."""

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
    catalogue,
    handshake,
    judge,
    modern_tool_call,
    notify,
    places,
    said,
    tool_call,
)

SAMPLE = {"messages": [{"role": "user", "content": {"type": "text", "text": "x"}}], "maxTokens": 1}


def features(findings):
    return [each.remark.deprecation.feature for each in findings]


@pytest.mark.parametrize(
    ("revision", "result", "note"),
    [
        ("2025-03-26", {"structuredContent": {}}, "structuredContent; it came with 2025-06-18"),
        (LEGACY, COMPLETE, "resultType; it came with 2026-07-28"),
        (
            "2024-11-05",
            {"_meta": {"io.modelcontextprotocol/serverInfo": {}}},
            "io.modelcontextprotocol/serverInfo; it came with 2026-07-28",
        ),
    ],
)
def test_a_key_of_a_later_release(revision, result, note):
    found = judge(*handshake(revision), *tool_call(**result))
    assert said(found) == [f"note: {revision} has no key {note}"]


def test_a_key_of_an_earlier_release():
    assert said(judge(ask_modern(1, "tools/call", name="brew", task={}))) == [
        "note: 2026-07-28 has no key task; it was removed after 2025-11-25"
    ]


def test_keys_that_belong_in_any_revision_get_no_note():
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "type": "object"}
    tools = [{"name": "brew", "inputSchema": {**schema, "properties": {}, "required": []}}]
    start = handshake("2024-11-05", client={"extensions": {"com.example/a": {}}})
    call = ask(2, "tools/call", name="brew", arguments={"task": 1}, _meta={"progressToken": 1})
    assert judge(*start, ask(1, "tools/list"), answer(1, tools=tools, vendor=1), call) == []
    assert judge(ask_modern(1, "tools/list"), answer(1, tools=tools, **CACHED)) == []


def test_a_python_spelling():
    assert said(judge(*handshake(LEGACY), *tool_call(is_error=True, meta=None))) == [
        "note: peers ignore is_error; the key is spelt isError",
        "note: peers ignore meta; the key is spelt _meta",
    ]


@pytest.mark.parametrize("revision", ["2024-11-05", MODERN])
def test_a_deprecation_covers_the_parts_of_its_feature(revision):
    found = judge(notify("notifications/message", level="info", data=1), source=revision)
    assert (features(found), places(found, "note")) == (["LoggingMessageNotification"], ["1 $"])


def test_the_deprecations_are_those_of_the_generated_packages():
    for revision in catalogue(None).revisions:
        generated = support.models(revision.schema.name).DEPRECATIONS
        assert len(generated) > 5
        assert revision.deprecations.keys() == generated.keys()


def test_a_deprecated_value():
    def sampled(context):
        request = ask(1, "sampling/createMessage", **SAMPLE, includeContext=context)
        return features(judge(request, source=LEGACY))

    assert sampled("none") == ["CreateMessageRequest"]
    assert sampled("allServers")[1:] == ["CreateMessageRequestParams.includeContext"]


def test_what_only_some_peers_refuse():
    read = ask(1, "resources/read", uri="tea.txt", _meta={"_mine": 1, "com.example/a": 1})
    found = judge(read | {"time": 1}, source=LEGACY)
    assert places(found) == []
    assert places(found, "note") == ["1 $.params.uri", "1 $.params._meta._mine", "1 $.time"]


def test_a_capability_that_the_client_did_not_declare():
    form = {"message": "?", "requestedSchema": {"type": "object", "properties": {}}}
    elicit = ask(1, "elicitation/create", **form)
    assert judge(*handshake(LEGACY, client={"elicitation": {}}), elicit) == []
    assert places(judge(*handshake(LEGACY), elicit)) == ["4 $.method"]
    inner = {"method": "elicitation/create", "params": form}
    asking = {"resultType": "input_required", "inputRequests": {"tea": inner}}
    assert judge(*modern_tool_call(1, {CAPABILITIES: {"elicitation": {}}}, **asking)) == []
    assert places(judge(*modern_tool_call(**asking))) == ["2 $.result.inputRequests.tea.method"]


def test_a_method_of_something_that_was_declared():
    steam = {"extensions": {"com.example/steam": {}}}
    vent = ask(1, "steam/vent")
    assert places(judge(*handshake(LEGACY, client=steam, server=steam), vent)) == []
    assert places(judge(*handshake(LEGACY, client=steam), vent)) == ["4 $.method"]
    experiment = handshake(LEGACY, server={"experimental": {"steam": {}}})
    assert places(judge(*experiment, vent, ask(2, "pour"))) == ["5 $.method"]
    meta = {CAPABILITIES: steam}
    found = judge(*modern_tool_call(1, meta, resultType="steam"), ask_modern(2, "ping", meta))
    assert (places(found, "note"), places(found)) == (["2 $.result.resultType"], ["3 $.method"])
