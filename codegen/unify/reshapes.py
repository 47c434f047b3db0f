"""Finds the classes that an answer reshapes: `was` and `now`, `same` with functions, or a move."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from codegen.errors import Problem
from codegen.model.schema import Schema
from codegen.model.types import references, union
from codegen.protocol.conversions import Answer, Verdict
from codegen.protocol.lifecycle import Subject
from codegen.runtime.unified.reshaping import Reshape, keys_of_chain
from codegen.unify.cases import Neighbours
from codegen.unify.paths import Paths
from codegen.unify.releases import Release
from codegen.unify.respelling import check_kinds, functions


class Match(NamedTuple):
    """A class to which an answer applies between two releases."""

    name: str
    reshape: Reshape
    keys: Sequence[Subject]
    """The keys that the answer accounts for, so that nothing else is asked about them."""
    problems: Sequence[Problem] = ()


def matches(answer: Answer, neighbours: Neighbours, paths: Paths) -> Iterator[Match]:
    """Yield each class that an answer reshapes between two releases."""
    if answer.verdict is Verdict.RESHAPE:
        yield from _of_several_keys(answer, neighbours, paths)
    elif answer.verdict is Verdict.SAME:
        yield from _of_one_key(answer, neighbours, paths)


def _of_one_key(answer: Answer, neighbours: Neighbours, paths: Paths) -> Iterator[Match]:
    old, new = neighbours.old, neighbours.new
    went, came = paths.keys(answer.names[0], old), paths.keys(answer.names[1], new)
    for name in new.schema.declarations if went and came else ():
        for source, before, goal, after in neighbours.shifts(name):
            if before in went and after in came:
                was, now = ({".".join(path): list(path)} for path in (source, goal))
                yield Match(
                    name,
                    Reshape(new.name, was, now, *functions(answer), on_values=True),
                    [before, after, Subject(name, source[0]), Subject(name, goal[0])],
                    list(check_kinds(answer, old, before, new, after)),
                )


def _of_several_keys(answer: Answer, neighbours: Neighbours, paths: Paths) -> Iterator[Match]:
    old, new = neighbours.old, neighbours.new
    forms: list[dict[str, dict[str, list[str]]]] = [{}, {}]
    for form, keys, having, lacking in zip(
        forms, (answer.was, answer.now), (old, new), (new, old), strict=True
    ):
        for key in keys:
            for name, newest in paths.keys(f"{answer.names[0]}.{key}", having):
                if lacking.schema.object(name) and not lacking.schema.members(name).get(
                    str(newest)
                ):
                    form.setdefault(name, {})[key] = [str(newest)]
    for name, was in forms[0].items():
        now = forms[1].get(name, {})
        if (len(was), len(now)) == (len(answer.was), len(answer.now)):
            subjects = [Subject(name, path[0]) for path in (*was.values(), *now.values())]
            yield Match(name, Reshape(new.name, was, now, *functions(answer)), subjects)


def functions_that_see(
    name: str, reshapes: Mapping[str, Sequence[Reshape]], releases: Sequence[Release]
) -> tuple[str, ...]:
    """Return the functions whose JSON can hold an object of a class."""
    found: list[str] = []
    for holder, own in reshapes.items():
        for reshape, schema in itertools.product(own, (each.schema for each in releases)):
            fields = map(schema.members(holder).get, keys_of_chain([reshape]))
            if name in schema.reach(references(union(each.type for each in fields if each))):
                found += [each.path for each in (reshape.up, reshape.down) if each]
    return tuple(dict.fromkeys(found))


def chains(
    merged: Schema, reshapes: Mapping[str, Sequence[Reshape]]
) -> dict[str, list[list[Reshape]]]:
    """Group each class's reshapes by the keys that they share. An heir has those of its bases."""
    found: dict[str, list[list[Reshape]]] = {}
    for name in merged.declarations if reshapes else ():
        own: list[Reshape] = []
        for holder in (name, *merged.ancestors(name)):
            own += [each for each in reshapes.get(holder, ()) if each not in own]
        for reshape in sorted(own, key=lambda each: each.since):
            groups, keys = found.setdefault(name, []), keys_of_chain([reshape])
            joined = [chain for chain in groups if keys & keys_of_chain(chain)]
            groups[:] = [chain for chain in groups if chain not in joined]
            earlier = sorted((each for chain in joined for each in chain), key=lambda r: r.since)
            groups.append([*earlier, reshape])
    return found
