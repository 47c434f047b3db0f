"""The tool as users get it, and the SDK project that the manual describes."""

import importlib
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests import support

PARTS = ("codegen", "templates", "scripts", "pyproject.toml", "README.md", "LICENSE")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_no_pattern_repeats_a_group_possessively():
    """Python 3.11.0 to 3.11.4 match such a group wrongly, and Debian 12 has 3.11.2."""
    sources = (support.ROOT / "codegen").rglob("*.py")
    possessive = re.compile(r"\(\?:.*\)[*+?]\+")
    assert [path.name for path in sources if possessive.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize("form", ["wheel", "git"])
def test_installed_outside_the_checkout(here, form):
    for part in PARTS:
        copy = shutil.copytree if (support.ROOT / part).is_dir() else shutil.copy
        (here / "clone").mkdir(exist_ok=True)
        copy(support.ROOT / part, here / "clone" / part)
    if form == "git":
        support.commit("clone")
        target = f"git+{(here / 'clone').as_uri()}"
    else:
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd="clone")
        (target,) = Path("clone/dist").iterdir()
        tops = {name.partition("/")[0] for name in zipfile.ZipFile(target).namelist()}
        assert {top for top in tops if not top.endswith(".dist-info")} == {"codegen"}
    tool = support.environment(here / "env", target) / "mcp-typegen"
    shutil.rmtree("clone")
    old, new = "2025-11-25", "2026-07-28"
    extensions = ["--extension", support.TASKS, "--extension", "io.modelcontextprotocol/ui"]
    folders = ["--out", "mcp_models", "--reports", "reports"]
    run(tool, "generate", old, new, "--unified", *extensions, *folders)
    manual = (support.ROOT / "docs" / "unified.md").read_text("utf-8")
    (server,) = re.findall(r"(?s)```python file=small_server.py\n(.*?)```", manual)
    mcp = importlib.import_module(f"{support.load('mcp_models').__name__}.unified")
    both = [importlib.import_module(f"{mcp.__name__}.extensions.{n}") for n in ("tasks", "ui")]
    line = mcp.encode_message("tasks/get", {"taskId": "7"}, id=1, revision=new, extensions=both)
    script = support.write("small_server.py", server)
    assert "Unknown task" in run(tool.with_name("python"), script, input=f"{line.decode()}\n")

    reply = mcp.build_response(1, mcp.CallToolResult(content=[]), revision=new)
    assert reply.model_dump()["result"] == {"resultType": "complete", "content": []}

    assert "No handshake" in run(tool, "diff", old, new, "--fail-on", "none")
    call = mcp.build_message("tools/call", {"name": "boil"}, id=1, revision=new)
    support.write("log.jsonl", f"{call.model_dump_json()}\n{reply.model_dump_json()}\n")
    assert "Messages: 2. Violations: 0." in run(tool, "validate", "log.jsonl")
    server = support.ROOT / "examples" / "upgrade" / "server.py"
    assert "send_ping" in run(tool, "impact", old, new, server, "--fail-on", "none")


def test_an_sdk_builds_checks_and_ships_without_the_tool(here):
    shutil.copytree(support.ROOT / "examples" / "sdk", "sdk")
    path = support.PATH_WITH_TOOL
    make = [support.program("make"), "-C", "sdk", f"PATH={path}", f"PYTHON={sys.executable}"]
    run(*make, "wheel")
    run(*make, "check")
    settings = Path("sdk/pyproject.toml")
    settings.write_text(settings.read_text().replace("object | boolean", "object"))
    assert subprocess.run([*make, "check"], capture_output=True, check=False).returncode != 0
    python = support.environment(here / "env", *Path("sdk/dist").iterdir()) / "python"
    tool = {"name": "boil", "inputSchema": {"type": "object", "properties": {"anything": True}}}
    result = {"tools": [tool], "ttlMs": 0, "cacheScope": "public"}
    script = """
import importlib.util, sys, tiny_sdk
assert importlib.util.find_spec("codegen") is None
revisions = ["2025-11-25", "2026-07-28"]
print([tiny_sdk.tool_names(lambda line: sys.argv[1], v) for v in revisions])
"""
    answer = json.dumps({"jsonrpc": "2.0", "id": 1, "result": result})
    assert run(python, "-W", "error", "-c", script, answer) == "[['boil'], ['boil']]\n"
