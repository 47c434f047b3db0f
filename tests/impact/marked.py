"""Runs `impact` on code whose comments say what it should find.

A line that ends in `# breaking ping, deprecated Root` must get exactly those findings, each given
by its severity and its path. Every other line must get none.
"""

import re
import textwrap
from functools import cache
from pathlib import Path

from codegen.impact.run import Checker
from tests import support

_MARK = re.compile(r"# ((?:breaking|deprecated|review) .*)$")


@cache
def mcp(old="2025-11-25", new="2026-07-28"):
    tasks = dict.fromkeys(["tasks/get", "tasks/update"], "io.modelcontextprotocol/tasks")
    return Checker(support.builtin(old), support.builtin(new), {}, tasks)


@cache
def kettle(old, new):
    def load(name):
        return support.schema((support.KETTLE / name / "schema.ts").read_text("utf-8"), name)

    return Checker(load(old), load(new), {}, {})


def check(code, checker=None, files=None):
    """Write the code as `app.py`, beside any other files, and compare. Returns the findings."""
    expected = set()
    for name, text in {"app.py": code, **(files or {})}.items():
        source = textwrap.dedent(text)
        support.write(name, source)
        for number, line in enumerate(source.split("\n"), 1):
            if mark := _MARK.search(line):
                expected |= {(name, number, each) for each in mark[1].split(", ")}
    impact = (checker or mcp()).check([Path()])
    found = {
        (each.file.as_posix(), each.line, f"{each.cause.severity} {each.cause.path}")
        for each in impact.findings
    }
    assert not impact.unread, impact.unread
    assert found == expected, (
        f"false: {sorted(found - expected)}\nmissed: {sorted(expected - found)}"
    )
    return impact.findings
