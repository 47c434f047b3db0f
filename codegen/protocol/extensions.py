"""Extensions (SEP-2133): their entries, their methods, and the fields that negotiate them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from codegen.errors import InputError, Problem, Span, suggest
from codegen.model.schema import Declaration, Field, Object, Schema, core_key, is_date, rename_body
from codegen.model.types import Json, Map, Ref, Type
from codegen.model.values import accepts
from codegen.protocol import conventions
from codegen.protocol.methods import Method, by_tag, methods
from codegen.runtime.identifiers import ExtensionId

AND_LATER = ">="
"""Before a date in `revisions`, this adds all later releases and every revision without a date."""


@dataclass(frozen=True, slots=True)
class Entry:
    """An extension's source, and what only its prose says."""

    identifier: str
    source: str | None = None
    revisions: tuple[str, ...] = ()
    settings: str | None = None
    senders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    results: Mapping[str, str] = field(default_factory=dict)
    meta: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """The name of the type for each core type and key inside its `_meta`."""
    client_settings: Mapping[str, Json] | None = None
    """What a client declares under the identifier. None if the entry does not say."""
    core_since: str | None = None
    """The first release whose core has the extension's methods and types."""
    places: Mapping[str, Span] = field(default_factory=dict, compare=False, repr=False)
    """Where each key, each method and each path of `meta` was written."""

    def with_defaults(self, defaults: "Entry") -> "Entry":
        """Take from another entry what this one leaves unsaid."""
        says_client_settings = self.client_settings is not None
        return replace(
            self,
            revisions=self.revisions or defaults.revisions,
            settings=self.settings or defaults.settings,
            senders={**defaults.senders, **self.senders},
            results={**defaults.results, **self.results},
            meta={**defaults.meta, **self.meta},
            client_settings=(self if says_client_settings else defaults).client_settings,
            core_since=self.core_since or defaults.core_since,
            places={**defaults.places, **self.places},
        )

    def is_in_the_core_of(self, revision: str) -> bool:
        """Tell whether `core-since` covers a revision. One without a date is later than all."""
        return self.core_since is not None and (
            revision >= self.core_since or not is_date(revision)
        )

    def is_for(self, revision: str) -> bool:
        """Tell whether the extension extends a revision. An empty `revisions` covers all."""
        if self.is_in_the_core_of(revision):
            return False
        firsts = [e.removeprefix(AND_LATER) for e in self.revisions if e.startswith(AND_LATER)]
        is_later = any(revision >= first or not is_date(revision) for first in firsts)
        return is_later or revision in self.revisions or not self.revisions


@dataclass(frozen=True, slots=True)
class Extension:
    """An extension, bound to a core revision."""

    identifier: str
    methods: Mapping[str, Method]
    results: Mapping[str, Mapping[str, Type]]
    """Further results of the core's methods."""
    settings: Type | None
    meta: Mapping[tuple[str, str], Type]
    """The type of each key in `_meta`, by the core's name for the declaration that holds it.

    The heirs of that declaration hold the key too.
    """
    client_settings: Mapping[str, Json] = field(default_factory=dict)

    @property
    def parties(self) -> tuple[str, ...]:
        """Those who send its methods, other than the client and the server."""
        senders = {sender for method in self.methods.values() for sender in method.senders}
        return tuple(sorted(senders - set(conventions.SENDERS)))


@dataclass(frozen=True, slots=True)
class ExtensionVersions:
    """The entries of an extension's old and new version, and the revision that both extend.

    Without a core, only the entries' identifiers count.
    """

    old: Entry
    new: Entry
    core: Schema | None = None

    @classmethod
    def of(cls, identifier: str) -> "ExtensionVersions":
        """Describe an extension of which only the identifier is known."""
        return cls(Entry(identifier), Entry(identifier))

    @property
    def has_new_identifier(self) -> bool:
        """Whether the new version is negotiated apart from the old one."""
        return self.old.identifier != self.new.identifier


def identifier_fault(identifier: str) -> str | None:
    """Return what is wrong with an identifier, by the rules that generated code applies."""
    try:
        ExtensionId.parse(identifier)
    except ValueError as error:
        return str(error)
    return None


def is_extensions_field(schema: Schema, declaration: Declaration, member: Field) -> bool:
    """Tell whether a field maps extension identifiers to settings."""
    return (
        member.name == conventions.EXTENSIONS_FIELD
        and declaration.name.endswith(conventions.CAPABILITIES_SUFFIX)
        and any(isinstance(arm, Map) for arm in schema.arms(member.type))
    )


def extensions_fields(schema: Schema) -> list[str]:
    """Return the wire paths of the fields that negotiate extensions."""
    return [
        f"{declaration.path}.{member.name}"
        for declaration in schema.own()
        if isinstance(declaration.body, Object)
        for member in declaration.body.fields
        if is_extensions_field(schema, declaration, member)
    ]


