"""The projects whose tests run before and after the swap."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Project:
    name: str
    version: str
    sha256: str
    """The hash of its sdist."""
    packages: tuple[str, ...]
    """The folders of the sdist to install, with their extras."""
    test_tools: tuple[str, ...]
    tests: tuple[str, ...]
    """The folders of the sdist whose tests run."""
    pytest_options: tuple[str, ...]
    needed_share: float
    """The share of the tests that passed before the swap which must pass after it."""
    options_after_swap: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)

    @property
    def folder_name(self) -> str:
        return f"{self.name}-{self.version}"


SDK = Project(
    name="mcp",
    version="2.4.1",
    sha256="9617ceb4193b1f6600c38749a71a5ec707fbc1201f8ae5bff2d951252eb5030d",
    packages=("src/mcp-types", ".[cli,skills]", "examples"),
    test_tools=(
        "blockbuster",
        "coverage",
        "dirty-equals",
        "inline-snapshot",
        "logfire",
        "opentelemetry-sdk",
        "pillow",
        "pydantic-settings",
        "pyright[nodejs]==1.1.414",
        "pytest",
        "pytest-examples",
        "ruff",
        "trio",
    ),
    tests=("tests",),
    pytest_options=(
        # The SDK's tests are run by anyio. pytest-asyncio is installed for FastMCP.
        *("-p", "no:asyncio", "-o", "log_cli=false"),
        # This compares the SDK's two hand-kept sets of classes, which the swap replaces with one.
        "--ignore=tests/types/test_parity.py",
    ),
    options_after_swap=("-p", "private_modules"),
    needed_share=0.995,
)

FASTMCP = Project(
    name="fastmcp",
    version="4.2.12",
    sha256="646a31f4aa9d26f6131ca9ed391db516dfd89816630906e9ffb77a1a33dd5b6e",
    packages=("fastmcp_slim[client,server,apps]", "fastmcp_tasks", "."),
    test_tools=("fastapi", "psutil", "pytest-asyncio", "pytest-env", "pytest-timeout"),
    # The tests of proxies and middleware are among those of the server.
    tests=("tests/tools", "tests/resources", "tests/prompts", "tests/client", "tests/server"),
    pytest_options=(
        # These test OAuth with outside providers, and not MCP's messages.
        "--ignore=tests/client/auth",
        "--ignore=tests/server/auth",
        # These install packages from an index.
        "--ignore=tests/client/transports/test_uv_transport.py",
        # FastMCP's own limit of five seconds is too short for a busy machine.
        "--timeout=120",
    ),
    needed_share=0.997,
    variables={"FASTMCP_CHECK_FOR_UPDATES": "off", "PYDANTIC_DISABLE_PLUGINS": "__all__"},
)

PROJECTS = (SDK, FASTMCP)
