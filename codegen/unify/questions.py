"""Puts the open questions into words, each with the entries that would answer it."""

import itertools
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codegen.errors import printable
from codegen.model.spelling import spell
from codegen.model.types import Union
from codegen.unify import entries
from codegen.unify.cases import Case, Kind
from codegen.unify.entries import Entry, names
from codegen.unify.fitting import leaves
from codegen.unify.likeness import similarity
from codegen.unify.releases import Release

# With more questions of one kind than this, they are asked together.
_FEW = 3
_WIDTH = 100


class _Wording(NamedTuple):
    """A kind of question, and what each of its two answers does."""

    question: str
    converting: str
    declining: str


_WORDING = {
    Kind.JOINED: _Wording(
        "Has the extension become part of the core?",
        "If it has, its classes also serve the core's methods, with no declaration. "
        "Add this line to the extension's entry:",
        "If the core's methods only have the same names, they get classes of their own:",
    ),
    Kind.KEYS: _Wording(
        "Does the new key replace the old one?",
        "If it does, handlers may use either name, and each peer gets its own:",
        "If it does not:",
    ),
    Kind.VALUES: _Wording(
        "Is the new value another spelling of the old one?",
        "If it is, handlers may give either, and each peer gets its own:",
        "If it is not:",
    ),
    Kind.METHODS: _Wording(
        "Is the new method the old one under another name?",
        "If it is, handlers may use either name, and each peer gets its own:",
        "If it is not:",
    ),
    Kind.REQUIRED: _Wording(
        "What should be sent if a handler leaves it out?",
        "Send a default to the peers that require the key. Put yours in place of the example:",
        "Raise ConversionError:",
    ),
    Kind.DROPPABLE: _Wording(
        "What should the peers get whose release lacks the key?",
        "Leave it out, if the message means the same without it. "
        "Write `keep` for `drop` to send it all the same:",
        "Raise ConversionError, if leaving it out would change the meaning:",
    ),
    Kind.RETYPED: _Wording(
        "What should happen to a value that the peer's release does not take?",
        "Convert it with your functions. `up` takes the old type, and `down` the new one:",
        "Raise ConversionError:",
    ),
    Kind.ARM: _Wording(
        "What should its peers get instead?",
        "The model that your function makes of it:",
        "Nothing. Raise ConversionError:",
    ),
}


def _parts(release: Release, case: Case) -> list[str]:
    """Spell all that is in the type of a key, with its aliases looked into."""
    name, key = case.items[0].subject
    member = release.schema.members(name).get(str(key))
    assert member is not None
    parts = [each for each, _ in leaves(release.schema, member.type) if not isinstance(each, Union)]
    return [spell(release.schema, each) for each in (member.type, *parts)]


def _change_of_type(case: Case) -> str:
    (was, *before), (now, *after) = _parts(case.old, case), _parts(case.new, case)
    if was != now:
        return f"was {was}, and is now {now}"
    lost = " | ".join(each for each in before if each not in after)
    gained = " | ".join(each for each in after if each not in before)
    changes = [f"no longer takes {lost}"] if lost else []
    changes += [f"now takes {gained}"] if gained else []
    return f"holds {now}, which {' and '.join(changes) or 'has changed'}"


def _statement(case: Case) -> str:
    item, name = case.items[0], names(case)[0]
    having, other = item.release.name, case.other_release(item)
    match case.kind:
        case Kind.REQUIRED if other.schema.members(item.subject.name).get(item.member.name):
            return f"{name} is required in {having}, and optional in {other.name}."
        case Kind.REQUIRED:
            return (
                f"{name} is required in {having}. It is dropped for {other.name}, which lacks it."
            )
        case Kind.DROPPABLE:
            return f"{having} has the key {name}, and {other.name} does not."
        case Kind.RETYPED:
            return f"{name} {_change_of_type(case)}."
        case Kind.ARM if item.subject.name in other.schema.declarations:
            return f"{other.name} does not take {name} everywhere that {having} does."
        case Kind.ARM:
            return f"{other.name} has no {name}."
        case _:
            return f"{name} went, and {names(case)[1]} came."


def in_a_sentence(case: Case) -> str:
    """Say that a question is open, for the error of a conversion that depends on it."""
    both = entries.converting(case), entries.declining([case])
    first, second = (", ".join(each.assignments()) for each in both)
    return f"a question is open: answer it with `{first}` or `{second}` in {entries.CONVERSIONS}"


def _likeliest(cases: Sequence[Case]) -> list[Case]:
    """Keep for each item that went the one that came with the most similar name."""
    found: list[Case] = []
    for case in sorted(cases, key=lambda each: similarity(*names(each)), reverse=True):
        if all(set(names(case)).isdisjoint(names(other)) for other in found):
            found.append(case)
    return found


