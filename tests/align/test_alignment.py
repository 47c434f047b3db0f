import itertools

import pytest

from codegen.align.alignment import align
from tests import support


def aligned(old, new):
    return align(support.schema(old, "old"), support.schema(new, "new"))


def renamed(alignment):
    return {old: new for old, new in alignment.successors.items() if old != new}


@pytest.mark.parametrize(("old", "new"), list(itertools.pairwise(support.REVISIONS)))
def test_declarations_continue_one_to_one_and_keep_their_kind(old, new):
    found = align(support.builtin(old), support.builtin(new))
    assert len(set(found.successors.values())) == len(found.successors) > 70
    for before, after in found.successors.items():
        assert (found.old.object(before) is None) == (found.new.object(after) is None)


def test_position_wins_where_a_name_changed_its_meaning():
    found = aligned(
        "export interface Pie { lid: Top } export interface Top { vents: 1 }",
        """export interface Pie { lid: Cover; toy?: Top }
        export interface Cover { vents: 1 } export interface Top { spins: 1 }""",
    )
    assert found.successors == {"Pie": "Pie", "Top": "Cover"}


def test_two_types_can_swap_their_names():
    text = (
        "export interface Pie {{ lid: {0}; base: {1} }}"
        "export interface {0} {{ vents: 1 }} export interface {1} {{ depth: 1 }}"
    )
    assert renamed(aligned(text.format("A", "B"), text.format("B", "A"))) == {"A": "B", "B": "A"}


def test_a_type_that_gives_way_to_its_heir_keeps_its_name():
    found = aligned(
        "export interface Pie { lid: Top } export interface Top { vents: 1; seal: 1 }",
        """export interface Pie { lid: Cover }
        export interface Top { vents: 1 } export interface Cover extends Top { seal: 1 }""",
    )
    assert renamed(found) == {}
    assert found.successors["Top"] == "Top"


def test_objects_that_merge_all_take_the_new_name_and_the_likest_continues():
    found = aligned(
        "export interface Pie { a: { x: 1 }; b: { x: 1; y?: 1 } }",
        "export interface Pie { a: Spot; b: Spot } export interface Spot { x: 1; y?: 1 }",
    )
    assert renamed(found) == {"PieB": "Spot"}
    assert found.renames == {"PieA": "Spot", "PieB": "Spot"}


@pytest.mark.parametrize("others", ["", "| { type: 'text' }"])
def test_an_object_never_continues_under_another_tag(others):
    text = "export interface {0} {{ type: '{0}'; data: string }} export type Block = {0} {1}"
    found = aligned(text.format("Audio", others), text.format("Video", others))
    assert "Audio" not in found.successors
    assert found.renames == {"Audio": "Video"}


def test_an_alias_continues_inside_a_union():
    text = "export type {0} = 'a' | 'b'; export interface Pie {{ mode: {0} | null }}"
    assert renamed(aligned(text.format("Mode"), text.format("Style"))) == {"Mode": "Style"}


def test_a_field_is_followed_through_a_rename():
    found = aligned(
        "export interface Pie { size: 1; colour: string }",
        "export interface Pie { size: 1; color: string }",
    )
    followed = [found.field("Pie", "Pie", name) for name in ("size", "colour", "weight")]
    assert followed == ["size", "color", None]


def test_an_inline_object_continues_when_its_field_moves():
    found = aligned(
        "export interface Pie { heat?: { top: 1 } }",
        "export interface Pie { oven: Oven } export interface Oven { heat?: { top: 1 } }",
    )
    assert renamed(found) == {"PieHeat": "OvenHeat"}
