"""Gives each release's types the names of their features, so that all releases share one set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from codegen.align.lineage import Lineage, lineage
from codegen.api import build, names
from codegen.api.module import PythonApi
from codegen.model.schema import Declaration, Object, Schema, rename_body
from codegen.model.types import Ref, Type, rename
from codegen.protocol import envelope
from codegen.protocol.lifecycle import Records
from codegen.protocol.methods import Method


@dataclass(frozen=True, slots=True)
class Release:
    """A release, with its types, methods and deprecations under the merged names."""

    api: PythonApi
    """The release's own sub-package, which knows only its own names."""
    schema: Schema
    records: Records
    methods: Mapping[str, Method]
    roles: Mapping[str, str]
    """The declaration for any request, notification, result response and error response."""
    own_names: Mapping[str, str]
    """What the release calls each declaration, by its merged name."""

    @property
    def name(self) -> str:
        """The release's date."""
        return self.schema.name

    def python_name(self, name: str) -> str:
        """Return the name of the release's own class for a declaration."""
        return self.api.python_names[self.own_names[name]]

    def whole_name(self, name: str) -> str | None:
        """Return the release's class for a message with its envelope, if that is another one."""
        whole_messages = self.api.envelopes.whole_messages if self.api.envelopes else {}
        whole = whole_messages.get(self.own_names[name])
        return self.api.python_names[whole] if whole else None

    def carried(self, role: str, key: str) -> str | None:
        """Return the class that an envelope has under a key, such as a response's `result`."""
        field = self.schema.members(self.roles.get(role, "")).get(key)
        target = self.schema.follow(field.type) if field else None
        return target.name if isinstance(target, Ref) else None


def _merged_names(features: Lineage, constants: set[str]) -> dict[str, dict[str, str]]:
    """Name each feature as its last release does. Of two that want one name, the later gets it."""
    taken = set(constants)
    chosen = {}
    for feature in sorted(features.features, key=lambda each: max(each.names), reverse=True):
        name = feature.newest_name
        while name in taken:
            name += f"_{names.module_name(max(feature.names))}"
        taken.add(name)
        chosen[feature] = name
    return {
        revision: {name: chosen[feature] for name, feature in own.items()}
        for revision, own in features.by_revision.items()
    }


def _renamed(schema: Schema, api: PythonApi, merged_names: Mapping[str, str]) -> Release:
    def retyped(type_: Type) -> Type:
        return rename(type_, lambda name: Ref(merged_names[name]))

    declarations = {}
    for name, declaration in schema.declarations.items():
        body = rename_body(declaration.body, lambda each: merged_names[each])
        declarations[merged_names[name]] = replace(declaration, name=merged_names[name], body=body)
    records = {}
    for feature, record in api.records.items():
        name = merged_names.get(record.subject.name, record.subject.name)
        records[feature] = replace(record, subject=record.subject._replace(name=name))
    methods = {
        name: replace(
            method,
            messages=tuple(merged_names[message] for message in method.messages),
            results={tag: retyped(type_) for tag, type_ in method.results.items()},
        )
        for name, method in api.methods.items()
    }
    roles = api.envelopes.roles if api.envelopes else {}
    return Release(
        api=api,
        schema=replace(schema, declarations=declarations),
        records=records,
        methods=methods,
        roles={role: merged_names[name] for role, name in roles.items()},
        own_names={merged: own for own, merged in merged_names.items()},
    )


def _inheriting(schema: Schema, name: str, base: str) -> Declaration:
    """Give an object a further base, and as optional fields those that only the base has."""
    shape, outer = schema.members(name), schema.members(base)
    if name == base or base in schema.ancestors(name) or name in schema.ancestors(base):
        return schema.declarations[name]
    optional = Object(tuple(replace(field, required=False) for field in outer.fields))
    body = replace(envelope.enclose(shape, optional), bases=(*shape.bases, base))
    return replace(schema.declarations[name], body=body)


def any_params(oldest_first: Sequence[Release]) -> dict[str, str]:
    """Return the class that some release's envelope gives all params, by kind of message."""
    return {
        kind: name
        for release in oldest_first
        for kind in ("request", "notification")
        if (name := release.carried(kind, "params"))
    }


def _enclosed(release: Release, params_bases: Mapping[str, str]) -> Release:
    """Add what the envelope says to the messages and params whose own types leave it out.

    On the wire every request has had an `id`, and params have always been able to hold `_meta`.
    """
    schema = release.schema
    declarations = dict(schema.declarations)
    for method in release.methods.values():
        for name in () if method.embedded else method.messages:
            if release.whole_name(name):
                declarations[name] = _inheriting(schema, name, release.roles[method.kind])
            params = schema.members(name).get("params")
            base = params_bases.get(method.kind)
            if params and base and base in schema.declarations:
                for arm in schema.arms(params.type):
                    if isinstance(arm, Ref):
                        declarations[arm.name] = _inheriting(schema, arm.name, base)
    return replace(release, schema=replace(schema, declarations=declarations))


def releases(oldest_first: Sequence[tuple[Schema, Records]]) -> list[Release]:
    """Prepare dated schemas, each with its deprecations, for merging."""
    apis = [build.of_revision(schema, records) for schema, records in oldest_first]
    # A schema with methods gets the envelope types that it lacks, but no twins of its messages.
    schemas = [
        envelope.envelopes(schema, ()).schema if api.methods else schema
        for (schema, _), api in zip(oldest_first, apis, strict=True)
    ]
    constants = {constant.name for schema in schemas for constant in schema.constants}
    merged_names = _merged_names(lineage(schemas), constants)
    found = [
        _renamed(schema, api, merged_names[schema.name])
        for schema, api in zip(schemas, apis, strict=True)
    ]
    params_bases = any_params(found)
    return [_enclosed(release, params_bases) for release in found]
