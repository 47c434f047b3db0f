"""Applies the answers `same` and `same-values`, so that all releases spell a thing alike.

Each release gets the newest spelling. What that changes is recorded for conversion to undo.
"""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from codegen.api.dispatch import kind_of
from codegen.errors import Problem
from codegen.model.schema import Field, Object, Schema
from codegen.model.types import UNKNOWN, Literal, Type
from codegen.protocol.contract import contract
from codegen.protocol.conversions import Answer, Verdict
from codegen.protocol.lifecycle import Subject
from codegen.runtime.unified.history import Change, Function
from codegen.unify.fitting import literals_at, with_literal
from codegen.unify.paths import Paths
from codegen.unify.releases import Release


@dataclass(slots=True)
class History:
    """How the releases have changed spellings. Keys and methods go by their newest names."""

    changes: dict[Subject, list[Change]] = field(default_factory=dict)
    earlier_values: list[tuple[Subject, Literal, Literal]] = field(default_factory=list)
    """Each alias or key that lists a renamed literal, with the earlier and the later value."""
    method_names: dict[str, dict[str, str]] = field(default_factory=dict)
    """A method's earlier names, each under the last release that has that name."""
    applied: set[Answer] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)


def functions(answer: Answer) -> tuple[Function | None, Function | None]:
    """Return an answer's `up` and `down`."""
    if answer.up is None or answer.down is None:
        return None, None
    return Function(answer.up), Function(answer.down)


def disagreement(answer: Answer, other: Answer, subject: str) -> Problem:
    """Report that two entries say different things about one subject."""
    where = f"the one on line {other.span.line}" if other.span else "one of MCP's own"
    return Problem(f"this entry and {where} disagree about {subject}", answer.span)


def with_fields(
    schema: Schema, subjects: Sequence[Subject], change: Callable[[Field], Field]
) -> Schema:
    """Change those of some keys that a schema has."""
    declarations = dict(schema.declarations)
    for name, key in subjects:
        if name in declarations and isinstance(body := declarations[name].body, Object):
            fields = tuple(change(each) if each.name == key else each for each in body.fields)
            declarations[name] = replace(declarations[name], body=replace(body, fields=fields))
    return replace(schema, declarations=declarations)


def with_value(schema: Schema, subject: Subject, old: Literal, new: Type) -> Schema:
    """Replace a literal in an alias, or in the type of a key."""
    if subject.field is not None:
        return with_fields(
            schema, [subject], lambda each: replace(each, type=with_literal(each.type, old, new))
        )
    declaration = schema.declarations.get(subject.name)
    if declaration is None or isinstance(declaration.body, Object):
        return schema
    changed = replace(declaration, body=with_literal(declaration.body, old, new))
    return replace(schema, declarations={**schema.declarations, subject.name: changed})


def values_of(release: Release) -> dict[tuple[Subject, Literal], list[Subject]]:
    """Find each literal, by the alias or key that lists it, with the keys that can have it."""
    found: dict[tuple[Subject, Literal], list[Subject]] = {}
    for name in release.schema.declarations:
        for member in release.schema.members(name).fields:
            for value, alias in literals_at(release.schema, member.type).items():
                key = Subject(name, member.name)
                found.setdefault((Subject(alias) if alias else key, value), []).append(key)
    return found


def _kinds(release: Release, subject: Subject) -> set[str] | None:
    member = release.schema.members(subject.name).get(subject.field or "")
    arms = release.schema.arms(member.type) if member else [UNKNOWN]
    return None if UNKNOWN in arms else {kind_of(arm) for arm in arms}


def needs_functions(old: Release, before: Subject, new: Release, after: Subject) -> bool:
    """Tell whether no value fits both of two keys."""
    earlier, later = _kinds(old, before), _kinds(new, after)
    return bool(earlier and later and earlier.isdisjoint(later))


def check_kinds(
    answer: Answer, old: Release, before: Subject, new: Release, after: Subject
) -> Iterator[Problem]:
    """Refuse to take two keys for one if no value fits both, unless functions convert it."""
    if answer.up is None and needs_functions(old, before, new, after):
        sides = _kinds(old, before), _kinds(new, after)
        kinds = [" or ".join(sorted(each or ())) for each in sides]
        what = f"{answer.names[0]} holds {kinds[0]}, and {answer.names[1]} holds {kinds[1]}"
        yield Problem(f"the types do not fit: {what}; give 'up' and 'down'", answer.span)


