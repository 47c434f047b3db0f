"""What `unified` writes breaks none of `validate`'s rules for single messages.

`writing` also holds the builders and the encoders to the same JSON, and to the same refusals.
"""

from collections import Counter

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from mcp_models import ProtocolError
from mcp_models import unified as u
from mcp_models.unified.extensions import tasks, ui

from codegen.traffic.findings import Rule
from tests import drawing, support
from tests.traffic import logs
from tests.unified import drawn
from tests.unified.writing import answered, sent

pytestmark = pytest.mark.filterwarnings("ignore::mcp_models.MCPDeprecationWarning")

BOTH = [tasks, ui]
NEW = support.RELEASES[-1]
SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId"
PROMISED = {
    Rule.TEXT,
    Rule.JSON_RPC,
    Rule.SCHEMA,
    Rule.ERROR_CODE,
    Rule.EXTENSION,
    Rule.SUBSCRIPTION,
}
DECLARED = {"extensions": {identifier: {} for identifier in drawn.EXTENSIONS.values()}}
VIEW_STARTS = logs.ask(
    0, "ui/initialize", protocolVersion="v", appInfo=logs.INFO, appCapabilities={}
)
EXAMPLES = settings(max_examples=12 * drawing.ROUNDS)


def opening(source, target):
    """Return the lines after which `validate` knows the parties and the extensions."""
    if source.extension == "ui":
        return [VIEW_STARTS]
    if target != NEW:
        return logs.handshake(target)
    return [logs.ask_modern(0, "server/discover", {logs.CAPABILITIES: DECLARED})]


def asking(method, target):
    if target != NEW or method.is_between_others:
        return logs.ask(1, method.name)
    return logs.ask_modern(1, method.name, {logs.CAPABILITIES: DECLARED})


def broken_rules(*log, target):
    """Return the violations of the last line, apart from those that stay the caller's."""
    apps = (drawn.EXTENSIONS["ui"],) if log[0] is VIEW_STARTS else ()
    found = logs.judge(*log, source=target, extensions=apps)
    return [
        f"{each.path}: {each.remark.message}"
        for each in found
        if each.line == len(log) and each.remark.severity != "note" and each.remark.rule in PROMISED
    ]


def test_the_judge_sees_what_the_promise_rules_out():
    start = opening(drawn.Source(NEW), NEW)
    listing = logs.ask_modern(1, "tools/list")
    assert broken_rules(*start, listing, logs.answer(1, tools=[], **logs.CACHED), target=NEW) == []
    assert broken_rules(*start, listing, logs.answer(1, tools=[]), target=NEW)
    assert broken_rules(*start, listing, logs.refuse(1, -32002), target=NEW)
    assert broken_rules(*start, logs.notify("notifications/tools/list_changed"), target=NEW)


@pytest.mark.parametrize("source", drawn.SOURCES, ids=str)
def test_calls(source):
    outcomes = Counter()

    @EXAMPLES
    @given(drawing.CHOICES)
    def check(rng):
        method = drawn.method(rng, source)
        call = drawn.message(rng, source, method) | {"jsonrpc": "2.0"}
        id = 1 if method.kind == "request" else None
        try:
            params = u.parse_params(
                method.name, call.get("params"), revision=source.revision, extensions=BOTH
            )
        except ProtocolError:
            params = call.get("params")
        for target in support.RELEASES:
            options = {"id": id, "revision": target, "fill": {SUBSCRIPTION: 9}}
            options |= {"extensions": BOTH} if source.extension else {}
            try:
                written = sent(method.name, params, **options)
            except ProtocolError:
                outcomes["refused"] += 1
                continue
            assert broken_rules(*opening(source, target), written, target=target) == []
            outcomes["written"] += 1

    check()
    assert outcomes["written"] > outcomes["refused"] / 5


@pytest.mark.parametrize("source", drawn.SOURCES, ids=str)
def test_results(source):
    outcomes = Counter()

    @EXAMPLES
    @given(drawing.CHOICES, st.booleans())
    def check(rng, is_classed):
        method = drawn.method(rng, source)
        if not method.results:
            return
        result = drawn.result(rng, source, method)
        extensions = {"extensions": BOTH} if source.extension else {}
        for target in support.RELEASES:
            known = u.METHODS.get(method.name)
            if not source.extension and not known.is_sent_in(target):
                continue
            try:
                outcome = result
                if is_classed:
                    outcome = u.parse_result(
                        method.name, result, revision=source.revision, **extensions
                    )
                written = answered(outcome, revision=target, method=method.name, **extensions)
            except ProtocolError:
                outcomes["refused"] += 1
                continue
            log = *opening(source, target), asking(method, target), logs.answer(1, **written)
            assert broken_rules(*log, target=target) == []
            outcomes["written"] += 1

    check()
    assert outcomes["written"] > outcomes["refused"] / 5


@pytest.mark.parametrize("target", support.RELEASES)
@EXAMPLES
@given(
    code=st.integers(-32100, -31999) | st.sampled_from([-32002, -32020, -32021, -32022, -32602]),
    data=st.sampled_from([*drawing.JUNK, {"supported": [], "requested": "r"}]),
)
def test_errors(target, code, data):
    # An error for an earlier release stays as it was given, so its data is the caller's.
    assume(target == NEW or code != u.URL_ELICITATION_REQUIRED)
    error = answered(ProtocolError(code, "No.", data), revision=target)
    start = opening(drawn.Source(target), target)
    log = (
        *start,
        asking(u.METHODS["tools/list"], target),
        {"jsonrpc": "2.0", "id": 1, "error": error},
    )
    assert broken_rules(*log, target=target) == []
