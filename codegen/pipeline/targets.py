"""Says which jobs fill the package and the reports, and what each job depends on."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from codegen import text
from codegen.api import names
from codegen.config import Settings
from codegen.emit.plan import Module, RevisionPlan, RootPlan
from codegen.errors import InputError, Problem
from codegen.model.schema import Schema
from codegen.pipeline.output import Job, Target
from codegen.pipeline.selection import Extensions, Run, modules_of, plan_of
from codegen.protocol import lifecycle

_UNIFIED = "unified"


@dataclass(frozen=True, slots=True)
class Loaded:
    """The schemas of a run."""

    run: Run
    extensions: Extensions
    without_overrides: Callable[[], tuple[Run, Extensions]]
    """Loads the same as they were written, which only the unified models need."""


def _render(plan: RevisionPlan | RootPlan) -> Mapping[str, str]:
    # The emitter's libraries take longer to import than a run with nothing to do takes in all.
    from codegen.emit import package

    return package.root(plan) if isinstance(plan, RootPlan) else package.revision(plan)


def _report(schemas: Sequence[Schema], extensions: Mapping[str, Schema]) -> Mapping[str, str]:
    from codegen.reports.generate import folder

    return folder.files(schemas, extensions)


def _recorded_options(settings: Settings) -> dict[str, object]:
    """Return the settings that the manifest records."""
    return {
        "docs": settings.docs,
        "unified": settings.unified,
        "forward-deprecations": settings.forward_deprecations,
        "warn-on-validation": settings.warn_on_validation,
        "warning-category": "UserWarning" if settings.user_warnings else "DeprecationWarning",
        "no-warn-in": list(settings.no_warn_in),
        "base-class": settings.base_class,
        "models": settings.style.as_json(),
        "exclude": list(settings.exclude),
        "overrides": [
            {"path": o.path, "type": o.type, "revision": o.revision} for o in settings.overrides
        ],
    }


def _releases_consulted(
    schema: Schema,
    releases: Sequence[Schema],
    records: Mapping[str, lifecycle.Records],
    settings: Settings,
) -> list[Schema]:
    """Return the other releases through which a revision's deprecations may be followed.

    Its own tags are followed from the first release that has any. The tags of later releases are
    followed back to it, and on to the last release, which may have withdrawn them.
    """
    later = [each for each in releases if schema.date and each.name > schema.name]
    earlier = [each for each in releases if not schema.date or each.name < schema.name]
    since_first_tag = list(itertools.dropwhile(lambda each: not records[each.name], earlier))
    if settings.forward_deprecations and any(records[each.name] for each in later):
        return since_first_tag + later
    return since_first_tag if records[schema.name] else []


def _sub_package_jobs(
    settings: Settings, loaded: Loaded, plans: Sequence[RevisionPlan], members: Sequence[Schema]
) -> list[Job]:
    """Make a job of each plan, and one for the unified models of the package's `members`.

    Only a job that runs follows deprecations through renames. That takes the alignments, which
    would double the time of a run with nothing to do. So a job's inputs name the releases that
    those come from, and not their outcome.
    """
    run, extensions = loaded.run, loaded.extensions
    releases = [schema for schema in run.context if schema.date]
    records = lifecycle.history(run.context)

    def history(schema: Schema) -> list[tuple[str, lifecycle.Records]]:
        used = _releases_consulted(schema, releases, records, settings)
        return [(each.sha256, records[each.name]) for each in used]

    @cache
    def aligned_modules() -> dict[str, Module]:
        from codegen.align.subjects import Follower

        return modules_of(settings, run, Follower(run.context))

    def render(plan: RevisionPlan) -> Mapping[str, str]:
        if history(plan.module.schema):
            plan = replace(plan, module=aligned_modules()[plan.module.schema.name])
        return _render(plan)

    def render_unified(merged: Sequence[Schema]) -> Mapping[str, str]:
        from codegen.emit.unified import package

        names = [schema.name for schema in merged]
        adjusted = [plan_of(settings, aligned_modules()[name], extensions) for name in names]
        unadjusted = []
        if settings.overrides:
            plain, plain_extensions = loaded.without_overrides()
            modules = {schema.name: Module(schema, {}) for schema in plain.members}
            unadjusted = [plan_of(settings, modules[name], plain_extensions) for name in names]
        return package.files(adjusted, unadjusted, settings, is_whole=len(merged) == len(releases))

    jobs = []
    for plan in plans:
        schema = plan.module.schema
        hashes = {entry.identifier: module.schema.sha256 for entry, module in plan.extensions}
        inputs = text.sha256(repr((plan, history(schema), _recorded_options(settings))))
        jobs.append(
            Job(schema.name, inputs, {schema.name: schema.sha256, **hashes}, partial(render, plan))
        )
    if settings.unified:
        merged = _unified_releases(members)
        hashes = {schema.name: schema.sha256 for schema in merged}
        own = [(each, history(each), extensions.get(each.name)) for each in merged]
        all_inputs = own, settings.conversions, len(releases), _recorded_options(settings)
        jobs.append(Job(_UNIFIED, all_inputs, hashes, partial(render_unified, merged)))
    elif settings.style.settings or not settings.style.send_unknown_keys:
        message = "these settings shape the unified models; set unified = true"
        raise InputError(Problem(message, settings.style.span))
    return jobs


def _unified_releases(members: Sequence[Schema]) -> list[Schema]:
    """Return the revisions that the unified models cover."""
    if any(names.module_name(schema.name).lower() == _UNIFIED for schema in members):
        raise InputError(f"a revision would be the module {_UNIFIED!r} too; give it another NAME=")
    releases = [schema for schema in members if schema.date]
    if not releases:
        raise InputError(
            "the unified models are made from dated releases, and there is none; "
            "name one by its date, as in 2030-01-15=schema.ts"
        )
    return releases


def _revisions_by_extension(
    extensions: Extensions, revisions: Sequence[str]
) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for revision in revisions:
        for entry, _ in extensions.get(revision, ()):
            found[entry.identifier] = (*found.get(entry.identifier, ()), revision)
    return found


def _extensions_in_core(
    extensions: Extensions, revisions: Sequence[str]
) -> dict[str, tuple[str, ...]]:
    entries = (entry for own in extensions.values() for entry, _ in own if entry.core_since)
    return {e.identifier: tuple(filter(e.is_in_the_core_of, revisions)) for e in entries}


def package_target(
    settings: Settings,
    loaded: Loaded,
    plans: Sequence[RevisionPlan],
    out: Path,
    available: frozenset[str],
) -> Target:
    """Say what the package should hold, given the parts that it holds now or is about to."""
    members = [schema for schema in loaded.run.members if schema.name in available]
    jobs = _sub_package_jobs(settings, loaded, plans, members)
    listed = tuple(schema.name for schema in members)
    root = RootPlan(
        listed,
        lifecycle.newest(members).name,
        settings.base_class,
        settings.user_warnings,
        settings.warn_on_validation,
        settings.no_warn_in,
        settings.style.send_unknown_keys,
        extension_revisions=_revisions_by_extension(loaded.extensions, listed),
        extensions_in_core=_extensions_in_core(loaded.extensions, listed),
    )
    jobs.append(Job(".", root, {}, partial(_render, root)))
    return Target(out, jobs, _recorded_options(settings), keep=listed)


def reports_target(settings: Settings, run: Run, extensions: Extensions, folder: Path) -> Target:
    """Say what the folder of reports should hold."""
    hashes = {schema.name: schema.sha256 for schema in run.members}
    newest_versions = {
        entry.identifier: module.schema
        for schema in run.members
        for entry, module in extensions.get(schema.name, ())
    }
    inputs = run.members, newest_versions
    job = Job("reports", inputs, hashes, partial(_report, *inputs))
    return Target(folder, [job], _recorded_options(settings))
