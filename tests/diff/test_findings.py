"""One edit is one finding, in words that name what was edited."""

import pytest

from codegen.diff.changes import Acceptance
from codegen.diff.edits.fields import FieldsMoved
from codegen.diff.edits.methods import ErrorRemoved, ResultTypeAdded
from codegen.diff.edits.types import RenamedArm
from codegen.diff.judge import accept
from codegen.diff.run import diff
from codegen.model.schema import without_prose
from codegen.reports.diff import details
from tests import support


def compared(old, new):
    return diff(support.schema(old, "old"), support.schema(new, "new"))


def labelled(name, *, swapped=False):
    case = support.finding(name)
    sides = (case["new"], case["old"]) if swapped else (case["old"], case["new"])
    return compared(*sides)


def shown(report, scope="wire"):
    """Return the changes that a reader sees on a line of their own."""
    return [c for c in report.changes if c.scope == scope and c.cause is None]


def lines(report, scope="wire"):
    return [f"{c.path}: {c.message}" for c in shown(report, scope)]


def folded(report, scope="wire"):
    return {
        c.path: (c.cause and c.cause.path) for c in report.changes if c.scope == scope and c.cause
    }


def test_fields_that_moved_into_an_object():
    report = labelled("fields-moved-into-object")
    (change,) = (c for c in report.changes if c.scope == "wire")
    assert lines(report) == ["OrderResult: id, state and note moved under OrderResult.ticket"]
    assert isinstance(change.edit, FieldsMoved)
    assert change.harm.breaks == ("old-readers", "old-senders")
    assert change.harm.witness.type == "OrderResult"
    assert lines(labelled("fields-moved-into-object", swapped=True)) == [
        "OrderResult.ticket: id, state and note moved up into OrderResult"
    ]


def test_one_field_that_moved():
    assert lines(labelled("one-field-moved-down")) == ["Pie.bake: moved to Pie.oven.bake"]
    assert lines(labelled("one-field-moved-down", swapped=True)) == [
        "Pie.oven.bake: moved to Pie.bake"
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "{ bake?: 1; oven: { rack: 2 } }",
            "{ oven: { rack: 2; bake?: 1 } }",
            ["Pie.bake: moved to Pie.oven.bake"],
        ),
        (
            "{ bake?: 1 }",
            "{ oven?: { dial: { bake?: 1 } } }",
            ["Pie.bake: moved to Pie.oven.dial.bake"],
        ),
        (
            "{ bake?: 1 }",
            "{ oven: { bake: 1; rack: 2 } }",
            ["Pie.bake: moved to Pie.oven.bake; now required: bake; also required there: rack"],
        ),
        (
            "{ oven?: { bake?: 1; rack?: 2 } }",
            "{ bake?: 1 }",
            ["Pie.oven.bake: moved to Pie.bake; removed with it: rack"],
        ),
        (
            "{ bake?: 1 }",
            "{ oven?: { bake?: string } }",
            ["Pie.bake: field removed (1)", "Pie.oven: new optional field (PieOven)"],
        ),
    ],
    ids=["into a kept object", "two levels", "and required", "the rest is lost", "another type"],
)
def test_kinds_of_moves(old, new, expected):
    assert lines(compared(f"export interface Pie {old}", f"export interface Pie {new}")) == expected


def test_a_move_in_a_base_is_one_finding():
    heirs = "export interface Pie extends Dish {} export interface Tart extends Dish { a: 1 }"
    report = compared(
        f"export interface Dish {{ bake?: 1 }} {heirs}",
        f"export interface Dish {{ oven?: {{ bake?: 1 }} }} {heirs}",
    )
    assert lines(report) == ["Dish.bake: moved to Dish.oven.bake"]
    assert shown(report)[0].place.heirs == ("Pie", "Tart")


def test_a_key_that_an_unrelated_type_also_has_did_not_move():
    baker = "export interface Baker { name: string; age: number }"
    report = compared(
        f"{baker} export interface Pie {{ name?: string }}",
        f"{baker} export interface Pie {{ baker?: Baker }}",
    )
    assert [c.rule for c in shown(report)] == ["field-removed", "field-added"]


def test_an_arm_renamed_with_its_tag():
    report = labelled("arm-renamed-with-its-tag")
    assert lines(report) == ['Filling: Jam renamed to Jelly; its type was "jam", now "jelly"']
    assert shown(report)[0].edit.renamed == (RenamedArm("Jam", "Jelly", "type", "jam", "jelly"),)


