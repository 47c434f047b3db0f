"""Finds the questions about a release whose core has gained methods of an extension."""

from collections.abc import Iterator

from codegen.model.schema import Field
from codegen.model.types import references, union
from codegen.protocol.lifecycle import Subject
from codegen.unify.cases import Case, Kind, SchemaItem
from codegen.unify.releases import Release, module_of


def identifiers(release: Release) -> dict[str, str]:
    """Return the identifier of each extension that extends a release, by module."""
    apis = release.extensions.items()
    return {module: api.extension.identifier for module, api in apis if api.extension}


def _gained_methods(old: Release, new: Release, module: str) -> list[str]:
    return [n for n in old.extension_methods[module] if n in new.methods and n not in old.methods]


def cases(old: Release, new: Release) -> Iterator[Case]:
    """Ask whether an extension has joined the core, for each of its methods that the core gained."""
    for module, identifier in identifiers(old).items():
        for method in _gained_methods(old, new, module):
            items = SchemaItem(old, Subject(identifier)), SchemaItem(new, Subject(method))
            yield Case(Kind.JOINED, old, new, items)


def depends_on(case: Case, joined: Case) -> bool:
    """Tell whether a question is about something that `core-since` would account for."""
    by_identifier = {each: module for module, each in identifiers(joined.old).items()}
    extension = joined.old.extensions[by_identifier[joined.items[0].subject.name]]
    theirs = {*extension.methods, *(each.name for each in extension.schema.own())}
    names = (each.subject.name for each in case.items if each.release is joined.new)
    return any(joined.new.own_names.get(name, name) in theirs for name in names)


def _keys_for_the_core(release: Release, module: str) -> Iterator[Field]:
    """Yield the keys that an extension adds to objects of the core.

    A schema declares those in types that none of its messages holds, as Tasks does with `taskIds`.
    """
    schema, methods = release.schema, release.extension_methods[module].values()
    carried = union(type_ for each in methods for type_ in (each.message, each.result))
    held = schema.reach(references(carried))
    held |= {base for name in held for base in schema.ancestors(name)}
    for name in schema.declarations:
        shape = schema.members(name)
        if module_of(name) == module and name not in held and not shape.bases:
            yield from (each for each in shape.fields if not each.required)


def is_supplied_by_an_extension(case: Case) -> bool:
    """Tell whether a key that came is one which older peers already get for an extension."""
    old, new, item = case.old, case.new, case.items[0]
    if case.kind is not Kind.DROPPABLE or item.release is not new:
        return False
    modules = (m for m in old.extensions if m in new.joined or _gained_methods(old, new, m))
    return any(item.member in _keys_for_the_core(old, module) for module in modules)
