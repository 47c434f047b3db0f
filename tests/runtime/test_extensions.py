import copy
import importlib
import pickle

import pytest
from kettle_models import extensions as kettle_extensions
from kettle_models import v2031_10_01 as kettle
from mcp_models import ProtocolError
from mcp_models import v2025_11_25 as older
from mcp_models import v2026_07_28 as m
from mcp_models.extensions import ExtensionId, negotiate
from mcp_models.v2026_07_28.extensions import tasks

from tests import support
from tests.support import TASKS

CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
TASK = {"taskId": "t", "status": "working", "createdAt": "c", "lastUpdatedAt": "u", "ttlMs": None}


@pytest.mark.parametrize(
    ("text", "reserved", "official"),
    [
        (TASKS, True, True),
        ("dev.mcp/a", True, False),
        ("com.example.mcp/a_b.c-9", False, False),
        ("x/1", False, False),
    ],
)
def test_identifiers(text, reserved, official):
    found = pickle.loads(pickle.dumps(ExtensionId.parse(text)))
    assert (f"{found.prefix}/{found.name}", found.reserved, found.official) == (
        text,
        reserved,
        official,
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tasks", "vendor prefix"),
        ("/a", "vendor prefix"),
        ("1a.b/c", "'1a'"),
        ("a-.b/c", "'a-'"),
        ("a..b/c", "label ''"),
        ("a/", "name ''"),
        ("a/b-", "'b-'"),
        ("a/b/c", "'b/c'"),
        ("a/b\n", "name"),
        ("é/a", "label"),
    ],
)
def test_malformed_identifiers(text, cause):
    with pytest.raises(ValueError, match=cause):
        ExtensionId.parse(text)
    with pytest.raises(ValueError, match=cause):
        m.ServerCapabilities(extensions={text: {}})
    with pytest.raises(ValueError, match=cause):
        m.ServerCapabilities().extensions = {text: {}}
    assert m.ServerCapabilities.model_validate({"extensions": {text: {}}}).extensions == {text: {}}


def test_only_what_is_wanted_and_on_both_sides_is_active():
    client = m.ClientCapabilities(
        extensions={ExtensionId("a.b/c"): {"n": 1}, "a.b/d": {}, TASKS: {}}
    )
    server = m.ServerCapabilities(extensions={"a.b/c": {}, TASKS: {}})
    assert negotiate(client, server) == {}
    assert negotiate(client, server, enable=["a.b/c", "a.b/d"], require=[tasks]) == {
        "a.b/c": ({"n": 1}, {}),
        TASKS: ({}, {}),
    }


def test_a_missing_required_extension():
    has, lacks = m.ClientCapabilities(extensions={TASKS: {}}), m.ClientCapabilities()
    with pytest.raises(ProtocolError) as caught:
        negotiate(lacks, m.ServerCapabilities(), require=[TASKS])
    response = m.build_response(1, caught.value).model_dump()
    assert (
        m.MissingRequiredClientCapabilityError.model_validate(
            response
        ).error.data.required_capabilities
        == has
    )
    with pytest.raises(ProtocolError, match="server does not support"):
        negotiate(has, m.ServerCapabilities(), require=[TASKS])


def test_settings_are_validated_against_the_extensions_type():
    client = kettle.ClientCapabilities(extensions={"com.example/steam": {"maxBar": -1}})
    server = kettle.ServerCapabilities(extensions={"com.example/steam": {}})
    with pytest.raises(ValueError, match=r'client.extensions\["com.example/steam"\].maxBar'):
        kettle_extensions.negotiate(client, server, enable=["com.example/steam"])


def test_a_failed_task_holds_the_cores_error():
    value = {
        **TASK,
        "resultType": "complete",
        "status": "failed",
        "error": {"code": 1, "message": "m"},
    }
    result = m.parse_result("tasks/get", value, extensions=[tasks])
    assert isinstance(result, tasks.FailedTask)
    assert isinstance(result, m.Result)
    assert type(result.error) is m.Error
    assert support.verdict(tasks, "GetTaskResult", value) == support.canonical(value)
    assert set(tasks.__all__) & set(m.__all__) == {"METHODS", "DEPRECATIONS"}


