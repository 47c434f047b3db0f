"""Messages between an extension's other parties, and its keys in `_meta`."""

import importlib
import json

import pytest
from mcp_models import ProtocolError
from mcp_models import v2025_06_18 as oldest
from mcp_models import v2026_07_28 as m
from mcp_models.v2026_07_28.extensions import ui

from tests import support

OPEN = {"jsonrpc": "2.0", "id": 1, "method": "ui/open-link", "params": {"url": "https://a.b"}}
TOOL = {"name": "t", "inputSchema": {"type": "object"}}


@pytest.fixture(params=["2025-06-18", "2025-11-25", "2026-07-28"])
def both(request):
    """A revision, and MCP Apps for it."""
    core = support.models(request.param)
    return core, importlib.import_module(f"{core.__name__}.extensions.ui")


def test_a_method_is_taken_from_its_own_party_alone(both):
    core, apps = both
    for sender in ("view", None):
        assert core.parse_message(OPEN, sender=sender, extensions=[apps]).model_dump() == OPEN
    for sender in ("client", "server", "host"):
        with pytest.raises(ProtocolError, match=f"is not sent by a {sender}") as caught:
            core.parse_message(OPEN, sender=sender, extensions=[apps])
        assert caught.value.code == -32601
    with pytest.raises(TypeError, match="'host' or 'proxy' or 'view', not 'veiw'"):
        core.parse_message(OPEN, sender="veiw", extensions=[apps])
    with pytest.raises(TypeError, match="'client' or 'server', not 'view'"):
        core.parse_message(OPEN, sender="view")


def test_a_request_gets_no_meta(both):
    core, apps = both
    built = core.build_message("ui/open-link", OPEN["params"], id=1, extensions=[apps])
    assert built.model_dump() == OPEN


def test_a_view_may_borrow_the_cores_methods():
    apps = importlib.import_module(f"{oldest.__name__}.extensions.ui")
    call = {**OPEN, "method": "tools/call", "params": {"name": "t"}}
    parsed = oldest.parse_message(call, sender="view", extensions=[apps])
    assert isinstance(parsed, oldest.CallToolRequest)


def test_a_cores_result_inside_a_message_needs_no_tag(both):
    core, apps = both
    message = {"jsonrpc": "2.0", "method": "ui/notifications/tool-result"}
    given = {**message, "params": {"content": []}}
    parsed = core.parse_message(json.dumps(given), sender="host", extensions=[apps])
    assert (type(parsed.params), parsed.params.content) == (core.CallToolResult, [])
    with pytest.raises(ProtocolError, match=r"\$\.params\.content"):
        core.parse_message({**message, "params": {}}, extensions=[apps])


def test_a_result_that_extends_nothing_makes_a_round_trip_without_a_tag(both):
    core, apps = both
    result = apps.McpUiOpenLinkResult(is_error=True)
    text = core.build_response(1, result).model_dump_json()
    assert json.loads(text) == {"jsonrpc": "2.0", "id": 1, "result": {"isError": True}}
    response = core.parse_message(text, sender="host", extensions=[apps])
    assert response.model_dump_json() == text
    assert core.parse_result("ui/open-link", response.result, extensions=[apps]) == result


def test_a_dict_goes_without_a_tag_when_its_method_is_named():
    def sent(method):
        return m.build_response(1, {}, method=method, extensions=[ui]).model_dump()["result"]

    assert sent("ui/update-model-context") == {}
    assert sent("tools/call") == {"resultType": "complete"}
    with pytest.raises(ProtocolError, match="has no method 'ui/nothing'"):
        sent("ui/nothing")


def test_a_tag_means_nothing_between_other_parties():
    parsed = m.parse_result("ui/open-link", {"resultType": "odd"}, extensions=[ui])
    assert parsed.model_dump() == {"resultType": "odd"}
    assert isinstance(m.parse_result("ui/update-model-context", {}, extensions=[ui]), m.Result)


@pytest.mark.parametrize(
    ("core", "model"),
    [(m, ui.McpUiToolMeta()), (oldest, ui.McpUiOpenLinkResult()), (m, m.TextContent(text=""))],
)
def test_what_is_no_result_of_the_revision_is_still_refused(core, model):
    with pytest.raises(ProtocolError, match=r"\$\.result"):
        core.build_response(1, model)


def test_other_parties_requests_do_not_make_the_client_a_responder():
    with pytest.raises(ProtocolError, match="a client gets no requests"):
        m.parse_message({"jsonrpc": "2.0", "id": 1, "result": {}}, sender="client", extensions=[ui])


