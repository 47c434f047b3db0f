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


@pytest.mark.parametrize(
    "held",
    [rb'"cut \ud83d"', b'"caf\xe9"', b"NaN", b"[" * 5000 + b"]" * 5000, b"9" * 5000, b'"]}\n"'],
    ids=["surrogate", "latin-1", "nan", "deep", "long", "line break"],
)
@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (b'{"jsonrpc":"2.0","result":{"a":%s},"id":7}', (False, None, 7)),
        (b'{"id":"x","error":{"message":%s}}', (False, None, "x")),
        (b'{"id":7,"method":"tools/call","params":{"id":8,"a":%s}}', (True, 7, None)),
        (b'{"method":"notifications/message","params":{"id":8,"a":%s}}', (False, None, None)),
        (b' [{"id":7,"result":{"a":%s}}]', (False, None, None)),
        (b'{"id":"\\ud83d","method":"a","params":{"a":%s}}', (True, None, None)),
        (b'{"id":7,"result":{"a":%s', (True, None, None)),
    ],
    ids=["result", "error", "request", "notification", "batch", "bad id", "cut short"],
)
def test_a_message_that_cannot_be_decoded_is_still_addressed(message, held, expected):
    for data in (message % held, (message % held).decode(errors="surrogateescape")):
        with pytest.raises(ProtocolError) as caught:
            m.parse_message(data)
        error = caught.value
        assert error.code == -32700
        assert (error.needs_response, error.request_id, error.response_id) == expected


def test_an_error_with_half_a_surrogate_pair_can_be_sent():
    name = b"caf\xe9".decode(errors="surrogateescape")
    error = ProtocolError(-32603, f"No {name}", {name: [name, "é"]})
    assert json.loads(m.build_response(1, error).model_dump_json())["error"] == {
        "code": -32603,
        "message": r"No caf\udce9",
        "data": {r"caf\udce9": [r"caf\udce9", "é"]},
    }
    with pytest.raises(ProtocolError, match="Unable to serialize"):
        m.build_response(1, ProtocolError(-32603, "No.", object()))
