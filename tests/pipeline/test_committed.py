"""`generated/` is what the tool writes today."""

import shutil

import pytest

from tests import support

GENERATED = support.ROOT / "generated"


@pytest.fixture
def project(here):
    for name in ("config", "examples"):
        shutil.copytree(support.ROOT / name, here / name)
    return here


@pytest.mark.parametrize("source", ["snapshots", "schema.ts"])
def test_from_either_source(cli, project, source):
    if source == "schema.ts":
        for name in support.REVISIONS:
            support.write(f"spec/{name}/schema.ts", support.pinned_file(name).read_bytes())
        tasks = f"{support.TASKS}={support.pinned_file(support.TASKS)}"
    more = ["--spec", "spec", "--extension", tasks] if source == "schema.ts" else []
    done = cli("generate", "--config", "config/mcp.toml", *more)
    # Apps comes from its snapshot either way.
    (line,) = (each for each in done.err.splitlines() if "built-in snapshot" in each)
    assert len(line.partition(":")[0].split(", ")) == (1 if more else 8)
    assert cli("generate", "--config", "config/kettle.toml").code == 0
    assert support.tree("generated") == support.tree(GENERATED)


@pytest.mark.parametrize("revision", ["2025-06-18", "2026-07-28"])
def test_one_revision_is_rebuilt_to_the_same_bytes_and_the_rest_is_left(cli, project, revision):
    shutil.copytree(GENERATED, "generated")
    shutil.rmtree(f"generated/mcp_models/v{revision.replace('-', '_')}")
    support.write("generated/mcp_models/draft/_models.py", "left")
    assert cli("generate", "--config", "config/mcp.toml", revision).code == 0
    expected = support.tree(GENERATED) | {"mcp_models/draft/_models.py": b"left"}
    assert support.tree("generated") == expected
