"""Compares the rules of the prose: those of each side's contract, and those that have a date.

The other parts of a contract follow from a type or a method, whose own edit stands for them.
"""

from collections.abc import Iterator

from codegen.diff.edits import contract as edits
from codegen.diff.edits.contract import ContractEdit, ContractRule
from codegen.diff.side import Side
from codegen.protocol import conventions, prose_rules
from codegen.protocol.contract import contract
from codegen.protocol.deprecated_features import HTTP_SSE


def _rules(side: Side) -> Iterator[ContractRule]:
    terms = contract(side.schema)
    yield from map(edits.MandatoryMethod, terms.required_methods)
    for code, replacement in terms.error_codes.retired.items():
        yield edits.RetiredCode(code, replacement)
    if reserved := terms.error_codes.reserved:
        yield edits.ReservedCodes(reserved[0], reserved[-1])
    if terms.subscriptions:
        for method, key in terms.subscriptions.filter_keys.items():
            if method in side.methods:
                yield edits.NeedsSubscription(method, key)
    if HTTP_SSE.since and conventions.is_as_new_as(side.schema, HTTP_SSE.since):
        yield edits.DeprecatedTransport("HTTP+SSE")
    yield from (rule for rule in prose_rules.every_rule() if rule.applies_to(side.schema))


def _went_with_its_method(rule: ContractRule, new: Side) -> bool:
    if isinstance(rule, edits.MandatoryMethod | edits.NeedsSubscription):
        return rule.method not in new.methods
    return False


def compare(old: Side, new: Side) -> Iterator[ContractEdit]:
    """Yield the rules that only one side has."""
    before, after = list(_rules(old)), list(_rules(new))
    for rule in after:
        if rule not in before:
            yield edits.RuleAdded(rule)
    for rule in before:
        if rule not in after and not _went_with_its_method(rule, new):
            yield edits.RuleRemoved(rule)
