"""A change says what happened in its edit, so that nothing has to read its message."""

import pytest

from codegen.diff.changes import Holder
from codegen.diff.edits.fields import FieldRenamed
from codegen.diff.edits.types import ValueRemoved
from codegen.diff.judge.rules import rules
from codegen.diff.run import diff
from codegen.model.types import Literal
from codegen.reports.diff.explain import example
from tests import support


def wire(old, new, **options):
    report = diff(support.schema(old), support.schema(new), **options)
    return [change for change in report.changes if change.scope == "wire"]


def test_only_a_change_that_sums_up_others_has_no_edit():
    changes = (change for rule in rules().values() for change in example(rule).changes)
    assert {change.rule for change in changes if change.edit is None} == {
        "removal-before-policy",
        "extension-needs-new-identifier",
    }


def test_an_edit_to_a_base_knows_each_declaration_that_holds_it():
    text = "export interface Dish {{ {}: string }} export interface Pie extends Dish {{ lid: 1 }}"
    (change,) = wire(text.format("colour"), text.format("color"))
    assert isinstance(change.edit, FieldRenamed)
    assert (change.edit.old.name, change.edit.new.name) == ("colour", "color")
    assert change.place.holders == (Holder("Dish", "Dish"), Holder("Pie", "Pie"))
    assert change.place.heirs == ("Pie",)


def test_an_edit_to_a_type_knows_its_key_and_its_values():
    text = "export interface Pie {{ tops: ({})[] }}"
    (change,) = wire(text.format("'jam' | 'nut'"), text.format("'jam'"))
    assert isinstance(change.edit, ValueRemoved)
    assert (change.place.key, change.edit.inside) == ("tops", ("array",))
    assert change.edit.lost == (Literal("nut"),)


@pytest.mark.parametrize("witnesses", [True, False])
def test_witnesses_can_be_left_out(witnesses):
    sides = "export interface Pie { size?: 1 }", "export interface Pie { size: 1 }"
    (change,) = wire(*sides, witnesses=witnesses)
    assert (change.severity, change.harm.witness is not None) == ("breaking", witnesses)
