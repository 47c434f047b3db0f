"""Runs one project's tests, and keeps their outcomes."""

import json
import sys
from collections.abc import Collection
from pathlib import Path

from .environment import Environment
from .projects import Project

_OPTIONS = ("-q", "--color=no", "--tb=short", "--continue-on-collection-errors")
_PLUGINS = ("-p", "outside_hosts", "-p", "outcomes")
_FINISHED = (0, 1)
"""Pytest's exit codes for a run that reached its end, without and with failures."""


class Suite:
    """A project's tests, in the folder that holds its source."""

    def __init__(self, project: Project, source: Path, environment: Environment) -> None:
        self.project = project
        self.source = source
        self.environment = environment

    def install(self) -> None:
        """Install the project for editing, with the tools that its tests need."""
        project, arguments = self.project, list(self.project.test_tools)
        for package in project.packages:
            folder, bracket, extras = package.partition("[")
            arguments += ["--editable", f"{self.source / folder}{bracket}{extras}"]
        # Both builds read their version from git, which an sdist lacks.
        variables = {"UV_DYNAMIC_VERSIONING_BYPASS": project.version}
        self.environment.pip("install", *arguments, variables=variables)

    def run(
        self, report: Path, *, is_swapped: bool = False, only: Collection[str] | None = None
    ) -> None:
        """Run the tests, or only the named ones. Pytest's output goes beside the report."""
        # An interrupted run must not count as a whole one.
        unfinished = report.with_suffix(".unfinished")
        unfinished.write_text("", "utf-8")
        arguments = [*_OPTIONS, *_PLUGINS, *self.project.pytest_options, f"--outcomes={unfinished}"]
        if is_swapped:
            arguments += self.project.options_after_swap
        if only is None:
            arguments += self.project.tests
        else:
            wanted = report.with_suffix(".only")
            wanted.write_text(json.dumps(list(only)), "utf-8")
            files = sorted({test.partition("::")[0] for test in only})
            arguments += [f"--only={wanted}", *files]
        log_file = report.with_suffix(".log")
        with log_file.open("w", encoding="utf-8") as log:
            done = self.environment.run(
                *("-m", "pytest", *arguments),
                cwd=self.source,
                variables=self.project.variables,
                log=log,
            )
        if done.returncode not in _FINISHED:
            sys.exit(f"error: pytest did not finish. Its output is in {log_file}.")
        unfinished.replace(report)
