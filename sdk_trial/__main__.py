"""Runs the SDK's and FastMCP's tests without and with the swap, and fails on an unlisted change."""

import argparse
import sys
import tomllib
from pathlib import Path

import platformdirs

from .environment import Environment
from .projects import FASTMCP, PROJECTS, SDK
from .sdk import EDITS, GLUE, Sdk
from .suite import Suite
from .verdict import Verdict, judge_tests, judge_types, passed_in

FAILURES = Path(__file__).with_name("failures.toml")


class Trial:
    """The sources, their environment and the logs, in one folder that later runs use again."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.environment = Environment(folder / "venv")
        self.sdists = folder / "sdists"
        self.sdk = Sdk(self.sdists / SDK.folder_name, folder / "tested", self.environment)
        self.suites = [
            Suite(SDK, self.sdk.tree, self.environment),
            Suite(FASTMCP, self.sdists / FASTMCP.folder_name, self.environment),
        ]

    def install(self) -> None:
        done = self.folder / "installed"
        if done.exists():
            return
        self.environment.create()
        for project in PROJECTS:
            self.environment.unpack(project, self.sdists)
        self.sdk.restore()
        for suite in self.suites:
            suite.install()
        done.touch()

    def _report(self, suite: Suite, run: str) -> Path:
        return self.folder / f"{suite.project.name}-{run}.jsonl"

    def run_before(self) -> None:
        self.sdk.restore()
        for suite in self.suites:
            if not self._report(suite, "before").exists():
                print(f"Running the tests of {suite.project.name} as it is", flush=True)
                suite.run(self._report(suite, "before"))
        if not (self.folder / "pyright-before.txt").exists():
            self.sdk.check_types(self.folder / "pyright-before.txt")

    def run_after(self, suite: Suite) -> Verdict:
        print(f"Running the tests of {suite.project.name} on the generated package", flush=True)
        before = passed_in(self._report(suite, "before"))
        suite.run(self._report(suite, "after"), is_swapped=True)
        after = passed_in(self._report(suite, "after"))
        # Some tests wait for a server with a timeout, and miss it on a busy machine.
        if failing := before - after:
            suite.run(self._report(suite, "again"), is_swapped=True, only=failing)
            after |= passed_in(self._report(suite, "again"))
        listed = tomllib.loads(FAILURES.read_text("utf-8")).get(suite.project.name, [])
        return judge_tests(suite.project, before, after, listed)

    def check_types(self) -> Verdict:
        before, after = (self.folder / f"pyright-{run}.txt" for run in ("before", "after"))
        self.sdk.check_types(after)
        return judge_types(*(each.read_text("utf-8").count("\n") for each in (before, after)))

    def measure(self, removed: int) -> Verdict:
        glue = "".join(file.read_text("utf-8") for file in GLUE.glob("*.py")).splitlines()
        ratio = self.sdk.import_ratio()
        summary = [
            f"{len(glue)} lines of glue, {glue.count('')} of them blank, replace {removed:,} lines.",
            f"Lines of the SDK that are edited: {len(EDITS)}.",
            f"`import mcp` takes {ratio:.2f} times the CPU time that it did.",
        ]
        problems = [f"the glue lacks {name}" for name in self.sdk.missing_names()]
        if ratio > 1:
            problems.append("the import takes longer than before")
        return Verdict(summary, problems)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m sdk_trial", description=__doc__)
    parser.add_argument(
        "--folder",
        type=Path,
        default=platformdirs.user_cache_path("mcp-typegen")
        / f"trial-{SDK.folder_name}-{FASTMCP.folder_name}",
        help="where the projects, their environment and the logs are kept",
    )
    trial = Trial(parser.parse_args().folder.absolute())
    trial.install()
    trial.run_before()
    removed = trial.sdk.swap()
    verdicts = [trial.measure(removed), trial.check_types(), *map(trial.run_after, trial.suites)]
    for verdict in verdicts:
        print("", *verdict.summary, sep="\n", flush=True)
    problems = [problem for verdict in verdicts for problem in verdict.problems]
    for problem in problems:
        print(f"error: {problem}", file=sys.stderr)
    print(f"The logs are in {trial.folder}.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
