"""Plans a run of `generate`: which revisions, with which extensions, into which files."""

import itertools
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from codegen import errors, text
from codegen.api import names
from codegen.config import Settings
from codegen.emit import runtime_files
from codegen.emit.plan import Module, RevisionPlan, RootPlan
from codegen.errors import InputError, suggest
from codegen.model.schema import Schema, without_prose
from codegen.pipeline import manifest
from codegen.pipeline.loading import Loader
from codegen.pipeline.output import Job, Target
from codegen.pipeline.writing import Writer
from codegen.protocol import lifecycle
from codegen.protocol.extensions import Entry

_UNIFIED = "unified"
_Extensions = dict[str, list[tuple[Entry, Module]]]
"""The extensions of each revision, by its name."""


@dataclass(frozen=True, slots=True)
class Run:
    """What a run covers."""

    built: Sequence[Schema]
    """The revisions to write."""
    members: Sequence[Schema]
    """The revisions of the package: those to write, and those to leave as they are."""
    context: Sequence[Schema]
    """Every revision that may deprecate something."""


def _render(plan: RevisionPlan | RootPlan) -> Mapping[str, str]:
    # The emitter's libraries take longer to import than a run with nothing to do takes in all.
    from codegen.emit import package

    return package.root(plan) if isinstance(plan, RootPlan) else package.revision(plan)


def _report(schemas: Sequence[Schema], extensions: Mapping[str, Schema]) -> Mapping[str, str]:
    from codegen.reports import folder

    return folder.files(schemas, extensions)


def _prepared(schema: Schema, settings: Settings) -> Schema:
    return schema if settings.docs == "full" else without_prose(schema)


def _check_distinct(kind: str, modules: Sequence[str]) -> None:
    for module, count in Counter(names.module_name(name).lower() for name in modules).items():
        if count > 1:
            raise InputError(f"two {kind} would both be the module {module!r}; rename one")


def select(loader: Loader, sources: Sequence[str], *, own_folder: bool) -> Run:
    """Load a run's revisions. Configured ones that are named alone are rebuilt alone."""
    settings, configured = loader.settings, loader.configured()
    chosen = {source: configured[source] for source in sources if source in configured}
    chosen |= loader.find(source for source in sources if source not in configured)
    chosen = chosen or configured
    if not chosen:
        raise InputError(
            "nothing to generate: give a SOURCE, or list 'sources' in [tool.mcp-typegen]"
        )

    def load(name: str) -> Schema:
        located = (configured | chosen)[name]
        if name in chosen and located.origin and located.is_snapshot and settings.docs == "full":
            loader.say(
                f"{name}: snapshots hold no prose, so docstrings are links; "
                "for prose, run 'mcp-typegen fetch' or give --spec"
            )
        return _prepared(loader.load(located, quiet=name not in chosen), settings)

    context = lifecycle.in_order(errors.each(load, configured | chosen))
    built = [schema for schema in context if schema.name in chosen]
    is_part = own_folder and chosen.keys() <= configured.keys()
    return Run(built, context if is_part else built, context)


def _extensions(loader: Loader, run: Run) -> _Extensions:
    """Load each extension against each of its revisions."""
    members, known = {s.name: s for s in run.members}, [s.name for s in run.context]
    pairs = []
    for entry in loader.settings.extensions:
        # One that is only configured stays with the configured revisions, whatever is run.
        among = run.members if entry.identifier in loader.asked_for else run.context
        for name in entry.revisions or [lifecycle.newest(among).name]:
            if name in members:
                pairs.append((entry, members[name]))
            elif name not in known and loader.settings.sources:
                raise InputError(
                    f"{entry.identifier} is for {name!r}, which is no source{suggest(name, known)}"
                )
    found: _Extensions = {}
    loaded = errors.each(lambda pair: loader.extension(*pair), pairs)
    for (_, core), (entry, schema) in zip(pairs, loaded, strict=True):
        schema = _prepared(schema, loader.settings)
        facts = Entry(entry.identifier, None, (), entry.settings, entry.senders, entry.results)
        module = Module(schema, lifecycle.history([schema])[schema.name])
        found.setdefault(core.name, []).append((facts, module))
    for each in found.values():
        _check_distinct("extensions", [module.schema.name for _, module in each])
    return found


