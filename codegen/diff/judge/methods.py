"""Judges the edits to the method table."""

from dataclasses import replace
from typing import assert_never

from codegen.diff.changes import Reach, Site
from codegen.diff.edits import methods as edits
from codegen.diff.edits.methods import MethodEdit
from codegen.diff.judge.findings import Finding, Removal, change, proved, sent_by
from codegen.diff.side import Side
from codegen.diff.witness import messages
from codegen.protocol.methods import Method


def judge(old: Side, new: Side, edit: MethodEdit, *, witnesses: bool) -> Finding:
    """Give an edit to a method its verdict."""
    method = edit.old if isinstance(edit, edits.MethodKindChanged) else edit.method
    senders = (
        (edit.sender,)
        if isinstance(edit, edits.SenderAdded | edits.SenderRemoved)
        else method.senders
    )
    rule, message = _describe(edit, method)
    sites = _site(old, method.name), _site(new, method.name)
    made = sent_by(change(rule, method.name, message, *sites, edit=edit), senders)
    made = replace(made, reach=Reach((method.name,), method.messages, 1))
    if made.harm.breaks and witnesses:
        made = proved(made, messages.of_method(old, new, method.name, senders))

    if isinstance(edit, edits.MethodAdded):
        return Finding(made, brought=new.types_of(method))
    if not isinstance(edit, edits.MethodRemoved | edits.SenderRemoved):
        return Finding(made)
    removal = Removal(tuple(old.declarations[name].path for name in method.messages))
    if isinstance(edit, edits.SenderRemoved):
        return Finding(made, (removal,))
    return Finding(made, (removal,), took=old.types_of(method))


def _describe(edit: MethodEdit, method: Method) -> tuple[str, str]:
    """Return an edit's rule and message."""
    what = f"{' and '.join(method.senders)} {method.kind}"
    match edit:
        case edits.MethodAdded():
            return "method-added", f"new {what}"
        case edits.MethodRemoved():
            return "method-removed", f"{what} removed"
        case edits.SenderAdded():
            return "sender-added", f"{edit.sender}s may now send it"
        case edits.SenderRemoved():
            return "sender-removed", f"{edit.sender}s no longer send it"
        case edits.MethodKindChanged():
            return "method-kind-changed", f"was a {edit.old.kind}, now a {edit.new.kind}"
        case edits.MethodNowEmbedded():
            return "method-now-embedded", f"{what} now travels only inside a result"
        case edits.MethodNoLongerEmbedded():
            return "method-no-longer-embedded", f"{what} now travels on its own"
        case _:
            assert_never(edit)


def _site(side: Side, name: str) -> Site | None:
    return side.site(side.methods[name].messages[0]) if name in side.methods else None
