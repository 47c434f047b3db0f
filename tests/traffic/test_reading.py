"""The forms that a log comes in, and the files that are no log."""

import base64
import gzip
import io
import json
import subprocess

import pytest

from codegen.errors import InputError
from codegen.traffic.reading import arrays, entries, log
from tests import support
from tests.traffic.logs import LEGACY, answer, as_lines, ask, handshake, tool_call

MESSAGES = [*handshake(LEGACY), *tool_call(content=[{"type": "text", "text": "thé\u2028]}\x85"}])]
LINES = [json.dumps(message, ensure_ascii=False) for message in MESSAGES]
CLEAN = as_lines(LINES)
HEADERS = "HTTP/1.1 200 OK\ncontent-type: text/event-stream\n\n"
JSON_HEADERS = "HTTP/2 200\ncontent-type: application/json\n\n"


def read(text):
    return list(log.read(io.BytesIO(text if isinstance(text, bytes) else text.encode()), "log"))


def refusal(text):
    with pytest.raises(InputError) as caught:
        read(text)
    (problem,) = caught.value.problems
    return problem


def split_event(message):
    return "".join(f"data: {line}\n" for line in json.dumps(message, indent=1).split("\n")) + "\n"


FORMS = {
    "JSON Lines": CLEAN,
    "joined files": "".join(f"\ufeff{line}\n" for line in LINES),
    "events": "".join(f"id: 7\nevent: message\ndata: {line}\n\n: ping\n\n" for line in LINES),
    "data lines alone": "".join(f"data:{line}\n" for line in LINES),
    "events after headers": "".join(f"{HEADERS}id: 1\ndata:\n\ndata: {line}\n\n" for line in LINES),
    "bodies after headers": "".join(f"{JSON_HEADERS}{line}\n" for line in LINES),
    "appended bodies": "".join(f"{JSON_HEADERS}{line}" for line in LINES),
    "events of several lines": "".join(map(split_event, MESSAGES)),
    "other events": "event: endpoint\ndata: /post\n\n" + "".join(map(split_event, MESSAGES)),
    "events among JSON": as_lines([LINES[0], "event: message", f"data: {LINES[1]}", *LINES[2:]]),
    "events with no blank lines": "".join(f"event: message\ndata: {line}\n" for line in LINES),
    "a type after its data": "".join(
        f"data: tick\nevent: beat\n\ndata: {line}\nevent: message\n\n" for line in LINES
    ),
    "bodies that are no messages": "".join(
        f"{JSON_HEADERS}{line}HTTP/1.1 202 Accepted\ndate: now\n\nAccepted" for line in LINES
    )
    + "HTTP/1.1 404 Not Found\ncontent-type: text/html\n\n<html>\n</html>\n",
    "headers with no body": f"{JSON_HEADERS}{CLEAN}HTTP/1.1 202 Accepted\ndate: now\n\n",
    "array": json.dumps(MESSAGES) + "\n",
    "indented array": json.dumps(MESSAGES, indent=2) + "\n",
    "array of lines": "[" + ",\n".join(LINES) + "]\n",
}
SAVED = {
    "as it is": lambda text: text,
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n \n" + text + "\n\t\n",
    "no last newline": str.rstrip,
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_messages(form, save):
    assert [entry.value for entry in read(save(form))] == MESSAGES


@pytest.mark.parametrize("chunk", [1, 7])
def test_an_array_is_read_in_chunks(monkeypatch, chunk):
    monkeypatch.setattr(arrays, "_CHUNK", chunk)
    monkeypatch.setattr(log, "_LONGEST_START", 9)
    for form in ("array", "indented array", "JSON Lines"):
        assert [entry.value for entry in read(FORMS[form])] == MESSAGES


def test_a_message_has_the_line_where_it_starts():
    two = [ask(1, "ping"), answer(1)]
    assert [entry.line for entry in read("\n" + json.dumps(two, indent=1))] == [3, 9]
    assert [entry.line for entry in read("".join(map(split_event, two)))] == [1, 8]
    assert [(entry.line, entry.position) for entry in read(json.dumps(two))] == [(1, 0), (1, 1)]


def test_a_line_that_could_be_a_batch_is_one():
    calls, mixed = [ask(1, "ping"), ask(2, "ping")], [ask(1, "ping"), answer(1)]
    assert [entry.value for entry in read(json.dumps(calls))] == [calls]
    assert [entry.value for entry in read(as_lines([mixed, "", calls]))] == [mixed, calls]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"jsonrpc": "2.0", "method": "caf\xe9"}', "not UTF-8"),
        (b"Server running on stdio", 'not JSON: "Server running on stdio"'),
        (b"[INFO] Ready", "not JSON"),
        (
            b'{"jsonrpc": "2.0", "id": NaN}',
            'expected value at column 26, in: rpc": "2.0", "id": NaN}',
        ),
        (b'{"jsonrpc": "2.0", "id": "\\ud83d"}', "half of a surrogate pair"),
        (b'{"jsonrpc": "2.0", "id": "\\ude00"}', "half of a surrogate pair"),
        (b'{"a":' * 10_000, "nested too deeply"),
    ],
    ids=lambda value: str(value[:20]),
)
@pytest.mark.parametrize("at", [0, 2])
def test_a_bad_line_spoils_only_itself(line, cause, at):
    lines = CLEAN.encode().split(b"\n")
    found = read(b"\n".join([*lines[:at], line, *lines[at:]]))
    assert cause in found.pop(at).fault.message
    assert [entry.value for entry in found] == MESSAGES


