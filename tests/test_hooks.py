"""The hooks, installed by pre-commit from a clone and configured as the manual shows."""

import os
import re
import shutil
import subprocess

import pytest

from tests import support
from tests.test_installation import PARTS


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hooks") / "clone"
    folder.mkdir()
    for part in (*PARTS, ".pre-commit-hooks.yaml", ".gitignore"):
        copy = shutil.copytree if (support.ROOT / part).is_dir() else shutil.copy
        copy(support.ROOT / part, folder / part)
    support.commit(folder)
    return folder


@pytest.fixture
def hook(here, clone):
    """Make a project that uses the hooks, and return a function that stages it and runs one."""
    manual = (support.ROOT / "docs" / "vendoring.md").read_text("utf-8")
    (settings,) = re.findall(r"(?ms)^```yaml\n(.*?)^```", manual)
    commit = subprocess.check_output(["git", "-C", clone, "rev-parse", "HEAD"], text=True).strip()
    settings = settings.replace("ADDRESS", str(clone)).replace("COMMIT", commit)
    support.write(".pre-commit-config.yaml", settings)
    support.write(".gitignore", ".cache/\n")
    support.commit(".")
    environment = os.environ | {"PRE_COMMIT_HOME": str(clone.with_name("environments"))}

    def run(name):
        subprocess.run(["git", "add", "."], check=True)
        return support.python("-m", "pre_commit", "run", name, env=environment)

    return run


def test_the_check_hook_fails_until_the_package_is_generated_again(cli, hook):
    support.write("pyproject.toml", '[tool.mcp-typegen]\nsources = ["pot.ts"]\nout = "wire"\n')
    support.write("pot.ts", "export interface Pot { size: number }")
    assert cli("generate").code == 0
    done = hook("mcp-typegen-check")
    assert (done.code, "Passed" in done.out) == (0, True), done.out
    support.write("pot.ts", "export interface Pot { depth: number }")
    done = hook("mcp-typegen-check")
    assert (done.code, "\n+    depth: " in done.out) == (1, True), done.out
    assert cli("generate").code == 0
    assert hook("mcp-typegen-check").code == 0


def test_the_impact_hook_fails_on_a_line_that_the_revision_breaks(hook):
    support.write("notes.txt", "from mcp.types import PingRequest\n")
    support.write("server.py", "from mcp.types import Root\n")
    done = hook("mcp-typegen-impact")
    assert (done.code, "Passed" in done.out) == (0, True), done.out
    support.write("client.pyi", "from mcp.types import PingRequest\n")
    done = hook("mcp-typegen-impact")
    assert (done.code, "client.pyi:1:23" in done.out) == (1, True), done.out
    assert "1 breaking, 1 deprecated, 0 review in 2 files" in done.out
