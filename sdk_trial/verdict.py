"""Compares the tests that pass before and after the swap with the list of known failures."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .projects import Project

_MORE_TYPE_ERRORS = 10


class Verdict(NamedTuple):
    summary: list[str]
    problems: list[str]


def passed_in(report: Path) -> set[str]:
    """Return the tests that ran without any fault, from the lines of the plugin `outcomes`."""
    records = [json.loads(line) for line in report.read_text("utf-8").splitlines()]
    faulty = {each["test"] for each in records if each["outcome"] != "passed"}
    return {each["test"] for each in records} - faulty


def _is_named(test: str, name: str) -> bool:
    """A name without parameters stands for every case of its test."""
    return name in (test, test.partition("[")[0])


def judge_tests(
    project: Project, before: set[str], after: set[str], listed: Sequence[Mapping[str, Any]]
) -> Verdict:
    """Judge the tests that pass. `listed` are the project's entries in `failures.toml`."""
    if not before:
        return Verdict([], [f"no test of {project.name} passes without the swap"])
    failing = before - after
    passing = len(before) - len(failing)
    share = passing / len(before)
    summary = [f"{project.name}: {passing:,} of {len(before):,} tests still pass ({share:.2%})."]
    problems = []
    if share < project.needed_share:
        problems.append(f"fewer than {project.needed_share:.1%} of {project.name}'s tests pass")
    unexplained = set(failing)
    for entry in listed:
        explained: set[str] = set()
        for name in entry["tests"]:
            cases = {test for test in failing if _is_named(test, name)}
            if not cases:
                problems.append(f"{name} is listed, but does not fail")
            explained |= cases
        summary.append(f"{len(explained):4}  {entry['cause']}\n      {entry['effect']}")
        unexplained -= explained
    problems += [f"{test} fails, and is not listed" for test in sorted(unexplained)]
    return Verdict(summary, problems)


def judge_types(before: int, after: int) -> Verdict:
    """Judge the numbers of pyright's errors."""
    summary = [f"pyright finds {after} errors in the SDK's source, and found {before}."]
    is_worse = after > before + _MORE_TYPE_ERRORS
    return Verdict(summary, [f"pyright finds {after - before} more errors"] if is_worse else [])
