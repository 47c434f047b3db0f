"""Prepares a run of `generate`, so that it only remains to write or to check its folders."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from codegen.config import Settings
from codegen.emit import runtime_files
from codegen.pipeline import manifest, prose
from codegen.pipeline.loading import Loader
from codegen.pipeline.output import Target, Update
from codegen.pipeline.selection import Extensions, Run, check_distinct, load_extensions, plans_of
from codegen.pipeline.targets import Loaded, package_target, reports_target
from codegen.pipeline.writing import Writer
from codegen.protocol.conversions import QUESTIONS_FILE


def _with_outdated(settings: Settings, run: Run, extensions: Extensions, out: Path) -> Run:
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
            own = extensions.get(schema.name, ())
            hashes = {entry.identifier: module.schema.sha256 for entry, module in own}
            has_new_source = part.sources != {schema.name: schema.sha256, **hashes}
            if not runtime_files.is_current(part.files) or (settings.unified and has_new_source):
                built.append(schema)
    return replace(run, built=built)


def writer(
    loader: Loader,
    select: Callable[[Loader], Run],
    out: Path,
    reports: Path | None,
    progress: Callable[[str], None],
) -> Writer:
    """Load all that a run needs, and return what writes or checks its folders."""

    def without_overrides() -> tuple[Run, Extensions]:
        plain = Loader(replace(loader.settings, overrides=()), lambda _: None, loader.asked_for)
        again = select(plain)
        return again, load_extensions(plain, again)

    loader = replace(loader, says_origins=False)
    run = select(loader)
    check_distinct("revisions", [schema.name for schema in run.members])
    extensions = load_extensions(loader, run)
    run = _with_outdated(loader.settings, run, extensions, out)
    plans = plans_of(loader.settings, run, extensions)
    loader.check_adjustments()
    prose.check(loader, run, extensions, out)
    for note in prose.notes(loader):
        loader.say(note)

    # The writer asks again once it holds the lock, and describing the jobs' inputs takes time.
    loaded = Loaded(run, extensions, without_overrides)
    package_with = cache(partial(package_target, loader.settings, loaded, plans, out))

    def targets() -> list[Target]:
        built = (schema.name for schema in run.built)
        package = package_with(frozenset([*manifest.read(out).parts, *built]))
        if reports is None:
            return [package]
        return [package, reports_target(loader.settings, run, extensions, reports)]

    return Writer(out, reports, targets, progress, loader.say)


def open_questions(package: Update) -> str | None:
    """Return the questions that the unified models leave open, once a package is up to date."""
    path = f"unified/{QUESTIONS_FILE}"
    if path in package.changes:
        return package.changes[path]
    return manifest.read_output(package.folder / path)
