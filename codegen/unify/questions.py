"""Puts the open questions into words, each with the entries that would answer it."""

import difflib
import itertools
import json
import re
from collections.abc import Iterator, Sequence

from codegen.errors import printable
from codegen.model.spelling import spell as spell_type
from codegen.samples.sampler import Sampler
from codegen.unify.cases import Case, Kind, Thing
from codegen.unify.paths import spell
from codegen.unify.respelling import needs_functions

_HEADER = "[[tool.mcp-typegen.conversions]]"
# With more questions of one kind than this, one entry is offered for them all.
_FEW = 3


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps("" if value is None else value)


def _entry(**keys: object) -> list[str]:
    return [f"{key.replace('_', '-')} = {_toml(value)}" for key, value in keys.items()]


def _name(thing: Thing, kind: Kind) -> str:
    if kind is Kind.METHODS:
        return thing.subject.name
    path = spell(thing.release, thing.subject)
    return f"{path}.{thing.value.value}" if thing.value else path


def _names(case: Case) -> tuple[str, ...]:
    return tuple(_name(thing, case.kind) for thing in case.things)


def _function(path: str, ending: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", path.rpartition(".")[2], flags=re.ASCII)
    return f"..rules.{words.lower().lstrip('_0123456789')}_{ending}"


def _type(case: Case, side: str) -> str:
    release, (name, key) = getattr(case, side), case.things[0].subject
    member = release.schema.members(name).get(key)
    return spell_type(release.schema, member.type)


def _statement(case: Case) -> str:
    name, release = _names(case)[0], case.things[0].release
    other = case.old if release is case.new else case.new
    match case.kind:
        case Kind.REQUIRED:
            return f"{name} is required in {release.name}, and not in {other.name}."
        case Kind.DROPPABLE:
            return f"{name} is in the params of a request, and {other.name} lacks it."
        case Kind.RETYPED:
            return f"{name} was {_type(case, 'old')}, and is now {_type(case, 'new')}."
        case Kind.ARM:
            return f"{name} is an arm of a union, and {other.name} lacks it there."
        case _:
            return f"{name} went, and {_names(case)[1]} came."


def _first_answer(case: Case) -> list[str]:
    """Return the entry that lets conversion go on."""
    thing, came, names = case.things[0], case.things[-1], _names(case)
    functions = {"up": _function(names[-1], "up"), "down": _function(names[-1], "down")}
    match case.kind:
        case Kind.KEYS if needs_functions(case.old, thing.subject, case.new, came.subject):
            return _entry(same=names, **functions)
        case Kind.KEYS:
            lines = [f"# {line}" for line in _entry(**functions)]
            return [*_entry(same=names), "# If the value changes too:", *lines]
        case Kind.VALUES:
            values = [each.value.value for each in case.things if each.value]
            return _entry(type=spell(thing.release, thing.subject), same_values=values)
        case Kind.METHODS:
            return _entry(same=names)
        case Kind.REQUIRED:
            member = thing.release.schema.members(thing.subject.name).get(str(thing.subject.field))
            assert member is not None
            samples = Sampler(thing.release.schema).least(member.type)
            return _entry(key=names[0], fill=next(iter(samples), None))
        case Kind.DROPPABLE:
            return _entry(drop=names[0])
        case Kind.RETYPED:
            return _entry(key=names[0], **functions)
        case Kind.ARM:
            return _entry(type=names[0], instead=_function(names[0], "instead"))


def _second_answer(cases: Sequence[Case]) -> list[str]:
    """Return the one entry that says no to all of some cases of a kind."""
    names = list(dict.fromkeys(name for case in cases for name in _names(case)))
    key = "unrelated" if len(cases[0].things) == 2 else "refuse"
    if len(names) <= _FEW:
        return _entry(**{key: names if len(names) > 1 else names[0]})
    return [f"{key} = [", *(f"    {_toml(name)}," for name in names), "]"]


def in_a_sentence(case: Case) -> str:
    """Say that a question is open, for the error of a conversion that depends on it."""
    first = ", ".join(line for line in _first_answer(case) if not line.startswith("#"))
    entries = f"`{first}` or `{_second_answer([case])[0]}`"
    return f"a question is open: answer it with {entries} in {_HEADER}"


def _likeliest(cases: Sequence[Case]) -> list[Case]:
    """Keep for each thing that went the one that came with the most similar name."""

    def likeness(case: Case) -> float:
        went, came = _names(case)
        return difflib.SequenceMatcher(None, went, came).ratio()

    found: list[Case] = []
    for case in sorted(cases, key=likeness, reverse=True):
        if all(set(_names(case)).isdisjoint(_names(other)) for other in found):
            found.append(case)
    return found


def _block(question: Sequence[str], *entries: list[str]) -> Iterator[str]:
    yield ""
    yield from question
    for position, entry in enumerate(entries):
        yield from ["  or"] if position == len(entries) - 1 else []
        yield from (f"    {line}" for line in (_HEADER, *entry))


def _of_one_kind(kind: Kind, cases: Sequence[Case]) -> Iterator[str]:
    if len(cases) <= _FEW:
        for case in cases:
            question = f"{_statement(case)} {kind.value}"
            yield from _block([question], _first_answer(case), _second_answer([case]))
        return
    heading = f"{kind.value} Answer for each, or for all that remain in the last entry."
    statements = [f"  {_statement(case)}" for case in cases]
    firsts = [_first_answer(each) for each in (_likeliest(cases) if cases[0].things[1:] else cases)]
    if kind is Kind.DROPPABLE:
        firsts = [[line.replace("refuse", "drop", 1) for line in _second_answer(cases)]]
    yield from _block([heading, *statements], *firsts, _second_answer(cases))


def distinct(cases: Sequence[Case]) -> list[Case]:
    """Keep each question once, at the type that declares its key."""

    def is_asked_of_a_base(case: Case) -> bool:
        bases = [each.release.schema.ancestors(each.subject.name) for each in case.things]
        for subjects in itertools.product(*bases) if case.things[0].subject.field else ():
            keys = (each.subject.field for each in case.things)
            if (case.new.name, case.kind, tuple(zip(subjects, keys, strict=True))) in asked:
                return True
        return False

    asked = {(c.new.name, c.kind, tuple(each.subject for each in c.things)) for c in cases}
    own = (case for case in cases if not is_asked_of_a_base(case))
    return list({(case.new.name, case.kind, _names(case)): case for case in own}.values())


def listing(open_cases: Sequence[Case]) -> str:
    """Return the text that asks all open questions."""
    lines: list[str] = []
    cases = distinct(open_cases)
    for new in sorted({case.new.name for case in cases}):
        own = [case for case in cases if case.new.name == new]
        count = "1 open question" if len(own) == 1 else f"{len(own)} open questions"
        lines += ["", f"From {own[0].old.name} to {new}: {count}."]
        for kind in Kind:
            lines += _of_one_kind(kind, [case for case in own if case.kind is kind])
    lines += ["", "Paste one entry for each into the configuration, and run generate again."]
    return "".join(f"{printable(line)}\n" for line in lines[1:])