def test_a_renumbered_constant():
    report = labelled("renumbered-constant-three-times")
    (change,) = (c for c in report.changes if c.cause is None)
    assert (change.path, change.scope, change.severity) == ("BURNT", "wire", "breaking")
    assert change.message == "was -7, now -8; this also changes BurntError.code"
    assert folded(report) == {"BurntError.code": "BURNT"}


LEVEL = 'export type Level = "low" | "high"@;', ' | "top"'
PIE = "export interface Pie { size: 1 | 2@ }"


@pytest.mark.parametrize(
    ("source", "insertion", "computed", "expected"),
    [
        (*LEVEL, 'export type Hot = Exclude<Level, "low">', {"Hot": "Level"}),
        (*LEVEL, "export interface Oven { dial: `${Level}-heat` }", {"Oven.dial": "Level"}),
        (*LEVEL, "export interface Oven { at: Record<Level, 1> }", {"Oven.at.top": "Level"}),
        (
            *LEVEL,
            'export type Hot = Exclude<Level, "low">; export type Loud = Uppercase<Hot>',
            {"Hot": "Level", "Loud": "Level"},
        ),
        (PIE, " | 3", 'export type Size = Exclude<Pie["size"], 1>', {"Size": "Pie.size"}),
        (PIE, " | 3", 'export interface Tin { size: Pie["size"] }', {"Tin.size": "Pie.size"}),
        (PIE, "; lid?: 1", "export type Key = keyof Pie", {"Key": "Pie.lid"}),
        (
            'export const SIZES = ["s", "m"@] as const;',
            ', "l"',
            "export type Size = (typeof SIZES)[number]",
            {"Size": "SIZES"},
        ),
    ],
)
def test_a_computed_type_is_folded_under_its_source(source, insertion, computed, expected):
    old, new = (f"{source.replace('@', text)} {computed}" for text in ("", insertion))
    for report in (compared(old, new), compared(new, old)):
        assert folded(report) == expected
        assert [change.severity for change in shown(report)] == ["breaking"]


def test_the_policy_sees_a_value_that_a_constant_no_longer_lists():
    text = "export const SIZES = [{}] as const; export type Size = (typeof SIZES)[number]"
    report = compared(text.format('"s", "m"'), text.format('"s"'))
    assert lines(report, "policy") == [
        'SIZES: the value "m" was removed without having been deprecated in a release'
    ]


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        (
            "one-field-moved-down",
            [("field-removed", "Pie.bake"), ("removed-without-deprecation", "Pie.bake")],
        ),
        ("renumbered-constant-three-times", [("type-changed", "BurntError.code")]),
        (
            "arm-renamed-with-its-tag",
            [
                ("type-changed", "Filling"),
                ("type-removed", "Jam"),
                ("removed-without-deprecation", "Filling"),
            ],
        ),
        (
            "first-result-type-for-a-method",
            [
                ("field-now-required", "OrderResult._meta"),
                ("required-field-added", "OrderMeta.slot"),
                ("type-kind-changed", "ServerResult"),
            ],
        ),
        (
            "error-code-removed-is-python-only",
            [
                ("type-removed", "SoldOutError"),
                ("constant-removed", "SOLD_OUT"),
                ("removed-without-deprecation", "SoldOutError"),
            ],
        ),
    ],
)
def test_an_accept_file_may_name_the_parts_of_a_finding(name, entries):
    def failures(named):
        report = accept.apply(labelled(name), [Acceptance(*each, "Agreed.") for each in named])
        return report.failures(("wire", "python", "policy"))

    assert failures(entries) == []
    assert failures(entries[1:]) != []


def test_a_second_edit_does_not_hide_under_the_source():
    text = 'export type Level = "low" | "high" {}; export type Hot = Exclude<Level, "low"> {}'
    report = compared(text.format("", ""), text.format('| "top"', '| "burnt"'))
    assert [change.path for change in shown(report)] == ["Hot", "Level"]


def test_the_same_edit_in_two_places_is_two_findings():
    text = "export const CODE = {0}; export interface Pie {{ size: {0} }}"
    assert folded(compared(text.format(1), text.format(2))) == {}


