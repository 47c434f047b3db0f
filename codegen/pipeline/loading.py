"""Loads the schemas of a run, with the user's overrides, and says where they came from."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from codegen import config, errors
from codegen.config import Settings
from codegen.errors import InputError, Problem, suggest
from codegen.model.schema import Object, Schema
from codegen.pipeline import expediting
from codegen.protocol import conventions, extensions, lifecycle
from codegen.protocol.extensions import AND_LATER, Entry
from codegen.sources import locate, pins
from codegen.sources.load import load, name_of, package
from codegen.sources.locate import Located
from codegen.sources.trees import Node
from codegen.typescript.options import Options

_CONFIGURATION_BYTES = 16 << 20


def entries_in(file: Node) -> Sequence[Entry]:
    """Read the extensions' entries from a `pyproject.toml`."""
    return config.extension_entries(file.read(_CONFIGURATION_BYTES), str(file))


@dataclass
class Loader:
    """Loads schemas under one configuration. `say` takes notes for the user."""

    settings: Settings
    say: Callable[[str], None]
    asked_for: Collection[str] = ()
    """The extensions that the command line names."""
    says_origins: bool = True
    """Whether to say of each schema where it was found, or only to record that in `origins`."""
    origins: dict[str, list[str]] = field(default_factory=dict)
    """For each place in which a name was looked up, such as the cache, the schemas from there."""
    snapshots: dict[str, Located] = field(default_factory=dict)
    """The loaded schemas that are snapshots, and so have no prose."""
    _loaded: list[Schema] = field(default_factory=list)
    _matched: set[tuple[str, str]] = field(default_factory=set)
    _said: set[str] = field(default_factory=set)

    def _say_once(self, note: str) -> None:
        """An extension is loaded for each of its revisions, with the same notes."""
        if note not in self._said:
            self._said.add(note)
            self.say(note)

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
        schema = expediting.applied(resolved.schema, self.settings.accept)
        stated = conventions.declared_version(schema)
        self._loaded.append(schema)
        self._matched |= {(name, path) for path in resolved.adjusted}
        if located.is_snapshot:
            self.snapshots[name] = located
        if not quiet:
            if located.origin and name not in self.origins.setdefault(located.origin, []):
                self.origins[located.origin].append(name)
                if self.says_origins:
                    self.say(f"{name}: using {located.origin}")
            for notice in resolved.notices:
                self._say_once(f"notice: {notice}")
            if schema.date and stated not in (None, schema.date) and not located.is_snapshot:
                self.say(
                    f"warning: {located.file} is named {name}, "
                    f"but its {conventions.VERSION_CONSTANT} is {stated}"
                )
        return schema

    def _source_of(self, entry: Entry) -> Located:
        if entry.source is not None:
            located = self.one(entry.source, self.settings.folder)
        elif entry.identifier in pins.pins():
            located = self.one(entry.identifier)
        else:
            pinned = " and ".join(filter(pins.is_extension, pins.pins()))
            raise InputError(
                f"{entry.identifier} is not a pinned extension, so it needs a source; "
                f"the pinned ones are {pinned}"
            )
        return replace(located, name=entry.identifier.rpartition("/")[2])

    def _with_published(self, entry: Entry, located: Located) -> Entry:
        """Complete an entry from its author's, in the `pyproject.toml` beside the schema."""
        file = located.file.join("../pyproject.toml")
        if located.origin or not file.is_file():
            return entry
        published = entries_in(file)
        for each in published:
            if each.identifier == entry.identifier:
                return entry.with_defaults(each)
        for each in published:
            if each.source and file.join(f"../{each.source}") in (located.file, file.join("..")):
                self._say_once(
                    f"warning: {file} calls this extension {each.identifier}, "
                    f"so {entry.identifier} gets nothing from its entry"
                )
        return entry

    def extension(self, entry: Entry, core: Schema, *, quiet: bool = False) -> tuple[Entry, Schema]:
        """Load an extension. Its author's entry and its pin supply what `entry` leaves unsaid."""
        located = self._source_of(entry)
        entry, schema = self._with_published(entry, located), self.load(located, core, quiet=quiet)
        if pinned := pins.entry_of(entry.identifier):
            # The source may be another version than the pinned one.
            entry = entry.with_defaults(extensions.fitted(pinned, schema, core))
        return entry, schema

    def revisions_of(
        self, entry: Entry, among: Sequence[Schema], known: Collection[str]
    ) -> Sequence[str]:
        """Return the revisions that an extension is for. `known` are all that may be named."""
        for name in entry.revisions:
            if name not in known and not name.startswith(AND_LATER) and self.settings.sources:
                raise InputError(
                    f"{entry.identifier} is for {name!r}, which is no source{suggest(name, known)}"
                )
        if entry.revisions:
            return [name for name in dict.fromkeys(known) if entry.is_for(name)]
        stated = pins.with_defaults(self._with_published(entry, self._source_of(entry)))
        covered = [schema for schema in among if stated.is_for(schema.name)]
        if not covered and any(stated.is_in_the_core_of(schema.name) for schema in among):
            message = (
                f"{entry.identifier} is in the core since {stated.core_since}, and extends no "
                "earlier source; remove its entry, and use the core's own classes"
            )
            raise InputError(Problem(message, entry.places.get("core-since")))
        if not stated.revisions:
            return self._fitting_revisions(entry, covered)
        if not covered:
            raise InputError(
                f"{entry.identifier} is for the revisions {', '.join(stated.revisions)}, "
                f"and not for {' or '.join(schema.name for schema in among)}"
            )
        # A release that the author has not seen may lack a name which the extension imports.
        is_known = all(each.name in pins.pins() for each in covered)
        return (
            [each.name for each in covered] if is_known else self._fitting_revisions(entry, covered)
        )

    def _fitting_revisions(self, entry: Entry, among: Sequence[Schema]) -> list[str]:
        """Return the revisions that have all which an extension imports and its entry names."""
        loaded: dict[str, Schema] = {}
        refused: dict[str, InputError] = {}
        for core in lifecycle.in_order(among):
            try:
                whole, schema = self.extension(entry, core, quiet=True)
                extensions.bind(whole, extensions.with_core(schema, core), core)
                loaded[core.name] = schema
            except InputError as error:
                refused[core.name] = error
                if loaded:
                    cause = error.problems[0].message
                    self._say_once(
                        f"warning: {core.name} is left without {entry.identifier}: {cause}"
                    )
        if not loaded:
            raise refused[lifecycle.newest(among).name]
        # Where a core lacks a name, the extension's own copy of some core may have stood in.
        imported = {d.core_name for each in loaded.values() for d in each.declarations.values()}
        without_copies = [
            name
            for name, schema in loaded.items()
            if not any(each.doc.file and each.name in imported for each in schema.own())
        ]
        return without_copies or list(loaded)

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
