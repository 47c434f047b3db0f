import io
import json
import sys

import pytest

from tests import support


def call(method, id=None, **params):
    return {"method": method, "params": params} | ({} if id is None else {"id": id})


@pytest.fixture
def validate(cli):
    def run(revision, *lines, flags=()):
        def whole(item):
            return [*map(whole, item)] if isinstance(item, list) else {"jsonrpc": "2.0", **item}

        text = (line if isinstance(line, str) else json.dumps(whole(line)) for line in lines)
        support.write("log", "\n".join(text))
        done = cli("validate", revision, "log", *flags)
        return done.code, done.out.splitlines()

    return run


def places(lines):
    return [": ".join(line.split(": ")[:2]) for line in lines[:-1]]


def test_each_violation_has_its_line_and_path(validate):
    code, lines = validate(
        "2026-07-28",
        call("tools/call", 1, name="boil", _meta=support.META),
        "",
        {"id": 1, "result": {"resultType": "complete", "content": 42}},
        call("tools/call", 2, name=7, _meta=support.META),
        call("ping", 3),
        {"id": "2", "result": {}},
        "{not json",
        "[" * 10_000,
        {"id": 3, "error": {"code": -32601, "message": "No."}},
    )
    assert (code, lines[-1]) == (1, "Messages: 8. Violations: 6. Deprecated features: 0.")
    assert places(lines) == [
        "log:3: $.result.content",
        "log:4: $.params.name",
        "log:5: $.method",
        "log:6: $.id",
        "log:7: $",
        "log:8: $",
    ]


def test_both_sides_may_use_an_id_at_once(validate):
    asked = call("tools/list", 1), call("roots/list", 1)
    answers = [{"id": 1, "result": {key: []}} for key in ("tools", "roots")]
    for ordered in (answers, answers[::-1]):
        assert validate("2024-11-05", *asked, *ordered)[0] == 0
    assert places(validate("2024-11-05", *asked, answers[0], answers[0])[1]) == [
        "log:4: $.result.roots"
    ]


def test_a_result_that_fits_two_open_requests_answers_the_one_that_declares_it(validate):
    asked = call("tools/call", 7, name="boil"), call("ping", 7)
    answers = {"id": 7, "result": {"content": []}}, {"id": 7, "result": {}}
    assert validate("2025-11-25", *asked, *answers)[0] == 0


def test_only_a_request_for_a_task_is_answered_with_one(validate):
    times = {"createdAt": "", "lastUpdatedAt": "", "ttl": None}
    answer = {"id": 1, "result": {"task": {"taskId": "t", "status": "working", **times}}}
    assert validate("2025-11-25", call("tools/call", 1, name="boil", task={}), answer)[0] == 0
    assert validate("2025-11-25", call("tools/call", 1, name="boil"), answer)[0] == 1


def test_batches(validate):
    batch = [call("tools/call", 1), call("ping", 2), call("prompts/get", 3)]
    lines = validate("2025-03-26", batch, [{"id": 2, "result": {}}, {"id": 1, "result": {}}])[1]
    assert places(lines) == [
        "log:1: $[0].params.name",
        "log:1: $[2].params.name",
        "log:2: $[1].result.content",
    ]
    assert validate("2025-06-18", batch)[1][0] == "log:1: $: 2025-06-18 has no batches"


def test_deprecated_features_are_counted_and_are_no_violation(validate):
    log = call("notifications/message", level="info", data=1)
    code, lines = validate("2026-07-28", call("notifications/tools/list_changed"), log, log)
    assert (code, lines[-1]) == (0, "Messages: 3. Violations: 0. Deprecated features: 2.")
    assert lines[1].startswith("log:2: deprecated, on 2 lines: LoggingMessageNotification is")
    assert "2027-07-28" in lines[1]


def test_an_extension_is_opt_in(validate):
    get = call("tasks/get", 1, taskId="t", _meta=support.META)
    assert places(validate("2026-07-28", get)[1]) == ["log:1: $.method"]
    assert validate("2026-07-28", get, flags=["--extension", support.TASKS])[0] == 0


def test_standard_input_is_streamed(cli, monkeypatch, capsys):
    seen = []

    class Slow(io.BytesIO):
        def readline(self, limit):
            seen.append(capsys.readouterr().out)
            return super().readline(limit)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(Slow(b"1\n2\n")))
    assert cli("validate", support.KETTLE / "2030-01-15", "-").code == 1
    assert [each[:10] for each in seen] == ["", "<stdin>:1:", "<stdin>:2:"]


def test_indented_json_is_refused_with_its_cause(cli):
    support.write("log", json.dumps([call("ping", 1)], indent=2))
    done = cli("validate", support.KETTLE / "2030-01-15", "log")
    assert (done.code, done.out) == (2, "")
    assert done.err.startswith("log:1:1: error: this is indented JSON")
