"""Checks that each configured answer matches a question, and collects the open questions."""

import itertools
import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from codegen.errors import InputError, Problem
from codegen.model.spelling import spell as spell_type
from codegen.model.types import Literal
from codegen.model.values import accepts
from codegen.protocol.conversions import Answer, Verdict
from codegen.protocol.lifecycle import Subject
from codegen.runtime.unified.history import Change
from codegen.runtime.unified.reshaping import Reshape
from codegen.unify import extension_cases, reshapes
from codegen.unify.cases import Case, Kind, Neighbours, keys_with
from codegen.unify.fitting import classes_at
from codegen.unify.paths import Paths
from codegen.unify.releases import Release
from codegen.unify.respelling import History, disagreement, functions, values_of

_ANSWERED_BY = {
    Kind.REQUIRED: Verdict.FILL,
    Kind.DROPPABLE: Verdict.DROP,
    Kind.RETYPED: Verdict.REFIT,
    Kind.ARM: Verdict.INSTEAD,
}
"""For each question about one item, the answer that is not `refuse`."""
_MATCHES_NOTHING = {
    Verdict.SAME: "no release has {0} where the next one has {1} in its place",
    Verdict.RESHAPE: "no release of {0} has lost all keys in 'was' and gained all in 'now'",
    Verdict.SAME_VALUES: "no release has the first of these values in {0}, and the next the second",
    Verdict.FILL: "no release requires {0}",
    Verdict.REFIT: "no release changes the type of {0}",
    Verdict.DROP: "{0} is no optional key that some release lacks",
    Verdict.KEEP: "{0} is no optional key that some release lacks",
    Verdict.INSTEAD: "{0} is no type that some release lacks",
    Verdict.REFUSE: "no release differs from the next in {0}",
}

_Identity = tuple[Subject, Literal | None]


@dataclass(slots=True)
class Decisions:
    """What the answers say. Keys go by their newest names."""

    fills: dict[Subject, Answer] = field(default_factory=dict)
    refused: set[Subject] = field(default_factory=set)
    """The keys that may not be left out for a release which lacks them."""
    kept: set[Subject] = field(default_factory=set)
    """The keys that are also sent to the releases which do not declare them."""
    dropped: set[Subject] = field(default_factory=set)
    """The optional keys that are left out for a release which lacks them."""
    of_stand_ins: set[Subject] = field(default_factory=set)
    """The keys that a release lacks because another class takes the place of theirs."""
    instead: dict[str, str] = field(default_factory=dict)
    """The function that replaces a class."""
    reshapes: dict[str, list[Reshape]] = field(default_factory=dict)
    open: list[Case] = field(default_factory=list)