@pytest.mark.parametrize(
    "stray",
    [
        "event: started",
        "HTTP/1.1 200 OK",
        "id: 7",
        "data: loaded",
        "[ { name: 'a' } ]",
        "[\n  { name: 'a' },\n  { name: 'b' }\n]",
    ],
)
@pytest.mark.parametrize("after", [[], ["Traceback (most recent call last):", "KeyError: 7"]])
@pytest.mark.parametrize("at", [0, 2, 5])
def test_a_stray_line_does_not_change_the_form_of_the_log(stray, after, at):
    printed = [*stray.split("\n"), *after]
    found = read(as_lines([*LINES[:at], *printed, *LINES[at:]]))
    assert [entry.line for entry in found if entry.fault] == [
        at + n for n, _ in enumerate(printed, 1)
    ]
    assert [entry.value for entry in found if not entry.fault] == MESSAGES


def test_a_client_may_answer_between_the_events_of_a_stream():
    asked, answered = json.dumps(ask(1, "ping")), json.dumps(answer(1))
    assert [entry.fault for entry in read(f"{HEADERS}data: {asked}\n\n{answered}\n")] == [None] * 2
    assert "follows data:" in read(f"{asked}\n{HEADERS}{answered}\n")[1].fault.message


def test_a_server_that_indents_its_answers():
    found = read(as_lines([LINES[0], json.dumps(MESSAGES[1], indent=2)]))
    assert "must be written on one line" in found[1].fault.message


@pytest.mark.parametrize("line", [LINES[0][:-1], repr(MESSAGES[0]), "[]"])
def test_a_log_may_hold_nothing_but_a_broken_message(line):
    assert [entry.text for entry in read(line)] == [line]


def har():
    bodies = [{"request": {"postData": {"text": line}}, "response": {}} for line in LINES[:-1]]
    last = {"request": {}, "response": {"content": {"text": f"data: {LINES[-1]}\n\n"}}}
    bodies[0]["response"] = encoded(bodies.pop(1)["request"]["postData"]["text"])
    bodies[1]["response"] = encoded("Accepted")
    page = {"request": {}, "response": {"content": {"text": '<p>"jsonrpc"</p>'}}}
    return {"log": {"version": "1.2", "entries": [page, *bodies, last]}}


def encoded(body):
    return {"content": {"text": base64.b64encode(body.encode()).decode(), "encoding": "base64"}}


