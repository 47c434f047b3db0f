import json
import pickle

import pytest
from mcp_models import ProtocolError
from mcp_models import v2025_03_26 as batching
from mcp_models import v2026_07_28 as m

from tests import support
from tests.support import META

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"_meta": META, "name": "n"}}
CANCEL = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}


def refusal(parse, *arguments, **options):
    with pytest.raises(ProtocolError) as caught:
        parse(*arguments, **options)
    assert len(str(caught.value)) < 400
    return caught.value


@pytest.mark.parametrize("revision", support.REVISIONS)
def test_one_way_to_build_and_parse_on_every_revision(revision):
    module = support.models(revision)
    built = module.build_message(
        "tools/call", module.CallToolRequestParams.model_validate(CALL["params"]), id=1
    )
    assert built.model_dump() == CALL
    for data in (CALL, json.dumps(CALL), json.dumps(CALL).encode()):
        parsed = module.parse_message(data, sender="client")
        assert isinstance(parsed, module.METHODS["tools/call"].message)
        assert isinstance(parsed, module.JSONRPCRequest)
        assert (parsed, parsed.id) == (built, 1)
    result = module.parse_result("tools/call", b'{"content": [{"type": "text", "text": "x"}]}')
    response = module.parse_message(
        module.build_response(1, result).model_dump_json(), sender="server"
    )
    assert module.parse_result("tools/call", response.result) == result
    assert refusal(module.parse_message, {**CALL, "id": True}).code == -32600
    answer = module.build_response(None, refusal(module.parse_message, "{")).model_dump(
        warnings="error"
    )
    assert (answer.get("id"), answer["error"]["code"]) == (None, -32700)


@pytest.mark.parametrize(
    ("data", "code", "path"),
    [
        (b"\xff", -32700, "$"),
        ('{"jsonrpc": NaN}', -32700, "$"),
        ('"\ud800"', -32700, "$"),
        ("[" * 10_000 + "]" * 10_000, -32700, "$"),
        ("5", -32600, "$"),
        ([CALL], -32600, "$"),
        ({"jsonrpc": "2.0", "id": 1}, -32600, "$"),
        ({"jsonrpc": "2.0", "id": 1, "result": {}, "error": {}}, -32600, "$"),
        (
            {"jsonrpc": "2.0", "id": 1, "error": {"code": "x", "message": ""}},
            -32600,
            "$.error.code",
        ),
        ({**CALL, "jsonrpc": "1.0", "params": 1}, -32600, "$.jsonrpc"),
        ({**CALL, "method": 5}, -32600, "$.method"),
        ({**CALL, "id": None}, -32600, "$.id"),
        ({**CALL, "id": {}, "method": "nope"}, -32600, "$.id"),
        ({**CANCEL, "id": None}, -32600, "$.id"),
        ({k: v for k, v in CALL.items() if k != "id"}, -32600, "$.id"),
        ({**CALL, "method": "x" * 100_000}, -32601, "$.method"),
        ({**CALL, "method": "roots/list"}, -32601, "$.method"),
        ({**CANCEL, "method": "notifications/progress"}, -32601, "$.method"),
        ({**CALL, "params": {"_meta": META}}, -32602, "$.params.name"),
        (
            {**CALL, "params": {"_meta": {}, "name": "n"}},
            -32602,
            '$.params._meta["io.modelcontextprotocol/protocolVersion"]',
        ),
        ({**CANCEL, "params": {"requestId": []}}, -32602, "$.params.requestId"),
    ],
    ids=lambda each: str(each)[:30].encode(errors="replace").decode(),
)
def test_refusals(data, code, path):
    error = pickle.loads(pickle.dumps(refusal(m.parse_message, data, sender="client")))
    assert (error.code, error.violations[0].path) == (code, path)
    assert path in error.message


def test_a_refused_request_keeps_its_id():
    assert refusal(m.parse_message, {**CALL, "params": 1}).request_id == 1
    assert refusal(m.parse_message, {**CALL, "id": True}).request_id is None


def test_batches():
    parsed = batching.parse_message([CALL, CANCEL], sender="client")
    assert [each.model_dump() for each in parsed] == [CALL, CANCEL]
    assert (
        refusal(batching.parse_message, [CANCEL, {**CALL, "params": {}}]).violations[0].path
        == "$[1].params.name"
    )
    for bad in ([], [CALL, {"jsonrpc": "2.0", "id": 1, "result": {}}], [[CALL]]):
        assert refusal(batching.parse_message, bad).code == -32600


@pytest.mark.parametrize(
    ("result", "path"),
    [
        ({"resultType": "complete", "content": 42}, "$.content"),
        ({"content": 42, "requestState": "s"}, "$.content"),
        ({"resultType": "other", "content": []}, "$.resultType"),
        ({"resultType": [], "content": []}, "$.resultType"),
        ({"resultType": "input_required", "content": []}, "$"),
        (
            {"content": [{"type": "text", "text": "a", "annotations": {"priority": 2}}]},
            "$.content[0].annotations.priority",
        ),
        (
            {"content": [{"type": "resource", "resource": {"uri": 1, "text": "t"}}]},
            "$.content[0].resource.uri",
        ),
        ({"content": [{"type": "x" * 100_000}]}, "$.content[0]"),
        ({"content": [1] * 100_000}, "$.content[0]"),
        ([], "$"),
    ],
)
def test_a_broken_result_never_passes_as_a_looser_arm(result, path):
    error = refusal(m.parse_result, "tools/call", result)
    assert (error.code, error.violations[0].path) == (-32602, path)
    assert len(error.violations) <= 10


def test_results_dispatch_on_their_tag():
    asking = {"resultType": "input_required", "requestState": "s"}
    assert type(m.parse_result("tools/call", asking)) is m.InputRequiredResult
    assert m.parse_result("tools/call", {"content": []}).result_type == "complete"
    assert m.parse_result("roots/list", {"roots": []}).model_dump() == {"roots": []}
    assert refusal(m.parse_result, "tools/list", asking).code == -32602
    assert (
        refusal(m.parse_result, "nope", {}).code
        == refusal(m.parse_result, "notifications/cancelled", {}).code
        == -32601
    )


@pytest.mark.parametrize("where", ["experimental", "other"])
def test_a_decoded_value_nested_ten_thousand_deep_is_refused(where):
    deep = {}
    for _ in range(10_000):
        deep = {"k": deep}
    meta = {**META, "io.modelcontextprotocol/clientCapabilities": {where: deep}}
    assert "too deeply" in str(
        refusal(m.parse_message, {**CALL, "params": {"_meta": meta, "name": "n"}})
    )


def test_a_broken_response_names_the_call_that_failed():
    with pytest.raises(ProtocolError) as caught:
        m.parse_message({"jsonrpc": "2.0", "id": 7, "result": None})
    assert (caught.value.response_id, caught.value.request_id) == (7, None)


@pytest.mark.parametrize("revision", support.REVISIONS)
def test_an_error_without_an_id_can_be_read_back(revision):
    models = support.models(revision)
    made = models.build_response(None, ProtocolError(-32700, "No."))
    assert models.parse_message(made.model_dump_json(warnings="error")).id is None


def test_a_union_blames_the_arm_that_was_meant():
    params = {"_meta": support.META, "name": "n", "inputResponses": {"x": {"action": "bogus"}}}
    with pytest.raises(ProtocolError, match=r"inputResponses\.x\.action"):
        m.build_message("tools/call", params, id=1)
