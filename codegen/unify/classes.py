"""Works out what holds for each unified class in every release: `unified/_classes.py`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from codegen.model.schema import Schema
from codegen.model.types import UNKNOWN, Array, Boolean, Literal, Map, Ref, String, Tuple, Type
from codegen.protocol import conversions
from codegen.protocol.lifecycle import Subject
from codegen.runtime.unified import mcp_rules
from codegen.runtime.unified.history import Function
from codegen.runtime.unified.tables import ANY_JSON, Class, Holds, HoldsTable
from codegen.unify import questions
from codegen.unify.cases import Kind
from codegen.unify.fitting import Version, classes_at, covers, leaves, map_values
from codegen.unify.releases import module_of
from codegen.unify.run import Unified

_Entry = TypeVar("_Entry")


@dataclass(frozen=True, slots=True)
class Naming:
    """The unified classes as Python has them, by their merged names."""

    names: Mapping[str, str]
    ancestors: Mapping[str, Sequence[str]]
    """The bases of each class and theirs, in the order in which Python looks at them."""

    def of(self, name: str) -> str:
        """Return what the tables call a class. One that overrides have removed keeps its name."""
        return self.names.get(name, name)

    def uninherited(
        self, entries: Mapping[str, Mapping[str, _Entry]], nothing: _Entry
    ) -> dict[str, dict[str, _Entry]]:
        """Keep of each class's entries those that its bases would not give it."""
        kept: dict[str, dict[str, _Entry]] = {}
        for name in sorted(entries, key=lambda each: len(self.ancestors.get(each, ()))):
            bases = [kept.get(base, {}) for base in reversed(self.ancestors.get(name, ()))]
            inherited = {key: entry for each in bases for key, entry in each.items()}
            wanted = dict.fromkeys(inherited, nothing) | dict(entries[name])
            kept[name] = {k: e for k, e in wanted.items() if e != inherited.get(k, nothing)}
        return kept


def span(having: Sequence[str], releases: Sequence[str]) -> dict[str, Any]:
    """Describe some of the releases so that a later release changes nothing."""
    without = [each for each in releases if having[0] < each < having[-1] and each not in having]
    return {
        **({"since": having[0]} if having[0] != releases[0] else {}),
        **({"until": having[-1]} if having[-1] != releases[-1] else {}),
        **({"without": without} if without else {}),
    }


def _is_any_json(schema: Schema, type_: Type) -> bool:
    return covers(Version(schema, type_), Version(schema, UNKNOWN))


def _holds(schema: Schema, type_: Type, naming: Naming) -> Holds | None:
    """Describe a field, unless the serializer can tell by itself whether its value is sound."""
    classes = [naming.of(name) for name in classes_at(schema, type_)]
    arms = schema.arms(type_)
    if classes and all(isinstance(arm, Ref) for arm in arms):
        return Holds("one", classes)
    if not classes and _is_any_json(schema, type_):
        return ANY_JSON
    match arms:
        case [Array(item, None, None)]:
            layout, inner = Holds("list"), schema.arms(item)
        case [Map(indexes) as arm] if all(index.pattern is None for index in indexes):
            if not classes and _is_any_json(schema, map_values(arm)):
                return ANY_JSON
            layout, inner = Holds("map"), schema.arms(map_values(arm))
        case _:
            nests = any(isinstance(each, Array | Map | Tuple) for each, _ in leaves(schema, type_))
            return Holds("mixed", classes) if classes or nests else None
    if inner in ([String()], [Boolean()]):
        return None
    if all(isinstance(each, Ref) for each in inner):
        return replace(layout, classes=classes)
    values = [each.value for each in inner if isinstance(each, Literal)]
    return replace(layout, values=values) if len(values) == len(inner) else Holds("mixed", classes)


def _instead(path: str) -> Callable[[Any], Any]:
    """Return MCP's own function itself, so that its module is imported and copied."""
    module, _, name = path.rpartition(".")
    return getattr(mcp_rules, name) if module == "._runtime.unified.mcp_rules" else Function(path)


def _objects(unified: Unified, naming: Naming) -> list[str]:
    schema = unified.guide.schema
    return sorted((name for name in schema.declarations if schema.object(name)), key=naming.of)


def holds(unified: Unified, naming: Naming) -> HoldsTable:
    """Return what the fields of each class hold, by the class's name in the tables."""
    schema, names = unified.guide.schema, _objects(unified, naming)
    every = {
        n: {f.name: _holds(schema, f.type, naming) for f in schema.members(n).fields} for n in names
    }
    own = naming.uninherited(every, None)

    def shortened(each: Holds | None) -> Holds | str:
        if each and each.layout == "one" and len(each.classes) == 1:
            return each.classes[0]
        return each or ANY_JSON

    return {
        naming.of(n): {k: shortened(each) for k, each in own[n].items()} for n in names if own[n]
    }


def classes(unified: Unified, naming: Naming) -> dict[str, Class]:
    """Return the entry of each class that has anything particular, by its name in the tables."""
    schema, decisions = unified.guide.schema, unified.decisions
    names = _objects(unified, naming)
    changes = {
        name: {
            f.name: unified.history.changes.get(Subject(name, f.name), [])
            for f in schema.members(name).fields
        }
        for name in names
    }
    own_changes = naming.uninherited(changes, [])
    lossless = {name for path in conversions.LOSSLESS for name in unified.paths.types(path)}
    open_arms = {c.things[0].subject.name: c for c in decisions.open if c.kind is Kind.ARM}
    found = {}
    for name in names:
        module = module_of(name)
        releases = [r.name for r in unified.guides if not module or module in r.extensions]
        instead = _instead(decisions.instead[name]) if name in decisions.instead else None
        entry = Class(
            **span(unified.guide.releases_of[Subject(name)], releases),
            instead=instead,
            is_lossless=name in lossless and bool(instead) and not isinstance(instead, Function),
            question=questions.in_a_sentence(open_arms[name]) if name in open_arms else None,
            changes=own_changes[name],
            moves=decisions.moves.get(name, ()),
        )
        if entry != Class():
            found[naming.of(name)] = entry
    return found
