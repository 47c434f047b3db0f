"""A package carries the runtime modules that its schemas use, and no others."""

import shutil
from pathlib import Path

import pytest

from tests import support

OPTIONAL = {"messages", "patterns", "tuples"}


def carried(folder):
    return {path.stem for path in Path(folder, "_runtime").glob("*.py")} & OPTIONAL


@pytest.mark.parametrize(
    ("text", "modules"),
    [
        ("export interface T { a: string | number }", set()),
        ("export type T = [string, 1]", {"tuples"}),
        ("export type T = `a${string}`", {"patterns"}),
        ('export type ClientRequest = T; interface T { method: "a" }', {"messages"}),
    ],
)
def test_only_the_modules_in_use_are_written(cli, text, modules):
    assert cli("generate", support.write("t.ts", text), "--out", "pkg").code == 0
    assert carried("pkg") == modules
    assert support.load("pkg").revision("t").T


def test_a_module_stays_until_the_last_revision_that_uses_it_is_gone(cli):
    support.write("pyproject.toml", '[tool.mcp-typegen]\nsources = ["s"]\nout = "pkg"')
    support.write("s/2030-01-01/schema.ts", "export type T = [1]")
    support.write("s/2031-01-01/schema.ts", "export type T = [2]")
    assert cli("generate").code == 0
    support.write("s/2031-01-01/schema.ts", "export type T = 2")
    assert (cli("generate", "2031-01-01").code, carried("pkg")) == (0, {"tuples"})
    shutil.rmtree("s/2030-01-01")
    assert (cli("generate").code, carried("pkg")) == (0, set())


def test_a_revision_that_was_written_for_another_runtime_is_rebuilt_too(cli, here):
    shutil.copytree(
        support.ROOT / "tests" / "release" / "stored" / "0.1.0", here, dirs_exist_ok=True
    )
    Path("pyproject.toml.stored").rename("pyproject.toml")
    assert cli("generate", "2030-06-01").code == 0
    assert support.load("wire").revision("2030-01-01").METHODS
    assert cli("generate", "--check").code == 0


@pytest.mark.parametrize("module", ["as_dict.py", "unified/earlier.py"])
def test_the_default_package_lacks_what_only_a_setting_or_a_rename_needs(module):
    assert (support.ROOT / "codegen/runtime" / module).exists()
    assert not (support.ROOT / "generated/mcp_models/_runtime" / module).exists()
