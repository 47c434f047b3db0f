"""Prepares a run of `generate`, so that it only remains to write or to check its folders."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from codegen.config import Settings
from codegen.emit import runtime_files
from codegen.pipeline import manifest
from codegen.pipeline.loading import Loader
from codegen.pipeline.output import Target
from codegen.pipeline.selection import Run, check_distinct, load_extensions, plans_of
from codegen.pipeline.targets import package_target, reports_target
from codegen.pipeline.writing import Writer


def _with_outdated(settings: Settings, run: Run, out: Path) -> Run:
    """Also rebuild each revision that would not work with what this run writes for all of them.

    That is the runtime, and the unified models if there are any.
    """
    parts, asked_for = manifest.read(out).parts, {schema.name for schema in run.built}
    built = []
    for schema in run.members:
        part = parts.get(schema.name)
        if schema.name in asked_for:
            built.append(schema)
        elif part is not None:
            has_new_source = part.sources.get(schema.name) != schema.sha256
            if not runtime_files.is_current(part.files) or (settings.unified and has_new_source):
                built.append(schema)
    return replace(run, built=built)


def writer(
    loader: Loader, run: Run, out: Path, reports: Path | None, progress: Callable[[str], None]
) -> Writer:
    """Load all that a run needs, and return what writes or checks its folders."""
    check_distinct("revisions", [schema.name for schema in run.members])
    run = _with_outdated(loader.settings, run, out)
    extensions = load_extensions(loader, run)
    plans = plans_of(loader.settings, run, extensions)
    loader.check_adjustments()

    # The writer asks again once it holds the lock, and describing the jobs' inputs takes time.
    package_with = cache(partial(package_target, loader.settings, run, plans, out))

    def targets() -> list[Target]:
        built = (schema.name for schema in run.built)
        package = package_with(frozenset([*manifest.read(out).parts, *built]))
        if reports is None:
            return [package]
        return [package, reports_target(loader.settings, run, extensions, reports)]

    return Writer(out, reports, targets, progress, loader.say)
