"""Compares two method tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codegen.diff.changes import Witness
from codegen.diff.findings import Finding, change, sent_by
from codegen.diff.positions import Removal
from codegen.diff.side import Side
from codegen.diff.witness import Prover
from codegen.model.types import Ref, union
from codegen.protocol import conventions
from codegen.protocol.methods import Method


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


def _types(side: Side, method: Method) -> list[Ref]:
    stems = (name.removesuffix(conventions.MESSAGE_SUFFIXES["request"]) for name in method.messages)
    return [Ref(n) for s in stems if (n := s + conventions.RESPONSE_SUFFIX) in side.declarations]


def compare(old: Side, new: Side) -> Iterator[Finding]:
    """Yield the methods that came or went, or that travel differently."""
    for name in sorted(old.methods.keys() | new.methods.keys()):
        before, after = old.methods.get(name), new.methods.get(name)
        edits: list[tuple[str, str, Sequence[str]]] = []
        if before and after:
            gone = sorted(set(before.senders) - set(after.senders))
            edits += [("sender-removed", f"{each}s no longer send it", [each]) for each in gone]
            fresh = sorted(set(after.senders) - set(before.senders))
            edits += [("sender-added", f"{each}s may now send it", [each]) for each in fresh]
            if before.kind != after.kind:
                edits.append(
                    (
                        "method-kind-changed",
                        f"was a {before.kind}, now a {after.kind}",
                        before.senders,
                    )
                )
            if after.embedded and not before.embedded:
                edits.append(
                    (
                        "method-now-embedded",
                        "no longer a request of its own; it travels inside a result",
                        before.senders,
                    )
                )
            if before.embedded and not after.embedded:
                edits.append(
                    (
                        "method-no-longer-embedded",
                        "now a request of its own, not part of a result",
                        before.senders,
                    )
                )
        side, method = (old, before) if before else (new, after)
        assert method is not None
        described = f"{' and '.join(method.senders)} {method.kind}"
        if not after:
            edits.append(("method-removed", f"{described} removed", method.senders))
        if not before:
            edits.append(("method-added", f"new {described}", method.senders))
        for rule, message, senders in edits:
            sites = (s.site(m.messages[0]) if m else None for s, m in ((old, before), (new, after)))
            made = sent_by(change(rule, name, message, *sites), senders)
            proof = _witness(old, new, name, senders) if made.breaks else None
            made = replace(made, methods=(name,), types=method.messages, reach=1, witness=proof)
            removal = Removal(tuple(side.declarations[each].path for each in method.messages))
            subject = union([method.message, method.result, *_types(side, method)])
            yield Finding(
                made, (removal,) * rule.endswith("-removed"), None if before and after else subject
            )
