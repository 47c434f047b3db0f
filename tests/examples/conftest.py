import os
import shutil

import pytest

from tests import support


@pytest.fixture(scope="session")
def sdk(tmp_path_factory):
    """A copy of the example, with the repository's models in place of ones generated for it.

    That saves generating five releases. `test_installation.py` builds the example as a user does.
    """
    folder = tmp_path_factory.mktemp("example") / "sdk"
    built = shutil.ignore_patterns("wire", "dist")
    shutil.copytree(support.ROOT / "examples" / "sdk", folder, ignore=built)
    shutil.copytree(support.ROOT / "generated" / "mcp_models", folder / "tiny_sdk" / "wire")
    return folder


@pytest.fixture(scope="session")
def sdk_environment(sdk):
    """The variables with which Python and mypy find the example."""
    return os.environ | {"PYTHONPATH": str(sdk), "MYPYPATH": str(sdk)}


@pytest.fixture(scope="session")
def gateway_environment(tmp_path_factory):
    """The variables with which Python finds a copy of the gateway, on the repository's models."""
    folder = tmp_path_factory.mktemp("example")
    source = support.ROOT / "examples" / "gateway" / "gateway"
    shutil.copytree(source, folder / "gateway", ignore=shutil.ignore_patterns("wire"))
    shutil.copytree(support.ROOT / "generated" / "mcp_models", folder / "gateway" / "wire")
    return os.environ | {"PYTHONPATH": str(folder)}
