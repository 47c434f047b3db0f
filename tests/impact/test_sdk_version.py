"""The note for a project whose SDK cannot speak the new revision."""

import json
import runpy
from pathlib import Path

import pytest

from tests import support
from tests.impact.marked import mcp

pytestmark = pytest.mark.usefixtures("here")


def notes(checker=None):
    impact = (checker or mcp()).check([Path("src/app.py")])
    return [(each.file.as_posix(), each.line) for each in impact.notes]


@pytest.mark.parametrize(
    ("name", "text", "is_old"),
    [
        ("requirements.txt", "mcp==1.9.4", True),
        ("requirements-dev.txt", "mcp[cli] >= 1.2, < 2.0 ; python_version > '3'", True),
        ("requirements.txt", "fastmcp~=2.14", True),
        ("pyproject.toml", 'dependencies = ["rich", "mcp>=1.24,<2"]', True),
        ("pyproject.toml", 'mcp = { version = "^1.6.0", optional = true }', True),
        ("uv.lock", 'name = "mcp"\nversion = "1.30.0"', True),
        ("uv.lock", 'name = "mcp"\nversion = "2.4.1"', False),
        ("requirements.txt", "mcp>=1.23,<2.4", False),
        ("requirements.txt", "mcp>=1.23", False),
        ("requirements.txt", "# mcp==1.9.4", False),
        ("requirements.txt", "tea-mcp==1.0\nmcp-proxy<2\nfastmcp>=4,<5", False),
        ("pyproject.toml", 'dependencies = ["mcp>=2", "numpy<2"]', False),
    ],
)
def test_requirements(name, text, is_old):
    support.write("src/app.py", "from mcp import ClientSession")
    support.write(name, f"\n{text}\n".replace("\n", "\r\n").encode())
    assert notes() == [(name, 2)] * is_old


@pytest.mark.parametrize(
    "code",
    [
        "from mcp.server.fastmcp import FastMCP",
        "from mcp.server import FastMCP",
        "from mcp import (\n    ClientSession,\n    McpError,\n)",
        "from mcp.client.streamable_http import streamablehttp_client",
        "from mcp.server import Server\napp = Server('a')\n@app.list_tools()\ndef tools(): ...",
    ],
)
def test_code_that_only_runs_on_1x(code):
    support.write("src/app.py", code)
    with pytest.raises((ImportError, AttributeError)):
        runpy.run_path("src/app.py")
    assert notes() == [("src/app.py", 1)]
    assert notes(mcp("2025-06-18", "2025-11-25")) == []


@pytest.mark.parametrize(
    "code",
    [
        "try:\n    from mcp import McpError\nexcept ImportError:\n    ...",
        "from mcp.server import MCPServer as FastMCP",
    ],
)
def test_code_that_runs_on_2x_gets_no_note(code):
    support.write("src/app.py", code)
    assert notes() == []


def test_there_is_one_note_in_every_format(cli):
    for name in ("a.py", "b.py"):
        support.write(name, "from mcp.server.fastmcp import FastMCP")
    for format in ("text", "github", "sarif", "json"):
        done = cli("impact", "2025-11-25", "2026-07-28", ".", "--format", format)
        assert (done.code, done.out.count("is on `mcp` 1.x, which cannot speak")) == (0, 1)
    assert "renames are not checked" in json.loads(done.out)["notes"][0]["message"]
