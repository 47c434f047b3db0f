"""Compares the tests that pass before and after the swap with the list of known failures."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

_NEEDED_SHARE = 0.99


class Run(NamedTuple):
    """The outcome of one run of the SDK's tests."""

    passed: set[str]
    """Each test as `module::name`."""
    uncollected: Mapping[str, str]
    """Each module that could not be imported, with the last line of its error."""


class Verdict(NamedTuple):
    summary: list[str]
    problems: list[str]


def read_run(report: Path) -> Run:
    """Read pytest's JUnit XML."""
    passed, faulty, uncollected = set(), set(), {}
    for case in ElementTree.parse(report).iter("testcase"):
        module, name = case.attrib["classname"], case.attrib["name"]
        if not module and (error := case.findtext("error")):
            uncollected[name] = error.splitlines()[-1]
        elif any(child.tag in ("failure", "error", "skipped") for child in case):
            faulty.add(f"{module}::{name}")
        else:
            passed.add(f"{module}::{name}")
    return Run(passed - faulty, uncollected)


def _is_named(test: str, name: str) -> bool:
    """A name without parameters stands for every case of its test."""
    return name in (test, test.partition("[")[0])


def _wrongly_excused(after: Run, uncollected: Mapping[str, Any]) -> Iterator[str]:
    for module in uncollected["modules"]:
        if uncollected["error"] not in after.uncollected.get(module, ""):
            yield f"{module} is listed as uncollected, but has no such error"


def judge(before: Run, after: Run, listed: Mapping[str, Any]) -> Verdict:
    """Judge the runs without and with the swap. `listed` is the content of `failures.toml`."""
    uncollected = listed["uncollected"]
    excused = {test for test in before.passed if test.partition("::")[0] in uncollected["modules"]}
    counted = before.passed - excused
    if not counted:
        return Verdict([], ["no test passes without the swap"])
    failing = counted - after.passed
    passing = len(counted) - len(failing)
    share = passing / len(counted)
    summary = [
        f"{len(excused):,} tests cannot be collected. {uncollected['cause']}",
        f"Of the other {len(counted):,} that passed, {passing:,} pass ({share:.1%}).",
    ]
    problems = list(_wrongly_excused(after, uncollected))
    if share < _NEEDED_SHARE:
        problems.append(f"fewer than {_NEEDED_SHARE:.0%} pass")
    unexplained = set(failing)
    for entry in listed["failures"]:
        explained: set[str] = set()
        for name in entry["tests"]:
            cases = {test for test in failing if _is_named(test, name)}
            if not cases:
                problems.append(f"{name} is listed, but does not fail")
            explained |= cases
        summary.append(f"{len(explained):4}  {entry['cause']}")
        unexplained -= explained
    problems += [f"{test} fails, and is not listed" for test in sorted(unexplained)]
    return Verdict(summary, problems)