def with_core(schema: Schema, core: Schema) -> Schema:
    """Return an extension's schema with all of its core in it, not just what it imports."""
    declarations = dict(schema.declarations)
    for name, declaration in core.declarations.items():
        body = rename_body(declaration.body, core_key)
        declarations[core_key(name)] = replace(
            declaration, name=core_key(name), body=body, exported=False, core_name=name
        )
    return replace(schema, declarations=declarations)


def bind(entry: Entry, schema: Schema, core: Schema) -> Extension:
    """Apply an entry to the result of `with_core`. Raises `InputError` for what it misnames."""
    own, of_core, problems = _with_senders(entry, schema), methods(core), []

    def complain(place: str, message: str) -> None:
        problems.append(Problem(message, entry.places.get(place)))

    def unknown(place: str, kind: str, name: str, known: Iterable[str]) -> None:
        complain(place, f"{entry.identifier} has no {kind} {name!r}{suggest(name, known)}")

    def declared(place: str, name: str) -> Type:
        found = conventions.find(schema, name)
        if found is None:
            unknown(place, "type", name, (each.name for each in schema.own()))
        return Ref(found) if found else Map()

    for name in entry.senders:
        if name not in own:
            unknown(name, "method", name, own)
    added = {}
    requests = {name: m for name, m in (of_core | own).items() if m.kind == "request"}
    for name, result in entry.results.items():
        if name not in requests:
            unknown(name, "request", name, requests)
        elif name in own:
            own[name] = replace(own[name], results=by_tag(schema, declared(name, result)))
        else:
            added[name] = by_tag(schema, declared(name, result))
    meta = {}
    for (holder, key), name in entry.meta.items():
        path = f"{holder}.{conventions.META_KEY}.{key}"
        meta[holder, key] = declared(path, name)
        if fault := _holder_fault(core, holder):
            complain(path, f"{entry.identifier} cannot type {path}: {fault}")
    settings = declared("settings", entry.settings) if entry.settings else None
    client_settings = dict(entry.client_settings or {})
    if settings and client_settings and not accepts(schema, settings, client_settings):
        message = f"the client-settings of {entry.identifier} are not a valid {entry.settings}"
        complain("client-settings", message)
    if problems:
        raise InputError(*problems)
    return Extension(entry.identifier, own, added, settings, meta, client_settings)


def _with_senders(entry: Entry, schema: Schema) -> dict[str, Method]:
    """Where an entry names only other parties, a method that it leaves out is theirs too."""
    named = {sender for senders in entry.senders.values() for sender in senders}
    others = named if named.isdisjoint(conventions.SENDERS) else set()
    found = {}
    for name, method in methods(schema, extension=True).items():
        senders = entry.senders.get(name) or others or method.senders
        found[name] = replace(method, senders=tuple(sorted(set(senders))))
    return found


def _holder_fault(core: Schema, name: str) -> str | None:
    """Return why a name is not that of a core type with `_meta`."""
    if name not in core.declarations:
        return f"{core.name} has no type {name!r}{suggest(name, core.declarations)}"
    if core.members(name).get(conventions.META_KEY) is None:
        return f"in {core.name}, {name} has no {conventions.META_KEY}"
    return None


def fitted(entry: Entry, schema: Schema, core: Schema) -> Entry:
    """Leave out of an entry the methods and types that one version of the extension lacks."""
    own, of_core = methods(schema, extension=True), methods(core)
    requests = {name for name, method in (of_core | own).items() if method.kind == "request"}

    def is_declared(name: str) -> bool:
        return name in schema.declarations or name in core.declarations

    has_settings = entry.settings is not None and is_declared(entry.settings)
    return replace(
        entry,
        settings=entry.settings if has_settings else None,
        client_settings=entry.client_settings if has_settings else None,
        senders={name: sides for name, sides in entry.senders.items() if name in own},
        results={
            name: result
            for name, result in entry.results.items()
            if name in requests and is_declared(result)
        },
        meta={
            (holder, key): name
            for (holder, key), name in entry.meta.items()
            if is_declared(name) and not _holder_fault(core, holder)
        },
    )


def next_identifier(identifier: str) -> str:
    """Propose the identifier to publish a break under: `a/pie-v2` for `a/pie`, and so on."""
    versioned = re.fullmatch(r"(.*)-v([0-9]{1,6})", identifier)
    if versioned is None:
        return f"{identifier}-v2"
    return f"{versioned[1]}-v{int(versioned[2]) + 1}"


def is_official(identifier: str) -> bool:
    """Tell whether an extension is MCP's own, so that its changes go through SEPs."""
    return ExtensionId.parse(identifier).official
