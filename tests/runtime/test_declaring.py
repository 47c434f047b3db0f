"""What `extensions=` declares in a revision's own builders, and which of two versions applies."""

import importlib

import pytest
from mcp_models import v2025_11_25 as older
from mcp_models import v2026_07_28 as m
from mcp_models.v2025_11_25.extensions import ui as older_ui
from mcp_models.v2026_07_28.extensions import tasks, ui

from codegen import cli
from tests import support
from tests.support import TASKS

CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
VERSION = {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}
APPS = {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}}
FIRST, SECOND = "com.example/pie", "com.example/pie-v2"
PIE = """
import type { JSONRPCRequest, Result } from "@modelcontextprotocol/schema";
export interface OrderRequest extends JSONRPCRequest { method: "pie/order"; params: { size: SIZE } }
export interface OrderResult { size: SIZE }
export interface Ticket extends Result { resultType: "ticket"; size: SIZE }
"""
ENTRY = """
[tool.mcp-typegen.extensions."{identifier}"]
source = "{source}"
senders = {{ "pie/order" = ["client"] }}
results = {{ "tools/call" = "Ticket" }}
"""


def declared(message):
    return message.model_dump()["params"]["_meta"][CAPABILITIES]


def meta_declaring(*identifiers):
    return {**VERSION, CAPABILITIES: {"extensions": {each: {} for each in identifiers}}}


@pytest.mark.parametrize(("method", "params"), [("tools/list", {}), ("tasks/get", {"taskId": "t"})])
def test_a_request_without_capabilities_declares_every_extension(method, params):
    message = m.build_message(method, {**params, "_meta": VERSION}, id=1, extensions=[tasks, ui])
    assert declared(message) == {"extensions": {TASKS: {}, **APPS}}
    assert CAPABILITIES not in VERSION


def test_given_capabilities_gain_only_the_extension_of_the_method():
    params = {"taskId": "t", "_meta": support.META}
    message = m.build_message("tasks/get", params, id=1, extensions=[ui, tasks])
    assert declared(message) == {"extensions": {TASKS: {}}}


def test_only_a_clients_request_declares():
    notification = {"requestId": 1, "_meta": {}}
    built = m.build_message("notifications/cancelled", notification, extensions=[tasks, ui])
    assert built.model_dump()["params"] == notification
    link = {"url": "u", "_meta": {}}
    assert m.build_message("ui/open-link", link, id=1, extensions=[ui]).params.model_dump() == link


def test_the_capabilities_of_a_handshake_stay_as_they_are():
    info = {"name": "c", "version": "1"}
    params = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info}
    built = older.build_message("initialize", params, id=1, extensions=[older_ui])
    assert built.model_dump()["params"] == params


@pytest.fixture(scope="module")
def bakery(tmp_path_factory):
    """A revision with two versions of an extension, which both take a size of 1."""
    folder = tmp_path_factory.mktemp("bakery")
    support.write(folder / "one.ts", PIE.replace("SIZE", "number"))
    support.write(folder / "two.ts", PIE.replace("SIZE", "number | string"))
    entries = ENTRY.format(identifier=FIRST, source="one.ts")
    entries += ENTRY.format(identifier=SECOND, source="two.ts")
    config = support.write(folder / "pyproject.toml", entries)
    arguments = ["2026-07-28", "--docs=links", f"--config={config}", f"--out={folder / 'pkg'}"]
    with pytest.raises(SystemExit, match="0"):
        cli.run(["generate", *arguments])
    core = support.load(folder / "pkg").revision("2026-07-28")
    modules = (f"{core.__name__}.extensions.{name}" for name in ("pie", "pie_v2"))
    return core, *map(importlib.import_module, modules)


def test_json_is_read_by_the_first_version_that_it_declares(bakery):
    core, first, second = bakery

    def parsed(identifiers, listed):
        params = {"size": 1, "_meta": meta_declaring(*identifiers)}
        request = {"jsonrpc": "2.0", "id": 1, "method": "pie/order", "params": params}
        return type(core.parse_message(request, extensions=listed))

    for listed in ([first, second], [second, first]):
        assert parsed([FIRST], listed) is first.OrderRequest
        assert parsed([SECOND], listed) is second.OrderRequest
        assert parsed([], listed) is listed[0].OrderRequest
        assert parsed([FIRST, SECOND], listed) is listed[0].OrderRequest


def test_a_result_is_read_by_its_class_or_else_by_the_first_version(bakery):
    core, first, second = bakery
    ticket = {"resultType": "ticket", "size": 1}
    for listed in ([first, second], [second, first]):
        order = core.parse_result("pie/order", {"size": 1}, extensions=listed)
        assert type(order) is listed[0].OrderResult
        assert type(core.parse_result("tools/call", ticket, extensions=listed)) is listed[0].Ticket
        model = listed[1].OrderResult(size=1)
        assert type(core.parse_result("pie/order", model, extensions=listed)) is type(model)


def test_a_models_class_decides_which_version_is_written(bakery):
    core, first, second = bakery
    for module in (first, second):
        params = module.OrderRequestParams.model_validate({"size": 1, "_meta": support.META})
        built = core.build_message("pie/order", params, id=1, extensions=[first, second])
        assert type(built) is module.OrderRequest
        assert declared(built) == {"extensions": {module.EXTENSION.identifier: {}}}


def test_a_dict_is_written_only_if_it_declares_a_version(bakery):
    core, first, second = bakery
    options = {"id": 1, "extensions": [first, second]}
    built = core.build_message("pie/order", {"size": 1, "_meta": meta_declaring(SECOND)}, **options)
    assert (type(built), declared(built)) == (second.OrderRequest, {"extensions": {SECOND: {}}})
    with pytest.raises(TypeError, match=f"a method of {FIRST} and {SECOND}; give its params as"):
        core.build_message("pie/order", {"size": 1, "_meta": support.META}, **options)
    listing = core.build_message("tools/list", {"_meta": VERSION}, **options)
    assert declared(listing) == {"extensions": {FIRST: {}, SECOND: {}}}
