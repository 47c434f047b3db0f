"""Loads the schemas of a run, with the user's overrides, and says where they came from."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from codegen import errors
from codegen.config import Settings
from codegen.errors import InputError, suggest
from codegen.model.schema import Object, Schema
from codegen.protocol import conventions, lifecycle
from codegen.protocol.extensions import Entry
from codegen.protocol.methods import methods
from codegen.sources import locate, pins
from codegen.sources.load import load, name_of, package
from codegen.sources.locate import Located
from codegen.typescript.resolve import Options


@dataclass
class Loader:
    """Loads schemas under one configuration. `say` takes notes for the user."""

    settings: Settings
    say: Callable[[str], None]
    asked_for: Collection[str] = ()
    """The extensions that the command line names."""
    _loaded: list[Schema] = field(default_factory=list)
    _matched: set[tuple[str, str]] = field(default_factory=set)

    def find(self, sources: Iterable[str], folder: Path = Path()) -> dict[str, Located]:
        """Locate several SOURCEs, by name."""
        found: dict[str, Located] = {}
        for group in errors.each(lambda s: locate.locate(s, folder, self.settings.spec), sources):
            for located in group:
                name = name_of(located)
                if found.setdefault(name, located).file != located.file:
                    raise InputError(
                        f"{found[name].file} and {located.file} are both called {name!r}; "
                        "name one with NAME=SOURCE"
                    )
        return found

    def configured(self) -> dict[str, Located]:
        """Locate the configuration's own sources."""
        return self.find(self.settings.sources, self.settings.folder)

    def one(self, source: str, folder: Path = Path()) -> Located:
        """Locate a SOURCE that must be a single schema."""
        return locate.only(locate.locate(source, folder, self.settings.spec), source)

    def load(self, located: Located, core: Schema | None = None, *, quiet: bool = False) -> Schema:
        """Load a schema. With `core`, it is an extension of that revision."""
        name = name_of(located)
        fitting = sorted(self.settings.overrides, key=lambda each: each.revision is not None)
        overrides = {o.path: o.type for o in fitting if o.revision in (None, name)}
        packages = {each: package(each, file) for each, file in self.settings.imports.items()}
        resolved = load(located, Options(core, overrides, self.settings.exclude, packages))
        schema, stated = resolved.schema, conventions.declared_version(resolved.schema)
        self._loaded.append(schema)
        self._matched |= {(name, path) for path in resolved.adjusted}
        if not quiet:
            if located.origin:
                self.say(f"{name}: using {located.origin}")
            for notice in resolved.notices:
                self.say(f"notice: {notice}")
            if schema.date and stated not in (None, schema.date) and not located.is_snapshot:
                self.say(
                    f"warning: {located.file} is named {name}, "
                    f"but its {conventions.VERSION_CONSTANT} is {stated}"
                )
        return schema

    def extension(self, entry: Entry, core: Schema, *, quiet: bool = False) -> tuple[Entry, Schema]:
        """Load an extension. A pinned one needs no source, and its entry has defaults."""
        pin = pins.pins().get(entry.identifier)
        if entry.source is not None:
            located = self.one(entry.source, self.settings.folder)
        elif pin is not None:
            located = self.one(entry.identifier)
        else:
            raise InputError(f"{entry.identifier} is not a pinned extension, so it needs a source")
        located = replace(located, name=entry.identifier.rpartition("/")[2])
        schema = self.load(located, core, quiet=quiet)
        if pin is None or pin.entry is None:
            return entry, schema
        known, own = pin.entry, methods(schema, extension=True)
        results = {
            m: r
            for m, r in known.results.items()
            if r in schema.declarations and m in methods(core)
        }
        settings = known.settings if known.settings in schema.declarations else None
        senders = {method: sides for method, sides in known.senders.items() if method in own}
        defaults = replace(known, settings=settings, senders=senders, results=results)
        return entry.with_defaults(defaults), schema

    def revisions_of(
        self, entry: Entry, among: Sequence[Schema], known: Collection[str]
    ) -> Sequence[str]:
        """Return the revisions that an extension is for. One that names none is for the newest."""
        names = entry.revisions or (lifecycle.newest(among).name,)
        for name in names:
            if name not in known and self.settings.sources:
                raise InputError(
                    f"{entry.identifier} is for {name!r}, which is no source{suggest(name, known)}"
                )
        return names

    def check_adjustments(self) -> None:
        """Refuse overrides and exclusions that matched nothing in what was loaded."""
        names = [schema.name for schema in self._loaded]
        wanted = [
            (f"the override of {o.path!r}", o.path, o.revision) for o in self.settings.overrides
        ]
        wanted += [(f"the exclusion of {path!r}", path, None) for path in self.settings.exclude]
        problems = []
        for what, path, revision in wanted:
            if revision is not None and revision not in names:
                if self.settings.sources and revision not in pins.revision_names():
                    problems.append(
                        f"{what} is for {revision!r}, which is no source{suggest(revision, names)}"
                    )
            elif not any(
                (name, path) in self._matched for name in ([revision] if revision else names)
            ):
                where, hint = revision or "any source", suggest(path, self._paths() - {path})
                problems.append(f"{what} is stale: nothing in {where} has that path{hint}")
        if problems:
            raise InputError(*problems)

    def _paths(self) -> set[str]:
        declarations = [each for schema in self._loaded for each in schema.own()]
        bodies = [(d.path, d.body) for d in declarations if isinstance(d.body, Object)]
        return {d.path for d in declarations} | {
            f"{p}.{f.name}" for p, b in bodies for f in b.fields
        }
