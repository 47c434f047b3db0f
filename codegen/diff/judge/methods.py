"""Compares two method tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codegen.diff.changes import Witness
from codegen.diff.judge.wire import Finding, change, sent_by
from codegen.diff.positions import Removal
from codegen.diff.side import Side
from codegen.diff.witness.prover import Prover
from codegen.model.types import union
from codegen.protocol import conventions
from codegen.protocol.methods import Method, response


def _witness(old: Side, new: Side, name: str, senders: Sequence[str]) -> Witness | None:
    """Find a message that a message union allows on one side only."""
    unions = [each for each, role in conventions.MESSAGE_UNIONS.items() if role.sender in senders]
    for own, other in ((old, new), (new, old)):
        if name in own.methods:
            method, prover = own.methods[name], Prover(own, other)
            values = own.sampler.least(method.message)
            if name in other.methods and method.embedded == other.methods[name].embedded:
                values = prover.agreeable(method.message, other.methods[name].message)
            for type_ in (*unions, *method.messages):
                for value in values:
                    if found := prover.confirm(type_, value):
                        return found
    return None


def _edits(before: Method | None, after: Method | None) -> Iterator[tuple[str, str, Sequence[str]]]:
    """Yield the rule and the message of each change to a method, and the senders it concerns."""
    method = before or after
    assert method is not None
    senders, described = method.senders, f"{' and '.join(method.senders)} {method.kind}"
    if after is None:
        yield "method-removed", f"{described} removed", senders
    elif before is None:
        yield "method-added", f"new {described}", senders
    else:
        for each in sorted(set(senders) - set(after.senders)):
            yield "sender-removed", f"{each}s no longer send it", [each]
        for each in sorted(set(after.senders) - set(senders)):
            yield "sender-added", f"{each}s may now send it", [each]
        if before.kind != after.kind:
            yield "method-kind-changed", f"was a {before.kind}, now a {after.kind}", senders
        if after.embedded and not before.embedded:
            yield "method-now-embedded", f"{described} now travels only inside a result", senders
        if before.embedded and not after.embedded:
            yield "method-no-longer-embedded", f"{described} now travels on its own", senders


def compare(old: Side, new: Side) -> Iterator[Finding]:
    """Yield the methods that came or went, or that travel differently."""
    for name in sorted(old.methods.keys() | new.methods.keys()):
        before, after = old.methods.get(name), new.methods.get(name)
        side, method = (old, before) if before else (new, new.methods[name])
        for rule, message, senders in _edits(before, after):
            sites = (s.site(m.messages[0]) if m else None for s, m in ((old, before), (new, after)))
            made = sent_by(change(rule, name, message, *sites), senders)
            proof = _witness(old, new, name, senders) if made.breaks else None
            made = replace(made, methods=(name,), types=method.messages, reach=1, witness=proof)
            removal = Removal(tuple(side.declarations[each].path for each in method.messages))
            subject = union([method.message, method.result, response(side.schema, method)])
            yield Finding(
                made, (removal,) * rule.endswith("-removed"), None if before and after else subject
            )
