"""Judges the rules of the prose that came or went."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, assert_never

from codegen.diff.changes import Cause, Change, Reach
from codegen.diff.edits import contract as edits
from codegen.diff.edits.contract import ContractEdit, ContractRule
from codegen.diff.judge.findings import change, sent_by
from codegen.diff.side import Side, answerers
from codegen.protocol import conventions
from codegen.protocol.prose_rules import ProseRule


class _Description(NamedTuple):
    """A rule of the prose, as the diff reports it when it is new."""

    rule_id: str
    path: str
    demand: str
    bound: Sequence[str]
    """The sides that have to keep it."""


def _describe(rule: ContractRule, side: Side) -> _Description:
    """Describe a rule of one side."""
    requests = (m for m in side.methods.values() if m.kind == "request" and not m.embedded)
    responders = sorted({each for request in requests for each in answerers(request)})
    match rule:
        case edits.RetiredCode(code, replacement):
            demand = f"the error {replacement} is sent in place of {code}"
            return _Description("error-code-retired", str(code), demand, responders)
        case edits.ReservedCodes(first, last):
            demand = "only the specification may define these error codes"
            return _Description("error-codes-reserved", f"{first}..{last}", demand, responders)
        case edits.MandatoryMethod(method):
            receivers = answerers(side.methods[method])
            demand = f"{' and '.join(f'{each}s' for each in receivers)} must implement it"
            return _Description("method-now-mandatory", method, demand, receivers)
        case edits.NeedsSubscription(method, key):
            demand = f"it is sent only to a client that asks for {key} in {conventions.LISTEN}"
            senders = side.methods[method].senders
            return _Description("subscription-required", method, demand, senders)
        case edits.DeprecatedTransport(name):
            demand = "this transport is deprecated"
            return _Description("deprecated", name, demand, conventions.SENDERS)
        case ProseRule():
            return _Description("prose-rule-added", rule.path, rule.demand, rule.sides)
        case _:
            assert_never(rule)


def judge(old: Side, new: Side, edit: ContractEdit) -> Change:
    """Give an edit to the rules its verdict."""
    is_added = isinstance(edit, edits.RuleAdded)
    rule_id, path, demand, bound = _describe(edit.rule, new if is_added else old)
    sites = (
        side.site(side.methods[path].messages[0]) if path in side.methods else None
        for side in (old, new)
    )
    if is_added:
        made = sent_by(change(rule_id, path, f"new rule: {demand}", *sites, edit=edit), bound)
    else:
        made = change("prose-rule-removed", path, f"no longer a rule: {demand}", *sites, edit=edit)
    if path in new.methods:
        made = replace(made, reach=Reach((path,), new.methods[path].messages, 1))
    if isinstance(edit.rule, edits.RetiredCode):
        # One side sends the new code, and the other has to know it.
        return replace(made, roles=conventions.SENDERS)
    return replace(made, roles=made.roles or tuple(bound)) if is_added else made


def fold_new_methods(changes: Sequence[Change]) -> list[Change]:
    """Fold a new method under the rule that makes it mandatory, so it is not called compatible."""
    mandatory = {
        Cause("method-added", each.path): each.as_cause
        for each in changes
        if isinstance(each.edit, edits.RuleAdded)
        and isinstance(each.edit.rule, edits.MandatoryMethod)
    }
    folded = []
    for each in changes:
        cause = mandatory.get(each.cause or each.as_cause)
        folded.append(replace(each, cause=cause) if cause else each)
    return folded
