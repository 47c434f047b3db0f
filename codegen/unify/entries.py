"""Writes the entries of the configuration that would answer a question, as TOML."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from codegen.samples.sampler import Sampler
from codegen.unify.cases import Case, Kind, SchemaItem
from codegen.unify.paths import spell
from codegen.unify.respelling import needs_functions

CONVERSIONS = "[[tool.mcp-typegen.conversions]]"
_LONGEST_LINE = 96


@dataclass(frozen=True, slots=True)
class Entry:
    """One table of the configuration."""

    keys: Mapping[str, object]
    comments: Sequence[str] = ()
    header: str = CONVERSIONS
    remarks: Mapping[str, str] = field(default_factory=dict)
    """A comment for each name in a list."""

    def assignments(self) -> list[str]:
        """Return each key with its value, on one line."""
        return [f"{key} = {_toml(value)}" for key, value in self.keys.items()]

    def lines(self) -> list[str]:
        """Return the lines to paste. A long list gets a line for each name."""
        lines = [self.header]
        for (key, value), line in zip(self.keys.items(), self.assignments(), strict=True):
            if isinstance(value, list) and (self.remarks or len(line) > _LONGEST_LINE):
                lines += [f"{key} = [", *map(self._item, value), "]"]
            else:
                lines.append(line)
        return [*lines, *(f"# {each}" for each in self.comments)]

    def _item(self, name: str) -> str:
        remark = f"  # {self.remarks[name]}" if name in self.remarks else ""
        return f"    {_toml(name)},{remark}"


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    # TOML has no surrogate pairs, so a character is written as itself or as one escape.
    text = json.dumps("" if value is None else value, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in text)


def _name(item: SchemaItem, case: Case) -> str:
    if case.kind in (Kind.JOINED, Kind.METHODS):
        return item.subject.name
    path = spell(item.release, item.subject)
    if case.kind is Kind.DROPPABLE:
        # A class may lose a key that the base, which declares it, still has.
        other = case.other_release(item).schema
        if any(f.path == path for name in other.declarations for f in other.members(name).fields):
            path = spell(item.release, item.subject, at_its_owner=False)
    return f"{path}.{item.value.value}" if item.value else path


def names(case: Case) -> tuple[str, ...]:
    """Return what the entries call the items that a question is about."""
    return tuple(_name(item, case) for item in case.items)


def _function(path: str, ending: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", path.rpartition(".")[2], flags=re.ASCII)
    return f"..rules.{words.lower().lstrip('_0123456789') or 'value'}_{ending}"


def _functions(path: str) -> dict[str, str]:
    return {"up": _function(path, "up"), "down": _function(path, "down")}


def _for_two_keys(case: Case) -> Entry:
    (went, came), paths = case.items, list(names(case))
    functions = _functions(paths[1])
    if needs_functions(case.old, went.subject, case.new, came.subject):
        return Entry({"same": paths, **functions})
    comments = ["If the value changes too, as from seconds to milliseconds, name two functions:"]
    return Entry({"same": paths}, [*comments, *Entry(functions).assignments()])


def converting(case: Case) -> Entry:
    """Return the entry that lets conversion go on."""
    item, path = case.items[0], names(case)[0]
    match case.kind:
        case Kind.JOINED:
            header = f"[tool.mcp-typegen.extensions.{_toml(path)}]"
            return Entry({"core-since": case.new.name}, header=header)
        case Kind.KEYS:
            return _for_two_keys(case)
        case Kind.VALUES:
            values = [each.value.value for each in case.items if each.value]
            return Entry({"type": spell(item.release, item.subject), "same-values": values})
        case Kind.METHODS:
            return Entry({"same": list(names(case))})
        case Kind.REQUIRED:
            samples = Sampler(item.release.schema).least(item.member.type)
            example = next(iter(samples), None)
            return Entry({"key": path, "fill": example})
        case Kind.DROPPABLE:
            return Entry({"drop": path})
        case Kind.RETYPED:
            return Entry({"key": path, **_functions(path)})
        case Kind.ARM:
            return Entry({"type": path, "instead": _function(path, "instead")})


def for_all(key: str, cases: Sequence[Case], remarks: Mapping[str, str] | None = None) -> Entry:
    """Return the one entry that lists the names of some questions under a key."""
    listed = list(dict.fromkeys(name for case in cases for name in names(case)))
    return Entry({key: listed if len(listed) > 1 else listed[0]}, remarks=remarks or {})


def declining(cases: Sequence[Case]) -> Entry:
    """Return the one entry that says no to some questions of a kind."""
    return for_all("unrelated" if len(cases[0].items) == 2 else "refuse", cases)


def reshaping(case: Case) -> Entry | None:
    """Return the entry by which all the keys that a class gained replace all that it lost."""
    name = case.items[0].subject.name
    before, after = (each.schema.members(name) for each in (case.old, case.new))
    was = [case.old.own_key(name, f.name) for f in before.fields if not after.get(f.name)]
    now = [case.new.own_key(name, f.name) for f in after.fields if not before.get(f.name)]
    if not was or not now or len(was) + len(now) == 2:
        return None
    path = spell(case.new, case.items[0].subject._replace(field=None))
    return Entry({"type": path, "was": was, "now": now, **_functions(path)})
