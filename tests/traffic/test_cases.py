"""Small logs with the lines that break a MUST, each beside its nearest correct twin."""

import tomllib

import pytest

from tests import support
from tests.traffic.logs import judge

CASES = tomllib.loads((support.ROOT / "tests/cases/logs.toml").read_text("utf-8"))["case"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_exactly_the_labelled_lines_are_violations(case):
    found = judge(*case["log"].splitlines())
    lines = {each.line for each in found if each.remark.severity != "note"}
    assert sorted(lines) == case["violations"], case["why"]
