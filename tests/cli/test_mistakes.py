"""A newcomer's likely mistakes each get a message that names the cause."""

import pytest

from tests import support

REVISION = str(support.KETTLE / "2030-01-15")


def test_leaving_out_unified_warns_before_and_when_it_is_removed(cli):
    generate = ("generate", REVISION, "--out", "wire")
    assert "warning" not in cli(*generate, "--unified").err
    assert "unless you pass --unified" in cli(*generate, "--check").err
    assert "warning" not in cli(*generate, "--check", "--no-unified").err
    assert "unless you pass --unified" in cli(*generate).err


@pytest.mark.parametrize(
    "out, cause", [(".", "is a project's root"), ("my-wire", "no import statement can name")]
)
def test_an_unlikely_output_folder_is_written_with_a_warning(cli, out, cause):
    support.write("pyproject.toml", "")
    done = cli("generate", REVISION, "--out", out)
    assert done.code == 0
    assert cause in done.err


def test_a_misspelt_table_is_named(cli):
    support.write("pyproject.toml", '[tool.mcp_typegen]\nout = "wire"')
    for options in ([], ["--config", "pyproject.toml"]):
        assert "[tool.mcp_typegen] is ignored" in cli("generate", REVISION, *options).err


@pytest.mark.parametrize(
    "command, cause",
    [
        ("validate log.jsonl 2026-07-28", "The revision goes first"),
        ("impact 2025-11-25 server.py .", "server.py stands where a schema belongs"),
        ("impact 2026-07-28 2025-11-25 server.py", "NEW (2025-11-25) is older than OLD"),
    ],
)
def test_arguments_in_the_wrong_order(cli, command, cause):
    support.write("log.jsonl", "")
    support.write("server.py", "import os\n")
    assert cause in cli(*command.split()).err
