"""Finds what a release has taken into its core from an extension, as `core-since` says.

The unified classes stay in the extension's module. So the steps that follow treat such a release
as its remaining core, plus a version of the extension that needs no declaration.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from codegen.align.alignment import align_views
from codegen.align.view import WireView
from codegen.api import names
from codegen.errors import InputError, Problem
from codegen.model.schema import Schema, map_body
from codegen.model.types import Ref, Type, Union, references, union
from codegen.protocol import extensions
from codegen.protocol.extensions import Entry, Extension
from codegen.protocol.methods import Method, methods


@dataclass(frozen=True, slots=True)
class Joined:
    """An extension whose methods and types are in a release's core."""

    identifier: str
    module: str
    methods: frozenset[str]
    names: Mapping[str, str]
    """The extension's name for each declaration of the core that is the extension's."""


def _without_arms(type_: Type, removed: Collection[str]) -> Type:
    """Take some declarations out of a union, unless nothing would be left."""
    if not isinstance(type_, Union):
        return type_
    kept = [arm for arm in type_.arms if not (isinstance(arm, Ref) and arm.name in removed)]
    return union(kept) if kept else type_


def _with_fewer_arms(schema: Schema, removed: Collection[str]) -> Schema:
    declarations = {
        name: each
        if name in removed
        else replace(each, body=map_body(each.body, lambda t: _without_arms(t, removed)))
        for name, each in schema.declarations.items()
    }
    return replace(schema, declarations=declarations)


def remaining_core(schema: Schema, joined: Sequence[Joined]) -> Schema:
    """Return a release's schema without all that has come from extensions."""
    moved = {name for each in joined for name in each.names}
    if not moved:
        return schema
    declarations = _with_fewer_arms(schema, moved).declarations
    return replace(schema, declarations={n: d for n, d in declarations.items() if n not in moved})


def _needed_by(schema: Schema, roots: Iterable[str]) -> set[str]:
    """Return some declarations, with all that they hold or extend."""
    found, pending = set[str](), set(roots)
    while pending:
        found |= schema.reach(pending)
        pending = {base for name in found for base in schema.ancestors(name)} - found
    return found


def _carried(table: Iterable[Method]) -> Iterator[str]:
    for method in table:
        yield from method.messages
        yield from references(method.result)


def _counterparts(written: Schema, extension: Extension, core: Schema) -> dict[str, str]:
    """Return the extension's name for each declaration of the core that continues one of its."""
    of_core = methods(core)
    roots: list[dict[str, Type]] = [{}, {}]
    for name, results in extension.results.items():
        for tag in results.keys() & (of_core[name].results if name in of_core else ()):
            roots[0][f"{name}.{tag}"] = results[tag]
            roots[1][f"{name}.{tag}"] = of_core[name].results[tag]
    views = WireView(written, extension.methods, roots[0]), WireView(core, of_core, roots[1])
    own = {each.name for each in written.own()}
    successors = align_views(*views).successors
    return {after: before for before, after in successors.items() if before in own}


def _joined(entry: Entry, written: Schema, last_core: Schema, core: Schema) -> Joined:
    """Compare an extension, as it was on the last release before `core-since`, with a later one."""
    whole = extensions.with_core(written, last_core)
    extension, table = extensions.bind(entry, whole, last_core), methods(core)
    moved_methods = frozenset(extension.methods.keys() & table.keys())
    found = _counterparts(whole, extension, core)
    found = {name: own for name, own in found.items() if name not in last_core.declarations}
    supplied = {tag for results in extension.results.values() for tag in results}
    results = (t for each in table.values() for tag, t in each.results.items() if tag in supplied)
    at_the_top = {*_carried(table[name] for name in moved_methods), *references(union(results))}
    at_the_top -= last_core.declarations.keys()

    # The core cannot import from an extension's module, so it keeps all that it still uses.
    rest = _with_fewer_arms(core, at_the_top)
    others = (each for name, each in table.items() if name not in moved_methods)
    used = {*_carried(others), *(n for n in core.declarations if n in last_core.declarations)}
    staying = _needed_by(rest, used - at_the_top)
    if stuck := sorted(at_the_top & staying):
        reason = (
            f"{entry.identifier} cannot serve the core of {core.name}: "
            f"other types of the core hold or extend {', '.join(stuck)}"
        )
        raise InputError(Problem(reason, entry.places.get("core-since")))
    moving = (found.keys() | at_the_top) - staying
    taken = {each.name for each in written.own()}
    for name in core.declarations:
        if name not in staying and not moving.isdisjoint(_needed_by(rest, [name])):
            suffix = f"_{names.module_name(str(entry.core_since))}" if name in taken else ""
            found.setdefault(name, name + suffix)
    module = names.module_name(written.name)
    moved = {name: own for name, own in found.items() if name not in staying}
    return Joined(entry.identifier, module, moved_methods, moved)


def joined_extensions(
    oldest_first: Sequence[tuple[Schema, Sequence[tuple[Entry, Schema]]]],
) -> dict[str, list[Joined]]:
    """Return the extensions that are in each release's core.

    Each release is given with its extensions. Raises `InputError` for a wrong `core-since`.
    """
    found: dict[str, list[Joined]] = {}
    last_seen: dict[str, tuple[Entry, Schema, Schema]] = {}
    confirmed: set[str] = set()
    for core, own in oldest_first:
        found[core.name] = []
        for entry, written, last_core in last_seen.values():
            if entry.is_in_the_core_of(core.name):
                joined = _joined(entry, written, last_core, core)
                if not joined.names and entry.identifier not in confirmed:
                    reason = f"{core.name} has no method and no type of {entry.identifier}"
                    raise InputError(Problem(reason, entry.places.get("core-since")))
                confirmed.add(entry.identifier)
                found[core.name].append(joined)
        last_seen |= {entry.identifier: (entry, written, core) for entry, written in own}
    return found