class _Respeller:
    """Goes through the pairs of neighbours, oldest first."""

    def __init__(self, releases: Sequence[Release], answers: Sequence[Answer]) -> None:
        self.releases, self.history = list(releases), History()
        self._answers, self._paths = answers, Paths(releases)

    def cross(self, position: int) -> None:
        """Apply what the release at a position has renamed."""
        old, new = self.releases[position - 1 : position + 1]
        renamed: dict[object, Answer] = {}
        for answer in self._answers:
            if answer.verdict is Verdict.SAME:
                # With functions, both keys stay: the answer reshapes their object.
                keys = [] if answer.up else self._keys(answer, old, new)
                found: list[tuple[Subject | str, Subject | str]] = [*keys]
                for ends in [*found, *self._method(answer, old, new)]:
                    other = next(filter(None, map(renamed.get, ends)), answer)
                    if other != answer:
                        self.history.problems.append(disagreement(answer, other, answer.names[0]))
                    elif ends[0] not in renamed:
                        renamed |= dict.fromkeys(ends, answer)
                        self._rename(position, *ends, answer)
        self._follow_codes(position)
        for answer in self._answers:
            if answer.verdict is Verdict.SAME_VALUES:
                self._same_values(position, answer)

    def _keys(self, answer: Answer, old: Release, new: Release) -> list[tuple[Subject, Subject]]:
        """Find the classes in which one key went and the other came."""
        went, came = self._paths.keys(answer.names[0], old), self._paths.keys(answer.names[1], new)
        found = [
            (before, after)
            for before, after in itertools.product(went, came)
            if before.name == after.name
            and not new.schema.members(after.name).get(before.field or "")
            and not old.schema.members(before.name).get(after.field or "")
        ]
        if not found:
            return []
        self.history.problems += check_kinds(answer, old, found[0][0], new, found[0][1])
        # An heir that ends here would otherwise have the key under both names.
        ended = [each for each in went if each.name not in new.schema.declarations]
        return found + [(each, each._replace(field=found[0][1].field)) for each in ended]

    def _method(self, answer: Answer, old: Release, new: Release) -> list[tuple[str, str]]:
        before, after = answer.names
        if before not in old.methods.keys() - new.methods:
            return []
        if after not in new.methods.keys() - old.methods:
            return []
        if answer.up or old.methods[before].kind != new.methods[after].kind:
            reason = "only two requests or two notifications can be the same, with no functions"
            self.history.problems.append(Problem(reason, answer.span))
        return [(before, after)]

    def _rename(
        self, position: int, before: Subject | str, after: Subject | str, answer: Answer
    ) -> None:
        self.history.applied.add(answer)
        if isinstance(before, Subject) and isinstance(after, Subject):
            self._rename_key(position, before, after)
        else:
            self._rename_method(position, *answer.names)

    def _rename_key(self, position: int, before: Subject, after: Subject) -> None:
        change = Change(self.releases[position].name, before.field)
        self.history.changes[after] = [*self.history.changes.pop(before, ()), change]
        values = self.history.earlier_values
        values[:] = [(after if each == before else each, a, b) for each, a, b in values]
        for at, release in enumerate(self.releases[:position]):
            schema = with_fields(release.schema, [before], partial(replace, name=after.field))
            own_keys = {**release.own_keys, after: release.own_key(before.name, str(before.field))}
            own_keys.pop(before, None)
            self.releases[at] = replace(release, schema=schema, own_keys=own_keys)

    def _rename_method(self, position: int, before: str, after: str) -> None:
        names, last = self.history.method_names, self.releases[position - 1]
        names[after] = {**names.pop(before, {}), last.name: before}
        for name in last.methods[before].messages:
            key = Subject(name, "method")
            self._rename_value(position, key, [key], Literal(before), Literal(after))
        for at, release in enumerate(self.releases[:position]):
            table = dict(release.methods)
            if before in table:
                table[after] = replace(table.pop(before), name=after)
            self.releases[at] = replace(release, methods=table)

    def _same_values(self, position: int, answer: Answer) -> None:
        old, new = self.releases[position - 1 : position + 1]
        before, after = map(Literal, answer.values)
        earlier, later = values_of(old), values_of(new)
        holders = [Subject(name) for name in self._paths.types(answer.names[0])]
        holders += [each for r in (old, new) for each in self._paths.keys(answer.names[0], r)]
        for holder in dict.fromkeys(holders):
            went = (holder, before) in earlier and (holder, before) not in later
            if went and (holder, after) in later and (holder, after) not in earlier:
                self.history.applied.add(answer)
                keys = dict.fromkeys([*earlier[holder, before], *later[holder, after]])
                self._rename_value(position, holder, list(keys), before, after)

    def _follow_codes(self, position: int) -> None:
        """An error code that a constant names follows that constant, with no question."""
        old, new = self.releases[position - 1 : position + 1]
        earlier, later = (_codes(each) for each in (old, new))
        moved = {
            code: later[name] for name, code in earlier.items() if later.get(name, code) != code
        }
        error = new.carried("error", "error")
        if not moved or error is None:
            return
        keys = self._paths.keys_anywhere(f"{error}.code")
        for key in keys:
            self.history.changes.setdefault(key, []).append(Change(new.name, values=moved))
        for at, release in enumerate(self.releases[:position]):
            retyped = partial(_with_moved_code, moved)
            self.releases[at] = replace(release, schema=with_fields(release.schema, keys, retyped))

    def _rename_value(
        self, position: int, holder: Subject, keys: Sequence[Subject], old: Literal, new: Literal
    ) -> None:
        change = Change(self.releases[position].name, values={old.value: new.value})
        for key in keys:
            self.history.changes.setdefault(key, []).append(change)
        self.history.earlier_values.append((holder, old, new))
        for at, release in enumerate(self.releases[:position]):
            schema = with_value(release.schema, holder, old, new)
            methods = {
                name: replace(method, results=_retagged(method.results, old, new))
                for name, method in release.methods.items()
            }
            self.releases[at] = replace(release, schema=schema, methods=methods)


def _retagged(results: Mapping[str, Type], old: Literal, new: Literal) -> dict[str, Type]:
    return {str(new.value) if tag == old.value else tag: each for tag, each in results.items()}


def _codes(release: Release) -> Mapping[str, int]:
    return contract(release.api.schema).error_codes.constants


def _with_moved_code(moved: Mapping[int, int], member: Field) -> Field:
    match member.type:
        case Literal(int() as code) if code in moved:
            return replace(member, type=Literal(moved[code]))
    return member


def respell(
    oldest_first: Sequence[Release], answers: Sequence[Answer]
) -> tuple[list[Release], History]:
    """Return the releases in the newest spelling, and how each differs from it."""
    respeller = _Respeller(oldest_first, answers)
    for position in range(1, len(oldest_first)):
        respeller.cross(position)
    return respeller.releases, respeller.history
