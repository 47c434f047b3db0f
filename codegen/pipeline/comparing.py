"""Runs a diff between two SOURCEs: finds out what they are, loads them, and judges the changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from codegen import errors
from codegen.diff import run
from codegen.diff.changes import Report
from codegen.diff.judge import baseline
from codegen.diff.judge.timeline import Releases
from codegen.errors import InputError
from codegen.model.schema import Schema
from codegen.pipeline import inspection, recognition, releases
from codegen.pipeline.loading import Loader
from codegen.protocol import extensions
from codegen.protocol.extensions import Entry, ExtensionVersions
from codegen.protocol.methods import methods
from codegen.sources.locate import Located


@dataclass(frozen=True, slots=True)
class Request:
    """What the command line asks to compare. Each text but the date and identifiers is a SOURCE."""

    old: str
    new: str
    baseline: str | None = None
    release_date: str | None = None
    extension_id: str | None = None
    old_extension_id: str | None = None
    core: str | None = None


@dataclass(frozen=True, slots=True)
class _Version:
    """One of the schemas of a comparison. An extension's has an entry."""

    located: Located
    schema: Schema
    entry: Entry | None


def _entries(loader: Loader, request: Request, old: Located, new: Located) -> list[Entry] | None:
    """Return the entries of the old and the new side, if they are versions of an extension."""
    if request.extension_id:
        known: Entry | None = Entry(request.extension_id)
    else:
        known = recognition.recognise(loader, [new, old])
    if known is None:
        flags = {"--core": request.core, "--old-extension-id": request.old_extension_id}
        for flag, value in flags.items():
            if value is not None:
                raise InputError(f"{flag} is for comparing extensions; give --extension-id too")
        return None
    after = recognition.entry_of(loader, new, request.extension_id, known, "--extension-id")
    before = recognition.entry_of(
        loader, old, request.old_extension_id, after, "--old-extension-id"
    )
    return [before, after]


def _loads_as_extension(loader: Loader, found: Sequence[Located]) -> bool:
    try:
        core = inspection.core(replace(loader, say=lambda _: None), None)
        errors.each(lambda located: loader.load(located, core, quiet=True), found)
    except InputError:
        return False
    return True


def _load(loader: Loader, found: Sequence[Located], core: Schema | None) -> list[Schema]:
    try:
        return errors.each(lambda located: loader.load(located, core), found)
    except InputError as error:
        if core is None and _loads_as_extension(loader, found):
            advice = "to compare an extension, give --extension-id ID, or configure its source"
            raise InputError(*error.problems, advice) from None
        raise


def _configured_baseline(loader: Loader, old: _Version) -> Located | None:
    """Locate the configuration's baseline, unless it is of no use for this comparison.

    One configuration may serve both a protocol and its extensions, and both drafts and releases.
    """
    settings = loader.settings
    if settings.baseline is None:
        return None
    located = loader.one(settings.baseline, settings.folder)
    is_extension = bool(recognition.configured_entries(loader, located))
    is_revision = not is_extension and bool(located.origin or settings.sources)
    if is_revision if old.entry else is_extension:
        return None
    return located


def _baseline(
    loader: Loader, request: Request, old: _Version, core: Schema | None
) -> _Version | None:
    if request.baseline is not None:
        located: Located | None = loader.one(request.baseline)
    else:
        # What a release holds has shipped, whichever release is the last.
        located = None if old.schema.date else _configured_baseline(loader, old)
    if located is None:
        return None
    entry = old.entry and recognition.entry_of(loader, located, None, old.entry, "--baseline")
    return _Version(located, loader.load(located, core), entry)


def _named(entry: Entry) -> set[str]:
    """Return the methods and the types that an entry names."""
    settings = [entry.settings] if entry.settings else []
    return {
        *settings,
        *entry.senders,
        *entry.results,
        *entry.results.values(),
        *entry.meta.values(),
    }


def _warn_of_unused_names(loader: Loader, versions: Sequence[_Version], core: Schema) -> None:
    """Each version may lack some of what the configuration names, but one should have it."""
    entries = [version.entry for version in versions if version.entry]
    used: set[str] = set()
    for version, entry in zip(versions, entries, strict=True):
        used |= _named(extensions.fitted(entry, version.schema, core))
    for entry in loader.settings.extensions:
        unused = _named(entry) - used
        if unused and entry.identifier == entries[-1].identifier:
            names = ", ".join(sorted(unused))
            loader.say(f"warning: the entry of {entry.identifier} names what no side has: {names}")


def _moved_into_core(loader: Loader, old: Schema, new: Schema) -> dict[str, str]:
    """Return the methods of the configured extensions that joined the core between two revisions."""
    found: dict[str, str] = {}
    for entry in loader.settings.extensions:
        if entry.is_for(old.name) and entry.is_in_the_core_of(new.name):
            _, schema = loader.extension(entry, old, quiet=True)
            found |= dict.fromkeys(methods(schema, extension=True), entry.identifier)
    return found


def compare(loader: Loader, request: Request) -> tuple[Report, Located]:
    """Return the report, before any change is accepted, and where the new side is."""
    found = errors.each(loader.one, (request.old, request.new))
    entries = _entries(loader, request, *found)
    core = inspection.core(loader, request.core, entries[1]) if entries else None
    schemas = _load(loader, found, core)
    old = _Version(found[0], schemas[0], entries[0] if entries else None)
    new = _Version(found[1], schemas[1], entries[1] if entries else None)
    last_release = _baseline(loader, request, old, core)
    others: Releases = {}
    if core:
        _warn_of_unused_names(loader, [old, new], core)
    else:
        others = releases.known(loader, [(old.located, old.schema), (new.located, new.schema)])

    def diff(before: _Version, after: _Version) -> Report:
        extension = None
        if before.entry and after.entry:
            extension = ExtensionVersions(before.entry, after.entry, core)
        return run.diff(
            before.schema,
            after.schema,
            release_date=request.release_date,
            extension=extension,
            releases=others,
        )

    report = diff(old, new)
    if last_release:
        report = baseline.apply(report, diff(last_release, old), diff(last_release, new))
    if core is None:
        report = replace(report, moved_into_core=_moved_into_core(loader, old.schema, new.schema))
    if old.schema.name == new.schema.name:
        report = replace(report, labels=(request.old, request.new))
    return report, new.located
