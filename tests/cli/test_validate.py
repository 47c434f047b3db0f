"""The command `validate`: its arguments, its formats and its configuration."""

import io
import json
import os
import select
import subprocess
import sys

import pytest

from codegen.reports.validate import tally
from tests import support
from tests.traffic.logs import (
    LEGACY,
    MODERN,
    answer,
    as_lines,
    ask,
    ask_modern,
    handshake,
    modern_tool_call,
    notify,
    refuse,
    tool_call,
)

LOG_LINE = notify("notifications/message", level="info", data=1)
DEPRECATED = notify("notifications/roots/list_changed")
COMMAND = [sys.executable, "-m", "codegen", "validate"]


@pytest.fixture
def validate(cli):
    def run(messages, *arguments):
        done = cli("validate", *arguments, support.write("log", as_lines(messages)))
        return done.code, done.out.splitlines()

    return run


def test_each_violation_has_its_line_and_path(validate):
    log = [
        *modern_tool_call(1, resultType="complete", content=42),
        "",
        ask_modern(2, "tools/call", name=7),
        ask(3, "ping"),
        "{not json",
        refuse(3, -32601),
    ]
    assert validate(log, MODERN) == (
        1,
        [
            "log:2: $.result.content: expected an array, found 42",
            "log:4: $.params.name: expected a string, found 7",
            'log:5: $.method: 2026-07-28 has no method "ping"; it was removed after 2025-11-25',
            "log:6: $: this is not JSON: key must be a string at column 2, in: {not json",
            "Messages: 6. Error responses: 1. Violations: 4. Deprecated features: 0.",
        ],
    )


def test_the_same_fault_on_a_thousand_lines_is_one_entry(validate):
    log = handshake(LEGACY)
    for id in range(1, 1001):
        blocks = [{"type": "text", "text": ""}] * (id % 3) + [{"type": "text", "text": id}]
        log += [*tool_call(id, content=blocks), answer(-id)]
    assert validate(log)[1] == [
        "log:5: $.result.content[1].text: expected a string, found 1 (on 1000 lines, the last is 3002)",
        "log:6: $.id: no open request has this id: -1 (on 1000 lines, the last is 3003)",
        "Messages: 3003. Violations: 2000. Deprecated features: 0.",
    ]


def test_the_text_has_a_limit_on_its_entries(validate, monkeypatch):
    monkeypatch.setattr(tally, "MOST_ENTRIES", 2)
    assert validate([ask(id, f"no/{id}") for id in range(5)], LEGACY)[1][2:] == [
        "3 more findings are left out; --format json has them all.",
        "Messages: 5. Violations: 5. Deprecated features: 0.",
    ]


def test_a_peers_text_cannot_steer_the_terminal(validate):
    _, lines = validate([ask(1, "\x9b2J\u202e" + "x" * 9000) | {"\x1b\n": 1}], LEGACY)
    assert [line.isprintable() and len(line) < 200 for line in lines] == [True] * 3


def test_deprecated_features_are_counted_and_are_no_violation(validate):
    code, lines = validate(
        [notify("notifications/cancelled", requestId=1), LOG_LINE, LOG_LINE], MODERN
    )
    assert (code, lines[-1]) == (0, "Messages: 3. Violations: 0. Deprecated features: 1.")
    assert lines[0].startswith("log:2: deprecated, on 2 lines: LoggingMessageNotification is")
    assert "2027-07-28" in lines[0]


def test_json(validate):
    code, lines = validate(["Ready", *modern_tool_call(content=[])], "--format", "json")
    unread = {"line": 1, "path": "$", "revision": None, "message": 'this is not JSON: "Ready"'}
    untagged = {
        "line": 3,
        "path": "$.result.resultType",
        "revision": MODERN,
        "message": "the required key resultType is missing",
    }
    findings = [unread | {"rule": "text"}, untagged | {"rule": "schema"}]
    assert code == 1
    assert json.loads("".join(lines)) == {
        "format": 1,
        "messages": 3,
        "error_responses": 0,
        "unchecked": 0,
        "findings": [each | {"severity": "violation"} for each in findings],
    }


