"""The diff reports each rule that `impact` or `validate` applies to only one of two releases."""

import dataclasses
import itertools
import re
from functools import cache

import pytest

from codegen.diff.run import diff
from codegen.protocol import prose_rules
from codegen.protocol.contract import Contract, contract
from codegen.protocol.deprecated_features import HTTP_SSE
from tests import support

FORWARD = list(itertools.pairwise(support.RELEASES))
PAIRS = [*FORWARD, *((new, old) for old, new in FORWARD)]


@cache
def changes(old, new):
    return diff(support.builtin(old), support.builtin(new), witnesses=False).changes


def error_paths(codes):
    reserved = [f"{codes.reserved[0]}..{codes.reserved[-1]}"] if codes.reserved else []
    return {*map(str, codes.retired), *reserved, *codes.constants}


# For each part of a contract, the paths at which the diff must report its rules.
PATHS = {
    "methods": set,
    "roles": lambda roles: set(),  # These name declarations, and state no rule.
    "responders": lambda sides: {"roots/list"} if "client" in sides else set(),
    "required_methods": set,
    "batches": lambda allowed: {"JSONRPCMessage"} if allowed else set(),
    "never_batched": set,
    "result_tags": lambda tags: {f"Result.{tags.key}", "tools/call.result"} if tags else set(),
    "deferred_result": lambda it: {f"TaskAugmentedRequestParams.{it.key}"} if it else set(),
    "negative_is_zero": lambda keys: {f"{name}.{key}" for key, name in keys.items()},
    "error_codes": error_paths,
    "subscriptions": lambda it: {it.listen, it.acknowledged, *it.filter_keys} if it else set(),
}


def test_every_part_of_a_contract_is_compared():
    assert set(PATHS) == {field.name for field in dataclasses.fields(Contract)}


@pytest.mark.parametrize(("old", "new"), PAIRS)
def test_a_rule_of_one_release_alone_is_a_finding(old, new):
    def paths(name):
        schema = support.builtin(name)
        terms = contract(schema)
        found = {(part, path) for part, of in PATHS.items() for path in of(getattr(terms, part))}
        dated = (rule for rule in prose_rules.every_rule() if rule.applies_to(schema))
        return found | {(rule.demand, rule.path) for rule in dated}

    differing = {path for _, path in paths(old) ^ paths(new)}
    assert differing
    assert differing - {change.path for change in changes(old, new)} == set()


def test_neither_command_has_a_dated_rule_of_its_own():
    """A rule that went by a release's date in one of these folders would escape the diff."""
    folders = (support.ROOT / "codegen" / name for name in ("traffic", "impact"))
    sources = (file.read_text("utf-8") for folder in folders for file in folder.rglob("*.py"))
    dated = re.findall(r'is_as_new_as\([^)]*\)|[<>]=? "20\d\d-', "".join(sources))
    # The first is about the version of the user's SDK. The next test covers the second.
    assert sorted(dated) == [
        "is_as_new_as(new, signs.cannot_speak)",
        "is_as_new_as(schema, HTTP_SSE.since)",
    ]


def test_the_transport_that_impact_calls_deprecated_is_a_finding():
    (old,) = (old for old, new in FORWARD if new == HTTP_SSE.since)
    assert ("deprecated", "HTTP+SSE") in {(c.rule, c.path) for c in changes(old, HTTP_SSE.since)}


def test_the_mandatory_work_of_2026_07_28_breaks():
    found = {(c.rule, c.path): c for c in changes("2025-11-25", "2026-07-28")}
    code = found["error-code-retired", "-32002"]
    discover = found["method-now-mandatory", "server/discover"]
    updated = found["subscription-required", "notifications/resources/updated"]
    assert "-32602" in code.message
    assert [(each.severity, each.harm.peers) for each in (code, discover, updated)] == [
        ("breaking", ("servers",)),
        ("breaking", ("servers",)),
        ("breaking", ("clients", "servers")),
    ]
    assert found["method-added", "server/discover"].cause == discover.as_cause
    assert ("prose-rule-added", "x-mcp-header") in found


def test_another_protocol_has_none_of_these_rules():
    text = 'export interface Hi { method: "server/discover" } export type ClientRequest = Hi'
    old, new = support.schema("export type A = 1", "2025-11-25"), support.schema(text, "2026-07-28")
    assert {c.rule for c in diff(old, new).changes if c.scope == "wire"} == {"method-added"}
