"""Proves an edit to a method with a whole message."""

from collections.abc import Sequence

from codegen.diff.changes import Witness
from codegen.diff.side import Side
from codegen.diff.witness.prover import Prover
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