class _Judge:
    def __init__(
        self, releases: Sequence[Release], history: History, answers: Sequence[Answer]
    ) -> None:
        self.decisions = Decisions()
        self._releases, self._history, self._paths = releases, history, Paths(releases)
        self._answers, self._problems = answers, list(history.problems)
        self._unknown_names: list[Problem] = []
        """The names in `unrelated` that none of these releases has."""
        self._used = set(history.applied)
        self._moved: set[tuple[str, Subject]] = set()
        """Each key that moved, and each object on its way, with the release that moved it."""
        self._about: dict[Subject, list[Answer]] = {}
        self._unrelated: dict[_Identity, set[Answer]] = {}
        for answer in answers:
            if answer.verdict is Verdict.UNRELATED:
                for name in answer.names:
                    for each in self._items(name, answer):
                        self._unrelated.setdefault(each, set()).add(answer)
            elif answer.verdict not in (Verdict.SAME, Verdict.SAME_VALUES, Verdict.RESHAPE):
                for subject in self._subjects(answer.names[0]):
                    self._about.setdefault(subject, []).append(answer)

    def _subjects(self, path: str) -> list[Subject]:
        return [*self._paths.keys_anywhere(path), *map(Subject, self._paths.types(path))]

    def _items(self, name: str, answer: Answer) -> list[_Identity]:
        """Find the keys, methods and literal values that `unrelated` means by a name."""
        found: list[_Identity] = [(each, None) for each in self._paths.keys_anywhere(name)]
        identifiers = (extension_cases.identifiers(each).values() for each in self._releases)
        if any(name in each for each in (*identifiers, *(r.methods for r in self._releases))):
            found.append((Subject(name), None))
        for release in self._releases if not found and answer.span else ():
            for holder, value in values_of(release):
                owner = name.removesuffix(f".{value.value}")
                if name == str(value.value) or (owner != name and holder in self._subjects(owner)):
                    found.append((holder, value))
        renames = [each for each in self._history.applied if name in each.names]
        if answer.span and not found and not renames:
            message = f"no release has {name}{self._paths.hint(name)}"
            self._unknown_names.append(Problem(message, answer.span))
        for other in renames if answer.span else ():
            if other.verdict is Verdict.SAME and set(other.names) <= set(answer.names):
                self._problems.append(disagreement(answer, other, name))
        return found

    def _complain(self, answer: Answer, message: str) -> None:
        self._problems.append(Problem(message, answer.span))

    def cross(self, neighbours: Neighbours) -> list[Case]:
        """Decide what lies between two releases, and return the questions about single items."""
        for answer in self._answers:
            if answer not in self._history.applied:
                self._reshape(answer, neighbours)
        cases = list(self._left_after_reshapes(neighbours))
        for joined in extension_cases.cases(neighbours.old, neighbours.new):
            if not self._is_unrelated(joined):
                self.decisions.open.append(joined)
                cases = [case for case in cases if not extension_cases.depends_on(case, joined)]
        pairs = [case for case in cases if len(case.items) == 2 and not self._is_unrelated(case)]
        self.decisions.open += map(self._with_functions, pairs)
        # Whether a key may be dropped, filled or refitted depends on whether it has a successor.
        waiting = {
            key for case in pairs for each in case.items for key in (each.subject, *each.way)
        }
        for case in (each for each in pairs if each.kind is Kind.VALUES):
            waiting.update(keys_with(case.items[0]))
        return [c for c in cases if len(c.items) == 1 and c.items[0].subject not in waiting]

    def _left_after_reshapes(self, neighbours: Neighbours) -> Iterator[Case]:
        """Yield the questions that no reshape has answered."""
        moved = {key for release, key in self._moved if release == neighbours.new.name}
        for case in neighbours.cases():
            item = case.items[0]
            if moved.isdisjoint(each.subject for each in case.items):
                yield case
            elif case.kind in (Kind.REQUIRED, Kind.DROPPABLE):
                # A key has moved into a new object, or out of one, which may hold more than that.
                schema, other = item.release.schema, case.other_release(item).schema
                held = classes_at(schema, item.member.type)
                inside = {Subject(n, f.name) for n in held for f in schema.members(n).fields}
                is_lacking = other.members(item.subject.name).get(item.member.name) is None
                if is_lacking and inside & moved and inside - moved:
                    yield replace(case, kind=Kind.DROPPABLE)

    def _with_functions(self, case: Case) -> Case:
        name, known = case.items[0].subject.name, self.decisions.reshapes
        return replace(case, seen_by=reshapes.functions_that_see(name, known, self._releases))

    def _is_unrelated(self, case: Case) -> bool:
        went, came = (self._unrelated.get(item.identity, set()) for item in case.items)
        return not went.isdisjoint(came)

    def _reshape(self, answer: Answer, neighbours: Neighbours) -> None:
        for match in reshapes.matches(answer, neighbours, self._paths):
            self._used.add(answer)
            self._problems += match.problems
            self.decisions.reshapes.setdefault(match.name, []).append(match.reshape)
            self._moved |= {(neighbours.new.name, each) for each in match.keys}

    def _said(self, subject: Subject, *verdicts: Verdict) -> list[Answer]:
        """Return the answers about a subject. A user's win over MCP's own."""
        found = [each for each in self._about.get(subject, ()) if each.verdict in verdicts]
        return list(dict.fromkeys([each for each in found if each.span] or found))

    def _one(self, subject: Subject, *verdicts: Verdict) -> Answer | None:
        found = self._said(subject, *verdicts)
        for first, other in itertools.combinations(found, 2):
            if other.names == first.names:
                self._problems.append(disagreement(other, first, other.names[0]))
        # Of entries for a base and for its heir, the heir's is about fewer classes.
        self._used.update(found)
        return min(found, key=lambda each: len(self._subjects(each.names[0])), default=None)

    def decide(self, cases: Sequence[Case]) -> None:
        """Answer the questions about single items."""
        self.decisions.of_stand_ins = {c.items[0].subject for c in cases if c.has_stand_in}
        kinds: dict[Subject, set[Kind]] = {}
        for case in cases:
            kinds.setdefault(case.items[0].subject, set()).add(case.kind)
        for case in cases:
            subject, wanted = case.items[0].subject, _ANSWERED_BY[case.kind]
            # `refuse` may be meant for another question about the same key.
            unanswered = [k for k in kinds[subject] if not self._said(subject, _ANSWERED_BY[k])]
            is_contested = not unanswered or case.kind in unanswered
            others = [Verdict.KEEP] if case.kind is Kind.DROPPABLE else []
            others += [Verdict.REFUSE] if is_contested else []
            answer = self._one(subject, wanted, *others)
            if answer is None and extension_cases.is_supplied_by_an_extension(case):
                self.decisions.kept.add(subject)
            elif answer is None:
                self.decisions.open.append(case)
            elif case.kind is Kind.DROPPABLE:
                self._record_for_lacking_releases(subject, answer)
            elif answer.verdict is Verdict.REFIT:
                up, down = functions(answer)
                changes = self._history.changes.setdefault(subject, [])
                changes.append(Change(case.new.name, up=up, down=down, misfits_of=case.old.name))
                changes.sort(key=lambda each: each.since)
        for subject in self._about:
            self._apply(subject, kinds.get(subject, set()))

    def _apply(self, subject: Subject, asked: set[Kind]) -> None:
        """Apply the answers that hold whether or not anybody was asked."""
        having = [each for each in self._releases if subject.name in each.schema.declarations]
        if subject.field is None:
            is_lacking = Kind.ARM in asked or len(having) < len(self._releases)
            answer = self._one(subject, Verdict.INSTEAD, Verdict.REFUSE) if is_lacking else None
            if answer and answer.instead:
                self.decisions.instead[subject.name] = answer.instead
            return
        members = [each.schema.members(subject.name).get(subject.field) for each in having]
        if any(member and member.required for member in members):
            said = self._said(subject, Verdict.FILL, Verdict.REFUSE)
            if any(each.verdict is Verdict.FILL for each in said):
                if answer := self._one(subject, Verdict.FILL):
                    self.decisions.fills[subject] = answer
                    self._check_fill(subject, answer)
        if None in members and Kind.DROPPABLE not in asked:
            # If the key's type has changed too, `refuse` is the answer to that question.
            refusal = [] if asked else [Verdict.REFUSE]
            if answer := self._one(subject, Verdict.DROP, Verdict.KEEP, *refusal):
                self._record_for_lacking_releases(subject, answer)

    def _record_for_lacking_releases(self, subject: Subject, answer: Answer) -> None:
        by_verdict = {
            Verdict.DROP: self.decisions.dropped,
            Verdict.KEEP: self.decisions.kept,
            Verdict.REFUSE: self.decisions.refused,
        }
        by_verdict[answer.verdict].add(subject)

    def _check_fill(self, subject: Subject, answer: Answer) -> None:
        renamed = [each for each in self._history.changes.get(subject, ()) if each.values]
        for release in self._releases if answer.span and not renamed else ():
            member = release.schema.members(subject.name).get(str(subject.field))
            if member and member.required and subject in self._paths.keys(answer.names[0], release):
                if not accepts(release.schema, member.type, answer.fill) and answer.fill != {}:
                    wanted = f"{spell_type(release.schema, member.type)} in {release.name}"
                    given = json.dumps(answer.fill)
                    self._complain(
                        answer, f"{given} does not fit {answer.names[0]}: it is {wanted}"
                    )

    def problems(self, *, is_whole: bool) -> Iterator[Problem]:
        """Yield what is wrong with the answers. In a part of a package, one may match nothing."""
        waiting = {item.subject for case in self.decisions.open for item in case.items}
        yield from self._problems
        yield from self._unknown_names if is_whole else ()
        for answer in self._answers if is_whole else ():
            if answer.span and answer not in self._used and answer.verdict in _MATCHES_NOTHING:
                is_same = answer.verdict in (Verdict.SAME, Verdict.SAME_VALUES, Verdict.RESHAPE)
                if is_same or waiting.isdisjoint(self._subjects(answer.names[0])):
                    yield Problem(self._matches_nothing(answer), answer.span)

    def _matches_nothing(self, answer: Answer) -> str:
        methods = {name for each in self._releases for name in each.api.methods}
        for name in answer.names:
            if not self._subjects(name) and name not in methods:
                return f"this entry matches nothing: no release has {name}{self._paths.hint(name)}"
        return (
            f"this entry matches nothing: {_MATCHES_NOTHING[answer.verdict].format(*answer.names)}"
        )


def decide(
    releases: Sequence[Release],
    history: History,
    answers: Sequence[Answer],
    rewritten: Mapping[str, Collection[Subject]],
    free_form: Collection[str],
    *,
    is_whole: bool,
) -> Decisions:
    """Apply the answers to releases in the newest spelling. Raises `InputError` for a wrong one.

    `rewritten` has, for each release, the keys for whose other types MCP has a function.
    The keys of the classes in `free_form` are always kept.
    """
    judge, cases = _Judge(releases, history, answers), []
    for old, new in itertools.pairwise(releases):
        for case in judge.cross(Neighbours(old, new, history)):
            if case.kind is not Kind.RETYPED or case.items[0].subject not in rewritten[old.name]:
                cases.append(case)
    for first, last in itertools.combinations(range(len(releases)), 2):
        if between := releases[first + 1 : last]:
            cases += Neighbours(releases[first], releases[last], history).cases_after_a_gap(between)
    judge.decide(
        [
            c
            for c in cases
            if c.kind is not Kind.DROPPABLE or c.items[0].subject.name not in free_form
        ]
    )
    if problems := list(judge.problems(is_whole=is_whole)):
        raise InputError(*problems)
    return judge.decisions