def _modules(settings: Settings, run: Run, follow: lifecycle.Follow) -> dict[str, Module]:
    """Give each revision of the package its deprecations, with those of later releases."""
    known = lifecycle.history(run.context, follow)
    later = run.context if settings.forward_deprecations else []
    return {
        schema.name: Module(schema, lifecycle.with_forward(schema, later, known, follow))
        for schema in run.members
    }


def _plans(settings: Settings, run: Run, extensions: _Extensions) -> list[RevisionPlan]:
    modules = _modules(settings, run, lifecycle.by_name)
    return [
        RevisionPlan(modules[schema.name], settings.docs, tuple(extensions.get(schema.name, ())))
        for schema in run.built
    ]


def revision_plans(loader: Loader, run: Run) -> list[RevisionPlan]:
    """Decide what each revision's sub-package holds, following deprecations by name alone."""
    return _plans(loader.settings, run, _extensions(loader, run))


def _recorded_options(settings: Settings) -> dict[str, object]:
    """Return the settings that the manifest records."""
    return {
        "docs": settings.docs,
        "unified": settings.unified,
        "forward-deprecations": settings.forward_deprecations,
        "warn-on-validation": settings.warn_on_validation,
        "warning-category": "UserWarning" if settings.user_warnings else "DeprecationWarning",
        "base-class": settings.base_class,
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
    settings: Settings, run: Run, plans: Sequence[RevisionPlan], members: Sequence[Schema]
) -> list[Job]:
    """Make a job of each plan, and one for the unified models of the package's `members`.

    Only a job that runs follows deprecations through renames. That takes the alignments, which
    would double the time of a run with nothing to do. So a job's inputs name the releases that
    those come from, and not their outcome.
    """
    releases = [schema for schema in run.context if schema.date]
    records = lifecycle.history(run.context)

    def history(schema: Schema) -> list[tuple[str, lifecycle.Records]]:
        used = _releases_consulted(schema, releases, records, settings)
        return [(each.sha256, records[each.name]) for each in used]

    @cache
    def aligned_modules() -> dict[str, Module]:
        from codegen.align.subjects import Follower

        return _modules(settings, run, Follower(run.context))

    def render(plan: RevisionPlan) -> Mapping[str, str]:
        if history(plan.module.schema):
            plan = replace(plan, module=aligned_modules()[plan.module.schema.name])
        return _render(plan)

    def render_unified(merged: Sequence[Schema]) -> Mapping[str, str]:
        from codegen.emit.unified import package

        return package.files([aligned_modules()[each.name] for each in merged], settings.docs)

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
        all_inputs = merged, [history(each) for each in merged], _recorded_options(settings)
        jobs.append(Job(_UNIFIED, all_inputs, hashes, partial(render_unified, merged)))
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


def _package(
    settings: Settings,
    run: Run,
    plans: Sequence[RevisionPlan],
    out: Path,
    available: frozenset[str],
) -> Target:
    """Say what the package should hold, given the parts that it holds now or is about to."""
    members = [schema for schema in run.members if schema.name in available]
    jobs = _sub_package_jobs(settings, run, plans, members)
    listed = tuple(schema.name for schema in members)
    root = RootPlan(
        listed,
        lifecycle.newest(members).name,
        settings.base_class,
        settings.user_warnings,
        settings.warn_on_validation,
    )
    jobs.append(Job(".", root, {}, partial(_render, root)))
    return Target(out, jobs, _recorded_options(settings), keep=listed)


def _reports(settings: Settings, run: Run, extensions: _Extensions, folder: Path) -> Target:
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
    _check_distinct("revisions", [schema.name for schema in run.members])
    run = _with_outdated(loader.settings, run, out)
    extensions = _extensions(loader, run)
    plans = _plans(loader.settings, run, extensions)
    loader.check_adjustments()

    # The writer asks again once it holds the lock, and describing the jobs' inputs takes time.
    package_with = cache(partial(_package, loader.settings, run, plans, out))

    def targets() -> list[Target]:
        built = (schema.name for schema in run.built)
        package = package_with(frozenset([*manifest.read(out).parts, *built]))
        if reports is None:
            return [package]
        return [package, _reports(loader.settings, run, extensions, reports)]

    return Writer(out, reports, targets, progress, loader.say)
