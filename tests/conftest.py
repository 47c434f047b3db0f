import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from codegen import cli as command_line
from tests import support

sys.path.insert(0, str(support.ROOT / "generated"))
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where every input should be at hand, a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"skipped, but FAIL_ON_SKIP is set: {report.longrepr}"
    return report


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder, with an empty cache and no checkout."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MCP_SPEC", raising=False)
    # Reports are wrapped to this width, and pytest sets it for its workers.
    monkeypatch.delenv("COLUMNS", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda app, **_: tmp_path / ".cache" / app)
    return tmp_path


@pytest.fixture
def cli(here, capsys):
    """Run a command in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            command_line.run([str(each) for each in arguments])
        return support.Outcome(stop.value.code, *capsys.readouterr())

    return run
