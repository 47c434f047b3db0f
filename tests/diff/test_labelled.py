"""Small pairs with known verdicts, and each rule's own example."""

import contextlib
import importlib

import pytest

from codegen.diff.edits.contract import ContractEdit
from codegen.diff.edits.methods import ResultEdit
from codegen.diff.judge.rules import rules
from codegen.diff.run import diff
from codegen.reports.diff.explain import example
from tests import support


def breaking(report):
    return [c for c in report.changes if (c.scope, c.severity) == ("wire", "breaking")]


def parsing_sides(report, method, result):
    """Return the sides whose generated parser takes a result."""
    found = []
    for side, schema in (("old", report.old), ("new", report.new)):
        models = support.build(schema)
        with contextlib.suppress(
            importlib.import_module(models.__package__.split(".")[0]).ProtocolError
        ):
            models.parse_result(method, result)
            found.append(side)
    return found


def assert_confirmed(report):
    """Check each witness with the generated models of both sides."""
    for change in (c for c in report.changes if c.harm.witness):
        proof = change.harm.witness
        if isinstance(change.edit, ResultEdit):
            assert parsing_sides(report, change.edit.method.name, proof.value) == [proof.valid_in]
            continue
        dumps = {
            side: support.verdict(support.build(schema), proof.type, proof.value)
            for side, schema in (("old", report.old), ("new", report.new))
        }
        assert [side for side, dump in dumps.items() if dump] == [proof.valid_in]


@pytest.mark.parametrize("case", support.cases("diffs.toml") + support.cases("more_diffs.toml"))
def test_judged_as_labelled(case):
    report = diff(support.schema(case["old"], "old"), support.schema(case["new"], "new"))
    found = breaking(report)
    assert sorted({who for change in found for who in change.harm.breaks}) == case["breaks"]
    assert len(found) == case.get("count", len(found))
    assert sorted(c.path for c in found) == case.get("paths", sorted(c.path for c in found))
    assert [c.rule for c in found if c.harm.witness is None and c.rule != "field-removed"] == []
    assert_confirmed(report)


@pytest.mark.parametrize("rule", rules().values(), ids=rules())
def test_each_rule_has_an_example_and_a_mirror(rule):
    report = example(rule)
    change, *others = (c for c in report.changes if c.rule == rule.id)
    # A release brings several rules of its prose at once.
    is_of_prose = isinstance(change.edit, ContractEdit)
    assert is_of_prose or not others
    assert (change.scope, change.severity, change.harm.breaks) == (
        rule.scope,
        rule.severity,
        rule.breaks,
    )
    assert_confirmed(report)
    assert diff(report.old, report.old).changes == diff(report.new, report.new).changes == ()
    if rule.mirror is not None:
        assert is_of_prose or rules()[rule.mirror].mirror == rule.id
        assert rule.mirror in [c.rule for c in diff(report.new, report.old).changes]
    else:
        # The reverse of a break in the Python API harms no caller, and is not reported.
        assert rule.scope != "wire" or rule.id == "extensions-field-added"


HARD = "/** @pattern ^(?=.*Q)(?=.*#).{8,}$"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (f"{HARD} */", f"{HARD} */", []),
        (f"{HARD} */", f"{HARD.replace('Q', 'W')} */", ["pattern-changed"]),
        (f"{HARD} */", f"{HARD}\n@maxLength 9 */", ["constraint-tightened"]),
        ("/** @minLength 90000 */", "/** @minLength 80000 */", ["constraint-loosened"]),
        ("/** @minimum 2 @maximum 1 */", "/** @minimum 2 @maximum 1 */", []),
    ],
)
def test_types_whose_values_cannot_be_made_up(old, new, expected):
    sides = (support.schema(f"{tags} export type T = string | number") for tags in (old, new))
    assert [change.rule for change in diff(*sides).changes] == expected