def test_meta_makes_a_round_trip_beside_other_keys(both):
    core, apps = both
    plain = core.Tool.model_validate({**TOOL, "_meta": {"a": 1}})
    value = apps.McpUiToolMeta(resource_uri="ui://t")
    tool = apps.with_meta(plain, value)
    assert tool.model_dump()["_meta"] == {"a": 1, "ui": {"resourceUri": "ui://t"}}
    assert core.Tool.model_validate_json(tool.model_dump_json()) == tool
    assert (apps.meta_of(tool), apps.meta_of(plain)) == (value, None)


def test_each_class_has_its_own_type_of_meta_and_passes_it_to_its_heirs():
    value = ui.McpUiResourceMeta(prefers_border=True)
    for holder in (
        m.Resource(uri="ui://t", name="t"),
        m.ResourceLink(uri="ui://t", name="t"),
        m.TextResourceContents(uri="ui://t", text=""),
        m.BlobResourceContents(uri="ui://t", blob=""),
    ):
        assert ui.meta_of(holder) is None
        made = ui.with_meta(holder, value)
        assert (type(made), ui.meta_of(made)) == (type(holder), value)
    with pytest.raises(ValueError, match=r"\$\._meta\.ui"):
        ui.with_meta(m.Tool.model_validate(TOOL), value)
    for other in (m.Prompt(name="p"), oldest.Tool.model_validate(TOOL), TOOL):
        with pytest.raises(TypeError, match="it has 'ui' of Tool"):
            ui.meta_of(other)


@pytest.mark.parametrize("bad", [None, 5, [], {"resourceUri": 5}, {"visibility": ["nobody"]}])
def test_malformed_meta_fails_only_its_reader(bad):
    listed = {"tools": [{**TOOL, "_meta": {"ui": bad}}], "ttlMs": 0, "cacheScope": "public"}
    (tool,) = m.parse_result("tools/list", listed, extensions=[ui]).tools
    with pytest.raises(ProtocolError, match=r"at \$\._meta\.ui"):
        ui.meta_of(tool)


OWN = """
import type { JSONRPCRequest, CallToolResult } from "core";
export interface WeighRequest extends JSONRPCRequest { method: "shop/weigh"; params: { a?: 1 } }
export interface WeighResult { grams: number }
export interface ShowNotification { method: "shop/show"; params: { all: { of: CallToolResult }[] } }
export interface Settings { unit: string }
export interface Price { cents: number }
"""
ENTRY = """
[tool.mcp-typegen.extensions."com.example/%s"]
source = "schema.ts"
settings = "Settings"
senders = { "shop/weigh" = ["client"], "shop/show" = ["till"] }
meta = { "Tool._meta.com.example/price" = "Price"%s }
"""
USE = """
from typing import assert_type
from pkg import v2026_07_28 as m
from pkg.v2026_07_28.extensions import one, two

def use(tool: m.Tool, link: m.ResourceLink) -> None:
    assert_type(one.meta_of(tool), one.Price | None)
    assert_type(one.with_meta(tool, one.Price(cents=1)), m.Tool)
    assert_type(two.meta_of(tool, key="tags"), two.Settings | None)
    assert_type(two.with_meta(link, two.Price(cents=1)), m.ResourceLink)
"""


def test_an_extension_of_ones_own(cli):
    support.write("schema.ts", OWN)
    more = ', "Tool._meta.tags" = "Settings", "Resource._meta.price" = "Price"'
    support.write("pyproject.toml", ENTRY % ("one", "") + ENTRY % ("two", more))
    assert cli("generate", "2026-07-28", "--out", "pkg").code == 0
    core = support.load("pkg").revision("2026-07-28")
    one, two = (importlib.import_module(f"{core.__name__}.extensions.{n}") for n in ("one", "two"))

    sent = core.build_response(1, one.WeighResult(grams=3)).model_dump()["result"]
    assert sent == {"resultType": "complete", "grams": 3}
    with pytest.raises(ValueError, match=r'extensions\["com.example/one"\]\.unit: Field required'):
        core.build_message("shop/weigh", {"_meta": support.META}, id=1, extensions=[one])
    shown = core.build_message("shop/show", {"all": [{"of": {"content": []}}]}, extensions=[one])
    assert type(shown.params.all[0].of) is core.CallToolResult

    tool = one.with_meta(core.Tool.model_validate(TOOL), one.Price(cents=5))
    assert tool.meta == {"com.example/price": {"cents": 5}}
    assert two.meta_of(tool, key="com.example/price") == two.Price(cents=5)
    assert two.meta_of(tool, key="tags") is None
    with pytest.raises(TypeError, match="several keys"):
        two.meta_of(tool)

    support.write("use.py", USE)
    for tool in (["mypy", "--strict", "use.py"], ["black", "--check", "pkg"]):
        done = support.python("-m", *tool)
        assert done.code == 0, done.out + done.err