def listing(schema):
    tools = [{"name": "brew", "inputSchema": {"type": "object"}, "outputSchema": schema}]
    return [*handshake(LEGACY), ask(9, "tools/list"), answer(9, tools=tools)]


BROKEN_SCHEMA = listing({"type": "object", "$ref": "#/$defs/missing"})
NOT_JUDGED = {
    "empty": ("", "is empty"),
    "no log": ("name,tea\n", "holds no JSON-RPC messages"),
    "missing": (None, "cannot read log"),
    "cut short": (json.dumps(handshake(LEGACY), indent=1)[:-9], "is not one"),
    "given up": (as_lines([*BROKEN_SCHEMA, *tool_call(structuredContent={})]), "cannot be applied"),
}


@pytest.mark.parametrize(("content", "cause"), NOT_JUDGED.values(), ids=NOT_JUDGED)
def test_what_was_not_judged_is_exit_2_and_every_format_names_it(cli, content, cause):
    if content is not None:
        support.write("log", content)
    text, data, github, sarif = runs = [
        cli("validate", "log", "--format", each) for each in ("text", "json", "github", "sarif")
    ]
    assert [run.code for run in runs] == [2] * 4
    assert cause in text.out + text.err
    report = json.loads(data.out)
    last = report["findings"][-1]
    assert (report["unchecked"], last["severity"], cause in last["message"]) == (
        1,
        "unchecked",
        True,
    )
    assert cause in next(line for line in github.out.splitlines() if line.startswith("::error"))
    assert json.loads(sarif.out)["runs"][0]["invocations"][0]["executionSuccessful"] is False


