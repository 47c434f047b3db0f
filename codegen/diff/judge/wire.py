"""Turns differences into changes: each edit once, with its verdict and its reach."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from codegen.diff.changes import Change, Site
from codegen.diff.judge.rules import READERS, SENDERS, rules
from codegen.diff.positions import Difference, Pair, Removal
from codegen.diff.side import Side
from codegen.diff.witness import prover
from codegen.model.types import Ref, Type
from codegen.protocol import conventions

_Edits = dict[tuple[str, str, str], list[Difference]]


@dataclass(frozen=True, slots=True)
class Finding:
    """A change, with what later stages need to know about it."""

    change: Change
    removals: tuple[Removal, ...] = ()
    subject: Type | None = None
    """The type that came or went with it. Types that only it needs are folded under it."""


def change(
    rule: str, path: str, message: str, old: Site | None = None, new: Site | None = None
) -> Change:
    """Make a change with its rule's verdict."""
    record = rules()[rule]
    return Change(
        rule, path, record.scope, record.severity, message, record.breaks, old=old, new=new
    )


def sent_by(made: Change, writers: Iterable[str]) -> Change:
    """Say who breaks, given the sides that write the changed value."""
    sides = set(writers)
    readers = {each for each in conventions.SENDERS if sides - {each}}
    who = {f"old {each}s" for each in sides if SENDERS in made.breaks}
    who |= {f"old {each}s" for each in readers if READERS in made.breaks}
    return replace(made, who=tuple(sorted(who or {b.replace("-", " ") for b in made.breaks})))


def _usage(new: Side, start: Pair) -> set[tuple[str, str]]:
    """Return the methods that carry a pair, each with the side that writes it.

    Two different declarations meet only where their parents put them together.
    """
    found: set[tuple[str, str]] = set()
    pairs, seen = [start], {start}
    for pair in pairs:
        if pair.method is not None:
            senders = new.methods[pair.method].senders
            found |= {(pair.method, each) for each in conventions.SENDERS if senders != (each,)}
        elif isinstance(pair.new, Ref) and (pair.old == pair.new or not pair.parents):
            found |= new.usage.get(pair.new.name, set())
        else:
            fresh = {parent.pair for parent in pair.parents} - seen
            seen |= fresh
            pairs += fresh
    return found


def _merge(old: Side, new: Side, occurrences: Sequence[Difference]) -> Finding:
    def is_origin(found: Difference) -> bool:
        return (
            found.at.path.rpartition(".")[0] == found.at.pair.path
            or found.at.path == found.at.pair.path
        )

    path = occurrences[0].at.path
    occurrences = sorted(occurrences, key=lambda each: (each.at.path != path, not is_origin(each)))
    first = occurrences[0]
    made = change(first.rule, first.at.path, first.message, first.at.site(old), first.at.site(new))
    if first.rule == "field-renamed" and first.proofs:
        made = replace(made, breaks=(READERS, SENDERS))
    usage = {use for found in occurrences for use in _usage(new, found.at.pair)}
    if made.breaks:
        # A method that is new has no old peers to break.
        usage = {use for use in usage if use[0] in old.methods} or usage
    methods = tuple(sorted({method for method, _ in usage}))
    names = [d.name for found in occurrences if (d := new.declaration(found.at.pair.new))]
    types = new.containing(names)
    made = replace(
        sent_by(made, (writer for _, writer in usage)),
        methods=methods,
        types=types,
        reach=len(methods) or len(new.methods) * (conventions.ANY_MESSAGE in types),
        details=first.details,
        witness=prover.find(old, new, occurrences) if made.breaks else None,
    )
    return Finding(made, first.removals, first.subject)


def _join_repeated_arms(old: Side, new: Side, edits: _Edits) -> None:
    """File under a union's edit the heirs of its arms that an intersection with it makes."""
    origins = {(key[0], first.subject): key for key, (first, *_) in edits.items()}
    for key, (first, *_) in list(edits.items()):
        if key[0].startswith(("arm-", "variant-")) and isinstance(first.subject, Ref):
            schema = (old if key[0].endswith("-removed") else new).schema
            above = (origins.get((key[0], Ref(b))) for b in schema.ancestors(first.subject.name))
            origin = next((each for each in above if each in edits), None)
            if origin and schema.declarations[first.subject.name].inline:
                edits[origin] += edits.pop(key)


def from_differences(old: Side, new: Side, differences: Iterable[Difference]) -> list[Finding]:
    """Merge the places where one edit shows."""
    edits: _Edits = {}
    for found in differences:
        edits.setdefault((found.rule, found.at.path, found.message), []).append(found)
    _join_repeated_arms(old, new, edits)
    return [_merge(old, new, occurrences) for occurrences in edits.values()]
