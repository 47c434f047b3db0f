"""Gives each release's types the names of their features, so that all releases share one set."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from codegen.api import build, names
from codegen.api.module import PythonApi
from codegen.model.schema import Declaration, Field, Object, Schema, rename_body
from codegen.model.types import Ref, Type, references, rename
from codegen.protocol import conventions, envelope, rules
from codegen.protocol.extensions import Entry
from codegen.protocol.lifecycle import Records, Subject
from codegen.protocol.methods import Method, params_arms
from codegen.unify.joining import Joined, remaining_core
from codegen.unify.merged_names import MergedNames, with_envelopes


@dataclass(frozen=True, slots=True)
class Source:
    """A dated schema, with its deprecations and its extensions."""

    schema: Schema
    records: Records
    extensions: Sequence[tuple[Entry, Schema, Records]] = ()
    joined: Sequence[Joined] = ()
    """The extensions that its core has taken in."""


@dataclass(frozen=True, slots=True)
class Release:
    """A release, with its types, methods and deprecations under the merged names.

    The declaration `Task` of the extension whose module is `tasks` is called `tasks.Task`.
    """

    api: PythonApi
    """The release's own sub-package, which knows only its own names."""
    extensions: Mapping[str, PythonApi]
    """The sub-packages of its extensions, by module."""
    schema: Schema
    records: Records
    methods: Mapping[str, Method]
    extension_methods: Mapping[str, Mapping[str, Method]]
    roles: Mapping[str, str]
    """The declaration for any request, notification, result response and error response."""
    own_names: Mapping[str, str]
    """What the release or its extension calls each declaration, by its merged name."""
    own_keys: Mapping[Subject, str] = field(default_factory=dict)
    """What the release calls each key that a later one has renamed."""
    joined: Mapping[str, str] = field(default_factory=dict)
    """The identifier of each extension that its core has taken in, by module."""

    @property
    def modules(self) -> list[str]:
        """The modules of `unified.extensions` whose classes it has."""
        return [*self.extensions, *self.joined]

    @property
    def name(self) -> str:
        """The release's date."""
        return self.schema.name

    @property
    def merged_names(self) -> dict[str, str]:
        """The merged name of each declaration of the core, by the release's own name."""
        return {own: name for name, own in self.own_names.items() if self._is_of_core(name)}

    def _is_of_core(self, name: str) -> bool:
        return module_of(name) not in self.extensions

    def python_name(self, name: str) -> str:
        """Return the name of the release's own class for a declaration, as the tables spell it."""
        module = "" if self._is_of_core(name) else module_of(name)
        api = self.extensions[module] if module else self.api
        return qualified(module, api.python_names[self.own_names[name]])

    def own_key(self, name: str, key: str) -> str:
        """Return what the release calls a key."""
        return self.own_keys.get(Subject(name, key), key)

    def carried(self, role: str, key: str) -> str | None:
        """Return the class that an envelope has under a key, such as a response's `result`."""
        field = self.schema.members(self.roles.get(role, "")).get(key)
        target = self.schema.follow(field.type) if field else None
        return target.name if isinstance(target, Ref) else None

    def all_methods(self) -> Iterator[Method]:
        """Yield the methods of the release and of its extensions."""
        for table in (self.methods, *self.extension_methods.values()):
            yield from table.values()


def module_of(name: str) -> str:
    """Return the module of the extension that declares a merged name. The core's have none."""
    return name.rpartition(".")[0]


def qualified(module: str, name: str) -> str:
    """Return the merged name of a declaration in an extension's module, or in the core."""
    return f"{module}.{name}" if module else name


def renamed_method(method: Method, new_name: Callable[[str], str]) -> Method:
    """Rename each declaration that a method refers to."""

    def retyped(type_: Type) -> Type:
        return rename(type_, lambda name: Ref(new_name(name)))

    return replace(
        method,
        messages=tuple(map(new_name, method.messages)),
        results={tag: retyped(type_) for tag, type_ in method.results.items()},
    )


def _renamed(declaration: Declaration, new_name: Callable[[str], str]) -> Declaration:
    body = rename_body(declaration.body, new_name)
    return replace(declaration, name=new_name(declaration.name), body=body)


def _without_results(method: Method, moved: Collection[str]) -> Method:
    """Leave a core method's further results to the extension that supplied them."""
    results = method.results.items()
    own = {tag: each for tag, each in results if not any(n in moved for n in references(each))}
    return replace(method, results=own)


