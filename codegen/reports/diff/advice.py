"""Says what each side does about changes that no feature of a pinned release describes."""

from collections.abc import Iterator, Sequence

from codegen.diff.changes import Change, Report, Scope, Severity
from codegen.diff.edits import contract, fields, methods, types
from codegen.diff.edits.lifecycle import Deprecated
from codegen.diff.judge.wording import as_written
from codegen.diff.side import Side, answerers
from codegen.model.spelling import spell
from codegen.model.types import Ref, Union, references
from codegen.reports.diff import obligations, outline
from codegen.reports.diff.outline import Item
from codegen.reports.phrases import Code, Phrase, joined, listed, names

_REMOVALS = fields.FieldRemoved | types.ArmRemoved | types.VariantRemoved | types.ValueRemoved
_ADDITIONS = fields.FieldAdded | types.ArmAdded | types.VariantAdded | types.ValueAdded

_Task = tuple[str, Phrase]
"""The start of a sentence, and one of the things that it goes on to list."""


class Advisor:
    """Gives the advice of one report."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._old = Side("old", report.old, methods=report.old_methods)
        self._new = Side("new", report.new, methods=report.new_methods)
        self._deprecated_methods = outline.deprecated_methods(report)

    def for_side(self, items: Sequence[Item], side: str) -> Phrase:
        """Return the sentences that tell one side's author what to do. There may be none."""
        changes = [item.change for item in items]
        demands = obligations.of(self._report, changes, side)
        things: dict[str, list[Phrase]] = {}
        for item in items:
            for start, thing in self._tasks(item, side, has_demands=bool(demands)):
                things.setdefault(start, []).append(thing)
        sentences = [*demands, *((f"{start} ", *listed(each)) for start, each in things.items())]
        return joined(((*sentence, ".") for sentence in sentences), " ")

    def _tasks(self, item: Item, side: str, *, has_demands: bool) -> Iterator[_Task]:
        change, edit = item.change, item.change.edit
        is_broken = f"{side}s" in change.harm.peers
        if isinstance(edit, Deprecated) and outline.is_deprecation(change):
            yield from self._deprecation(change, edit)
        elif isinstance(edit, contract.RuleAdded):
            if side in change.roles:
                yield f"For {change.path} there is a", (change.message,)
        elif change.scope is not Scope.WIRE:
            return
        elif isinstance(edit, methods.MethodEdit):
            yield from self._method(item, edit, side)
        elif obligations.demanded_field(change):
            if is_broken and not has_demands:
                yield "Send", (Code(change.path),)
            elif not is_broken and side in change.roles:
                yield "Read", (Code(change.path),)
        elif isinstance(edit, _REMOVALS):
            start = "Stop sending" if is_broken else "Stop expecting"
            yield from ((start, thing) for thing in _things(self._old, change))
        elif isinstance(edit, _ADDITIONS):
            start = "Handle" if is_broken else "You may use"
            yield from ((start, thing) for thing in _things(self._new, change))
        elif isinstance(edit, methods.ErrorAdded):
            yield "These error codes are new:", (Code(str(edit.code)),)
        elif isinstance(edit, methods.ErrorRemoved):
            yield "These error codes are gone:", (Code(str(edit.code)),)
        elif side in change.roles and change.severity is Severity.REVIEW:
            yield "Review", (Code(change.path),)
        elif side in change.roles:
            yield "Adapt", (Code(change.path), f" ({change.message})")

    def _method(self, item: Item, edit: methods.MethodEdit, side: str) -> Iterator[_Task]:
        name = (Code(item.change.path),)
        match edit:
            case methods.MethodRemoved() if item.provider:
                yield f"Use the extension {item.provider} for", name
            case methods.MethodRemoved(method):
                yield "Stop sending" if side in method.senders else "Stop expecting", name
            case methods.SenderRemoved(_, sender):
                yield "Stop sending" if side == sender else "Stop expecting", name
            case methods.MethodAdded() if item.moved_from:
                yield f"Use the core in place of the extension {item.moved_from} for", name
            case methods.MethodAdded(method):
                if side in answerers(method):
                    yield "Handle", name
                elif side in method.senders:
                    yield "You may send", name
            case methods.SenderAdded(_, sender):
                yield "You may send" if side == sender else "Handle", name
            case methods.MethodNowEmbedded(method):
                where = " only inside the result of ", *names(self._carriers(method.name))
                yield "Send" if side in method.senders else "Expect", (*name, *where)
            case _:
                yield "Adapt", (*name, f" ({item.change.message})")

    def _carriers(self, embedded: str) -> list[str]:
        """Return the requests whose results can hold an embedded one."""
        table, schema = self._report.new_methods, self._report.new
        messages = set(table[embedded].messages)
        found = [
            name
            for name, method in table.items()
            if not method.embedded and messages & schema.reach(references(method.result))
        ]
        return found or ["another request"]

    def _deprecation(self, change: Change, edit: Deprecated) -> Iterator[_Task]:
        """Name what is deprecated, unless it is a mere part of a deprecated method."""
        method = outline.announced_method(self._report, change)
        if method or not outline.serves(change, self._deprecated_methods):
            values = ", ".join(map(repr, edit.record.values))
            name = method or (f"{change.path} = {values}" if values else change.path)
            removal = edit.record.earliest_removal
            start = f"By {removal}, stop using" if removal else "Plan to stop using"
            yield start, (Code(name),)


def _things(side: Side, change: Change) -> Iterator[Phrase]:
    """Name the field, or the union's arms, that only one side has."""
    edit = change.edit
    if not isinstance(edit, types.TypeEdit):
        yield (Code(change.path),)
        return
    whole, own = (edit.old, edit.lost) if side.label == "old" else (edit.new, edit.gained)
    arms = as_written(side, whole, own)
    for arm in arms.arms if isinstance(arms, Union) else [arms]:
        spelt = spell(side.schema, arm)
        yield (Code(spelt if isinstance(arm, Ref) else f"{change.path} = {spelt}"),)
