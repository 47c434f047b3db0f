"""The command as a process: what it imports, shows and survives."""

import os
import pty
import subprocess
import sys

import pytest

from tests import support

OLD, NEW = support.KETTLE / "2030-09-01", support.KETTLE / "2031-10-01"


def on_terminal(*arguments):
    """Run a command with a terminal for its output, and return all that it showed."""
    ours, theirs = pty.openpty()
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"}
    command = [sys.executable, "-m", "codegen", *arguments]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with open(ours, "rb", 0) as screen, pytest.raises(OSError):
            while True:
                shown += screen.read(4096)
    return shown.decode()


def test_progress_and_colour_are_for_terminals(here):
    assert "Writing a/2030-09-01" in on_terminal("generate", OLD, "--out", "a")
    assert support.python("-m", "codegen", "generate", OLD, "--out", "b").err == ""
    assert on_terminal("diff", OLD, NEW).startswith("\x1b[1;31mBreaking:")
    assert support.python("-m", "codegen", "diff", OLD, NEW).out.startswith("Breaking:")


def test_commands_that_emit_no_models_import_no_emitter(cli):
    cli("generate", OLD, "--out", "out")
    for command in (
        ["diff", OLD, NEW],
        ["deprecations"],
        ["explain"],
        ["generate", OLD, "--out", "out"],
    ):
        log = support.python("-X", "importtime", "-m", "codegen", *command).err
        imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
        assert "codegen.cli" in imported
        assert not imported & {"black", "datamodel_code_generator", "pydantic"}


def test_the_same_input_gives_the_same_bytes_under_any_hash_seed(here):
    for seed in "12":
        arguments = ["2025-11-25", "2026-07-28", "--out", f"{seed}/m", "--reports", f"{seed}/r"]
        support.python(
            "-m", "codegen", "generate", *arguments, env=os.environ | {"PYTHONHASHSEED": seed}
        )
    assert support.tree("1") == support.tree("2") != {}


def test_a_reader_that_stops_early_is_no_error(here):
    command = [sys.executable, "-m", "codegen", "explain"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["generat"],
        ["generate"],
        ["generate", "--out", "o"],
        ["diff", "draft"],
        ["diff", "draft", "draft", "--format", "pdf"],
        ["diff", "draft", "draft", "--fail-on", "wires"],
        ["diff", "draft", "draft", "--release-date", "soon"],
        ["diff", "draft", "draft", "--extension-id", "steam"],
        ["diff", "draft", "draft", "--core", "draft"],
        ["diff", "draft", "draft", "--accept", "missing.toml"],
        ["explain", "field-remove"],
        ["validate", "draft", "missing.jsonl"],
    ],
    ids=" ".join,
)
def test_bad_usage_is_exit_2(cli, arguments):
    done = cli(*arguments)
    assert (done.code, done.out, bool(done.err)) == (2, "", True)
