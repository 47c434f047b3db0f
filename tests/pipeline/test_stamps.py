"""A rerun skips only what this very tool has made, and the manifest does not depend on the tool."""

import json
import shutil
from pathlib import Path

import pytest

from codegen.emit import package
from codegen.pipeline import manifest, stamps
from tests import support

MANIFEST = Path("out", manifest.FILE)


@pytest.fixture
def generate(cli, here, monkeypatch):
    """Run `generate` as a tool whose own files are in `tool/`."""
    support.write("tool/codegen/emit/package.py", "1")
    support.write("tool/templates/root.py.jinja2", "1")
    monkeypatch.setattr(stamps, "PACKAGE", here / "tool/codegen")
    monkeypatch.setattr(stamps, "TEMPLATES", here / "tool/templates")
    monkeypatch.setattr(stamps, "tool_hash", stamps.tool_hash.__wrapped__)
    support.write("pot.ts", "export interface Pot { size: number }")

    def run(*more):
        return cli("generate", "pot.ts", "--out", "out", *more)

    assert run().code == 0
    return run


def change_what_the_tool_writes(monkeypatch):
    real = package.revision
    monkeypatch.setattr(package, "revision", lambda plan: real(plan) | {"pot/more.py": ""})


@pytest.mark.parametrize(
    ("file", "is_rewritten"),
    [
        ("codegen/emit/package.py", True),
        ("codegen/new/deep/table.csv", True),
        ("templates/new/page.css", True),
        ("codegen/emit/.DS_Store", False),
        ("codegen/emit/__pycache__/package.pyc", False),
    ],
)
def test_a_change_to_the_tool_rewrites_the_output(generate, monkeypatch, file, is_rewritten):
    change_what_the_tool_writes(monkeypatch)
    support.write(f"tool/{file}", b"\xff")
    assert generate().code == 0
    assert Path("out/pot/more.py").exists() == is_rewritten


def test_check_relies_on_no_stamp(generate, monkeypatch):
    change_what_the_tool_writes(monkeypatch)
    assert generate("--check").code == 1


def test_another_commit_that_writes_the_same_models_changes_nothing(generate):
    support.write("tool/codegen/emit/package.py", "2")
    assert generate("--check")[:2] == (0, "out: up to date\n")
    assert generate().out == "out: up to date\n"


def test_output_that_another_tool_wrote_is_not_mistaken_for_this_ones(generate, monkeypatch):
    expected = support.tree("out")
    shutil.move(".cache", "our-cache")
    with monkeypatch.context() as other_tool:
        change_what_the_tool_writes(other_tool)
        generate()
    shutil.rmtree(".cache")
    shutil.move("our-cache", ".cache")
    generate()
    assert support.tree("out") == expected


def test_a_cache_that_cannot_be_written_only_costs_time(generate):
    shutil.rmtree(".cache")
    support.write(".cache", "a file")
    assert generate() == (0, "out: up to date\n", "")


def test_the_manifest_of_another_version_passes_the_check(generate):
    current = MANIFEST.read_text()
    released = json.loads(current) | {"version": "0.1.0"}
    for part in released["parts"].values():
        part["key"] = "5e" * 32
    MANIFEST.write_text(json.dumps(released))
    assert generate("--check")[:2] == (0, "out: up to date\n")
    assert generate().out == "out: 1 file written\n"
    assert MANIFEST.read_text() == current


def test_a_manifest_that_records_something_else_fails_the_check(generate):
    assert generate("--check", "--no-forward-deprecations").code == 1
    recorded = json.loads(MANIFEST.read_text())
    del recorded["parts"]["pot"]["files"]["pot/_models.py"]
    MANIFEST.write_text(json.dumps(recorded))
    assert generate("--check").code == 1
    MANIFEST.unlink()
    assert generate("--check").code == 1
