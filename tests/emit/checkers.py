"""Runs mypy and pyright on code whose comments say what they should report.

A line that ends in `# deprecated` must be flagged as that, and one that ends in `# wrong` must get
another error. Every other line must get nothing.
"""

import json
import os
import re
import sys
from pathlib import Path

from tests import support

CHECKERS = ["mypy", "pyright"]
_MARK = re.compile(r"# (deprecated|wrong)\b")


def _mypy(folder, environment):
    options = ["--strict", "--enable-error-code", "deprecated", "--output", "json"]
    done = support.python("-m", "mypy", *options, "user.py", cwd=folder, env=environment)
    assert not done.err, done.err
    reports = [json.loads(line) for line in done.out.splitlines() if line]
    return [
        (Path(each["file"]).name, each["line"], each["code"] == "deprecated", each["message"])
        for each in reports
        if each["severity"] == "error"
    ]


def _pyright(folder, environment):
    support.write(folder / "pyrightconfig.json", '{"reportDeprecated": "error"}')
    options = ["--pythonpath", sys.executable, "--outputjson"]
    done = support.python("-m", "pyright", *options, "user.py", cwd=folder, env=environment)
    return [
        (
            Path(each["file"]).name,
            each["range"]["start"]["line"] + 1,
            each.get("rule") == "reportDeprecated",
            each["message"],
        )
        for each in json.loads(done.out)["generalDiagnostics"]
        if each["severity"] == "error"
    ]


def check(checker, code, folder, packages=support.ROOT / "generated"):
    """Compare a checker's reports with the comments. Returns the messages of the deprecations."""
    support.write(folder / "user.py", code)
    environment = os.environ | {"MYPYPATH": str(packages), "PYTHONPATH": str(packages)}
    reports = {"mypy": _mypy, "pyright": _pyright}[checker](folder, environment)
    lines = code.split("\n")
    expected = {
        ("user.py", number, mark[1] == "deprecated")
        for number, line in enumerate(lines, 1)
        if (mark := _MARK.search(line))
    }
    missed = [lines[number - 1] for _, number, _ in expected - {each[:3] for each in reports}]
    false = [each for each in reports if each[:3] not in expected]
    assert (missed, false) == ([], [])
    return [message for _, _, is_deprecation, message in reports if is_deprecation]
