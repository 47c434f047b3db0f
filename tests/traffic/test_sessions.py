"""Rules that depend on earlier messages, where a log leaves room for doubt."""

import pytest

from codegen.traffic import recent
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
    notify,
    places,
    refuse,
    said,
)

SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId"


@pytest.mark.parametrize("version", ["", "1.0", "2024-10-07"])
def test_a_stray_version_does_not_end_an_agreement(version):
    listing = ask(1, "tools/list", _meta={VERSION: version}), answer(1, tools=[])
    found = judge(*handshake(LEGACY), *listing)
    assert {(each.remark.severity, each.revision) for each in found} == {("note", LEGACY)}
    assert "the agreed 2025-11-25 applies" in found[0].remark.message


def test_a_request_of_an_unknown_later_revision_may_stand_beside_a_session():
    listing = ask_modern(1, "tools/list", {VERSION: "2099-01-01"}), answer(1, tools=[], **CACHED)
    assert said(judge(*handshake(LEGACY), *listing)) == [
        "note: 2099-01-01 is no known revision, so 2026-07-28 is assumed"
    ]


def test_no_peer_may_lack_ping():
    ping, start = ask(1, "ping"), handshake(LEGACY)
    assert places(judge(*start, ping, refuse(1, -32601))) == ["5 $.error.code"]
    assert places(judge(*start, ping, refuse(1, -32603))) == []
    assert places(judge(*start, ask(1, "prompts/list"), ping, refuse(1, -32601))) == []
    assert places(judge(ping, refuse(1, -32601))) == []
    assert places(judge(ping, refuse(1, -32601), source=MODERN)) == ["1 $.method"]


def test_the_server_may_cancel_its_own_request_with_the_id_of_the_handshake():
    cancel = notify("notifications/cancelled", requestId=0)
    assert judge(handshake(LEGACY)[0], ask(0, "ping"), cancel) == []


def call(id, tea="green", **params):
    return ask_modern(id, "tools/call", name="brew", arguments={"tea": tea}, **params)


def invited(id, state, **params):
    return [call(id, **params), answer(id, resultType="input_required", requestState=state)]


@pytest.mark.parametrize(
    "log",
    [
        [call(2, requestState="from before the recording")],
        [*invited(1, "a"), call(2, "black", requestState="from before the recording")],
        [*invited(1, "a"), *invited(2, "b"), call(3, requestState="a"), call(4, requestState="b")],
        [*invited(1, "a"), *invited(2, "a", requestState="a"), call(3, requestState="a")],
        [*invited(1, "a"), *invited(2, "a"), call(2, requestState="a")],
        [*invited(1, "a"), call(2, requestState="a"), refuse(2, 1), call(3, requestState="a")],
        [*invited(1, "a"), call(1)],
    ],
)
def test_retries_that_may_be_right(log):
    assert judge(*log) == []


def test_what_was_forgotten_is_unchecked_and_no_violation(monkeypatch):
    monkeypatch.setattr(recent, "MOST_ENTRIES", 2)
    log = [*invited(1, "a"), *invited(2, "b"), *invited(3, "c")]
    assert judge(*log, call(4, requestState="c")) == []
    assert said(judge(*log, call(4, requestState="a"))) == [
        "unchecked: the log has more than 2 retries"
    ]
    calls = [ask(id, "ping", _meta={"progressToken": id}) for id in (1, 2, 3)]
    progress = notify("notifications/progress", progressToken=1, progress=1)
    assert said(judge(*handshake(LEGACY), *calls, progress)) == [
        "unchecked: the log has more than 2 progress tokens"
    ]


def test_two_listings_may_differ_in_scope():
    def page(id, scope, asked, **more):
        result = {"tools": [], **CACHED, "cacheScope": scope, **more}
        return [ask_modern(id, "tools/list", **asked), answer(id, **result)]

    firsts = [*page(1, "public", {}, nextCursor="n"), *page(2, "private", {}, nextCursor="n")]
    assert judge(*firsts, *page(3, "public", {"cursor": "n"})) == []


def test_a_change_may_belong_to_what_the_log_does_not_show():
    changed = "notifications/tools/list_changed"
    modern = ask_modern(1, "tools/call", name="brew"), answer(1, content=[], **COMPLETE)
    assert judge(*modern, notify(changed, _meta={SUBSCRIPTION: 9})) == []
    assert judge(*handshake(LEGACY), *modern, notify(changed)) == []


def test_a_change_may_cross_the_cancellation_of_its_subscription():
    wanted, meta = {"notifications": {"toolsListChanged": True}}, {SUBSCRIPTION: 1}
    assert not judge(
        ask_modern(1, "subscriptions/listen", **wanted),
        notify("notifications/subscriptions/acknowledged", _meta=meta, **wanted),
        notify("notifications/cancelled", requestId=1),
        notify("notifications/tools/list_changed", _meta=meta),
    )
