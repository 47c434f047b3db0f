"""Proves an edit to a method with a whole message, or a whole result."""

import json
from collections.abc import Sequence

from codegen.diff.changes import Witness
from codegen.diff.side import Side
from codegen.diff.witness.prover import Prover
from codegen.model.values import accepts
from codegen.protocol import conventions


def of_method(old: Side, new: Side, name: str, senders: Sequence[str]) -> Witness | None:
    """Find a message that a message union allows on one side only."""
    unions = [each for each, role in conventions.MESSAGE_UNIONS.items() if role.sender in senders]
    for own, other in ((old, new), (new, old)):
        if name not in own.methods:
            continue
        method, prover = own.methods[name], Prover(own, other)
        if name in other.methods and method.embedded == other.methods[name].embedded:
            values = prover.agreeable(method.message, other.methods[name].message)
        else:
            values = own.sampler.least(method.message)
        for type_ in (*unions, *method.messages):
            for value in values:
                if found := prover.confirm(type_, value):
                    return found
    return None


def of_result(old: Side, new: Side, name: str) -> Witness | None:
    """Find a result that one side refuses. No type spans both results, so it names the parser."""
    for own, other in ((old, new), (new, old)):
        theirs = other.methods[name].result
        for arm in own.arms(own.methods[name].result):
            for value in own.sampler.refused(arm, other.sampler, other.arms(theirs)):
                if not accepts(other.schema, theirs, value, lenient=True):
                    return Witness(f"parse_result({json.dumps(name)})", value, own.label)
    return None
