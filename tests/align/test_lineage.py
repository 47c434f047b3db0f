from functools import cache

import pytest

from codegen.align.lineage import lineage
from tests import support


@cache
def real():
    return lineage([support.builtin(name) for name in support.RELEASES])


def chained(*texts):
    return lineage([support.schema(text, f"r{number}") for number, text in enumerate(texts)])


@pytest.mark.parametrize(
    ("revision", "name", "newest"),
    [
        ("2025-06-18", "JSONRPCResponse", "JSONRPCResultResponse"),
        ("2025-06-18", "JSONRPCError", "JSONRPCErrorResponse"),
        ("2025-06-18", "EnumSchema", "LegacyTitledEnumSchema"),
        ("2025-06-18", "ElicitRequestParams", "ElicitRequestFormParams"),
        ("2025-11-25", "EnumSchema", "EnumSchema"),
        ("2024-11-05", "ResourceReference", "ResourceTemplateReference"),
        ("2024-11-05", "AnnotatedAnnotations", "Annotations"),
        ("2025-03-26", "AudioContent", "AudioContent"),
        ("2024-11-05", "InitializeRequest", None),
    ],
)
def test_a_real_feature_is_followed_to_the_newest_release(revision, name, newest):
    assert real().by_revision[revision][name].names.get("2026-07-28") == newest


def test_every_declaration_has_exactly_one_feature():
    for revision, features in real().by_revision.items():
        assert features.keys() == support.builtin(revision).declarations.keys()
        assert len(set(features.values())) == len(features)


def test_a_name_is_the_same_feature_after_a_gap_if_it_is_of_the_same_kind():
    pie = "export interface Pie { size: 1 }"
    found = chained(
        f"{pie} export interface Lid {{ a: 1 }} export interface Tin {{ b: 1 }}",
        pie,
        f"{pie} export interface Lid {{ a: 1 }} export type Tin = string",
    )
    assert found.by_revision["r2"]["Lid"].names == {"r0": "Lid", "r2": "Lid"}
    assert found.by_revision["r2"]["Tin"].names == {"r2": "Tin"}


def test_a_name_that_a_rename_freed_is_a_new_feature():
    text = "export interface Pie {{ lid: {0} }} export interface {0} {{ vents: 1 }}"
    reused = text.format("Cover") + "export interface Top { spins: 1 }"
    found = chained(text.format("Top"), text.format("Cover"), reused)
    assert found.by_revision["r0"]["Top"].newest_name == "Cover"
    assert found.by_revision["r2"]["Top"].names == {"r2": "Top"}


def test_a_field_is_followed_through_a_rename_and_a_gap():
    fields = ["colour?: string", "color?: string", "", "color?: string"]
    found = chained(*(f"export interface Pie {{ size: 1; {field} }}" for field in fields))
    names = found.by_revision["r0"]["Pie"].field_names("r0", "colour")
    assert names == {"r0": "colour", "r1": "color", "r3": "color"}
