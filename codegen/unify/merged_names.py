"""Chooses the one name that each type has in the unified models, whatever a release calls it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

from codegen.align.lineage import Feature, Lineage, lineage
from codegen.api import names
from codegen.model.schema import Declaration, Field, Object, Schema, map_body
from codegen.model.types import Literal, Ref
from codegen.protocol import conventions, conversions, envelope
from codegen.protocol.methods import methods
from codegen.unify.fitting import with_literal

MergedNames = Mapping[str, Mapping[str, str]]
"""For each release, the merged name of each of its own declarations."""


def with_envelopes(schema: Schema) -> Schema:
    """A schema with methods gets the envelope types that it lacks, but no twins of messages."""
    return envelope.envelopes(schema, ()).schema if methods(schema) else schema


def _with_later_methods(schema: Schema, renames: Sequence[Sequence[str]]) -> Schema:
    """Give a schema's methods their newest names, so that their messages are seen to continue."""
    for _ in renames:
        table = methods(schema)
        found = next(((a, b) for a, b in renames if a in table and b not in table), None)
        if found is None:
            break
        declarations = dict(schema.declarations)
        for name in table[found[0]].messages:
            old, new = map(Literal, found)
            body = map_body(declarations[name].body, partial(with_literal, old=old, new=new))
            declarations[name] = replace(declarations[name], body=body)
        schema = replace(schema, declarations=declarations)
    return schema


def _with_later_keys(schemas: Sequence[Schema], renames: Sequence[Sequence[str]]) -> list[Schema]:
    """Give keys their newest names, so that the objects under them are seen to continue."""
    shapes = (schema.members(name) for schema in schemas for name in schema.declarations)
    keys = {member.path: member.name for shape in shapes for member in shape.fields}
    later = {earlier: path for earlier, path in renames if earlier in keys and path in keys}

    def newest(member: Field) -> Field:
        path = member.path
        for _ in later:
            path = later.get(path, path)
        return replace(member, name=keys[path])

    def respelt(declaration: Declaration) -> Declaration:
        if not isinstance(shape := declaration.body, Object):
            return declaration
        fields = tuple(map(newest, shape.fields))
        is_clear = len({each.name for each in fields}) == len(fields)
        return replace(declaration, body=replace(shape, fields=fields)) if is_clear else declaration

    return [
        replace(each, declarations={n: respelt(d) for n, d in each.declarations.items()})
        if later
        else each
        for each in schemas
    ]


def is_settled(schema: Schema) -> bool:
    """Tell whether a release is one of those among which the newest has the last word."""
    return conventions.is_mcp(schema) and schema.name <= conversions.NAMES_SETTLED_IN


def by_precedence(oldest_first: Sequence[Schema]) -> list[Schema]:
    """Sort releases so that the first decides what a name means, and in which order keys stand."""
    settled = [each for each in oldest_first if is_settled(each)]
    return [*reversed(settled), *(each for each in oldest_first if not is_settled(each))]


def _class_of(schema: Schema, name: str, features: Lineage) -> Feature | None:
    """Return the class that a name is in Python, also through an alias."""
    if name in conventions.MESSAGE_UNIONS or name in conventions.RESULT_UNIONS:
        return None
    target = schema.follow(Ref(name))
    return features.by_revision[schema.name][target.name] if isinstance(target, Ref) else None


def _free(name: str, release: str, taken: Collection[str]) -> str:
    while name in taken:
        name += f"_{names.module_name(release)}"
    return name


def merged_names(
    schemas: Sequence[Schema],
    renames: Sequence[Sequence[str]],
    of_extensions: Collection[str] = (),
) -> MergedNames:
    """Name each feature as its last release does, but let a name that was a class stay that class.

    A feature that cannot have any of its names gets a release's date after its last one.
    `renames` are pairs of an earlier and a later name, of a key or of a method. A name in
    `of_extensions` that comes back into the core is not the type that the core once had.
    """
    whole = [_with_later_methods(with_envelopes(each), renames) for each in schemas]
    features = lineage(_with_later_keys(whole, renames), never_resumed=of_extensions)
    first_use: dict[str, tuple[Schema, Feature | None]] = {}
    for schema in by_precedence(whole):
        for name in schema.declarations:
            first_use.setdefault(name, (schema, _class_of(schema, name, features)))
    owners = {
        name: features.by_revision[schema.name][name]
        for name, (schema, class_) in first_use.items()
        if class_
    }
    taken = {constant.name for schema in schemas for constant in schema.constants}
    chosen = {}
    for feature in sorted(features.features, key=lambda each: max(each.names), reverse=True):
        allowed = [n for n in feature.names.values() if owners.get(n, feature) == feature]
        if allowed:
            chosen[feature] = _free(allowed[-1], max(feature.names), taken)
        else:
            chosen[feature] = _free(feature.newest_name, min(feature.names), taken | owners.keys())
        taken.add(chosen[feature])
    found = {
        revision: {name: chosen[feature] for name, feature in own.items()}
        for revision, own in features.by_revision.items()
    }
    # An alias of one class would become a union, if a later release gave it another meaning.
    parted: dict[str, str] = {}
    for schema in whole:
        for name, merged in found[schema.name].items():
            first, class_ = first_use[name]
            is_same_feature = owners.get(name) == features.by_revision[schema.name][name]
            if is_same_feature and schema.name > first.name:
                if _class_of(schema, name, features) != class_:
                    later = parted.setdefault(merged, _free(merged, schema.name, taken))
                    found[schema.name][name] = later
    return found
