"""The rules that only the specification's prose gives, in the parsers and the builders."""

import dataclasses
import json
from collections import deque

import pydantic
import pytest
from mcp_models import Model, ProtocolError
from mcp_models import v2025_03_26 as batching
from mcp_models import v2026_07_28 as m
from mcp_models.v2026_07_28.extensions import tasks

from tests import support
from tests.support import META

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
ERROR = {"code": 1, "message": "No."}


def message(**keys):
    return {"jsonrpc": "2.0", **keys}


def refusal(function, *arguments, **options):
    with pytest.raises(ProtocolError) as caught:
        function(*arguments, **options)
    return caught.value


def fault(function, *arguments, **options):
    error = refusal(function, *arguments, **options)
    return error.code, error.violations[0].path


@pytest.mark.parametrize(
    ("data", "needs_response"),
    [
        ("{", True),
        (5, True),
        ([], True),
        (message(id=1), True),
        (message(method=5), True),
        (message(id=1, method="nope"), True),
        (message(id=1.5, method="ping"), True),
        (message(id=1, method="notifications/cancelled"), True),
        (message(method="nope"), False),
        (message(method="notifications/cancelled", params=5), False),
        (message(method="tools/list"), False),
        (message(id=1, result=5), False),
        (message(id=1, result={"k": float("nan")}), False),
        (message(id=None, error=5), False),
        ([message(method="nope")], False),
        ([message(id=1, result=5)], False),
        ([message(method="nope"), message(id=1, method="ping")], True),
    ],
    ids=str,
)
@pytest.mark.parametrize("models", [batching, m])
def test_only_what_may_be_a_request_is_answered(models, data, needs_response):
    assert refusal(models.parse_message, data).needs_response is needs_response


def test_a_bad_result_is_not_answered_and_a_handlers_error_is():
    assert not refusal(m.parse_result, "tools/call", {}).needs_response
    assert ProtocolError(-32603, "Sorry.").needs_response


@pytest.mark.parametrize("revision", support.REVISIONS)
def test_ids_and_codes_are_integers(revision):
    models, params = support.models(revision), {"_meta": META}
    for data in (
        message(id=1.5, method="tools/list", params=params),
        message(id=1.5, result={}),
        message(id=1.5, error=ERROR),
    ):
        error = refusal(models.parse_message, json.dumps(data))
        assert (error.code, error.violations[0].path) == (-32600, "$.id")
        assert error.request_id is error.response_id is None
        assert models.parse_message({**data, "id": 2.0}).id == 2
    fraction = message(id=1, error={**ERROR, "code": 1.5})
    assert fault(models.parse_message, fraction) == (-32600, "$.error.code")
    assert fault(models.build_response, 1, ProtocolError(1.5, "No.")) == (-32600, "$.error.code")
    assert fault(models.build_response, 1.5, {}) == (-32600, "$.id")
    assert fault(models.build_message, "tools/list", params, id=1.5) == (-32600, "$.id")


@pytest.mark.parametrize("revision", support.REVISIONS)
def test_every_message_has_the_meta_of_its_base(revision):
    models = support.models(revision)
    for name, method in models.METHODS.items():
        if not method.embedded:
            id = 1 if method.kind == "request" else None
            error = refusal(models.build_message, name, {"_meta": 5}, id=id)
            assert error.code == -32602, name
            assert "$.params._meta" in dict(error.violations), name


def test_an_old_revision_checks_meta_and_still_holds_it_as_an_unknown_key():
    params = batching.CallToolRequestParams(name="n")
    bad, good = (params.with_extra({"_meta": {"progressToken": each}}) for each in ([], 1))
    assert fault(batching.build_message, "tools/call", bad, id=1) == (
        -32602,
        "$.params._meta.progressToken",
    )
    built = batching.build_message("tools/call", good, id=1)
    assert built.params.model_extra == {"_meta": {"progressToken": 1}}


@pytest.mark.parametrize("name", ["tasks/get", "tasks/update", "tasks/cancel"])
def test_an_extensions_request_needs_meta_like_any_other(name):
    def parse(**meta):
        params = {"taskId": "t", "inputResponses": {}, **meta}
        return m.parse_message(message(id=1, method=name, params=params), extensions=[tasks])

    assert fault(parse) == fault(parse, _meta=5) == (-32602, "$.params._meta")
    assert parse(_meta=META).params.meta.protocol_version == "2026-07-28"


def test_an_extensions_params_take_meta_by_keyword_or_as_before():
    bare = tasks.GetTaskRequestParams(task_id="t")
    assert bare.with_extra({"_meta": META}) == tasks.GetTaskRequestParams(task_id="t", meta=META)