def test_empty_standard_input_is_exit_2(here):
    done = subprocess.run([*COMMAND, "-"], input="", capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (
        2,
        "error: <stdin> is empty, so nothing was checked\n",
    )


def test_a_violation_outweighs_a_check_that_was_given_up(validate):
    assert validate(BROKEN_SCHEMA)[0] == 0
    assert validate([*BROKEN_SCHEMA, *tool_call(structuredContent={}), "Bye"])[0] == 1


def test_the_summary_counts_error_responses(validate):
    log = [ask_modern(1, "tools/list"), refuse(1, -32603)] * 2
    summary = "Messages: 4. Error responses: 2. Violations: 0. Deprecated features: 0."
    assert validate(log) == (0, [summary])


TWICE_WRONG = [*handshake(LEGACY), DEPRECATED, *tool_call(1, content=1), *tool_call(2, content=2)]


def test_github(validate):
    code, (summary, error, warning) = validate(TWICE_WRONG, "--format", "github")
    assert (code, summary.endswith("Violations: 2. Deprecated features: 1.")) == (1, True)
    assert error == (
        "::error file=log,line=6,title=schema::"
        "$.result.content: expected an array, found 1 (on 2 lines, the last is 8)"
    )
    assert warning.startswith("::warning file=log,line=4,title=deprecated::")


def test_sarif_follows_a_fault_when_its_line_moves(validate):
    def results(log):
        report = json.loads("".join(validate(log, "--format", "sarif")[1]))
        return report["runs"][0]["results"]

    before, after = results(TWICE_WRONG), results([*handshake(LEGACY), *tool_call(7, content=3)])
    assert [(each["ruleId"], each["level"]) for each in before] == [
        ("schema", "error"),
        ("deprecated", "warning"),
    ]
    assert before[0]["locations"] != after[0]["locations"]
    assert before[0]["partialFingerprints"] == after[0]["partialFingerprints"]


@pytest.mark.parametrize(
    "log",
    [
        [],
        handshake(LEGACY),
        [*TWICE_WRONG, "{\x1b[2J [a](b)"],
        [*BROKEN_SCHEMA, *tool_call(structuredContent={})],
    ],
)
@pytest.mark.parametrize("file", ["a log [1].jsonl", "-"])
def test_sarif_passes_its_schema(cli, monkeypatch, log, file):
    content = support.write("a log [1].jsonl", as_lines(log)).read_bytes()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    support.assert_fits_sarif(json.loads(cli("validate", file, "--format", "sarif").out))


def test_an_extension_on_the_command_line(validate):
    get = [ask_modern(1, "tasks/get", taskId="t")]
    for source in ([MODERN], []):
        assert validate(get, *source)[0] == 1
        assert validate(get, *source, "--extension", support.TASKS)[0] == 0


def test_the_configured_protocol_and_its_extension(validate):
    config = "--config", support.ROOT / "config" / "kettle.toml"
    code, lines = validate([ask(1, "steam/vent")], *config)
    assert "2032-04-01 is assumed" in lines[-2]
    assert "has no method" not in "".join(lines)
    assert validate([ask(1, "steam/vent")], "2030-09-01", *config)[0] == 1
    code, lines = validate([ask(1, "kettle/whistle")], "2030-01-15", *config)
    assert (code, lines[-1]) == (0, "Messages: 1. Violations: 0. Deprecated features: 1.")


def test_the_configuration_can_turn_later_deprecations_off_and_override_a_type(validate):
    log = [*handshake(LEGACY), DEPRECATED, *tool_call(isError=None)]
    assert validate(log)[1][-1] == "Messages: 6. Violations: 1. Deprecated features: 1."
    support.write(
        "pyproject.toml",
        "[tool.mcp-typegen]\nforward-deprecations = false\n"
        'overrides = [{ path = "CallToolResult.isError", type = "boolean | null" }]',
    )
    assert validate(log) == (0, ["Messages: 6. Violations: 0. Deprecated features: 0."])


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["a", "b", "log"], "Give one FILE"),
        (["pots.ts", "log"], "pots declares no methods"),
        ([LEGACY], f"cannot read {LEGACY}"),
        (["pots.ts"], "pots.ts:1:1: error: this holds no JSON-RPC messages"),
    ],
)
def test_bad_input_is_exit_2(cli, arguments, error):
    support.write("log", "")
    support.write("pots.ts", "export interface Pot { size: 1 }")
    done = cli("validate", *arguments)
    assert (done.code, done.out, error in done.err) == (2, "", True)


def test_standard_input_is_reported_as_it_arrives(here):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, LEGACY, "-"], **pipes) as process:
        print(as_lines([ask(1, "pour")]), end="", file=process.stdin, flush=True)
        assert select.select([process.stdout], [], [], 60)[0]
        assert process.stdout.readline().startswith("<stdin>:1: $.method")
        rest, _ = process.communicate(as_lines([ask(2, "pour")]))
    assert rest.splitlines() == [
        "<stdin>:1: $.method: the same fault is on 2 lines, the last is 2",
        "Messages: 2. Violations: 2. Deprecated features: 0.",
    ]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_file_shows_progress_on_a_terminal(validate, monkeypatch, is_terminal):
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(os, "environ", {"TERM": "xterm"})
    assert validate([json.dumps(notify("notifications/initialized"))] * 20_001, LEGACY)[0] == 0
    assert ("Line 10,000 (50%)" in screen.getvalue()) == is_terminal


def test_a_run_on_snapshots_loads_neither_the_resolver_nor_openssl(here):
    tool = {"name": "brew", "inputSchema": {"type": "object"}}
    log = [*handshake(LEGACY), ask(1, "tools/list"), answer(1, tools=[tool])]
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], support.write("log", as_lines(log))],
        env={key: value for key, value in os.environ.items() if key != "MCP_SPEC"},
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "jsonschema_rs" in imported
    assert imported.isdisjoint(["codegen.typescript.resolve", "tree_sitter", "hashlib"])
