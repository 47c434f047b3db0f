"""Extensions (SEP-2133): their entries, their methods, and the fields that negotiate them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from codegen.errors import InputError, suggest
from codegen.model.schema import Declaration, Field, Object, Schema, core_key, rename_body
from codegen.model.types import Map, Ref, Type
from codegen.protocol import conventions
from codegen.protocol.methods import Method, by_tag, methods
from codegen.runtime.identifiers import ExtensionId


@dataclass(frozen=True, slots=True)
class Entry:
    """An extension's source, and what only its prose says."""

    identifier: str
    source: str | None = None
    revisions: tuple[str, ...] = ()
    settings: str | None = None
    senders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    results: Mapping[str, str] = field(default_factory=dict)

    def with_defaults(self, defaults: "Entry") -> "Entry":
        """Take from another entry what this one leaves unsaid."""
        return replace(
            self,
            settings=self.settings or defaults.settings,
            senders={**defaults.senders, **self.senders},
            results={**defaults.results, **self.results},
        )


@dataclass(frozen=True, slots=True)
class Extension:
    """An extension, bound to a core revision."""

    identifier: str
    methods: Mapping[str, Method]
    results: Mapping[str, Mapping[str, Type]]
    """Further results of the core's methods."""
    settings: Type | None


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
    own, of_core, problems = methods(schema, extension=True), methods(core), []

    def unknown(kind: str, name: str, known: Mapping[str, object]) -> None:
        problems.append(f"{entry.identifier} has no {kind} {name!r}{suggest(name, known)}")

    def declared(name: str) -> Type:
        found = conventions.find(schema, name)
        if found is None:
            unknown("type", name, schema.declarations)
        return Ref(found) if found else Map()

    for name, senders in entry.senders.items():
        if name in own:
            own[name] = replace(own[name], senders=tuple(sorted(set(senders))))
        else:
            unknown("method", name, own)
    added = {}
    requests = {name: m for name, m in (of_core | own).items() if m.kind == "request"}
    for name, result in entry.results.items():
        if name not in requests:
            unknown("request", name, requests)
        elif name in own:
            own[name] = replace(own[name], results=by_tag(schema, declared(result)))
        else:
            added[name] = by_tag(schema, declared(result))
    settings = declared(entry.settings) if entry.settings else None
    if problems:
        raise InputError(*problems)
    return Extension(entry.identifier, own, added, settings)


def fitted(entry: Entry, schema: Schema, core: Schema) -> Entry:
    """Leave out of an entry the methods and types that one version of the extension lacks."""
    own, of_core = methods(schema, extension=True), methods(core)
    requests = {name for name, method in (of_core | own).items() if method.kind == "request"}

    def is_declared(name: str) -> bool:
        return name in schema.declarations or name in core.declarations

    return replace(
        entry,
        settings=entry.settings if entry.settings and is_declared(entry.settings) else None,
        senders={name: sides for name, sides in entry.senders.items() if name in own},
        results={
            name: result
            for name, result in entry.results.items()
            if name in requests and is_declared(result)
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
