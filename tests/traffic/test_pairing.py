"""Which request a response answers, and the notifications that belong to a request."""

import json

import pytest

from codegen.traffic import pairing
from tests.traffic.logs import (
    CACHED,
    COMPLETE,
    LEGACY,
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

START = handshake(LEGACY, client={"roots": {}})
SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId"


def test_both_sides_may_use_an_id_at_once():
    asked = ask(1, "tools/list"), ask(1, "roots/list")
    tools, roots = answer(1, tools=[]), answer(1, roots=[])
    for answers in ([tools, roots], [roots, tools], [refuse(1, 1), tools], [refuse(1, 1), roots]):
        assert places(judge(*START, *asked, *answers)) == []
    assert places(judge(*START, *asked, tools, tools)) == ["7 $.result.roots"]


def test_a_result_answers_the_request_that_declares_its_keys():
    asked = ask(7, "tools/call", name="brew"), ask(7, "ping")
    assert places(judge(*START, *asked, answer(7, content=[]), answer(7))) == []
    assert places(judge(*START, *asked, answer(7, content=1), answer(7))) == ["6 $.result.content"]


def test_a_request_is_answered_once():
    call, result = tool_call()
    assert places(judge(*START, call, result, result)) == ["6 $.id"]


def test_a_request_that_cannot_be_read_may_get_an_answer():
    call, result = tool_call()
    broken = json.dumps(call).replace('"brew"', "NaN")
    assert places(judge(*START, broken, result)) == ["4 $"]
    assert places(judge(*START, broken, result, result)) == ["4 $", "6 $.id"]


def test_an_id_that_comes_back_as_a_string():
    assert said(judge(*handshake(LEGACY), ask(1, "ping"), answer("1"))) == [
        'violation: the id has changed its type: "1" for 1'
    ]


def test_sessions_one_after_another_reuse_ids():
    left_open = [*handshake("2024-11-05"), ask(1, "tools/list"), ask(2, "prompts/list")]
    assert judge(*left_open, *handshake(LEGACY), *tool_call(1)) == []
    assert places(judge(*left_open, *handshake(LEGACY), answer(2, prompts=[]))) == ["9 $.id"]
    modern = modern_tool_call(1, content=[], **COMPLETE)
    assert judge(*left_open, *modern) == []
    assert judge(*[ask_modern(1, "tools/list"), *modern] * 5) == []
    assert places(judge(ask_modern(1, "tools/list"), *modern_tool_call(1, content=[]))) == [
        "3 $.result.resultType"
    ]


def test_one_side_opens_an_id_twice():
    twice = ask(1, "tools/list"), ask(1, "prompts/list")
    assert places(judge(*START, *twice, answer(1, tools=[]), answer(1, prompts=[]))) == ["5 $.id"]
    cancel = notify("notifications/cancelled", requestId=1)
    assert places(judge(*START, twice[0], cancel, twice[1], answer(1, prompts=[]))) == []
    twice = ask_modern(1, "tools/list"), ask_modern(1, "prompts/list")
    answers = answer(1, tools=[], **CACHED), answer(1, prompts=[], **CACHED)
    assert places(judge(*twice, *answers)) == ["4 $.id"]


def test_the_oldest_open_requests_are_forgotten(monkeypatch):
    monkeypatch.setattr(pairing, "MOST_OPEN_IDS", 2)
    calls = [tool_call(id, content=7) for id in (1, 2, 3)]
    found = judge(*(c[0] for c in calls), *(c[1] for c in calls), source=LEGACY)
    assert places(found, "unchecked") == ["4 $.id"]
    assert places(found) == ["5 $.result.content", "6 $.result.content"]


def test_a_recording_of_the_server_alone():
    results = [answer(1, tools=[{"name": "brew"}]), answer(2, content=7), answer(3), refuse(4, 1)]
    found = judge(START[1], *results)
    assert places(found) == ["2 $.result.tools[0].inputSchema", "3 $.result.content"]
    assert places(found, "note") == ["1 $"]
    events = [answer(1, content=[], **COMPLETE), answer(2, tools=[], ttlMs=0, **COMPLETE)]
    found = judge(*(f"data: {json.dumps(event)}" for event in events))
    assert places(found) == ["2 $.result.cacheScope"]


def test_the_server_alone_may_start_with_its_answer_to_a_probe():
    discovered = answer(0, supportedVersions=["2026-07-28"], capabilities={}, **CACHED)
    assert places(judge(discovered, answer(1, content=[]))) == ["2 $.result.resultType"]
    assert said(judge(answer(1), source=LEGACY)) == [
        "violation: no open request has this id: 1; does the log hold both directions?"
    ]


def test_progress_is_not_judged_without_the_clients_requests():
    assert places(judge(START[1], ask(0, "roots/list"), progress(5, 1))) == []


def progress(token, value):
    return notify("notifications/progress", progressToken=token, progress=value)


@pytest.mark.parametrize(
    ("notifications", "expected"),
    [
        ([progress(5, 0), progress(5, 0.5)], []),
        ([progress(5, 2), progress(5, 1)], ["3 $.params.progress"]),
        ([progress("5", 1)], ["2 $.params.progressToken"]),
        ([progress("mine", 1)], ["2 $.params.progressToken"]),
    ],
)
def test_progress(notifications, expected):
    call = ask(1, "tools/call", name="brew", _meta={"progressToken": 5})
    assert places(judge(call, *notifications, source=LEGACY)) == expected


def test_a_token_is_free_once_its_request_is_answered():
    call = ask(1, "tools/call", name="brew", _meta={"progressToken": 5})
    once = [call, progress(5, 1), answer(1, content=[])]
    assert judge(*once, *once, source=LEGACY) == []
    late = judge(*once, progress(5, 2), source=LEGACY)
    assert (places(late), places(late, "note")) == ([], ["4 $.params.progressToken"])


def test_both_sides_may_use_a_token_at_once():
    meta = {"progressToken": 1}
    calls = ask(1, "tools/call", name="brew", _meta=meta), ask(1, "roots/list", _meta=meta)
    assert places(judge(*START, *calls, progress(1, 9), progress(1, 1))) == []


def test_subscriptions():
    def changed(what, id=1):
        return notify(f"notifications/{what}/list_changed", _meta={SUBSCRIPTION: id})

    wanted = {"notifications": {"toolsListChanged": True}}
    listen = ask_modern(1, "subscriptions/listen", **wanted)
    taken = notify("notifications/subscriptions/acknowledged", _meta={SUBSCRIPTION: 1}, **wanted)
    assert judge(listen, taken, changed("tools")) == []
    unmarked = notify("notifications/tools/list_changed")
    assert said(
        judge(listen, changed("tools"), changed("prompts"), changed("tools", "1"), unmarked)
    ) == [
        "violation: a subscription starts with notifications/subscriptions/acknowledged",
        "violation: this subscription did not ask for promptsListChanged",
        'violation: no subscriptions/listen request has this id: "1"',
        f"violation: {unmarked['method']} travels only on a subscription, so it needs {SUBSCRIPTION}",
    ]
