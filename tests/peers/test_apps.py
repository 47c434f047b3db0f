"""The models as the host of a real view, from the official MCP Apps package under Node.js."""

import importlib
import json
import subprocess
import threading
from pathlib import Path

import pytest

from tests import support

BUNDLE = "@modelcontextprotocol/ext-apps/dist/src/app-with-deps.js"
VIEW = Path(__file__).with_name("app_view.mjs")
READY = {"type": "text", "text": "Ready."}


class OwnFunctions:
    """A host on one revision's own models."""

    def __init__(self, revision):
        self.core = support.models(revision)
        self.ui = importlib.import_module(f"{self.core.__name__}.extensions.ui")
        self.options = {"extensions": [self.ui]}

    def parse(self, line):
        return self.core.parse_message(line, sender="view", **self.options)

    def result_of(self, method, response):
        return self.core.parse_result(method, response.result, **self.options)

    def respond(self, request, result):
        built = self.core.build_response(request.id, result, method=request.method, **self.options)
        return built.model_dump_json().encode()

    def message(self, method, params, id=None):
        built = self.core.build_message(method, params, id=id, **self.options)
        return built.model_dump_json().encode()


class Unified:
    """A host on the unified models, which writes for one revision."""

    def __init__(self, revision):
        self.core = importlib.import_module("mcp_models.unified")
        self.ui = importlib.import_module("mcp_models.unified.extensions.ui")
        self.options = {"revision": revision, "extensions": [self.ui]}

    parse, result_of = OwnFunctions.parse, OwnFunctions.result_of

    def respond(self, request, result):
        return self.core.encode_response(request.id, result, method=request.method, **self.options)

    def message(self, method, params, id=None):
        return self.core.encode_message(method, params, id=id, **self.options)


def results(core, ui):
    return {
        "ui/initialize": ui.McpUiInitializeResult(
            protocol_version=ui.LATEST_PROTOCOL_VERSION,
            host_info=core.Implementation(name="host", version="1"),
            host_capabilities=ui.McpUiHostCapabilities(
                open_links={}, server_tools={}, view_state={"maxBytes": 1000}
            ),
            host_context=ui.McpUiHostContext(theme="dark"),
        ),
        "ui/open-link": ui.McpUiOpenLinkResult(),
        "ui/download-file": ui.McpUiDownloadFileResult(is_error=True),
        "ui/message": ui.McpUiMessageResult(),
        "ui/update-model-context": {},
        "ui/set-view-state": ui.McpUiSetViewStateResult(),
        "ui/request-display-mode": ui.McpUiRequestDisplayModeResult(mode="inline"),
        "tools/call": {"content": [READY]},
    }


NOTIFICATIONS = {
    "ui/notifications/tool-input-partial": {"arguments": {"tea": "as"}},
    "ui/notifications/tool-input": {"arguments": {"tea": "assam"}},
    "ui/notifications/tool-result": {"content": [READY]},
    "ui/notifications/tool-cancelled": {"reason": "late"},
    "ui/notifications/host-context-changed": {"theme": "light"},
}


def converse(host, view):
    """Answer the view until it asks to be torn down. Returns its calls, and its last result."""
    answers, calls = results(host.core, host.ui), {}

    def send(data):
        view.stdin.write(data + b"\n")
        view.stdin.flush()

    for line in view.stdout:
        message = host.parse(line)
        if "method" not in json.loads(line):
            return calls, host.result_of("ui/resource-teardown", message)
        assert message.model_dump() == json.loads(line)
        calls[message.method] = message
        if message.method in answers:
            send(host.respond(message, answers[message.method]))
        elif message.method == "ui/notifications/request-teardown":
            for method, params in NOTIFICATIONS.items():
                send(host.message(method, params))
            send(host.message("ui/resource-teardown", {}, id="bye"))
    return pytest.fail("the view stopped early")


@pytest.mark.parametrize("revision", ["2025-06-18", "2025-11-25", "2026-07-28"])
@pytest.mark.parametrize("kind", [OwnFunctions, Unified])
def test_a_whole_conversation(kind, revision, tmp_path):
    host, report = kind(revision), tmp_path / "seen.json"
    # A view writes the core's requests as the releases with a handshake do.
    borrows = "yes" if revision < "2026-07-28" else "no"
    command = [support.program("node"), VIEW, support.npm(BUNDLE), report, borrows]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as view:
        watchdog = threading.Timer(120, view.kill)
        watchdog.start()
        try:
            calls, farewell = converse(host, view)
        finally:
            watchdog.cancel()

    sent_by_view = {name for name, each in host.ui.METHODS.items() if "view" in each.senders}
    assert set(calls) - {"tools/call"} == sent_by_view
    assert isinstance(calls["ui/message"].params.content[0], host.core.TextContent)
    assert farewell == {"saved": True}

    seen = json.loads(report.read_text())
    assert seen.pop("toolresult")["content"] == [READY]
    assert seen.pop("call", None) == ({"content": [READY]} if borrows == "yes" else None)
    assert seen == {
        "errors": [],
        "host": {"name": "host", "version": "1"},
        "context": {"theme": "dark"},
        "openLink": {},
        "downloadFile": {"isError": True},
        "message": {},
        "modelContext": {},
        "displayMode": {"mode": "inline"},
        "toolinputpartial": {"arguments": {"tea": "as"}},
        "toolinput": {"arguments": {"tea": "assam"}},
        "toolcancelled": {"reason": "late"},
        "hostcontextchanged": {"theme": "light"},
    }
