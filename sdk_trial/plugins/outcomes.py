"""A pytest plugin that writes each test's outcome as a line of JSON, and can run a list of tests."""

import json
from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--outcomes", type=Path, help="the file to which the outcomes are added")
    parser.addoption("--only", type=Path, help="a JSON file that lists the tests to run")


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_Recorder(config.getoption("outcomes")))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if only := config.getoption("only"):
        wanted = set(json.loads(only.read_text("utf-8")))
        items[:] = [item for item in items if item.nodeid in wanted]


class _Recorder:
    def __init__(self, file: Path) -> None:
        self.file = file

    def _write(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        record = {"test": report.nodeid, "outcome": report.outcome, "text": report.longreprtext}
        with self.file.open("a", encoding="utf-8") as lines:
            print(json.dumps(record), file=lines)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._write(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # A fixture can fail before or after the test itself, so a test can have two lines.
        if report.when == "call" or not report.passed:
            self._write(report)
