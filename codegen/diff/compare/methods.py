"""Compares two method tables."""

from collections.abc import Iterator

from codegen.diff.edits import methods as edits
from codegen.diff.edits.methods import MethodEdit
from codegen.diff.side import Side
from codegen.protocol.methods import Method


def compare(old: Side, new: Side) -> Iterator[MethodEdit]:
    """Yield the methods that came, went or travel differently."""
    for name in sorted(old.methods.keys() | new.methods.keys()):
        if name not in new.methods:
            yield edits.MethodRemoved(old.methods[name])
        elif name not in old.methods:
            yield edits.MethodAdded(new.methods[name])
        else:
            yield from _kept(old.methods[name], new.methods[name])


def _kept(before: Method, after: Method) -> Iterator[MethodEdit]:
    for sender in sorted(set(before.senders) - set(after.senders)):
        yield edits.SenderRemoved(before, sender)
    for sender in sorted(set(after.senders) - set(before.senders)):
        yield edits.SenderAdded(after, sender)
    if before.kind != after.kind:
        yield edits.MethodKindChanged(before, after)
    if after.embedded and not before.embedded:
        yield edits.MethodNowEmbedded(before)
    if before.embedded and not after.embedded:
        yield edits.MethodNoLongerEmbedded(before)
