import pytest

from codegen.protocol import lifecycle, marks
from tests import support


def revision(name, tag=None):
    comment = "" if tag is None else f"/** @deprecated {tag} */"
    return support.schema(f"export interface Pot {{ {comment} lid?: 1 }}", name)


def records(*schemas):
    return [each.get("Pot.lid") for each in lifecycle.history(schemas).values()]


@pytest.mark.parametrize(
    ("tag", "earliest"),
    [
        ("", "2029-02-28"),
        ("Since 2027-05-01.", "2028-05-01"),
        ("Kept 3 months.", "2029-02-28"),
        ("Kept for eighteen months.", "2029-08-29"),
        ("Not removed before 2031-01-01.", "2031-01-01"),
    ],
)
def test_the_window_is_twelve_months_or_what_the_tag_adds(tag, earliest):
    assert records(revision("2028-02-29", tag))[0].earliest_removal == earliest


def test_a_bare_tag_counts_from_its_first_release_and_restarts_after_a_restoration():
    found = records(
        revision("2027-01-01", ""),
        revision("2027-06-01", ""),
        revision("2028-01-01"),
        revision("2029-01-01", ""),
    )
    assert [each and each.since for each in found] == [
        "2027-01-01",
        "2027-01-01",
        None,
        "2029-01-01",
    ]


def test_a_date_in_the_tag_cannot_open_the_window_before_its_first_release():
    backdated = "As of 2025-06-18."
    _, first, later = records(
        revision("2026-07-28"), revision("2026-09-01", backdated), revision("2026-10-01", backdated)
    )
    assert (first.since, first.earliest_removal) == ("2025-06-18", "2027-09-01")
    assert later.earliest_removal == "2027-09-01"


def test_a_date_cannot_be_moved_back_later():
    found = records(
        revision("2027-01-01", "Since 2027-01-01."), revision("2027-06-01", "2025-01-01")
    )
    assert [each.earliest_removal for each in found] == ["2028-01-01", "2028-01-01"]


def test_a_tag_that_comes_to_cover_more_opens_a_new_window():
    pot = (
        "export interface Pot {{ /** @deprecated {} Since 2027-01-01. */ lid?: 'a' | 'b' }}".format
    )
    found = records(support.schema(pot("'a'"), "2027-01-01"), support.schema(pot(""), "2027-06-01"))
    assert [each.earliest_removal for each in found] == ["2028-01-01", "2028-06-01"]


def test_a_tag_only_in_the_draft_is_scheduled_and_sends_no_signal():
    schemas = [revision("2027-01-01"), revision("draft", "Since 2027-09-01.")]
    assert (records(*schemas)[1].scheduled, records(*schemas)[1].earliest_removal) == (True, None)
    assert marks.with_forward(schemas[0], schemas, lifecycle.history(schemas)) == {}
    assert not records(revision("2027-01-01", ""), revision("draft", ""))[1].scheduled


def test_the_forward_signal_outlives_a_removal_but_not_a_restoration():
    first, second = revision("2027-01-01"), revision("2027-06-01", "")
    for last, marked in (
        (support.schema("export interface Pot {}", "2029-01-01"), ["Pot.lid"]),
        (revision("2029-01-01"), []),
    ):
        schemas = [first, second, last]
        assert list(marks.with_forward(first, schemas, lifecycle.history(schemas))) == marked
