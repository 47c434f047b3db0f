"""Decides what a run of `generate` covers: its revisions, their extensions and deprecations."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from codegen import errors
from codegen.api import names
from codegen.config import Settings
from codegen.emit.plan import Module, RevisionPlan
from codegen.errors import InputError
from codegen.model.schema import Schema, without_prose
from codegen.pipeline.loading import Loader
from codegen.protocol import lifecycle, marks
from codegen.protocol.extensions import Entry

Extensions = dict[str, list[tuple[Entry, Module]]]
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


def _prepared(schema: Schema, settings: Settings) -> Schema:
    return schema if settings.docs == "full" else without_prose(schema)


def check_distinct(kind: str, modules: Sequence[str]) -> None:
    """Refuse names that would give the same Python module."""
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
        return _prepared(loader.load(located, quiet=name not in chosen), settings)

    context = lifecycle.in_order(errors.each(load, configured | chosen))
    built = [schema for schema in context if schema.name in chosen]
    is_part = own_folder and chosen.keys() <= configured.keys()
    return Run(built, context if is_part else built, context)


def load_extensions(loader: Loader, run: Run) -> Extensions:
    """Load each extension against each of its revisions."""
    members, known = {s.name: s for s in run.members}, [s.name for s in run.context]
    pairs = []
    for entry in loader.settings.extensions:
        # One that is only configured stays with the configured revisions, whatever is run.
        among = run.members if entry.identifier in loader.asked_for else run.context
        for name in loader.revisions_of(entry, among, known):
            if name in members:
                pairs.append((entry, members[name]))
    found: Extensions = {}
    loaded = errors.each(lambda pair: loader.extension(*pair), pairs)
    for (_, core), (entry, schema) in zip(pairs, loaded, strict=True):
        schema = _prepared(schema, loader.settings)
        facts = replace(entry, source=None, revisions=())
        module = Module(schema, marks.of_extension(schema))
        found.setdefault(core.name, []).append((facts, module))
    for each in found.values():
        check_distinct("extensions", [module.schema.name for _, module in each])
    return found


def modules_of(settings: Settings, run: Run, follow: lifecycle.Follow) -> dict[str, Module]:
    """Give each revision of the package its deprecations, with those of later releases."""
    known = lifecycle.history(run.context, follow)
    later = run.context if settings.forward_deprecations else []
    return {
        schema.name: Module(schema, marks.with_forward(schema, later, known, follow))
        for schema in run.members
    }


def plan_of(settings: Settings, module: Module, extensions: Extensions) -> RevisionPlan:
    """Put together what one revision's sub-package holds."""
    return RevisionPlan(module, settings.docs, tuple(extensions.get(module.schema.name, ())))


def plans_of(settings: Settings, run: Run, extensions: Extensions) -> list[RevisionPlan]:
    """Decide what each revision's sub-package holds, following deprecations by name alone."""
    modules = modules_of(settings, run, lifecycle.by_name)
    return [plan_of(settings, modules[schema.name], extensions) for schema in run.built]