def _choice(explanation: str, offered: Sequence[Entry]) -> Iterator[str]:
    yield from textwrap.wrap(explanation, _WIDTH, initial_indent="  ", subsequent_indent="  ")
    yield from (f"    {line}" for entry in offered for line in entry.lines())


def _block(head: Sequence[str], cases: Sequence[Case], offered: Sequence[Entry]) -> Iterator[str]:
    """Yield a question, the `offered` entries that convert, and the one that declines."""
    kind = cases[0].kind
    yield from ("", *head)
    explanation = _WORDING[kind].converting
    if functions := dict.fromkeys(each for case in cases for each in case.seen_by):
        warning = f"{', '.join(functions)} will then get the new name, so update those functions"
        explanation = f"{explanation.removesuffix(':')}. {warning}:"
    yield from _choice(explanation, offered)
    reshapings = map(entries.reshaping, cases) if kind is Kind.KEYS else ()
    if wholes := {str(each.keys["type"]): each for each in reshapings if each}:
        explanation = "If several keys became others, convert a dict of them with your functions:"
        yield from _choice(explanation, list(wholes.values()))
    yield from _choice(_WORDING[kind].declining, [entries.declining(cases)])


def _of_optional_keys(cases: Sequence[Case]) -> Iterator[str]:
    """Ask about all keys in one question. Each is listed with the release that has it."""
    remarks = {names(case)[0]: f"only in {case.items[0].release.name}" for case in cases}
    question = _WORDING[Kind.DROPPABLE].question
    head = [
        f"{len(remarks)} keys are in only one of the two releases. {question}",
        "Divide the keys among the entries. For a key that was renamed, write `same = [OLD, NEW]`.",
    ]
    return _block(head, cases, [entries.for_all("drop", cases, remarks)])


def _of_extensions(cases: Sequence[Case]) -> Iterator[str]:
    """Ask one question for each extension, however many of its methods came."""
    for identifier, group in itertools.groupby(cases, key=lambda case: names(case)[0]):
        own = list(group)
        methods = ", ".join(names(case)[1] for case in own)
        head = [
            f"{own[0].new.name} has methods of the extension {identifier}: {methods}.",
            _WORDING[Kind.JOINED].question,
        ]
        yield from _block(head, own, [entries.converting(own[0])])


def _of_one_kind(kind: Kind, cases: Sequence[Case]) -> Iterator[str]:
    question = _WORDING[kind].question
    if kind is Kind.JOINED:
        yield from _of_extensions(cases)
    elif kind is Kind.DROPPABLE and len(cases) > 1:
        yield from _of_optional_keys(cases)
    elif len(cases) <= _FEW:
        for case in cases:
            yield from _block(
                [f"{_statement(case)} {question}"], [case], [entries.converting(case)]
            )
    else:
        head = [*map(_statement, cases), f"{question} Answer for each. The last entry takes many."]
        likely = _likeliest(cases) if len(cases[0].items) == 2 else cases
        yield from _block(head, cases, [entries.converting(case) for case in likely])


def distinct(cases: Sequence[Case]) -> list[Case]:
    """Keep each question once, at the type that declares its key."""

    def is_asked_of_a_base(case: Case) -> bool:
        bases = [each.release.schema.ancestors(each.subject.name) for each in case.items]
        for subjects in itertools.product(*bases) if case.items[0].subject.field else ():
            keys = (each.subject.field for each in case.items)
            if (case.new.name, case.kind, tuple(zip(subjects, keys, strict=True))) in asked:
                return True
        return False

    asked = {(c.new.name, c.kind, tuple(each.subject for each in c.items)) for c in cases}
    own = (case for case in cases if not is_asked_of_a_base(case))
    return list({(case.new.name, case.kind, names(case)): case for case in own}.values())


def _count(cases: Sequence[Case]) -> str:
    extensions = {names(case)[0] for case in cases if case.kind is Kind.JOINED}
    count = sum(case.kind not in (Kind.JOINED, Kind.DROPPABLE) for case in cases)
    count += len(extensions) + any(case.kind is Kind.DROPPABLE for case in cases)
    return "1 open question" if count == 1 else f"{count} open questions"


def listing(open_cases: Sequence[Case]) -> str:
    """Return the text that asks all open questions."""
    lines: list[str] = []
    cases = distinct(open_cases)
    for new, old in sorted({(case.new.name, case.old.name) for case in cases}):
        own = [case for case in cases if (case.new.name, case.old.name) == (new, old)]
        lines += ["", f"From {old} to {new}: {_count(own)}."]
        for kind in Kind:
            lines += _of_one_kind(kind, [case for case in own if case.kind is kind])
    lines += ["", "Paste one entry for each into the configuration, and run generate again."]
    return "".join(f"{printable(line)}\n" for line in lines[1:])