def test_a_rename_inside_a_link_changes_no_requirement():
    case = support.finding("rename-inside-link-is-a-changed-requirement")
    old, new = support.schema(case["old"]), support.schema(case["new"])
    for sides in ((old, new), (without_prose(old), new), (old, without_prose(new))):
        assert [change.rule for change in diff(*sides).changes] == ["type-renamed"]
    weaker = compared(case["old"], case["new"].replace("MUST", "MAY"))
    assert [change.rule for change in shown(weaker)] == ["requirement-changed"]


def test_a_must_on_a_new_field_is_for_review():
    report = labelled("must-on-new-field-unseen")
    (change,) = shown(report)
    assert (change.rule, change.severity) == ("field-added", "review")
    assert details.of(report, change) == [("+ Servers MUST NOT bake unless this is present.",)]
    case = support.finding("must-on-new-field-unseen")
    (permission,) = shown(compared(case["old"], case["new"].replace("MUST NOT", "MAY")))
    assert permission.severity == "compatible"


def test_the_first_result_type_of_a_method():
    report = labelled("first-result-type-for-a-method")
    (change,) = shown(report)
    assert folded(report, "python") == {"OrderMeta": "order.result", "OrderResult": "order.result"}
    assert change.message == "order now has its own result, OrderResult"
    assert isinstance(change.edit, ResultTypeAdded)
    assert change.harm.peers == ("servers",)
    assert (change.harm.witness.type, change.harm.witness.value) == ('parse_result("order")', {})


def test_a_first_result_type_that_requires_nothing_is_compatible():
    case = support.finding("first-result-type-for-a-method")
    new = case["new"].replace("_meta: OrderMeta", "slot?: OrderMeta")
    report = compared(case["old"], new)
    (change,) = shown(report)
    assert (change.rule, change.severity) == ("result-type-added", "compatible")
    assert details.of(report, change) == [("OrderResult.slot: new optional field (OrderMeta)",)]


def test_an_error_that_is_gone_is_a_wire_break():
    report = labelled("error-code-removed-is-python-only")
    (change,) = shown(report)
    assert (change.edit, change.harm.breaks) == (ErrorRemoved("SoldOutError", -9), ("old-senders",))
    assert folded(report, "python")["SoldOutError"] == "SoldOutError"


def test_an_error_whose_constant_stays_is_still_defined():
    case = support.finding("error-code-removed-is-python-only")
    assert shown(compared(case["old"], case["new"] + "export const SOLD_OUT = -9;")) == []


def test_a_renumbered_error_is_one_finding():
    old = support.finding("error-code-removed-is-python-only")["old"]
    report = compared(old, old.replace("-9", "-10"))
    assert [(c.path, c.scope) for c in report.changes if c.cause is None] == [("SOLD_OUT", "wire")]


def test_an_alias_is_named_and_a_boolean_is_not_split():
    assert lines(labelled("alias-spelled-out")) == ["Pie.extras: values: was object, now Any"]
    text = "export type Flag = {}; export interface Pie {{ hot: Flag }}"
    assert lines(compared(text.format("string"), text.format("boolean | null"))) == [
        "Flag: was string, now boolean | null"
    ]


def test_each_new_arm_is_folded_under_its_own_finding():
    report = labelled("variant-folded-under-wrong-break")
    causes = {c.path: c.cause.rule for c in report.changes if c.rule == "type-added"}
    assert causes == {"Fancy": "variant-added", "Many": "arm-added"}


def test_a_removed_field_is_placed_in_the_methods_that_had_it():
    report = labelled("removed-field-placed-in-a-new-method")
    (change,) = (c for c in report.changes if c.path == "Menu.specials" and c.scope == "wire")
    assert (change.reach.methods, change.harm.peers) == (("hello",), ("servers",))


@pytest.mark.parametrize("before", ["lid?", "export"])
def test_what_was_experimental_may_break_in_any_schema(before):
    old = "export interface Pot { size: 1; lid?: 1 }".replace(
        before, f"/** @experimental */ {before}"
    )
    report = compared(old, "export interface Pot { size: 1 }")
    assert [(c.rule, c.severity) for c in shown(report)] == [("field-removed", "review")]
    assert report.failures(("wire", "python", "policy")) == []


def test_an_experimental_field_does_not_excuse_its_neighbour():
    old = "export interface Pot { /** @experimental */ lid?: 1; lidSize?: 2 }"
    report = compared(old, old.replace("; lidSize?: 2", ""))
    assert [(c.path, c.severity) for c in shown(report)] == [("Pot.lidSize", "breaking")]
