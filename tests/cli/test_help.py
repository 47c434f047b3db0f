"""What a newcomer reads first: `--help`, `make help` and the examples' folders."""

import re
import shlex
import subprocess

import click
import pytest

from codegen.cli import _MODULE_OF_COMMAND, _app
from tests import support


@pytest.mark.parametrize("name", _MODULE_OF_COMMAND)
def test_each_commands_help_has_an_example_that_it_accepts(cli, name):
    examples = re.findall(r"(?m)^ +mcp-typegen (.*)", cli(name, "--help").out)
    assert examples
    for example in examples:
        given, *arguments = shlex.split(example)
        assert given == name
        _app.get_command(click.Context(_app), name).make_context(name, arguments)


def test_make_help_lists_every_target():
    make = [support.program("make"), "--no-print-directory", "-C", support.ROOT, "help"]
    shown = subprocess.run(make, capture_output=True, text=True, check=True).stdout
    (targets,) = re.findall(r"(?m)^\.PHONY: (.*)", (support.ROOT / "Makefile").read_text("utf-8"))
    assert sorted(re.findall(r"(?m)^make (\S+)", shown)) == sorted(targets.split())


def test_each_example_says_how_to_run_it():
    folders = [each for each in (support.ROOT / "examples").iterdir() if each.is_dir()]
    assert [each.name for each in folders if not (each / "README.md").is_file()] == []