def test_an_extensions_methods_and_results_are_opt_in():
    params = {"taskId": "t", "_meta": support.META}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tasks/get", "params": params}
    handle = {**TASK, "resultType": "task"}
    assert (
        type(m.parse_message(request, sender="client", extensions=[tasks])) is tasks.GetTaskRequest
    )
    assert type(m.parse_result("tools/call", handle, extensions=[tasks])) is tasks.CreateTaskResult
    for refused in (
        lambda: m.parse_message(request),
        lambda: m.parse_message(request, sender="server", extensions=[tasks]),
        lambda: m.parse_result("tools/call", handle),
    ):
        with pytest.raises(ProtocolError):
            refused()
    with pytest.raises(TypeError, match="generated against 2026-07-28"):
        older.parse_message(request, extensions=[tasks])


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ({}, {"extensions": {TASKS: {}}}),
        ({"extensions": {"a.b/c": {"n": 1}}}, {"extensions": {"a.b/c": {"n": 1}, TASKS: {}}}),
        ({"extensions": {TASKS: {}}, "elicitation": {}}, None),
    ],
)
@pytest.mark.parametrize("as_model", [False, True])
def test_a_clients_request_declares_its_extension(given, sent, as_model):
    params = {"taskId": "t", "_meta": {**support.META, CAPABILITIES: given}}
    if as_model:
        params = tasks.GetTaskRequestParams.model_validate(params)
    before = copy.deepcopy(params)
    message = m.build_message("tasks/get", params, id=1, extensions=[tasks]).model_dump()
    assert message["params"]["_meta"][CAPABILITIES] == (sent or given)
    assert params == before


def test_capabilities_that_a_core_request_is_given_stay_as_they_are():
    listing = m.build_message("tools/list", {"_meta": support.META}, id=1, extensions=[tasks])
    assert listing.model_dump()["params"] == {"_meta": support.META}
    with pytest.raises(ProtocolError, match=r"\$\.params\._meta: Field required"):
        m.build_message("tasks/get", {"taskId": "t"}, id=1, extensions=[tasks])


def test_tasks_and_apps_generate_from_their_sources_with_no_copy_of_the_core(cli):
    apps = support.npm("@modelcontextprotocol/ext-apps/dist/src/spec.types.d.ts")
    given = [
        f"--extension={TASKS}={support.pinned_file(TASKS)}",
        f"--extension=io.modelcontextprotocol/ui={apps}",
    ]
    assert cli("generate", "2025-11-25", "2026-07-28", "--out", "pkg", *given).code == 0
    core = support.load("pkg").revision("2026-07-28")
    made, ui = (importlib.import_module(f"{core.__name__}.extensions.{n}") for n in ("tasks", "ui"))
    assert set(made.__all__) == set(tasks.__all__)
    assert set(ui.__all__) & set(core.__all__) == {
        "METHODS",
        "DEPRECATIONS",
        "LATEST_PROTOCOL_VERSION",
    }
    params = {"role": "user", "content": [{"type": "text", "text": "hi"}]}
    message = core.build_message("ui/message", params, id=7, extensions=[ui])
    assert (message.id, type(message.params.content[0])) == (7, core.TextContent)
    assert ui.OPEN_LINK_METHOD == "ui/open-link"
    assert ui.McpUiStyles(color_text_primary="red").model_dump() == {"--color-text-primary": "red"}
    assert support.verdict(ui, "McpUiToolMeta", {"csp": {}}) is None
    for tool in (
        ["mypy", "--strict"],
        ["pyright"],
        ["black", "--check"],
        ["ruff", "check", "--isolated"],
    ):
        done = support.python("-m", *tool, "pkg")
        assert done.code == 0, done.out + done.err
