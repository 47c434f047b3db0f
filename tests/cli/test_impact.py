"""The `impact` command: its exit codes and its formats."""

import json
import os

import pytest

from tests import support

PAIR = ("2025-11-25", "2026-07-28")
BREAKING = "from mcp.types import PingRequest\n"
DEPRECATED = "from mcp.types import Root\n"
HOSTILE = "[bold]a,b%0A\n::error::\x1b[2J.py"


@pytest.mark.parametrize(
    ("code", "flags", "expected"),
    [
        (BREAKING, [], 1),
        (BREAKING, ["--fail-on", "none"], 0),
        (DEPRECATED, [], 0),
        (DEPRECATED, ["--fail-on", "deprecated"], 1),
        ("import mcp\nasync def f(session): await session.initialize()", [], 0),
        ("def (:", [], 2),
        (f"{BREAKING}later syntax X = 1", ["--fail-on", "none"], 2),
        ("def (:", ["--skip", "app.*"], 0),
        ("", ["--skip", ""], 2),
    ],
)
def test_exit_codes(cli, code, flags, expected):
    support.write("app.py", code)
    assert cli("impact", *PAIR, "app.py", *flags).code == expected


def test_a_missing_path_is_bad_input(cli):
    done = cli("impact", *PAIR, "nowhere")
    assert (done.code, done.out) == (2, "")
    assert "there is no file or folder 'nowhere'" in done.err


def test_text_groups_lines_under_their_cause(cli):
    support.write("a.py", DEPRECATED + BREAKING)
    support.write("b.py", BREAKING)
    support.write("bad.py", "def (:")
    done = cli("impact", *PAIR, ".")
    lines = done.out.splitlines()
    assert lines[0] == "breaking  ping  [method-removed]"
    assert lines[2:4] == [f"    {place}:23  {BREAKING.strip()}" for place in ("a.py:2", "b.py:1")]
    assert "(SEP-2577) and may be removed from 2027-07-28" in lines[6]
    assert lines[-1].endswith("0 review in 2 files. 1 file could not be read.")
    assert "error: cannot read bad.py: line 1: invalid syntax" in done.err


def test_json(cli):
    support.write("src/a.py", "from mcp.types import GetTaskRequest")
    report = json.loads(cli("impact", *PAIR, "src", "--format", "json").out)
    assert "io.modelcontextprotocol/tasks" in report["findings"][0].pop("message")
    place = {"file": "src/a.py", "line": 1, "column": 23}
    cause = {"rule": "method-removed", "path": "tasks/get", "severity": "breaking"}
    assert report == {"format": 1, "findings": [place | cause], "unread": [], "notes": []}


def test_what_was_not_read_is_in_the_json(cli):
    support.write("a.py", BREAKING)
    support.write("b.ipynb", json.dumps({"cells": [{"source": [BREAKING]}]}))
    done = cli("impact", *PAIR, "a.py", "b.ipynb", "--format", "json")
    report = json.loads(done.out)
    assert (done.code, len(report["findings"])) == (2, 1)
    assert report["unread"] == [{"file": "b.ipynb", "reason": "it is not a Python file"}]


def test_a_folder_without_python_is_bad_input(cli):
    support.write("src/server.ts", "")
    done = cli("impact", *PAIR, "src")
    assert (done.code, done.out) == (2, "")
    assert "there is no Python file to read in 'src'" in done.err


def test_annotations_and_sarif_give_paths_from_the_repositorys_root(cli):
    support.write("src/a b.py", BREAKING + DEPRECATED)
    support.write("src/bad.py", "def (:")
    support.commit(".")
    os.chdir("src")
    lines = cli("impact", *PAIR, ".", "--format", "github").out.splitlines()
    assert [line.partition(",title")[0] for line in lines[2:]] == [
        "::error file=src/a b.py,line=1,col=23",
        "::warning file=src/a b.py,line=2,col=23",
    ]
    (run,) = json.loads(cli("impact", *PAIR, ".", "--format", "sarif").out)["runs"]
    assert [each["level"] for each in run["results"]] == ["error", "warning"]
    place = run["results"][0]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"] == {"uri": "src/a%20b.py"}
    assert place["region"] == {"startLine": 1, "startColumn": 23, "endLine": 1, "endColumn": 34}
    assert len(run["invocations"][0]["toolExecutionNotifications"]) == 1


@pytest.mark.parametrize("code", ["", BREAKING + DEPRECATED])
def test_sarif_passes_its_schema(cli, code):
    support.write(HOSTILE, code)
    support.write("bad.py", "def (:")
    log = json.loads(cli("impact", *PAIR, ".", "--format", "sarif").out)
    support.assert_fits_sarif(log)


@pytest.mark.parametrize("format", ["text", "github"])
def test_source_and_file_names_stay_text(cli, format):
    support.write(HOSTILE, f"{BREAKING.strip()}  # [red]x[/] \x1b[2J ##[error]x")
    out = cli("impact", *PAIR, ".", "--format", format).out
    assert "\x1b" not in out
    assert "\n::error::" not in out
    assert "[bold]a" in out
    assert format == "text" or "##[" not in out
