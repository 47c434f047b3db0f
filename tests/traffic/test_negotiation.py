"""Which revision judges which message."""

import pytest

from tests.traffic.logs import (
    CACHED,
    COMPLETE,
    LEGACY,
    MODERN,
    VERSION,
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

AUDIO = [{"type": "audio", "data": "AA==", "mimeType": "audio/wav"}]
PROBE = ask_modern(9, "server/discover")
DISCOVERED = answer(9, supportedVersions=[MODERN], capabilities={}, **CACHED)


def test_the_answer_to_the_handshake_decides():
    log = [*handshake("2024-11-05", offered=LEGACY), *tool_call(content=AUDIO)]
    (found,) = judge(*log)
    assert (found.line, found.revision, found.path) == (5, "2024-11-05", "$.result.content[0].type")
    assert found.remark.message.endswith('found "audio", which came with 2025-03-26')
    assert said(judge(*log, source=LEGACY)) == [
        "note: the log names 2024-11-05, but is judged by 2025-11-25"
    ]


def test_requests_that_were_sent_before_the_agreement():
    offer, agreement, _ = handshake("2024-11-05", offered=LEGACY)
    call, result = tool_call(content=AUDIO)
    assert places(judge(offer, call, agreement, result)) == ["4 $.result.content[0].type"]


@pytest.mark.parametrize("offered", ["2099-01-01", MODERN, "2024-11-05", "1.0"])
@pytest.mark.parametrize("source", [None, LEGACY])
def test_any_version_may_be_offered(offered, source):
    assert judge(*handshake(LEGACY, offered), *tool_call(), source=source) == []


@pytest.mark.parametrize(
    ("agreed", "expected"),
    [
        ("1.0", 'violation: "1.0" is no revision'),
        (MODERN, "violation: 2026-07-28 has no handshake, so a handshake cannot agree on it"),
        ("2024-10-07", "note: 2024-10-07 is no known revision, so 2025-11-25 is assumed"),
    ],
)
def test_an_agreement_on_an_odd_version(agreed, expected):
    assert said(judge(*handshake(agreed), *tool_call())) == [expected]


@pytest.mark.parametrize("source", [None, "2025-06-18"])
@pytest.mark.parametrize("code", [-32601, -32602, -32002])
def test_a_probe_that_falls_back(source, code):
    rest = [*handshake("2025-06-18"), *tool_call()]
    assert judge(PROBE, refuse(9, code), *rest, source=source) == []
    assert judge(PROBE, *rest, source=source) == []
    assert judge(PROBE, rest[0], refuse(9, code), *rest[1:], source=source) == []
    assert judge(PROBE | {"id": 0}, *rest, source=source) == []
    assert places(judge(PROBE, refuse(None, -32000), *rest, source=source)) == []


def test_a_probe_that_succeeds():
    assert judge(PROBE, DISCOVERED, *modern_tool_call(content=[], **COMPLETE)) == []
    assert places(judge(*handshake(LEGACY), PROBE, DISCOVERED, ask(1, "tools/list"))) == [
        "6 $.params._meta"
    ]
    assert places(judge(PROBE, DISCOVERED, source=LEGACY)) == ["2 $"]


def test_a_version_that_the_server_refuses():
    old = ask_modern(1, "tools/list", {VERSION: "1900-01-01"})
    refusal = refuse(1, -32022, data={"supported": [MODERN], "requested": "1900-01-01"})
    assert said(judge(old, refusal)) == [
        "note: 1900-01-01 is no known revision, so 2026-07-28 is assumed"
    ]
    offer = handshake(LEGACY)[0] | {"id": 1}
    assert judge(offer, refusal) == []
    assert places(judge(offer, refuse(1, -32022))) == ["2 $.error.data"]


def test_both_eras_at_once():
    modern, legacy = modern_tool_call(1, content=[]), tool_call(2)
    found = judge(*handshake("2025-06-18"), modern[0], legacy[0], modern[1], legacy[1])
    assert [(each.line, each.revision) for each in found] == [(6, MODERN)]


def test_a_notification_follows_the_latest_request():
    ready = notify("notifications/initialized")
    assert places(judge(ask_modern(1, "tools/list"), ready)) == ["2 $.method"]


def test_a_log_that_names_no_revision():
    found = judge(*tool_call(1), *tool_call(2, content=7))
    assert [(each.line, each.revision) for each in found] == [(1, LEGACY), (4, LEGACY)]
    assert "2025-11-25 is assumed" in found[0].remark.message
    assert places(judge([ask(1, "ping")], [answer(1)])) == []
    assert places(judge(ask(1, "server/discover"))) == ["1 $.params._meta"]
    misnamed = ask_modern(1, "tools/list", {VERSION: 20260728})
    assert places(judge(misnamed)) == [f'1 $.params._meta["{VERSION}"]']


def test_the_draft_goes_by_the_name_of_the_last_release():
    assert judge(*modern_tool_call(content=[], **COMPLETE), source="draft") == []


def test_another_revision_is_noted_once():
    found = judge(ask_modern(1, "tools/list"), ask_modern(2, "tools/list"), source=LEGACY)
    assert said(found).count("note: the log names 2026-07-28, but is judged by 2025-11-25") == 1