PAIRS = [
    {"response": MESSAGES[1], "request": MESSAGES[0]},
    {"response": None, "request": MESSAGES[2]},
    {"response": MESSAGES[4], "request": MESSAGES[3]},
]

WRAPPED = [{"dir": "in", "msg": message} for message in MESSAGES]
NO_LOGS = {
    "HAR": (json.dumps(har(), indent=2), "HAR file"),
    "HAR on one line": (json.dumps(har()), "HAR file"),
    "indented": ("\n".join(json.dumps(each, indent=2) for each in MESSAGES), "indented JSON"),
    "prefixed": (as_lines(["[info] Ready", *(f"[info] -> {line}" for line in LINES)]), "prefix"),
    "suffixed": (as_lines(f"sent {line} {{ metadata: undefined }}\r" for line in LINES), "prefix"),
    "wrapped deeply": (
        as_lines([{"data": "Ready"}, *({"data": each} for each in WRAPPED)]),
        "wrapped",
    ),
    "wrapped under two keys": (
        as_lines({"in" if "method" in each else "out": each} for each in MESSAGES),
        "wrapped",
    ),
    "pairs": (as_lines(PAIRS), "wrapped"),
    "indented pairs": (as_lines(json.dumps(each, indent=2) for each in PAIRS), "wrapped"),
    "pairs in an array": (json.dumps(PAIRS, indent=2), "wrapped"),
    "pairs under a key": (json.dumps({"history": PAIRS}, indent=2), "wrapped"),
    "wrapped": (as_lines(WRAPPED), "wrapped"),
    "wrapped in an array": (json.dumps(WRAPPED, indent=1), "wrapped"),
    "wrapped as text": (as_lines({"method": "POST", "it's": line} for line in LINES), "wrapped"),
}


@pytest.mark.parametrize(("text", "cause"), NO_LOGS.values(), ids=NO_LOGS)
def test_the_advice_for_another_form_works(here, text, cause):
    message = refusal(text).message
    assert cause in message
    command = message.partition("run: ")[2].removesuffix(" | mcp-typegen validate -")
    support.program(command.split()[0])
    support.write("FILE", text)
    extracted = subprocess.run(command, shell=True, capture_output=True, check=True).stdout
    assert [entry.value for entry in read(extracted)] == MESSAGES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (gzip.compress(CLEAN.encode(), mtime=0), "not UTF-8"),
        ("name,tea\nAda,green\n" * 2000, "holds no JSON-RPC messages"),
        ('{"level": "info"}\n', "holds no JSON-RPC messages"),
        ("HTTP/1.1 404 Not Found\n\n<html></html>\n", "holds no JSON-RPC messages"),
        ("event: endpoint\ndata: /post\n\n", "holds no JSON-RPC messages"),
        (json.dumps({"request": {"method": "ping"}}, indent=1), "holds no JSON-RPC messages"),
        ("[1, 2]", "holds no JSON-RPC messages"),
        (f"sent {{tea}} {LINES[0]}\n", "remove that text"),
        (json.dumps(MESSAGES, indent=1)[:-30], "starts as a JSON array, but is not one"),
        ("[\n" + CLEAN + "]", "expecting ',' or ']'"),
        ("[\n" + LINES[0] + "]\n" + LINES[1], "more text follows"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_file_that_is_no_log(content, cause):
    assert cause in refusal(content).message


@pytest.mark.parametrize("content", ["", "\ufeff\n\n", "[\n]\n"])
def test_an_empty_log(content):
    assert refusal(content).message == "log is empty, so nothing was checked"


@pytest.mark.parametrize("form", ["JSON Lines", "events of several lines", "indented array"])
def test_a_message_past_the_limit(monkeypatch, form):
    monkeypatch.setattr(entries, "LONGEST_MESSAGE", 50)
    monkeypatch.setattr(arrays, "_CHUNK", 10)
    assert "larger than the limit" in refusal(FORMS[form]).message
