"""The generated package as a project holds it: renamed, nested, and checked by its tools."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests import support

GENERATED = support.ROOT / "generated"
OLDEST = "pydantic==2.12.0"


@pytest.mark.parametrize("requirement", [OLDEST, "pydantic"])
def test_it_needs_only_pydantic(tmp_path, requirement):
    interpreter = support.environment(tmp_path / "env", requirement) / "python"
    shutil.copytree(GENERATED / "mcp_models", tmp_path / "sdk" / "wire" / "types")
    script = shutil.copy(Path(__file__).with_name("vendored_check.py"), tmp_path)
    done = subprocess.run(
        [interpreter, "-W", "error", script], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(requirement.partition("==")[2] or "2.")


def test_a_package_names_the_licence_of_its_runtime():
    text = (support.ROOT / "generated/mcp_models/_runtime/__init__.py").read_text("utf-8")
    project = tomllib.loads((support.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert f"SPDX-License-Identifier: {project['license']}" in text


def test_the_oldest_pydantic_gives_the_same_results(tmp_path):
    done = support.python("-m", "pip", "install", "--quiet", "--target", tmp_path, OLDEST)
    assert done.code == 0, done.err
    older = {**os.environ, "PYTHONPATH": str(tmp_path)}
    version = support.python("-c", "import pydantic; print(pydantic.VERSION)", env=older)
    assert f"pydantic=={version.out.strip()}" == OLDEST
    tests = [
        "tests/runtime/test_containers.py",
        "tests/runtime/test_internals.py",
        "tests/runtime/test_models.py",
        "tests/runtime/test_unions.py",
        "tests/unified/test_ordinary_python.py",
        "tests/unified/test_parsers.py",
        "tests/emit/test_real_schemas.py::test_labelled_wire_values",
    ]
    done = support.python("-m", "pytest", "-q", *tests, cwd=support.ROOT, env=older)
    assert done.code == 0, done.out


@pytest.mark.parametrize(
    "tool", [["black", "--check"], ["ruff", "check", "--isolated", "--no-cache"]]
)
def test_it_passes_the_linters(tool):
    done = support.python("-m", *tool, GENERATED)
    assert done.code == 0, done.out + done.err


USER = """\
from typing_extensions import assert_type

from mcp_models import v2025_06_18 as old
from mcp_models import v2026_07_28 as m
from mcp_models.extensions import negotiate
from mcp_models.v2026_07_28 import LoggingLevel
from mcp_models.v2026_07_28.extensions import tasks

assert_type(m.parse_result("tools/call", b""), m.CallToolResult | m.InputRequiredResult)
assert_type(old.parse_result("tools/list", b""), old.ListToolsResult)
message = old.parse_message(b"", sender="client")
if isinstance(message, old.CallToolRequest):
    assert_type(message.id, str | int | float)
    assert_type(message.params.name, str)
m.parse_message(b"", sender="client", extensions=[tasks])
negotiate(m.ClientCapabilities(), m.ServerCapabilities(), enable=[tasks, "a.b/c"])
assert_type(m.Icon(src="s", mime_type="t").with_extra({"k": 1}), m.Icon)
m.TextContent(text="hi")
level: LoggingLevel = "info"
m.Root(uri="u")  # wrong: deprecated
old.Root(uri="u")  # wrong: deprecated by a later release
m.Icon(src="s", mimeType="t")  # wrong: a wire name
m.TextContent()  # wrong: a field is missing
m.Icon(src="s").sorce = "t"  # wrong: no such field
"""


@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_type_checkers_flag_the_user_and_nothing_inside(tmp_path, checker):
    for name in ("mcp_models", "kettle_models"):
        shutil.copytree(GENERATED / name, tmp_path / name)
    support.write(tmp_path / "user.py", USER)
    support.write(tmp_path / "pyrightconfig.json", '{"reportDeprecated": "error"}')
    options = (
        ["--strict", "--enable-error-code", "deprecated"]
        if checker == "mypy"
        else ["--pythonpath", sys.executable]
    )
    done = support.python("-m", checker, *options, ".", cwd=tmp_path)
    errors = [line.strip().split(":") for line in done.out.splitlines() if " error: " in line]
    wrong = [at for at, line in enumerate(USER.splitlines(), 1) if "# wrong" in line]
    assert {(Path(file).name, int(line)) for file, line, *_ in errors} == {
        ("user.py", at) for at in wrong
    }, done.out