@pytest.mark.parametrize(
    ("result", "path"),
    [
        (m.InputRequiredResult(result_type="input_required"), "$.result"),
        ({"resultType": "input_required"}, "$.result"),
        (m.InputRequiredResult(result_type="complete", request_state="s"), "$.result.resultType"),
        (m.CallToolResult(result_type="input_required", content=[]), "$.result.resultType"),
        (type("Mine", (m.CallToolResult,), {})(result_type="x", content=[]), "$.result.resultType"),
    ],
)
def test_a_result_that_the_parser_would_refuse_is_not_built(result, path):
    assert fault(m.build_response, 1, result) == (-32602, path)


def test_a_result_of_any_tag_can_be_relayed():
    received = m.parse_message(message(id=1, result={"resultType": "task", "taskId": "t"}))
    assert m.build_response(1, received.result) == received


@pytest.mark.parametrize("ttl", [-1, -0.5])
def test_a_negative_time_to_live_is_read_as_zero(ttl):
    value = {"tools": [], "ttlMs": ttl, "cacheScope": "public"}
    assert m.parse_result("tools/list", value).ttl_ms == 0
    assert value["ttlMs"] == ttl
    assert batching.parse_result("tools/list", value).model_dump() == value
    assert m.parse_result("tools/call", {"content": [], "ttlMs": ttl}).model_extra["ttlMs"] == ttl


@pytest.mark.parametrize("outcome", [{"result": {}}, {"error": ERROR}])
def test_a_side_that_gets_no_requests_sends_no_responses(outcome):
    response = message(id=1, **outcome)
    error = refusal(m.parse_message, response, sender="client", extensions=[tasks])
    assert (error.code, error.response_id, error.needs_response) == (-32600, 1, False)
    assert m.parse_message(response, sender="server").id == 1
    assert batching.parse_message(response, sender="client").id == 1


def test_initialize_is_never_part_of_a_batch():
    params = {"protocolVersion": "v", "capabilities": {}, "clientInfo": {"name": "", "version": ""}}
    initialize = message(id=2, method="initialize", params=params)
    assert batching.parse_message(initialize).id == 2
    batch = [message(id=1, method="ping"), initialize]
    assert fault(batching.parse_message, batch) == (-32600, "$[1].method")


@pytest.mark.parametrize("revision", support.REVISIONS)
def test_an_error_can_be_written_with_a_null_id(revision):
    models, error = support.models(revision), ProtocolError(1, "No.")
    for id in (None, 7):
        line = models.build_response(id, error, null_id=True).model_dump_json(warnings="error")
        assert (json.loads(line), line.count('"id"')) == (message(id=id, error=ERROR), 1)
    is_left_out = "id" not in models.build_response(None, error).model_dump()
    assert is_left_out == (revision >= "2025-11-25")


@pytest.mark.parametrize(
    "make", [lambda: iter([1]), lambda: (n for n in [1]), lambda: float("nan"), lambda: -1e999]
)
def test_what_json_would_change_silently_is_refused(make):
    def value():
        return {"content": [], "structuredContent": {"rows": [make()]}}

    path = "structuredContent.rows[0]"
    assert fault(m.parse_result, "tools/call", value()) == (-32700, f"$.{path}")
    assert fault(m.parse_message, message(id=1, result=value())) == (-32700, f"$.result.{path}")
    model = m.CallToolResult.model_validate({"resultType": "complete", **value()})
    for outcome in (value(), model):
        assert fault(m.build_response, 1, outcome) == (-32700, f"$.result.{path}")


@dataclasses.dataclass
class Row:
    cell: object


class Reading(pydantic.BaseModel):
    cell: object
    unsent: float = pydantic.Field(float("nan"), exclude=True)


@pytest.mark.parametrize("wrap", [Row, lambda cell: Reading(cell=cell), lambda cell: deque([cell])])
def test_the_users_own_objects_are_looked_into(wrap):
    def result(cell):
        return m.CallToolResult(result_type="complete", content=[], structured_content=wrap(cell))

    assert "1.5" in m.build_response(1, result(1.5)).model_dump_json()
    for cell in (float("nan"), iter([1])):
        assert refusal(m.build_response, 1, result(cell)).code == -32700
        assert refusal(m.parse_result, "tools/call", result(cell)).code == -32700


def test_the_return_types_are_exported():
    parsed = m.parse_message(message(id=1, result={}))
    assert isinstance(parsed, m.Message)
    assert isinstance(parsed, m.AnyMessage)
    assert isinstance(parsed, Model)
    assert {"Message", "AnyMessage"} <= set(m.__all__)
