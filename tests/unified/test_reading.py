"""Reading by the revision that a message names, whole responses, and params alone."""

import json

import pytest
from mcp_models import ProtocolError
from mcp_models import unified as u

from tests import support
from tests.traffic.logs import CACHED, VERSION, answer, ask, ask_modern, refuse

NEW, OLD = "2026-07-28", "2025-11-25"
TASK = {"taskId": "t", "status": "working", "createdAt": "", "lastUpdatedAt": "", "ttl": None}


@pytest.fixture(params=[dict, json.dumps, lambda value: json.dumps(value).encode()])
def form(request):
    return request.param


def test_a_message_is_read_by_the_revision_that_it_names_or_else_by_the_default(form):
    modern = u.parse_message(form(ask_modern(1, "server/discover")), default_revision=OLD)
    assert (type(modern), u.revision_of(modern)) == (u.DiscoverRequest, NEW)
    legacy = u.parse_message(form(ask(1, "ping")), default_revision=OLD)
    assert (type(legacy), u.revision_of(legacy)) == (u.PingRequest, None)
    with pytest.raises(ProtocolError) as refused:
        u.parse_message(form(ask_modern(1, "ping")), default_revision=OLD)
    assert refused.value.code == -32601


@pytest.mark.parametrize("version", ["2099-01-01", ""])
def test_an_unknown_version_is_refused_with_the_requests_id(form, version):
    with pytest.raises(ProtocolError) as refused:
        u.parse_message(form(ask(7, "ping", _meta={VERSION: version})), default_revision=OLD)
    assert (refused.value.code, refused.value.request_id) == (-32022, 7)


@pytest.mark.parametrize("options", [{}, {"revision": OLD, "default_revision": OLD}])
def test_exactly_one_revision_is_given(options):
    with pytest.raises(TypeError, match="either revision or default_revision"):
        u.parse_message(ask(1, "ping"), **options)


def test_a_response_has_its_result_in_the_methods_class(form):
    response = u.parse_response("tools/list", form(answer(7, tools=[], **CACHED)), revision=NEW)
    assert (response.id, type(response.result)) == (7, u.ListToolsResult)
    asking = answer(7, resultType="input_required", requestState="s")
    assert u.parse_response("tools/call", form(asking), revision=NEW).result.request_state == "s"
    error = u.parse_response("tools/list", form(refuse(7, -32601)), revision=NEW)
    assert (type(error), error.error.code) == (u.JSONRPCErrorResponse, -32601)


def test_a_response_can_be_read_before_its_method_is_known(form):
    wire = answer(7, tools=[{"name": "t", "inputSchema": {"type": "object"}}], **CACHED)
    response = u.parse_message(form(wire), revision=NEW)
    typed = u.parse_response("tools/list", form(wire), revision=NEW)
    assert u.parse_result("tools/list", response.result, revision=NEW) == typed.result
    assert u.parse_response("tools/list", response, revision=NEW) == typed


def test_a_bad_response_says_which_request_it_fails(form):
    with pytest.raises(ProtocolError) as refused:
        u.parse_response("tools/list", form(answer(7, tools=[1])), revision=OLD)
    assert (refused.value.response_id, refused.value.needs_response) == (7, False)
    assert refused.value.violations[0].path == "$.result.tools[0]"


@pytest.mark.parametrize("parse", [support.models(NEW).parse_message, u.parse_response])
def test_a_response_that_is_cut_inside_a_character_keeps_its_id(parse):
    line = json.dumps(answer(7, content=[{"type": "text", "text": "\ud83d"}]))
    with pytest.raises(ProtocolError) as refused:
        parse("tools/call", line, revision=NEW) if parse is u.parse_response else parse(line)
    assert (refused.value.response_id, refused.value.needs_response) == (7, False)


def test_a_request_that_asked_for_a_task_may_be_answered_with_one(form):
    asked = u.parse_message(ask(1, "tools/call", name="t", task={}), revision=OLD)
    started = form(answer(1, task=TASK))
    assert type(u.parse_response(asked, started, revision=OLD).result) is u.CreateTaskResult
    at_once = u.parse_response(asked, form(answer(1, content=[])), revision=OLD)
    assert type(at_once.result) is u.CallToolResult
    with pytest.raises(ProtocolError):
        u.parse_response("tools/call", started, revision=OLD)


def test_params_are_read_without_their_envelope(form):
    params = u.parse_params("tools/call", form({"name": "t"}), revision=OLD)
    assert params == u.CallToolRequestParams(name="t")
    assert u.parse_params("tools/list", None, revision=OLD) is None
    for method, code in (("tools/call", -32602), ("ping", -32601)):
        with pytest.raises(ProtocolError) as refused:
            u.parse_params(method, form({"name": "t"}), revision=NEW)
        assert (refused.value.code, refused.value.request_id) == (code, None)