def _release(source: Source, of_core: Mapping[str, str]) -> Release:
    api = build.of_revision(source.schema, source.records)
    moved = {n: qualified(e.module, own) for e in source.joined for n, own in e.names.items()}
    merged = {**of_core, **moved}
    schema = with_envelopes(remaining_core(source.schema, source.joined))
    of_release = [*schema.declarations.values(), *map(source.schema.declarations.get, moved)]
    declarations = [_renamed(each, merged.__getitem__) for each in of_release if each]
    own_names = {merged[each.name]: each.name for each in of_release if each}
    table = {name: renamed_method(each, merged.__getitem__) for name, each in api.methods.items()}
    extensions: dict[str, PythonApi] = {}
    extension_methods = {
        each.module: {name: table.pop(name) for name in sorted(each.methods)}
        for each in source.joined
    }
    for entry, written, records in source.extensions:
        module = names.module_name(written.name)
        own = extensions[module] = build.of_extension(written, records, entry, api)
        new_name = partial(name_in_extension, own, merged)
        for each in written.own():
            declarations.append(_renamed(each, new_name))
            own_names[new_name(each.name)] = each.name
        extension_methods[module] = {n: renamed_method(m, new_name) for n, m in own.methods.items()}
    records = {}
    for feature, record in api.records.items():
        name = merged.get(record.subject.name, record.subject.name)
        if not module_of(name):
            records[feature] = replace(record, subject=record.subject._replace(name=name))
    roles = api.envelopes.roles if api.envelopes else {}
    return Release(
        api=api,
        extensions=extensions,
        schema=replace(schema, declarations={each.name: each for each in declarations}),
        records=records,
        methods={name: _without_results(each, moved.values()) for name, each in table.items()},
        extension_methods=extension_methods,
        roles={role: merged[name] for role, name in roles.items()},
        own_names=own_names,
        joined={each.module: each.identifier for each in source.joined},
    )


def name_in_extension(extension: PythonApi, merged: Mapping[str, str], name: str) -> str:
    """Return the merged name for one in an extension's schema, be it its own or its core's."""
    core_name = extension.schema.declarations[name].core_name
    if core_name is not None:
        return merged[core_name]
    return qualified(names.module_name(extension.schema.name), name)


def any_params(oldest_first: Sequence[Release]) -> dict[str, str]:
    """Return the class that all params of a kind of message build on."""
    declared = {name for release in oldest_first for name in release.schema.declarations}
    # The envelopes of later releases take any object as params, and name no class for it.
    found: dict[str, str] = {k: n for k, n in conventions.BASE_PARAMS.items() if n in declared}
    for release in oldest_first:
        for kind in conventions.BASE_PARAMS:
            if name := release.carried(kind, "params"):
                found[kind] = name
    return found


def _inheriting(schema: Schema, name: str, base: str, *, required: bool = False) -> Declaration:
    """Give an object a further base, and the fields that only the base has."""
    shape, outer = schema.members(name), schema.members(base)
    if name == base or base in schema.ancestors(name) or name in schema.ancestors(base):
        return schema.declarations[name]
    added = Object(tuple(replace(f, required=f.required and required) for f in outer.fields))
    body = replace(envelope.enclose(shape, added), bases=(*shape.bases, base))
    return replace(schema.declarations[name], body=body)


def _with_params(message: Declaration, schema: Schema, base: Ref) -> Declaration:
    """Make a message's params required, and of the base's class if they have none."""
    shape = message.body
    assert isinstance(shape, Object)
    params = shape.get("params") or Field("params", base, owner=message.path)
    has_class = any(isinstance(arm, Ref) for arm in schema.arms(params.type))
    params = replace(params, type=params.type if has_class else base, required=True)
    others = tuple(each for each in shape.fields if each.name != "params")
    return replace(message, body=replace(shape, fields=(*others, params)))


def _enclosed(release: Release, params_bases: Mapping[str, str]) -> Release:
    """Add what the envelope says to the messages and params whose own types leave it out.

    On the wire every request has had an `id`, and params have always been able to hold `_meta`.
    """
    schema = release.schema
    declarations = dict(schema.declarations)
    for method in (each for each in release.all_methods() if not each.embedded):
        demanded = rules.base_params(schema, method)
        meta = schema.members(demanded).get(conventions.META_KEY) if demanded else None
        is_demanded = meta is not None and meta.required
        base = params_bases.get(method.kind)
        for name in method.messages:
            outer = release.roles[method.kind]
            if any(not schema.members(name).get(f.name) for f in schema.members(outer).fields):
                declarations[name] = _inheriting(schema, name, outer)
            if demanded and is_demanded:
                declarations[name] = _with_params(declarations[name], schema, demanded)
            if base and base in schema.declarations and not method.is_between_others:
                for arm in params_arms(schema, name):
                    if isinstance(arm, Ref):
                        inheriting = _inheriting(schema, arm.name, base, required=is_demanded)
                        declarations[arm.name] = inheriting
    return replace(release, schema=replace(schema, declarations=declarations))


def releases(oldest_first: Sequence[Source], merged: MergedNames) -> list[Release]:
    """Prepare dated schemas for merging."""
    found = [_release(source, merged[source.schema.name]) for source in oldest_first]
    params_bases = any_params(found)
    return [_enclosed(release, params_bases) for release in found]
